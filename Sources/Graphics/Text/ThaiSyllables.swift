/// Finds the starts of syllables in Thai, which has no spaces between its words.
///
/// Only a dictionary could find them all. These rules find those that the spelling alone proves.
enum ThaiSyllables {
  /// These vowels are written before their consonant.
  private static var leadingVowels: String { "เแโใไ" }
  /// These vowels follow the consonant that starts their syllable. The short i and u are not among
  /// them, because they can also stand silent at a syllable's end.
  private static var followingVowels: String { "\u{E31}\u{E32}\u{E33}\u{E35}\u{E36}\u{E37}\u{E39}" }
  /// These consonants can be the second of a pair that is spoken as one.
  private static var secondsOfPair: String { "รลว" }
  /// These consonants can stand silent before a syllable's first sound.
  private static var silentFirsts: String { "หอ" }
  private static var consonants: ClosedRange<Unicode.Scalar> { "ก"..."ฮ" }
  private static var toneMarks: ClosedRange<Unicode.Scalar> { "\u{E48}"..."\u{E4B}" }

  /// Returns whether a syllable surely starts at `index`.
  static func start(in text: Scalars, at index: Int) -> Bool {
    let letter = text[index]
    let earlier = text[..<index].suffix(2)
    if isLeadingVowel(letter) { return earlier.last.map(isLeadingVowel) != true }
    guard consonants.contains(letter), !secondsOfPair.unicodeScalars.contains(letter),
      !earlier.contains(where: isLeadingVowel),
      earlier.last.map(silentFirsts.unicodeScalars.contains) != true,
      let vowel = text[(index + 1)...].first(where: { !toneMarks.contains($0) })
    else { return false }
    return followingVowels.unicodeScalars.contains(vowel)
  }

  /// Returns whether the two characters are a consonant and one of its vowels or marks.
  static func join(_ before: Unicode.Scalar, _ after: Unicode.Scalar) -> Bool {
    isLeadingVowel(before) || ("\u{E30}"..."\u{E3A}").contains(after)
      || ("\u{E45}"..."\u{E4E}").contains(after)
  }

  private static func isLeadingVowel(_ scalar: Unicode.Scalar) -> Bool {
    leadingVowels.unicodeScalars.contains(scalar)
  }
}
