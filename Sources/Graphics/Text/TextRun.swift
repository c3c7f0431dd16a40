import CFriBidi
import CHarfBuzz

/// Consecutive characters that have one direction, one face and one script.
struct TextRun {
  var range: Range<Int>
  /// How deeply the run is nested in changes of direction. An odd level runs from right to left.
  let level: FriBidiLevel
  let faceIndex: Int
  /// The script of its letters, or nil if it has only spaces, digits and the like.
  var script: hb_script_t?

  var direction: hb_direction_t { level % 2 == 0 ? HB_DIRECTION_LTR : HB_DIRECTION_RTL }

  /// Splits one line of `paragraph` into runs, from left to right. The direction is the one that the
  /// font prefers, or else that of the paragraph's first strong letter.
  static func runs(of text: [Unicode.Scalar], paragraph: Scalars, font: Font) -> [TextRun] {
    var levels = [FriBidiLevel](repeating: 0, count: text.count)
    if paragraph.contains(where: { $0.isRightToLeft }) {
      let types = TextRun.types(of: Array(paragraph))
      let direction =
        font.prefersRightToLeft
        ? shim_right_to_left : fribidi_get_par_direction(types, FriBidiStrIndex(types.count))
      levels = TextRun.levels(of: text, direction: direction)
    }
    var runs: [TextRun] = []
    for (index, scalar) in text.enumerated() {
      let next = TextRun(
        range: index..<index + 1, level: levels[index], faceIndex: font.set.find(scalar).faceIndex,
        script: scalar.script)
      if let last = runs.last, last.continues(with: scalar, as: next) {
        runs[runs.count - 1].range = last.range.lowerBound..<index + 1
        runs[runs.count - 1].script = last.script ?? next.script
      } else {
        runs.append(next)
      }
    }
    return inVisualOrder(runs)
  }

  /// Returns whether the next character, which alone would make the run `next`, belongs to this one.
  private func continues(with scalar: Unicode.Scalar, as next: TextRun) -> Bool {
    guard next.level == level else { return false }
    if scalar.isMark || scalar.isInvisible { return true }
    guard next.faceIndex == faceIndex else { return false }
    guard let script, let nextScript = next.script else { return true }
    return script == nextScript
  }

  /// The slash that starts a path counts as a Latin letter, or it would be shown at the path's end.
  private static func types(of text: [Unicode.Scalar]) -> [FriBidiCharType] {
    text.indices.map { index in
      let startsPath =
        text[index] == "/" && index + 1 < text.count && text[index + 1].script == HB_SCRIPT_LATIN
      return fribidi_get_bidi_type(text[startsPath ? index + 1 : index].value)
    }
  }

  /// Returns the level of each character in a paragraph of this `direction`.
  private static func levels(of text: [Unicode.Scalar], direction: FriBidiParType) -> [FriBidiLevel]
  {
    let count = FriBidiStrIndex(text.count)
    let codePoints = text.map { $0.value }
    let types = types(of: text)
    var direction = direction
    var brackets = [FriBidiBracketType](repeating: 0, count: text.count)
    fribidi_get_bracket_types(codePoints, count, types, &brackets)
    var levels = [FriBidiLevel](repeating: 0, count: text.count)
    _ = fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, &levels)
    return levels
  }

  /// Orders runs from left to right, by rule L2 of the Unicode bidirectional algorithm: for each
  /// level from the highest down to 1, every sequence of runs at that level or above is reversed.
  ///
  /// For example, let the runs A to E have the levels 0, 1, 2, 2 and 1. Level 2 turns ABCDE into
  /// ABDCE, and level 1 turns that into AECDB.
  private static func inVisualOrder(_ runsInReadingOrder: [TextRun]) -> [TextRun] {
    var runs = runsInReadingOrder
    let highestLevel = runs.map { $0.level }.max() ?? 0
    for level in stride(from: highestLevel, to: 0, by: -1) {
      var end = 0
      while let start = runs[end...].firstIndex(where: { $0.level >= level }) {
        end = runs[start...].firstIndex { $0.level < level } ?? runs.count
        runs[start..<end].reverse()
      }
    }
    return runs
  }
}
