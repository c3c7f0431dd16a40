import Graphics
import System

/// The pixels of a theme's backdrop and logo.
struct Pictures {
  private struct Frame {
    let placements: [Placement]
    /// How much it adds to the backdrop.
    let strength: Int64
    var ticks = 0
  }

  private static let mostFramesPerSecond = 25
  /// With a larger logo or a longer loop, fewer frames are taken.
  private static let mostPixelsInLoop = 80_000_000.0

  /// A larger file would slow the boot that reads it, so it loses frames, down to the least rate.
  private static let wantedBytes = 4 << 20
  private static let leastFramesPerSecond = 6

  private let layers: Layers
  private let gallery: Gallery
  private let screen: Rect
  private let ticksPerSecond: Int
  /// The screen without its logo.
  let still: Image
  /// Whether the backdrop hides most of the plain ground.
  let hasWallpaper: Bool
  private let hasFlatGround: Bool
  /// What can be seen of the backdrop against the plain ground, and of the logo against that.
  private(set) var backdropBox: Rect
  private(set) var logoBox = Rect.empty
  private(set) var artwork: Artwork
  private var frames: [Frame] = []

  init(_ layers: Layers, _ loop: Loop, of performance: Performance, on size: Size, gallery: Gallery)
    throws(Failure)
  {
    self.layers = layers
    self.gallery = gallery
    screen = Rect(size)
    ticksPerSecond = performance.ticksPerSecond
    let colors = [performance.top, performance.bottom].map { Color(argb: $0 | 0xFF00_0000) }
    let ground = Image(
      size: size, rowColor: { Color.along(colors, at: (Float($0) + 0.5) / Float(size.height)) })
    still = try Pictures.lay(layers.backdrop, over: ground, in: screen, gallery)
    backdropBox = still.visibleDifferences(from: ground)
    artwork = Artwork(on: size)
    hasFlatGround = performance.top == performance.bottom
    hasWallpaper =
      !layers.wallpaper.isEmpty
      && Double(backdropBox.area) >= Gallery.wallpaperShare * Double(screen.area)
    let area = gallery.box(around: loop.ticks.joined()).intersection(screen)
    let isAllInWallpaper = area.isEmpty && layers.backdrop.count == layers.wallpaper.count
    let kind: Artwork.Ground =
      !hasWallpaper ? .plain(ground) : isAllInWallpaper ? .wallpaper : .texture
    artwork.add(still, showing: screen, on: kind)
    guard !area.isEmpty else { return }
    let behind = still.part(area)
    let shortest = max(
      ticksPerSecond / Pictures.mostFramesPerSecond,
      Int(ceilingOf: Double(loop.ticks.count) * Double(area.area) / Pictures.mostPixelsInLoop))
    var last: Image?
    for (tick, placements) in loop.ticks.enumerated() {
      if tick % max(1, shortest) == 0 && placements != frames.last?.placements {
        let image = try Pictures.lay(placements, over: still, in: area, gallery)
        if last.map({ image.visibleDifferences(from: $0).isEmpty }) != true {
          frames.append(
            Frame(placements: placements, strength: image.totalDifference(from: behind)))
          logoBox = logoBox.union(
            image.visibleDifferences(from: behind).moved(x: area.x, y: area.y))
          artwork.add(image, showing: area, on: hasWallpaper ? .wallpaper : kind)
          last = image
        }
      }
      frames[frames.count - 1].ticks += 1
    }
    // The first frame is also the still picture, so it is the one with the most to see.
    let first = frames.indices.max { frames[$0].strength < frames[$1].strength } ?? 0
    frames = Array(frames[first...] + frames[..<first])
  }

  private static func lay(
    _ placements: [Placement], over whole: Image, in area: Rect, _ gallery: Gallery
  )
    throws(Failure) -> Image
  {
    let image = whole.part(area)
    let layer = try gallery.compose(placements, in: area)
    Canvas(image, showing: area, scratch: Scratch()).draw(Paint(layer, x: area.x, y: area.y))
    return image
  }

  var moves: Bool { frames.count > 1 }

  /// A PNG file of this part of the backdrop. A wallpaper comes with the ground behind it.
  func backdropFile(of area: Rect) throws(Failure) -> [UInt8] {
    let image = hasWallpaper ? still.part(area) : try gallery.compose(layers.backdrop, in: area)
    return try image.png(of: Rect(area.size))
  }

  /// A PNG file of `logoBox`, which is animated if the logo moves.
  func logoFile() throws(Failure) -> [UInt8] {
    guard moves else { return try logo(in: frames[0]).png(of: Rect(logoBox.size)) }
    let file = try film(takingEvery: 1)
    let ticks = frames.reduce(0) { $0 + $1.ticks }
    let mostSkipping = frames.count * ticksPerSecond / (ticks * Pictures.leastFramesPerSecond)
    let step = min(mostSkipping, file.count / Pictures.wantedBytes + 1, frames.count / 2)
    return step > 1 ? try film(takingEvery: step) : file
  }

  private func film(takingEvery step: Int) throws(Failure) -> [UInt8] {
    let whole = Rect(logoBox.size)
    var film = AnimatedPNG(framesPerSecond: UInt16(clamping: ticksPerSecond))
    var last: Image?
    for index in stride(from: 0, to: frames.count, by: step) {
      let image = try logo(in: frames[index])
      let changed = last.map { image.differences(from: Paint($0, x: 0, y: 0), in: whole) } ?? whole
      let ticks = frames[index...].prefix(step).reduce(0) { $0 + $1.ticks }
      try film.add(changed, ticks: UInt16(clamping: ticks), encode: image.png)
      last = image
    }
    return film.bytes
  }

  /// A glow packs many times better with a flat ground behind it than with its transparency.
  private func logo(in frame: Frame) throws(Failure) -> Image {
    let isOnBareGround =
      hasFlatGround && backdropBox.isEmpty && frame.placements.allSatisfy { $0.layer == .either }
    return isOnBareGround && moves
      ? try Pictures.lay(frame.placements, over: still, in: logoBox, gallery)
      : try gallery.compose(frame.placements, in: logoBox)
  }
}
