/// Builds a message for another vitrine process, with one method for each kind of field.
/// docs/socket.md gives the bytes of each kind.
package struct WireWriter {
  /// The value that stands for "none" in a field whose real values are never negative.
  private static let absent: Int64 = -1
  private static let initialCapacity = 768

  package private(set) var bytes: [UInt8] = []

  package init() { bytes.reserveCapacity(WireWriter.initialCapacity) }

  package mutating func byte(_ value: UInt8) { bytes.append(value) }

  @_optimize(speed)
  package mutating func integer(_ value: Int64) {
    withUnsafeBytes(of: value.littleEndian) { bytes.append(contentsOf: $0) }
  }

  package mutating func number(_ value: Double) { integer(Int64(bitPattern: value.bitPattern)) }

  /// Writes an integer that is never negative, or its absence.
  package mutating func optionalCount(_ value: Int64?) { integer(value ?? WireWriter.absent) }

  /// Writes a number from 0 to 1, or its absence.
  package mutating func optionalShare(_ value: Double?) {
    number(value ?? Double(WireWriter.absent))
  }

  package mutating func exitStatus(_ value: Int?) { optionalCount(value.map { Int64($0) }) }

  package mutating func text(_ value: String) {
    integer(Int64(value.utf8.count))
    bytes += value.utf8
  }

  package mutating func counted(_ content: [UInt8]) {
    integer(Int64(content.count))
    bytes += content
  }

  package mutating func optionalText(_ value: String?) {
    flag(value != nil)
    text(value ?? "")
  }

  package mutating func flag(_ value: Bool) { byte(value ? 1 : 0) }

  package mutating func texts(_ values: [String]) {
    byte(UInt8(clamping: values.count))
    for value in values { text(value) }
  }

  package mutating func span(_ value: Span?) {
    optionalShare(value?.start)
    optionalShare(value?.end)
    integer(Int64(value?.step ?? 0))
    integer(Int64(value?.steps ?? 0))
  }
}
