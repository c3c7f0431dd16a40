import CPNG
import System

/// Builds an animated PNG. libpng knows none, so each frame's data is taken out of a still one.
package struct AnimatedPNG {
  private var frames: [(rect: Rect, still: [UInt8], ticks: UInt16)] = []
  private let ticksPerSecond: UInt16

  package init(framesPerSecond: UInt16) { ticksPerSecond = framesPerSecond }

  /// The first frame must be the whole picture. An empty `changed` shows the last frame longer.
  package mutating func add(_ picture: PixelBuffer, changed: Rect) throws(Failure) {
    if changed.isEmpty, !frames.isEmpty {
      frames[frames.count - 1].ticks += 1
    } else {
      frames.append((changed, try picture.png(of: changed), 1))
    }
  }

  package var bytes: [UInt8] {
    guard let first = frames.first else { return [] }
    var file = Array(first.still[..<8])
    var sequence = -1
    func nextNumber() -> [UInt8] {
      sequence += 1
      return bigEndian(sequence)
    }
    func chunk(_ type: String, _ data: [UInt8]) {
      let body = Array(type.utf8) + data
      file += bigEndian(data.count) + body + bigEndian(crc32(0, body, uInt(body.count)))
    }
    chunk("IHDR", contents(of: "IHDR", in: first.still))
    chunk("acTL", bigEndian(frames.count) + bigEndian(0))
    for (index, frame) in frames.enumerated() {
      let place = [frame.rect.width, frame.rect.height, frame.rect.x, frame.rect.y].flatMap(
        bigEndian)
      let delay = bigEndian(UInt32(frame.ticks) << 16 | UInt32(ticksPerSecond))
      chunk("fcTL", nextNumber() + place + delay + [0, 0])
      let data = contents(of: "IDAT", in: frame.still)
      if index == 0 { chunk("IDAT", data) } else { chunk("fdAT", nextNumber() + data) }
    }
    chunk("IEND", [])
    return file
  }

  private func bigEndian(_ value: some BinaryInteger) -> [UInt8] {
    [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) }
  }

  /// The data of all chunks of one type, joined.
  private func contents(of type: String, in png: [UInt8]) -> [UInt8] {
    var rest = png.dropFirst(8)
    var data = [UInt8]()
    while !rest.isEmpty {
      let count = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
      if rest.dropFirst(4).starts(with: type.utf8) { data += rest.dropFirst(8).prefix(count) }
      rest = rest.dropFirst(count + 12)
    }
    return data
  }
}
