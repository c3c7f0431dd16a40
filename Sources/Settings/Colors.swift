import System

/// The text is in lower case.
func parseColor(_ text: String) -> ARGB? {
  if let fields = text.arguments(of: "rgba") ?? text.arguments(of: "rgb") {
    return parseChannels(fields)
  }
  switch text {
  case "black": return 0xFF00_0000
  case "white": return 0xFFFF_FFFF
  case "none", "transparent": return 0
  default: break
  }
  let prefixed = text.removing(prefix: "#") ?? text.removing(prefix: "0x")
  guard var digits = (prefixed ?? (text.utf8.count == 6 ? text : nil)).map({ Array($0.utf8) }),
    digits.allSatisfy({ $0 >= UInt8(ascii: "0") })
  else { return nil }
  if digits.count == 3 || digits.count == 4 { digits = digits.flatMap { [$0, $0] } }
  if digits.count == 6 { digits += "ff".utf8 }
  guard digits.count == 8, let rgba = UInt32(String(bytes: digits), radix: 16) else { return nil }
  return rgba >> 8 | rgba << 24
}

private func parseChannels(_ fields: [String]) -> ARGB? {
  guard fields.count == 3 || fields.count == 4 else { return nil }
  var color: ARGB = fields.count == 3 ? 0xFF00_0000 : 0
  for (field, shift) in zip(fields, [ARGB(16), 8, 0, 24]) {
    let percent = field.removing(suffix: "%")
    let full: Double = percent != nil ? 100 : shift == 24 ? 1 : 255
    guard let value = (percent ?? field).number(in: 0...full) else { return nil }
    color |= ARGB((value / full * 255).rounded()) << shift
  }
  return color
}

/// Colours separated by commas or spaces.
func parseColors(_ text: String) -> [ARGB]? {
  var depth = 0
  let separated = text.replacingText(" (", with: "(").utf8.map { byte -> UInt8 in
    if byte == UInt8(ascii: "(") { depth += 1 } else if byte == UInt8(ascii: ")") { depth -= 1 }
    return depth == 0 && ", \t".utf8.contains(byte) ? 10 : byte
  }
  let words = String(bytes: separated).fields(separatedBy: "\n")
  let colors = words.compactMap(parseColor)
  return !words.isEmpty && colors.count == words.count ? colors : nil
}
