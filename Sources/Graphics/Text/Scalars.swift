/// A piece of text, as the code points that fonts and line breaking work on.
typealias Scalars = ArraySlice<Unicode.Scalar>

extension String {
  /// The code points in Unicode's composed form, NFC. Some systems save "é" as "e" and an accent,
  /// which a font could otherwise draw only with the help of HarfBuzz.
  var composedScalars: Scalars {
    Array(String(decoding: _nfcCodeUnits, as: UTF8.self).unicodeScalars)[...]
  }
}

/// The code points that the setting of text treats specially.
private enum CodePoints {
  typealias Span = ClosedRange<UInt32>

  static var combiningAccents: Span { 0x0300...0x036F }
  /// These blocks include Arabic, the scripts of India, Thai, Lao and Tibetan.
  static var hebrewToMyanmar: Span { 0x0590...0x109F }
  static var hebrewToArabicExtensions: Span { 0x0590...0x08FF }
  static var thai: Span { 0x0E00...0x0E7F }
  static var khmerAndMongolian: Span { 0x1780...0x18AF }
  static var hebrewAndArabicPresentationForms: Span { 0xFB1D...0xFDFF }
  static var arabicPresentationFormsB: Span { 0xFE70...0xFEFC }

  static var softHyphen: UInt32 { 0x00AD }
  static var zeroWidthSpaceToDirectionMarks: Span { 0x200B...0x200F }
  static var directionEmbeddings: Span { 0x202A...0x202E }
  static var wordJoinerToDirectionIsolates: Span { 0x2060...0x2069 }
  static var variationSelectors: Span { 0xFE00...0xFE0F }

  static var noBreakSpace: UInt32 { 0x00A0 }
  static var narrowNoBreakSpace: UInt32 { 0x202F }
  static var ideographicSpace: UInt32 { 0x3000 }
  static var fixedWidthSpaces: Span { 0x2000...0x200A }

  /// These blocks include kana and the punctuation of Chinese and Japanese.
  static var radicalsToUnifiedIdeographs: Span { 0x2E80...0x9FFF }
  static var halfwidthAndFullwidthForms: Span { 0xFF00...0xFFEF }
}

extension Unicode.Scalar {
  var isCombiningAccent: Bool { CodePoints.combiningAccents.contains(value) }

  /// Whether this is a combining accent, or belongs to a script that joins, stacks or runs from
  /// right to left.
  var needsShaping: Bool {
    isCombiningAccent
      || CodePoints.hebrewToMyanmar.contains(value)
      || CodePoints.khmerAndMongolian.contains(value)
      || CodePoints.hebrewAndArabicPresentationForms.contains(value)
      || CodePoints.arabicPresentationFormsB.contains(value)
  }

  /// Whether this is a joiner, a direction mark, a variation selector or the soft hyphen.
  var isInvisible: Bool {
    value == CodePoints.softHyphen
      || CodePoints.zeroWidthSpaceToDirectionMarks.contains(value)
      || CodePoints.directionEmbeddings.contains(value)
      || CodePoints.wordJoinerToDirectionIsolates.contains(value)
      || CodePoints.variationSelectors.contains(value)
  }

  /// Whether this is a space that does not break or that has a fixed width.
  var isSpecialSpace: Bool {
    value == CodePoints.noBreakSpace
      || value == CodePoints.narrowNoBreakSpace
      || value == CodePoints.ideographicSpace
      || CodePoints.fixedWidthSpaces.contains(value)
  }

  /// Whether this is a letter of Hebrew, Arabic or one of their neighbours.
  package var isRightToLeft: Bool {
    CodePoints.hebrewToArabicExtensions.contains(value)
      || CodePoints.hebrewAndArabicPresentationForms.contains(value)
      || CodePoints.arabicPresentationFormsB.contains(value)
  }

  var isSoftHyphen: Bool { value == CodePoints.softHyphen }

  /// Whether this is a Western, an Arabic or a Persian digit.
  var isDigit: Bool {
    ("0"..."9").contains(self) || ("\u{660}"..."\u{669}").contains(self)
      || ("\u{6F0}"..."\u{6F9}").contains(self)
  }

  /// Whether this belongs to a script that has no spaces between its words.
  var isOfUnspacedScript: Bool { isChineseOrJapanese || CodePoints.thai.contains(value) }

  var isChineseOrJapanese: Bool {
    CodePoints.radicalsToUnifiedIdeographs.contains(value)
      || CodePoints.halfwidthAndFullwidthForms.contains(value)
  }
}
