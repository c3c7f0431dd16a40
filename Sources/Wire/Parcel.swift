import Model

/// The framing of the records in a file: a length, so many bytes, and their checksum. A record that
/// was cut off or damaged is recognised, and ends the reading.
package enum Parcel {
  package static func wrap(_ content: [UInt8]) -> [UInt8] {
    var wire = WireWriter()
    wire.counted(content)
    wire.integer(checksum(of: content[...]))
    return wire.bytes
  }

  /// The content of each record, up to the first that is not whole.
  package static func contents(of bytes: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
    var wire = WireReader(bytes)
    var contents: [ArraySlice<UInt8>] = []
    while !wire.isAtEnd {
      let content = wire.takeCounted()
      guard wire.integer() == checksum(of: content), wire.isIntact else { break }
      contents.append(content)
    }
    return contents
  }

  /// The hash FNV-1a.
  @_optimize(speed)
  private static func checksum(of bytes: ArraySlice<UInt8>) -> Int64 {
    let basis: UInt64 = 0xCBF2_9CE4_8422_2325
    let prime: UInt64 = 0x100_0000_01B3
    return Int64(bitPattern: bytes.reduce(basis) { ($0 ^ UInt64($1)) &* prime })
  }
}
