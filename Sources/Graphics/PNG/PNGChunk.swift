import CPNG

/// The framing of a PNG file, which is a signature followed by chunks. Each chunk is the length of
/// its data, a type of four letters, the data, and a checksum of the type and the data.
enum PNGChunk {
  // These sizes are in bytes.
  static let signatureSize = 8
  private static let lengthSize = 4
  private static let typeSize = 4
  private static let checksumSize = 4

  /// Returns the bytes of one chunk.
  static func encode(_ type: String, _ data: [UInt8]) -> [UInt8] {
    let body = Array(type.utf8) + data
    let checksum = crc32(0, body, uInt(body.count))
    return bigEndian(data.count) + body + bigEndian(checksum)
  }

  /// Returns the joined data of all chunks of one type in a PNG file.
  static func data(ofType type: String, in file: [UInt8]) -> [UInt8] {
    var rest = file.dropFirst(signatureSize)
    var data = [UInt8]()
    while !rest.isEmpty {
      let length = rest.prefix(lengthSize).reduce(0) { $0 << 8 | Int($1) }
      if rest.dropFirst(lengthSize).starts(with: type.utf8) {
        data += rest.dropFirst(lengthSize + typeSize).prefix(length)
      }
      rest = rest.dropFirst(lengthSize + typeSize + length + checksumSize)
    }
    return data
  }

  /// Returns a number as a PNG stores it: in four bytes, with the most significant one first.
  static func bigEndian(_ value: some BinaryInteger) -> [UInt8] {
    [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) }
  }
}
