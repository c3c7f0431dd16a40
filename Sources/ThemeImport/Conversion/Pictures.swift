import Graphics
import System

/// The pixels of a theme's backdrop and logo.
struct Pictures {
  private struct Frame {
    let placements: [Placement]
    var ticks: Int
  }

  private static let mostFramesPerSecond = 25
  /// With a larger logo or a longer loop, fewer frames are taken.
  private static let mostPixelsInLoop = 80_000_000.0

  private let layers: Layers
  private let gallery: Gallery
  private let screen: Rect
  private let ticksPerSecond: Int
  /// The screen without its logo.
  let still: Image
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
    let plainGround = layers.hasWallpaper ? nil : ground
    artwork.add(still, showing: screen, ground: plainGround)

    let area = gallery.box(around: loop.ticks.joined()).intersection(screen)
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
          frames.append(Frame(placements: placements, ticks: 0))
          logoBox = logoBox.union(
            image.visibleDifferences(from: behind).moved(x: area.x, y: area.y))
          artwork.add(image, showing: area, ground: plainGround)
          last = image
        }
      }
      frames[frames.count - 1].ticks += 1
    }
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
    let image =
      layers.hasWallpaper ? still.part(area) : try gallery.compose(layers.backdrop, in: area)
    return try image.png(of: Rect(area.size))
  }

  /// A PNG file of `logoBox`, which is animated if the logo moves.
  func logoFile() throws(Failure) -> [UInt8] {
    let whole = Rect(logoBox.size)
    var film = AnimatedPNG(framesPerSecond: UInt16(clamping: ticksPerSecond))
    var last: Image?
    for frame in frames {
      let image = try gallery.compose(frame.placements, in: logoBox)
      guard moves else { return try image.png(of: whole) }
      let changed = last.map { image.differences(from: Paint($0, x: 0, y: 0), in: whole) } ?? whole
      try film.add(changed, ticks: UInt16(clamping: frame.ticks), encode: image.png)
      last = image
    }
    return film.bytes
  }
}
