import Model
import System

/// Reads a message that a `WireWriter` built, and trusts nothing in it.
///
/// Reading past the end gives zeroes and empty texts. So a caller can read all its fields first,
/// and check `isIntact` once.
package struct WireReader {
  private var rest: ArraySlice<UInt8>
  /// Whether every field so far lay within the message.
  package private(set) var isIntact = true
  /// What was wrong with a field that could be used all the same, such as a text that was cut.
  package internal(set) var complaint: String?

  package init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

  private mutating func take(_ count: Int) -> ArraySlice<UInt8> {
    guard count >= 0, count <= rest.count else {
      isIntact = false
      return []
    }
    let taken = rest.prefix(count)
    rest = rest.dropFirst(count)
    return taken
  }

  /// Takes a length, and then that many bytes.
  package mutating func takeCounted() -> ArraySlice<UInt8> {
    let length = Int(clamping: integer())
    return take(length)
  }

  package var isAtEnd: Bool { rest.isEmpty }

  package mutating func byte() -> UInt8 { take(1).first ?? 0 }

  package mutating func integer() -> Int64 {
    take(MemoryLayout<Int64>.size).withUnsafeBytes {
      $0.isEmpty ? 0 : Int64(littleEndian: $0.loadUnaligned(as: Int64.self))
    }
  }

  package mutating func number() -> Double { Double(bitPattern: UInt64(bitPattern: integer())) }

  /// Reads a time or a duration. A number that is negative or not finite becomes 0.
  mutating func seconds() -> Seconds {
    let value = number()
    return value.isFinite ? max(0, value) : 0
  }

  /// Reads a text, and makes it safe to show and at most `limit` bytes long.
  package mutating func text(limit: Int = Limits.textBytes) -> String {
    let bytes = takeCounted()
    if bytes.count > Limits.textBytes { complaint = Limits.textCut }
    return String(displayableLines: bytes, limit: limit)
  }

  /// Reads a text whose spaces at either end matter. It is cleaned when it is shown.
  mutating func exactText() -> String { String(bytes: takeCounted()) }

  mutating func flag() -> Bool { byte() != 0 }

  /// Reads a list of paths. Unlike texts, paths are never shown, and so are not cleaned.
  mutating func paths() -> [String] {
    let count = byte()
    return (0..<count).map { _ in exactText() }
  }

  /// Reads all bytes that are left.
  package mutating func remainder() -> ArraySlice<UInt8> { take(rest.count) }

  package mutating func optionalText() -> String? {
    let isPresent = flag()
    let value = text()
    return isPresent ? value : nil
  }

  /// Reads a list of texts, cuts each to the length of a log line, and keeps the last `most`.
  package mutating func texts(atMost most: Int) -> [String] {
    let count = byte()
    let all = (0..<count).map { _ in text(limit: Limits.logLine) }
    return Array(all.suffix(most))
  }

  /// Reads an integer, and returns nil if it is negative.
  package mutating func optionalCount() -> Int64? {
    let value = integer()
    return value < 0 ? nil : value
  }

  /// Reads a number from 0 to 1, and returns nil if it is negative or NaN.
  mutating func optionalShare() -> Double? {
    let value = number()
    return value >= 0 ? value.asShare : nil
  }

  mutating func optional<Value>(_ read: (inout WireReader) -> Value) -> Value? {
    flag() ? read(&self) : nil
  }

  /// Reads a list. One that is longer than `most` counts as damage.
  mutating func list<Value>(atMost most: Int, _ read: (inout WireReader) -> Value) -> [Value] {
    let count = integer()
    if count < 0 || count > most { isIntact = false }
    var values: [Value] = []
    while isIntact && values.count < count { values.append(read(&self)) }
    return values
  }

  mutating func optionalJob() -> JobID? { optional { JobID($0.integer()) } }

  /// Reads a step or a span, and returns nil if the fields describe neither.
  package mutating func span() -> Span? {
    let start = number()
    let end = number()
    let step = Int(clamping: integer())
    let steps = Int(clamping: integer())
    return Span(step: step, of: steps) ?? Span(from: start, to: end)
  }
}
