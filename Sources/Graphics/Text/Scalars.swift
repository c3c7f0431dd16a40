import CFriBidi
import CHarfBuzz

/// A piece of text, as the code points that fonts and line breaking work on.
typealias Scalars = ArraySlice<Unicode.Scalar>

var unicodeTables: OpaquePointer? { hb_unicode_funcs_get_default() }

// The kinds of character that the setting of text treats specially.
extension Unicode.Scalar {
  private var category: hb_unicode_general_category_t {
    hb_unicode_general_category(unicodeTables, value)
  }

  /// This is nil for a character that belongs to no script in particular.
  var script: hb_script_t? {
    switch hb_unicode_script(unicodeTables, value) {
    case HB_SCRIPT_COMMON, HB_SCRIPT_INHERITED, HB_SCRIPT_UNKNOWN: nil
    case let script: script
    }
  }

  /// Whether this is an accent or a vowel sign, which belongs to the letter before it.
  var isMark: Bool {
    switch category {
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK, HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK,
      HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
      true
    default: false
    }
  }

  /// Whether this keeps its shape and its place whatever stands beside it.
  var isPlain: Bool {
    switch script {
    case nil, HB_SCRIPT_LATIN, HB_SCRIPT_GREEK, HB_SCRIPT_CYRILLIC, HB_SCRIPT_ARMENIAN,
      HB_SCRIPT_GEORGIAN, HB_SCRIPT_ETHIOPIC, HB_SCRIPT_HAN, HB_SCRIPT_HIRAGANA, HB_SCRIPT_KATAKANA,
      HB_SCRIPT_BOPOMOFO, HB_SCRIPT_HANGUL:
      isInvisible || !isMark
    default: false
    }
  }

  /// Whether this is a joiner, a direction mark, a variation selector or the soft hyphen.
  var isInvisible: Bool {
    let variationSelectors: ClosedRange<UInt32> = 0xFE00...0xFE0F
    // The few characters of this category that have a script are signs that are drawn.
    return (category == HB_UNICODE_GENERAL_CATEGORY_FORMAT && script == nil)
      || variationSelectors.contains(value)
  }

  /// Whether this is a space that does not break or that has a fixed width.
  var isSpecialSpace: Bool {
    self != " " && category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR
  }

  /// Whether this is a letter of Hebrew, Arabic or the like, or a mark that sets their direction.
  package var isRightToLeft: Bool { !isASCII && shim_is_right_to_left(value) != 0 }

  var isSoftHyphen: Bool { self == "\u{AD}" }

  var isDigit: Bool { category == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER }

  /// Whether this belongs to a script that has no spaces between its words.
  var isOfUnspacedScript: Bool { isChineseOrJapanese || script == HB_SCRIPT_THAI }

  /// This goes by Unicode's blocks, because the punctuation of these languages has no script.
  var isChineseOrJapanese: Bool {
    let radicalsToUnifiedIdeographs: ClosedRange<UInt32> = 0x2E80...0x9FFF
    let halfwidthAndFullwidthForms: ClosedRange<UInt32> = 0xFF00...0xFFEF
    return radicalsToUnifiedIdeographs.contains(value) || halfwidthAndFullwidthForms.contains(value)
      || script == HB_SCRIPT_HAN
  }
}
