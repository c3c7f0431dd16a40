import Model
import System

/// Builds a message for another vitrine process.
package struct WireWriter {
  package private(set) var bytes: [UInt8] = []

  package init() { bytes.reserveCapacity(256) }

  package mutating func byte(_ value: UInt8) { bytes.append(value) }

  package mutating func integer(_ value: Int64) {
    withUnsafeBytes(of: value.littleEndian) { bytes += $0 }
  }

  package mutating func number(_ value: Double) { integer(Int64(bitPattern: value.bitPattern)) }

  package mutating func text(_ value: String) {
    integer(Int64(value.utf8.count))
    bytes += value.utf8
  }

  package mutating func optionalText(_ value: String?) {
    byte(value == nil ? 0 : 1)
    text(value ?? "")
  }

  mutating func flag(_ value: Bool) { byte(value ? 1 : 0) }

  package mutating func texts(_ values: [String]) {
    byte(UInt8(clamping: values.count))
    for value in values { text(value) }
  }

  package mutating func span(_ value: Span?) {
    number(value?.start ?? -1)
    number(value?.end ?? -1)
    integer(Int64(value?.step ?? 0))
    integer(Int64(value?.steps ?? 0))
  }
}

/// Reads such a message, trusting nothing in it. Past its end it gives zeroes, and `isIntact`
/// turns false.
package struct WireReader {
  private var rest: ArraySlice<UInt8>
  package private(set) var isIntact = true

  package init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

  private mutating func take(_ count: Int) -> ArraySlice<UInt8> {
    guard count >= 0, count <= rest.count else {
      isIntact = false
      return []
    }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }

  package var isAtEnd: Bool { rest.isEmpty }

  package mutating func byte() -> UInt8 { take(1).first ?? 0 }

  package mutating func integer() -> Int64 { take(8).reversed().reduce(0) { $0 << 8 | Int64($1) } }

  package mutating func number() -> Double { Double(bitPattern: UInt64(bitPattern: integer())) }

  /// A time or a duration. What is neither becomes 0.
  mutating func seconds() -> Seconds {
    let value = number()
    return value.isFinite ? max(0, value) : 0
  }

  package mutating func text(limit: Int = Limits.text) -> String {
    String(displayable: take(Int(clamping: integer())), limit: limit)
  }

  mutating func flag() -> Bool { byte() != 0 }

  /// Unlike texts, they are never shown, and so are left as they are.
  mutating func paths() -> [String] {
    (0..<byte()).map { _ in String(bytes: take(Int(clamping: integer()))) }
  }

  package mutating func remainder() -> ArraySlice<UInt8> { take(rest.count) }

  package mutating func optionalText() -> String? {
    let isThere = byte() != 0
    let value = text()
    return isThere ? value : nil
  }

  package mutating func texts(atMost most: Int) -> [String] {
    Array((0..<byte()).map { _ in text(limit: Limits.logLine) }.suffix(most))
  }

  /// A count, where a negative one stands for none.
  package mutating func optionalCount() -> Int64? {
    let value = integer()
    return value < 0 ? nil : value
  }

  package mutating func span() -> Span? {
    let start = number()
    let end = number()
    return Span(step: Int(clamping: integer()), of: Int(clamping: integer()))
      ?? Span(from: start, to: end)
  }
}
