import System

/// Reads numbers at any offset of a file that cannot be trusted. Whatever lies outside reads as 0.
///
/// A view does not own its bytes.
struct ByteView {
  enum Order {
    case bigEndian
    case littleEndian
  }

  let bytes: UnsafeRawBufferPointer
  let order: Order

  init(_ bytes: UnsafeRawBufferPointer, _ order: Order) {
    self.bytes = bytes
    self.order = order
  }

  var count: Int { bytes.count }

  func byte(at offset: Int) -> UInt8 { offset >= 0 && offset < count ? bytes[offset] : 0 }

  func unsigned16(at offset: Int) -> Int { Int(bits(at: offset, length: 2)) }

  func signed32(at offset: Int) -> Int { Int(Int32(bitPattern: bits(at: offset, length: 4))) }

  /// Reads a size or an offset of 32 bits. It is capped far beyond the size of any file that is
  /// loaded, but so low that a few such numbers can be added on a 32-bit processor.
  func length(at offset: Int) -> Int {
    let cap: UInt32 = 1 << 29
    return Int(min(bits(at: offset, length: 4), cap))
  }

  /// Reads `length` bytes, at most four, as one number.
  func bits(at offset: Int, length: Int) -> UInt32 {
    var value: UInt32 = 0
    for index in 0..<length {
      let place = order == .bigEndian ? index : length - 1 - index
      value = value << 8 | UInt32(byte(at: offset &+ place))
    }
    return value
  }

  /// Returns the part from `offset` on, with at most `limit` bytes.
  func part(from offset: Int, limit: Int = .max) -> ByteView {
    let rest = bytes.dropFirst(max(0, offset)).prefix(limit)
    return ByteView(UnsafeRawBufferPointer(rebasing: rest), order)
  }

  func has(_ text: String, at offset: Int = 0) -> Bool {
    bytes.dropFirst(offset).starts(with: text.utf8)
  }
}
