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
    return mayStartLine(after) && !neverLast.unicodeScalars.contains(before)
  }

  static func mayStartLine(_ scalar: Unicode.Scalar) -> Bool {
    !neverFirst.unicodeScalars.contains(scalar) && !scalar.isCombiningAccent
  }
}
