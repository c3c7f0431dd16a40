import Graphics
import Settings
import System

/// The colour or gradient behind everything, and the background image over it.
struct Background {
  private let colors: [Color]
  private let screenHeight: Int
  private let backdrop: Backdrop
  private var picture: (image: Image, paint: Paint)?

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
  }

  /// Returns whether two stages have the same background.
  static func isSame(on first: Stage, _ second: Stage) -> Bool {
    guard first.settings.background == second.settings.background else { return false }
    // The scrim on an image depends on the text.
    return first.picture == nil
      || (first.palette.soft == second.palette.soft && first.isBeam == second.isBeam
        && first.settings.layout == second.settings.layout && first.isMirrored == second.isMirrored)
  }

  /// Returns the colour at one pixel of the screen.
  func color(x: Int, y: Int) -> Color {
    let shade = Color.along(colors, at: Float(y) / Float(screenHeight))
    let ground = shade.over(Color(argb: 0xFF00_0000))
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
