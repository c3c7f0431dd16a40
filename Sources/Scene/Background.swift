import Graphics
import Settings

/// The colour or gradient behind everything, and the background image over it.
struct Background {
  private let backdrop: Backdrop
  private let image: Paint?

  init(_ settings: Settings.Background, source: ImageSource?, screen: Size) {
    backdrop = Backdrop(colors: settings.colors.map { Color(argb: $0) }, height: screen.height)
    image = source.flatMap { Background.place($0, fit: settings.fit, on: screen) }
  }

  /// Scales and centres an image, and keeps the part of it that lies on the screen. Returns nil if
  /// the image cannot be read.
  private static func place(_ source: ImageSource, fit: ImageFit, on screen: Size) -> Paint? {
    guard let naturalSize = source.size else { return nil }
    let scale =
      switch fit {
      case .fit: naturalSize.scale(toFit: screen)
      case .fill: 1 / screen.scale(toFit: naturalSize)
      case .center: 1.0
      }
    let whole = Rect(screen).centering(naturalSize.scaled(by: scale))
    let visible = whole.intersection(Rect(screen))
    let partOfImage = visible.moved(x: -whole.x, y: -whole.y)
    guard let image = source.image(scaledTo: whole.size, keeping: partOfImage) else { return nil }
    return Paint(image, x: visible.x, y: visible.y)
  }

  func draw(on canvas: Canvas) {
    guard !canvas.clip.isEmpty else { return }
    backdrop.draw(on: canvas)
    if let image {
      canvas.draw(image)
    }
  }
}
