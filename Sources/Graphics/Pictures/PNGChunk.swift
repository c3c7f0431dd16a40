import CPNG
import System

/// One chunk of a PNG file, which is a signature followed by chunks. Each chunk is the length of
/// its data, a type of four letters, the data, and a checksum of the type and the data.
struct PNGChunk {
  // These sizes are in bytes.
  static let signatureSize = 8
  private static let lengthSize = 4
  private static let typeSize = 4
  private static let checksumSize = 4
  static var sizeOfFraming: Int { lengthSize + typeSize + checksumSize }

  static var signature: [UInt8] { [0x89] + Array("PNG\r\n\u{1A}\n".utf8) }

  let whole: ByteView
  let data: ByteView
  /// The offset of the next chunk in the file.
  let end: Int

  /// Returns nil unless a whole chunk starts at `offset`.
  init?(in file: Mapping, at offset: Int) {
    let rest = ByteView(file.bytes, .bigEndian).part(from: offset)
    let length = rest.length(at: 0)
    guard rest.count >= length + PNGChunk.sizeOfFraming else { return nil }
    whole = rest.part(from: 0, limit: length + PNGChunk.sizeOfFraming)
    data = rest.part(from: PNGChunk.lengthSize + PNGChunk.typeSize, limit: length)
    end = offset + whole.count
  }

  /// Returns the first chunk of this type in a file.
  static func first(_ type: String, in file: Mapping) -> PNGChunk? {
    var next = PNGChunk(in: file, at: signatureSize)
    while let chunk = next, !chunk.hasType(type) { next = PNGChunk(in: file, at: chunk.end) }
    return next
  }

  func hasType(_ type: String) -> Bool { whole.has(type, at: PNGChunk.lengthSize) }

  /// Writes one chunk at `start`, and returns the address just after it.
  static func write(
    _ type: String, _ data: UnsafeRawBufferPointer, to start: UnsafeMutableRawPointer
  )
    -> UnsafeMutableRawPointer
  {
    let head = bigEndian(data.count) + Array(type.utf8)
    start.copyMemory(from: head, byteCount: head.count)
    let dataStart = start + head.count
    UnsafeMutableRawBufferPointer(start: dataStart, count: data.count).copyMemory(from: data)
    let checked = (start + lengthSize).assumingMemoryBound(to: UInt8.self)
    let checksum = bigEndian(crc32(0, checked, uInt(typeSize + data.count)))
    (dataStart + data.count).copyMemory(from: checksum, byteCount: checksumSize)
    return dataStart + data.count + checksumSize
  }

  /// Returns the bytes of one chunk.
  static func encode(_ type: String, _ data: [UInt8]) -> [UInt8] {
    var chunk = [UInt8](repeating: 0, count: data.count + sizeOfFraming)
    data.withUnsafeBytes { _ = write(type, $0, to: &chunk) }
    return chunk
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
