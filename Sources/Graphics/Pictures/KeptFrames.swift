/// The scaled frames of a folder, kept so that they need not be decoded again in each round.
///
/// The first frame to be offered is kept whole, as the base. Of each other frame, only a patch is
/// kept, which is the rectangle in which it differs from the base. If only a small part of a logo
/// moves, many frames thus fit, and each costs only as much as that part.
struct KeptFrames {
  /// The most pixels that are kept in all, with those of the base. This is 1 MiB.
  private static let mostPixels = 512 * 512

  private var base: Paint?
  private var patches: [Paint?]
  private var pixelCount = 0
  /// The part in which the frame that was last shown or offered differs from the base.
  private var lastPatched = Rect.empty

  init(count: Int) { patches = [Paint?](repeating: nil, count: count) }

  /// Takes note of a frame that is being shown, and keeps it if there is room.
  mutating func offer(_ frame: Image, as index: Int) {
    let whole = Rect(frame.size)
    if base == nil && makeRoom(for: whole) { base = Paint(frame, x: 0, y: 0) }
    guard let base else { return }
    let place = frame.differences(from: base, in: whole)
    lastPatched = place
    guard makeRoom(for: place) else { return }
    let patch = Image(size: place.size)
    patch.copy(Rect(place.size), from: Paint(frame, x: -place.x, y: -place.y))
    patches[index] = Paint(patch, x: place.x, y: place.y)
  }

  /// Puts a frame in the place of the last one in `image`, and returns a rectangle around the
  /// changed pixels. Returns nil if the frame has not been kept.
  mutating func show(_ index: Int, in image: Image) -> Rect? {
    guard let base, let patch = patches[index] else { return nil }
    let place = patch.frame
    var changed = image.copyDifferences(from: patch, in: place)
    lastPatched.forEachPart(around: place) { uncovered in
      changed = changed.union(image.copyDifferences(from: base, in: uncovered))
    }
    lastPatched = place
    return changed
  }

  private mutating func makeRoom(for part: Rect) -> Bool {
    guard part.area <= KeptFrames.mostPixels - pixelCount else { return false }
    pixelCount += part.area
    return true
  }
}
