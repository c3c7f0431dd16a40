import System

/// Sets text whose letters join, stack or run from right to left. FriBidi orders the text, and
/// HarfBuzz shapes it.
///
/// Both libraries are loaded when the first text needs them, because most screens never do.
final class ComplexShaper {
  /// Consecutive characters that have one direction, one face and one script.
  private struct Run {
    var range: Range<Int>
    let level: FriBidi.Level
    let faceIndex: Int
    /// The script of its letters, or nil if it has only spaces, digits and the like.
    var script: HarfBuzz.Script?

    var direction: HarfBuzz.Direction { level % 2 == 0 ? .leftToRight : .rightToLeft }

    /// Returns whether the next character, which alone would make the run `next`, belongs to this
    /// one.
    func continues(with scalar: Unicode.Scalar, as next: Run) -> Bool {
      guard next.level == level else { return false }
      if scalar.isCombiningAccent || scalar.isInvisible { return true }
      guard next.faceIndex == faceIndex else { return false }
      guard let script, let nextScript = next.script else { return true }
      return script == nextScript
    }
  }

  /// The one shaper, or nil if a library cannot be loaded. That failure is reported once.
  nonisolated(unsafe) static let shared: ComplexShaper? = {
    do throws(Failure) {
      return try ComplexShaper()
    } catch {
      warn("cannot join or order this text: \(error.message)")
      return nil
    }
  }()

  private let friBidi: FriBidi
  private let harfBuzz: HarfBuzz

  private init() throws(Failure) {
    friBidi = try FriBidi()
    harfBuzz = try HarfBuzz()
  }

  /// Shapes one line of `paragraph`, in the direction that the font prefers, or else in that of the
  /// paragraph's first strong letter.
  func shape(_ text: Scalars, paragraph: Scalars, font: Font) -> ShapedLine {
    let isRightToLeft = font.prefersRightToLeft && paragraph.contains { $0.isRightToLeft }
    var direction = isRightToLeft ? FriBidi.rightToLeft : FriBidi.undecidedDirection
    // The first call serves only to decide the direction.
    _ = friBidi.levels(of: paragraph.map { $0.value }, direction: &direction)
    let codePoints = text.map { $0.value }
    let levels = friBidi.levels(of: codePoints, direction: &direction)
    let runs = runs(of: Array(text), levels: levels, in: font.set)

    var line = ShapedLine()
    for run in inVisualOrder(runs) {
      let face = font.set.faces[run.faceIndex]
      let pixelsPerUnit = Double(font.size) / face.unitsPerEm
      harfBuzz.shape(
        codePoints, run: run.range, direction: run.direction, script: run.script, face: face
      ) { glyph in
        let x = line.width + Double(glyph.xOffset) * pixelsPerUnit
        let y = -Double(glyph.yOffset) * pixelsPerUnit
        line.glyphs.append(PlacedGlyph(faceIndex: run.faceIndex, id: glyph.id, x: x, y: y))
        line.width += Double(glyph.advance) * pixelsPerUnit
      }
    }
    return line
  }

  /// Splits `text` into runs, in the order in which they are read.
  private func runs(of text: [Unicode.Scalar], levels: [FriBidi.Level], in set: FontSet) -> [Run] {
    var runs: [Run] = []
    for (index, scalar) in text.enumerated() {
      let next = Run(
        range: index..<index + 1, level: levels[index], faceIndex: set.find(scalar).faceIndex,
        script: harfBuzz.script(of: scalar))
      if let last = runs.last, last.continues(with: scalar, as: next) {
        runs[runs.count - 1].range = last.range.lowerBound..<index + 1
        runs[runs.count - 1].script = last.script ?? next.script
      } else {
        runs.append(next)
      }
    }
    return runs
  }

  /// Orders runs from left to right, by rule L2 of the Unicode bidirectional algorithm: for each
  /// level from the highest down to 1, every sequence of runs at that level or above is reversed.
  ///
  /// For example, let the runs A to E have the levels 0, 1, 2, 2 and 1. Level 2 turns ABCDE into
  /// ABDCE, and level 1 turns that into AECDB.
  private func inVisualOrder(_ runsInReadingOrder: [Run]) -> [Run] {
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
