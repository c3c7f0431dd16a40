// Writes to stdout what the pixel loops make of a fixed picture, in each format and with each turn.
// Only a real display makes vitrine dither, so VectorTests compares processors with this program.
// scripts/release links it with the same NEON copy as vitrine itself.

import CSystem

/// This is no multiple of four or eight, so that each loop has pixels left over at the end.
private let width = 37
private let height = 11
private let bytesPerWord = MemoryLayout<UInt32>.size
/// The packing loops may read up to the next multiple of eight.
private let capacity = width * height + EightPixels.scalarCount

@_cdecl("main")
public func main(_ count: Int32, _ arguments: UnsafeRawPointer) -> Int32 {
  let source = UnsafeMutablePointer<UInt32>.allocate(capacity: capacity)
  let target = UnsafeMutablePointer<UInt32>.allocate(capacity: capacity)
  // Multiples of a large odd number give each channel values from all over its range.
  let scatter: UInt32 = 0x9E37_79B1
  let opaque: UInt32 = 0xFF00_0000
  for index in 0..<capacity {
    source[index] = (UInt32(index) &* scatter) | opaque
  }

  // Two bits for each channel are as much noise as every dithered format has room for.
  let noise = EightPixels(0, 1, 2, 3, 3, 1, 0, 2) &* 0x01_0101
  for format in formats() {
    // A row on a display may start at any pixel, and so need not be aligned for a vector.
    let start = UnsafeMutableRawPointer(target) + format.bytes
    let row = PackingLoops.Row(
      pixels: source + 1, count: width * height, noise: noise, target: start)
    VectorUnit.run(PackingLoops(format: format), on: row)
    write(STDOUT_FILENO, start, row.count * format.bytes)
  }

  for direction in [TurningLoops.Direction.right, .half, .left] {
    VectorUnit.run(
      TurningLoops(
        direction: direction, width: width, height: height, source: source, sourceStep: width,
        target: target, targetStep: direction == .half ? width : height))
    write(STDOUT_FILENO, target, width * height * bytesPerWord)
  }
  return 0
}

/// Returns a format for each way through `PackingLoops`.
private func formats() -> [PixelFormat] {
  let rgb555 = PixelFormat(bytes: 2, red: 10, green: 5, blue: 0)
  let rgbx8888 = PixelFormat(bytes: 4, red: 24, green: 16, blue: 8)
  var formats: [PixelFormat] = [.rgb565, .bgr565, rgb555, .rgb888, .xbgr8888, rgbx8888]
  for var format in [PixelFormat.xrgb8888, .xbgr8888, .rgb888] {
    format.tones = .sixBit
    formats.append(format)
  }
  return formats
}
