import System

/// The alpha bits of a fully opaque colour.
private var opaqueAlpha: ARGB { 0xFF00_0000 }

/// Parses one colour, such as `#07f`, `#007aff80`, `rgb(0, 122, 255)` or `black`. The text must be
/// in lower case. Returns nil if the text is not a colour.
func parseColor(_ text: String) -> ARGB? {
  if let fields = text.arguments(of: "rgba") ?? text.arguments(of: "rgb") {
    return parseChannels(fields)
  }
  switch text {
  case "black": return 0xFF00_0000
  case "white": return 0xFFFF_FFFF
  case "red": return 0xFFFF_0000
  case "green": return 0xFF00_8000
  case "blue": return 0xFF00_00FF
  case "yellow": return 0xFFFF_FF00
  case "orange": return 0xFFFF_A500
  case "purple": return 0xFF80_0080
  case "gray", "grey": return 0xFF80_8080
  case "none", "transparent": return 0
  default: break
  }
  if let digits = text.removing(prefix: "#") ?? text.removing(prefix: "0x") {
    return parseHexadecimal(digits)
  }
  // Only the six-digit form may be written without a prefix.
  return text.utf8.count == 6 ? parseHexadecimal(text) : nil
}

/// Parses one or more colours with commas or spaces between them. The text must be in lower case.
/// Returns nil if there is no colour, or if any word is not a colour.
func parseColors(_ text: String) -> [ARGB]? {
  // The separators outside parentheses become line feeds, so that `rgb(0, 0, 0)` stays one word.
  var depth = 0
  let separated = text.replacingText(" (", with: "(").utf8.map { byte -> UInt8 in
    if byte == UInt8(ascii: "(") { depth += 1 }
    if byte == UInt8(ascii: ")") { depth -= 1 }
    let isSeparator = depth == 0 && ", \t".utf8.contains(byte)
    return isSeparator ? UInt8(ascii: "\n") : byte
  }
  let words = String(bytes: separated).fields(separatedBy: "\n")
  let colors = words.compactMap(parseColor)
  return !words.isEmpty && colors.count == words.count ? colors : nil
}

/// Parses the digits RGB, RGBA, RRGGBB or RRGGBBAA. For example, `07f` is widened to `0077ff` and
/// then to `0077ffff`, which gives 0xFF0077FF.
private func parseHexadecimal(_ text: String) -> ARGB? {
  var digits = Array(text.utf8)
  // This rules out a leading sign, which `UInt32.init(_:radix:)` would accept.
  guard digits.allSatisfy({ $0 >= UInt8(ascii: "0") }) else { return nil }
  if digits.count == 3 || digits.count == 4 { digits = digits.flatMap { [$0, $0] } }
  if digits.count == 6 { digits += "ff".utf8 }
  guard digits.count == 8, let rgba = UInt32(String(bytes: digits), radix: 16) else { return nil }
  // The alpha moves from the lowest byte to the highest.
  return rgba >> 8 | rgba << 24
}

/// Parses the arguments of `rgb()` or `rgba()`. Red, green and blue go up to 255, and the optional
/// alpha up to 1. Each may be a percentage instead.
private func parseChannels(_ fields: [String]) -> ARGB? {
  let redShift: ARGB = 16
  let greenShift: ARGB = 8
  let blueShift: ARGB = 0
  let alphaShift: ARGB = 24
  guard fields.count == 3 || fields.count == 4 else { return nil }
  var color = fields.count == 3 ? opaqueAlpha : 0
  for (field, shift) in zip(fields, [redShift, greenShift, blueShift, alphaShift]) {
    let percent = field.removing(suffix: "%")
    let largestNumber: Double = shift == alphaShift ? 1 : 255
    let largest = percent == nil ? largestNumber : 100
    guard let value = (percent ?? field).number(in: 0...largest) else { return nil }
    color |= ARGB((value / largest * 255).rounded()) << shift
  }
  return color
}
