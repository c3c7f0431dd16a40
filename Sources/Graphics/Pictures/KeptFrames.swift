import CLZ4

/// An animation's frames at their size on the screen, kept so that each is decoded only once.
///
/// Of each frame, only the rows are kept in which it differs from the one before. They are packed with
/// LZ4, which unpacks nearly as fast as memory is copied.
struct KeptFrames {
  private struct Patch {
    let changed: Rect
    let packed: [CChar]
    let duration: Double
  }

  /// The most bytes that are kept.
  static let budget = 12 << 20

  private var patches: [Patch?] = []
  private var byteCount = 0
  /// Whether a frame has found no room.
  private(set) var isFull = false

  func has(_ index: Int) -> Bool { index < patches.count && patches[index] != nil }

  /// Keeps the frame that `image` shows, if there is room.
  mutating func keep(_ index: Int, of image: Image, changed: Rect, duration: Double) {
    guard !isFull else { return }
    let length = changed.height * image.bytesPerRow
    let room = UnsafeMutableBufferPointer<CChar>.allocate(
      capacity: min(Int(LZ4_compressBound(Int32(length))), KeptFrames.budget - byteCount + 1))
    defer { room.deallocate() }
    let count = Int(
      LZ4_compress_default(
        image.rows(from: changed.y), room.baseAddress, Int32(length), Int32(room.count)))
    isFull = count == 0 || byteCount + count > KeptFrames.budget
    guard !isFull else { return }
    byteCount += count + MemoryLayout<Patch>.size
    while patches.count <= index { patches.append(nil) }
    patches[index] = Patch(changed: changed, packed: Array(room[..<count]), duration: duration)
    isFull = byteCount >= KeptFrames.budget
  }

  /// Turns the frame before this one into this one. Returns nil if it has not been kept.
  func show(_ index: Int, in image: Image) -> Animation.Step? {
    guard index < patches.count, let patch = patches[index] else { return nil }
    LZ4_decompress_safe(
      patch.packed, image.rows(from: patch.changed.y), Int32(patch.packed.count),
      Int32(patch.changed.height * image.bytesPerRow))
    return Animation.Step(changed: patch.changed, duration: patch.duration)
  }

  mutating func forget() { patches = [] }
}

extension Image {
  fileprivate func rows(from y: Int) -> UnsafeMutablePointer<CChar> {
    UnsafeMutableRawPointer(pixels(row: y)).assumingMemoryBound(to: CChar.self)
  }
}
