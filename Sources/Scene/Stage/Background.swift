import Graphics
import Settings
import System

/// The colour or gradient behind everything, and the background image over it.
struct Background {
  private let colors: [Color]
  private let screenHeight: Int
  private let backdrop: Backdrop
  private var picture: (image: Image, paint: Paint)?
  /// The box around all that differs from the ground, if the picture is artwork. Otherwise it is empty.
  private(set) var artwork = Rect.empty
  /// How far the artwork has moved up.
  private var rise = 0

  init(_ stage: Stage) {
    let settings = stage.settings.background
    let screen = stage.screen
    colors = settings.colors.map { Color(argb: $0) }
    screenHeight = screen.height
    backdrop = Backdrop(colors: colors, height: screen.height)
    guard let source = stage.picture, let naturalSize = source.size else { return }

    let scale =
      switch settings.fit {
      case .fit: naturalSize.scale(toFit: screen.size)
      case .fill: 1 / screen.size.scale(toFit: naturalSize)
      case .center: 1.0
      }
    // Only the part of the image that lies on the screen is kept.
    var whole = screen.centering(naturalSize.scaled(by: scale))
    // A picture that is placed stays wholly on the screen if it fits, and else goes on covering it.
    func start(_ center: Int, _ length: Int, within room: Int) -> Int {
      (center - length / 2).clamped(to: min(0, room - length)...max(0, room - length))
    }
    if let x = settings.place.x {
      whole.x = start(stage.metrics.across(x), whole.width, within: screen.width)
    }
    if let y = settings.place.y {
      whole.y = start(stage.metrics.down(y), whole.height, within: screen.height)
    }
    let visible = whole.intersection(screen)
    let partOfImage = visible.moved(x: -whole.x, y: -whole.y)
    guard let image = source.image(scaledTo: whole.size, keeping: partOfImage) else { return }
    Scrim(stage: stage).apply(to: image, at: visible)
    picture = (image, Paint(image, x: visible.x, y: visible.y))
    let isSmall = visible.width < screen.width && visible.height < screen.height
    if settings.isArtwork ?? (isSmall && settings.scrim == 0) {
      artwork = stage.setArtwork ?? box(of: image, at: visible)
    }
  }

  /// Returns the box around the pixels of `image` that can be told from the ground.
  private func box(of image: Image, at frame: Rect) -> Rect {
    var box = Rect.empty
    for y in 0..<frame.height {
      let ground = ground(y: frame.y + y).pixel
      let row = image.pixels(row: y)
      func differs(_ x: Int) -> Bool {
        // The pixel is premultiplied, so the ground is compared at the same opacity.
        stride(from: 0, to: 24, by: 8).contains {
          abs(Int(row[x] >> $0 & 0xFF) - Int(ground >> $0 & 0xFF) * Int(row[x] >> 24) / 255) > 6
        }
      }
      guard let left = (0..<frame.width).first(where: differs),
        let right = (0..<frame.width).last(where: differs)
      else { continue }
      box = box.union(Rect(left: left, top: y, right: right + 1, bottom: y + 1))
    }
    return box.moved(x: frame.x, y: frame.y)
  }

  /// Moves artwork up from its own place, and returns whether that has changed anything.
  mutating func raise(by newRise: Int) -> Bool {
    guard !artwork.isEmpty, newRise != rise, let (image, paint) = picture else { return false }
    picture = (image, Paint(image, x: paint.frame.x, y: paint.frame.y + rise - newRise))
    rise = newRise
    return true
  }

  private func ground(y: Int) -> Color {
    Color.along(colors, at: Float(y) / Float(screenHeight)).over(.black)
  }

  /// Returns whether two stages have the same background.
  static func isSame(on first: Stage, _ second: Stage) -> Bool {
    guard first.settings.background == second.settings.background,
      first.setArtwork == second.setArtwork
    else { return false }
    // The scrim on an image depends on the text.
    return first.picture == nil
      || (first.palette.soft == second.palette.soft && first.look.adapts == second.look.adapts
        && first.settings.layout == second.settings.layout && first.isMirrored == second.isMirrored)
  }

  /// Returns the colour at one pixel of the screen.
  func color(x: Int, y: Int) -> Color {
    let ground = ground(y: y)
    guard let picture, picture.paint.frame.contains(Rect(Size(1, 1), x: x, y: y)) else {
      return ground
    }
    return picture.image.color(
      x: x - picture.paint.frame.x, y: y - picture.paint.frame.y, over: ground)
  }

  func draw(on canvas: Canvas) {
    guard !canvas.clip.isEmpty else { return }
    backdrop.draw(on: canvas)
    if let picture {
      canvas.draw(picture.paint)
    }
  }
}
