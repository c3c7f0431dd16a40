/// Where a line may be broken.
enum BreakRules {
  /// No line starts with closing punctuation, a small kana, or a mark that repeats or lengthens.
  private static var neverFirst: String {
    ",.:;!?)]}%’”…‥、。，．：；！？・）」』】〕〉》］｝〗〙〟％゠〜～ー々ゝゞヽヾ｡｣､･ｰ"
      + "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
  }
  private static var neverLast: String { "([{‘“（「『【〔〈《［｛〖〘〝｢" }
  /// These are the plain hyphen, Unicode's own, and the two dashes.
  private static var hyphens: String { "-‐–—" }
  private static let zeroWidthSpace: Unicode.Scalar = "\u{200B}"

  /// Returns whether a line may end just before `index`, which is not the text's first.
  ///
  /// It may end before a space, after a hyphen inside a word, at a soft hyphen, and almost anywhere
  /// in Chinese or Japanese.
  static func allowBreak(in text: Scalars, before index: Int) -> Bool {
    let before = text[index - 1]
    let after = text[index]
    if after == " " || before.isSoftHyphen || before == zeroWidthSpace { return true }
    if hyphens.unicodeScalars.contains(before) {
      // The hyphens of `--force` and of `update-4.2` belong to what follows them.
      guard let earlier = text[..<(index - 1)].last, !("0"..."9").contains(after) else {
        return false
      }
      return earlier != " " && earlier != before && after != before
    }
    guard before.isChineseOrJapanese || after.isChineseOrJapanese else { return false }
    return allowSplit(in: text, before: index) && !neverLast.unicodeScalars.contains(before)
  }

  /// Returns whether a word that is wider than its line may be split just before `index`.
  static func allowSplit(in text: Scalars, before index: Int) -> Bool {
    !neverFirst.unicodeScalars.contains(text[index]) && !isInsideLetter(text, before: index)
  }

  /// Returns whether an ellipsis may begin or end just before `index`. A part of a number would
  /// read as another number.
  static func allowCut(in text: Scalars, before index: Int) -> Bool {
    guard index > text.startIndex, index < text.endIndex else { return true }
    let isInsideNumber = belongsToNumber(text, at: index - 1) && belongsToNumber(text, at: index)
    return !isInsideNumber && !isInsideLetter(text, before: index)
  }

  private static func isInsideLetter(_ text: Scalars, before index: Int) -> Bool {
    text[index].isMark || ThaiSyllables.join(text[index - 1], text[index])
  }

  private static func belongsToNumber(_ text: Scalars, at index: Int) -> Bool {
    func isDigit(at index: Int) -> Bool { text.indices.contains(index) && text[index].isDigit }
    let separates = ".,'’٫٬".unicodeScalars.contains(text[index]) || text[index].isSpecialSpace
    return isDigit(at: index) || (separates && isDigit(at: index - 1) && isDigit(at: index + 1))
  }
}
