import System

/// Builds an animated PNG. libpng cannot write one, so each frame is encoded as a still PNG, and
/// its compressed data is taken out of that.
package struct AnimatedPNG {
  private struct Frame {
    /// The part of the picture that the frame replaces.
    let rect: Rect
    /// That part as a PNG file of its own.
    let still: [UInt8]
    /// How long the frame is shown.
    var ticks: UInt16
  }

  /// The number of plays that stands for an endless loop.
  private static let playsForever = 0
  /// `APNG_DISPOSE_OP_NONE` leaves a frame's pixels in place for the next frame.
  private static let disposeNone: UInt8 = 0
  /// `APNG_BLEND_OP_SOURCE` has a frame replace the pixels below it.
  private static let blendSource: UInt8 = 0

  private var frames: [Frame] = []
  private let ticksPerSecond: UInt16

  package init(framesPerSecond: UInt16) {
    ticksPerSecond = framesPerSecond
  }

  /// Adds the part `changed` of `picture` as a frame. The first frame must be the whole picture.
  /// If `changed` is empty, the last frame is shown for longer instead.
  package mutating func add(_ picture: PixelBuffer, changed: Rect) throws(Failure) {
    try add(changed, ticks: 1) { rect throws(Failure) in try picture.png(of: rect) }
  }

  /// Does the same for a frame that is shown for `ticks`. `encode` makes a PNG file of a part of it.
  package mutating func add(
    _ changed: Rect, ticks: UInt16, encode: (Rect) throws(Failure) -> [UInt8]
  ) throws(Failure) {
    if changed.isEmpty, !frames.isEmpty {
      frames[frames.count - 1].ticks += ticks
    } else {
      frames.append(Frame(rect: changed, still: try encode(changed), ticks: ticks))
    }
  }

  /// The whole file, which is empty if no frame has been added.
  package var bytes: [UInt8] {
    guard let first = frames.first else { return [] }
    var file = Array(first.still[..<PNGChunk.signatureSize])
    var sequenceNumber = 0

    func append(_ type: String, _ data: [UInt8]) {
      file += PNGChunk.encode(type, data)
    }
    // The chunks fcTL and fdAT begin with a number from one sequence that they share.
    func appendNumbered(_ type: String, _ data: [UInt8]) {
      append(type, PNGChunk.bigEndian(sequenceNumber) + data)
      sequenceNumber += 1
    }

    append("IHDR", PNGChunk.data(ofType: "IHDR", in: first.still))
    append("acTL", PNGChunk.bigEndian(frames.count) + PNGChunk.bigEndian(AnimatedPNG.playsForever))
    for (index, frame) in frames.enumerated() {
      appendNumbered("fcTL", frameControl(of: frame))
      let pixels = PNGChunk.data(ofType: "IDAT", in: frame.still)
      if index == 0 {
        append("IDAT", pixels)
      } else {
        appendNumbered("fdAT", pixels)
      }
    }
    append("IEND", [])
    return file
  }

  /// Returns the data of a frame's fcTL chunk that follows the sequence number.
  private func frameControl(of frame: Frame) -> [UInt8] {
    let rect = frame.rect
    let place = [rect.width, rect.height, rect.x, rect.y].flatMap(PNGChunk.bigEndian)
    // The delay in seconds is a fraction of two 16-bit numbers.
    let delay = PNGChunk.bigEndian(UInt32(frame.ticks) << 16 | UInt32(ticksPerSecond))
    return place + delay + [AnimatedPNG.disposeNone, AnimatedPNG.blendSource]
  }
}
