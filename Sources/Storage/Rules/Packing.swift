/// What a file's own header or index says of its size when unpacked.
package enum Packing: Equatable {
  case plain
  /// The size is nil if the file does not state it.
  case packed(size: Int64?)

  /// Returns `count` bytes from an offset, or fewer if the file ends before that.
  package typealias Read = (_ offset: Int64, _ count: Int) -> [UInt8]

  /// Finding a size takes at most so many reads.
  private static let mostReads = 4096

  package init(fileSize: Int64, read: Read) {
    let head = read(0, 6)
    // These start bzip2, lz4, lzop, zip and 7z.
    let others: [[UInt8]] = [
      [0x42, 0x5A, 0x68], [0x04, 0x22, 0x4D, 0x18], [0x89, 0x4C, 0x5A, 0x4F], [0x50, 0x4B, 3, 4],
      [0x37, 0x7A, 0xBC, 0xAF],
    ]
    if head == [0xFD, 0x37, 0x7A, 0x58, 0x5A, 0] {
      self = .packed(size: Packing.sizeOfXZ(fileSize, read))
    } else if head.count > 3, ZstdFrame.isMagic(head.littleEndian(0..<4)) {
      self = .packed(size: Packing.sizeOfZstd(fileSize, read))
    } else if head.starts(with: [0x1F, 0x8B]) {
      // This is only the last member's size, modulo 4 GiB. One below the packed size is surely cut.
      let stated = read(fileSize - 4, 4).littleEndian(0..<4)
      self = .packed(size: stated >= fileSize - fileSize / 100 ? stated : nil)
    } else {
      self = others.contains { head.starts(with: $0) } ? .packed(size: nil) : .plain
    }
  }

  /// Each stream ends with an index of its blocks and a footer, so the file is read from its end.
  private static func sizeOfXZ(_ fileSize: Int64, _ read: Read) -> Int64? {
    let frameLength: Int64 = 12
    let largestIndex: Int64 = 1 << 20
    var end = fileSize
    var total: Int64 = 0
    for _ in 0..<mostReads {
      guard end > 0 else { return end == 0 ? total : nil }
      let footer = read(end - frameLength, Int(frameLength))
      if footer.suffix(4) == [0, 0, 0, 0] {
        end -= 4
        continue
      }
      let indexLength = (footer.littleEndian(4..<8) + 1) * 4
      guard footer.suffix(2) == [0x59, 0x5A], indexLength <= largestIndex else { return nil }
      end -= frameLength + indexLength
      var index = read(end, Int(indexLength)).dropFirst()
      guard let blocks = index.takeVariableInteger() else { return nil }
      for _ in 0..<blocks {
        guard let packed = index.takeVariableInteger(), let unpacked = index.takeVariableInteger()
        else { return nil }
        end -= (packed + 3) / 4 * 4
        total += unpacked
      }
      end -= frameLength
      guard total < 1 << 60 else { return nil }
    }
    return nil
  }

  /// Each frame states its size, but only its blocks tell where the next frame starts.
  private static func sizeOfZstd(_ fileSize: Int64, _ read: Read) -> Int64? {
    var offset: Int64 = 0
    var total: Int64 = 0
    var frame: ZstdFrame?
    for _ in 0..<mostReads where offset < fileSize {
      if let current = frame {
        let header = read(offset, 3).littleEndian(0..<3)
        let isRepeatedByte = header >> 1 & 3 == 1
        offset += 3 + (isRepeatedByte ? 1 : header >> 3)
        guard header & 1 == 1 else { continue }
        offset += current.checksumLength
        frame = nil
      } else {
        guard let next = ZstdFrame(read(offset, 18)) else { return nil }
        offset += next.headerLength
        total += next.size
        frame = next.hasBlocks ? next : nil
      }
    }
    // A file with more blocks than were read is taken to have no more frames.
    return total
  }
}

private struct ZstdFrame {
  private static var magic: Int64 { 0xFD2F_B528 }

  var size: Int64 = 0
  var headerLength: Int64
  var checksumLength: Int64 = 0
  var hasBlocks = false

  private static func isSkippable(_ magic: Int64) -> Bool { magic >> 4 == 0x184_D2A5 }
  static func isMagic(_ number: Int64) -> Bool { number == magic || isSkippable(number) }

  /// Returns nil if the bytes start no frame, or one that does not state its size.
  init?(_ bytes: [UInt8]) {
    let magic = bytes.littleEndian(0..<4)
    headerLength = 8 + bytes.littleEndian(4..<8)
    if ZstdFrame.isSkippable(magic) { return }
    guard magic == ZstdFrame.magic, bytes.count > 4 else { return nil }
    let flags = Int(bytes[4])
    let isSingleSegment = flags & 0x20 != 0
    let sizeLength = [isSingleSegment ? 1 : 0, 2, 4, 8][flags >> 6]
    let sizeStart = 5 + (isSingleSegment ? 0 : 1) + [0, 1, 2, 4][flags & 3]
    size = bytes.littleEndian(sizeStart..<sizeStart + sizeLength)
    guard sizeLength > 0, (0..<1 << 50).contains(size) else { return nil }
    if sizeLength == 2 { size += 256 }
    headerLength = Int64(sizeStart + sizeLength)
    checksumLength = flags & 4 == 0 ? 0 : 4
    hasBlocks = true
  }
}

extension [UInt8] {
  /// Bytes beyond the end count as 0.
  fileprivate func littleEndian(_ range: Range<Int>) -> Int64 {
    range.reversed().reduce(0) { $0 << 8 | Int64($1 < count ? self[$1] : 0) }
  }
}

extension ArraySlice<UInt8> {
  /// Reads a number that has seven bits in each byte, with the lowest first.
  fileprivate mutating func takeVariableInteger() -> Int64? {
    var value: Int64 = 0
    for shift in stride(from: 0, to: 42, by: 7) {
      guard let byte = popFirst() else { return nil }
      value |= Int64(byte & 0x7F) << shift
      if byte < 0x80 { return value }
    }
    return nil
  }
}
