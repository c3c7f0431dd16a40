import CJSMN
import System

/// Reads JSON with jsmn.
package enum JSON {
  /// Returns the strings of a document that are values and not keys, with their escapes resolved.
  ///
  /// A document that is cut short or broken gives the strings that are whole. If there are none, it
  /// gives the broken string as it stands, because SWUpdate does not escape its messages.
  static func stringValues(in document: [UInt8]) -> [[UInt8]] {
    let (tokens, stop, _) = parse(document)
    let values = tokens.filter { token in
      guard token.type == JSMN_STRING else { return false }
      // A key has a colon after its closing quote, even if its value is broken.
      let next = document.dropFirst(Int(token.end) + 1).first { $0 > UInt8(ascii: " ") }
      return next != UInt8(ascii: ":")
    }
    guard values.isEmpty else {
      return values.map { unescape(document[Int($0.start)..<Int($0.end)]) }
    }
    // After an error in a string, jsmn stands at that string's opening quote.
    let quote = UInt8(ascii: "\"")
    let rest = document.dropFirst(stop)
    return rest.first == quote ? [Array(rest.dropFirst().prefix { $0 != quote })] : []
  }

  /// `stop` is the place up to which the document was read.
  static func parse(_ document: [UInt8]) -> (tokens: [jsmntok_t], stop: Int, isWhole: Bool) {
    // Each token takes at least one byte, so there is room for all.
    var tokens = [jsmntok_t](repeating: jsmntok_t(), count: document.count)
    var parser = jsmn_parser()
    jsmn_init(&parser)
    let count = document.withUnsafeBytes { bytes in
      let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
      return jsmn_parse(&parser, start, bytes.count, &tokens, UInt32(bytes.count))
    }
    return (tokens, Int(parser.pos), count > 0)
  }

  /// jsmn checks the escapes in a string but leaves them in place.
  static func unescape(_ string: ArraySlice<UInt8>, keepingBreaks: Bool = false) -> [UInt8] {
    var result: [UInt8] = []
    var rest = string
    while let byte = rest.first {
      if rest.starts(with: unitEscape.utf8) {
        result += takeCodeUnits(from: &rest).utf8
      } else if byte == UInt8(ascii: "\\"), let escaped = rest.dropFirst().first {
        // The letters stand for control characters, which the screen shows as a space at most.
        let space = UInt8(ascii: keepingBreaks && escaped == UInt8(ascii: "n") ? "\n" : " ")
        result.append("bfnrt".utf8.contains(escaped) ? space : escaped)
        rest = rest.dropFirst(2)
      } else {
        result.append(byte)
        rest = rest.dropFirst()
      }
    }
    return result
  }

  private static var unitEscape: String { "\\u" }
  private static let digitsOfUnit = 4

  /// Takes a series of `\uXXXX` together, since one character may need two of them.
  private static func takeCodeUnits(from rest: inout ArraySlice<UInt8>) -> String {
    var units: [UInt16] = []
    while rest.starts(with: unitEscape.utf8) {
      rest = rest.dropFirst(unitEscape.utf8.count)
      units.append(UInt16(String(bytes: rest.prefix(digitsOfUnit)), radix: 16) ?? 0)
      rest = rest.dropFirst(digitsOfUnit)
    }
    return String(decoding: units, as: UTF16.self)
  }
}
