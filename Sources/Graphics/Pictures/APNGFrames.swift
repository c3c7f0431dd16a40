import System

/// Reads the frames of an animated PNG.
///
/// libpng knows nothing of animation, so each frame is dressed up as a still PNG for it:
///
///     in the file   IHDR acTL PLTE fcTL IDAT fcTL fdAT fdAT IEND
///     frame 1       IHDR      PLTE      IDAT
///     frame 2       IHDR      PLTE                IDAT IDAT
///
/// An fcTL chunk gives a frame's place and time. An fdAT chunk is an IDAT with a number before it.
final class APNGFrames: FrameReader {
  /// The offsets of the fields of an fcTL chunk.
  private enum Control {
    static let width = 4
    static let height = 8
    static let x = 12
    static let y = 16
    static let delayNumerator = 20
    static let delayDenominator = 22
    static let disposal = 24
    static let blending = 25
  }

  private static let sizeOfSequenceNumber = 4
  private static let offsetOfPlays = 4
  /// IHDR starts with the width and the height.
  private static let sizeOfDimensions = 8
  /// A denominator of 0 stands for this one.
  private static let usualDenominator = 100

  let name: String
  let size: Size
  private(set) var plays: Int?
  var conversion: ColorConversion?
  /// The data of IHDR after the width and the height.
  private var pixelFormat: [UInt8] = []
  /// The chunks about colour that every frame needs.
  private var sharedChunks: [UInt8] = []
  /// The offset of the next chunk.
  private var position = PNGChunk.signatureSize

  /// Returns nil if the PNG in `data`, which has this `size`, is not animated.
  init?(_ data: Mapping, size: Size, name: String) throws(Failure) {
    self.name = name
    self.size = size
    var isAnimated = false
    while let chunk = PNGChunk(in: data, at: position), !chunk.hasType("IDAT") {
      position = chunk.end
      if chunk.hasType("acTL") {
        isAnimated = true
        let count = chunk.data.length(at: APNGFrames.offsetOfPlays)
        plays = count == 0 ? nil : count
      } else if chunk.hasType("IHDR") {
        pixelFormat = Array(chunk.data.part(from: APNGFrames.sizeOfDimensions).bytes)
      } else if ["PLTE", "tRNS", "gAMA", "sRGB"].contains(where: chunk.hasType) {
        sharedChunks += chunk.whole.bytes
      }
    }
    guard isAnimated else { return nil }
    rewind()
  }

  func rewind() { position = PNGChunk.signatureSize }

  func drawNextFrame(of data: Mapping, on canvas: FrameCanvas) throws(Failure) -> Seconds? {
    var header: FrameHeader?
    var pieces: [ByteView] = []
    while true {
      guard let chunk = PNGChunk(in: data, at: position) else {
        throw broken("the file is cut off")
      }
      if chunk.hasType("IEND") || (chunk.hasType("fcTL") && header != nil) { break }
      position = chunk.end
      if chunk.hasType("fcTL") {
        header = try readControl(chunk.data)
      } else if chunk.hasType("IDAT") && header != nil {
        pieces.append(chunk.data)
      } else if chunk.hasType("fdAT") {
        pieces.append(chunk.data.part(from: APNGFrames.sizeOfSequenceNumber))
      }
    }
    guard let header else { return nil }
    let reader = try PNGReader(still(of: pieces, size: header.rect.size), name: name)
    try canvas.begin(header, of: name)
    try reader.forEachRow(after: conversion) { y, pixels in canvas.draw(pixels, y: y) }
    return header.duration
  }

  private func broken(_ cause: String) -> Failure {
    Failure("\(name) is a broken animated PNG: \(cause)")
  }

  private func readControl(_ control: ByteView) throws(Failure) -> FrameHeader {
    let rect = Rect(
      x: control.length(at: Control.x), y: control.length(at: Control.y),
      width: control.length(at: Control.width), height: control.length(at: Control.height))
    guard !rect.isEmpty, Rect(size).contains(rect) else {
      throw broken("a frame lies outside the picture")
    }
    let numerator = control.unsigned16(at: Control.delayNumerator)
    let denominator = control.unsigned16(at: Control.delayDenominator)
    let disposals: [FrameHeader.Disposal] = [.keep, .clear, .restore]
    return FrameHeader(
      rect: rect,
      duration: Double(numerator)
        / Double(denominator == 0 ? APNGFrames.usualDenominator : denominator),
      disposal: disposals.dropFirst(Int(control.byte(at: Control.disposal))).first ?? .keep,
      blends: control.byte(at: Control.blending) != 0)
  }

  /// Makes a PNG file of one frame. It is mapped and not on the heap, because it can be large.
  private func still(of pieces: [ByteView], size: Size) throws(Failure) -> Mapping {
    let dimensions = PNGChunk.bigEndian(size.width) + PNGChunk.bigEndian(size.height)
    let head = PNGChunk.signature + PNGChunk.encode("IHDR", dimensions + pixelFormat) + sharedChunks
    let byteCount = pieces.reduce(head.count) { $0 + $1.count + PNGChunk.sizeOfFraming }
    let file = try attempt("hold \(name) in memory", Mapping.memory(count: byteCount))
    file.start.copyMemory(from: head, byteCount: head.count)
    var next = file.start + head.count
    for piece in pieces { next = PNGChunk.write("IDAT", piece.bytes, to: next) }
    return file
  }
}
