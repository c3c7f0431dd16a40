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

  /// The hash FNV-1a, but with eight bytes in each step, since each update of a listener pays for it.
  @_optimize(speed)
  private static func checksum(of bytes: ArraySlice<UInt8>) -> Int64 {
    let basis: UInt64 = 0xCBF2_9CE4_8422_2325
    let prime: UInt64 = 0x100_0000_01B3
    return bytes.withUnsafeBytes { raw in
      let whole = raw.count - raw.count % 8
      var hash = basis
      for offset in stride(from: 0, to: whole, by: 8) {
        hash = (hash ^ raw.loadUnaligned(fromByteOffset: offset, as: UInt64.self)) &* prime
        // A product carries changes only upwards.
        hash ^= hash >> 32
      }
      for byte in raw[whole...] { hash = (hash ^ UInt64(byte)) &* prime }
      return Int64(bitPattern: hash)
    }
  }
}
