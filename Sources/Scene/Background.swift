import Graphics
import Settings

/// The colour or gradient behind everything, and the image over it.
struct Background {
  private let backdrop: Backdrop
  private var image: Paint?

  init(_ settings: Settings.Background, source: ImageSource?, screen: Size) {
    backdrop = Backdrop(colors: settings.colors.map { Color(argb: $0) }, height: screen.height)
    guard let source, let natural = source.size else { return }
    let scale =
      switch settings.fit {
      case .fit: natural.scale(toFit: screen)
      case .fill: 1 / screen.scale(toFit: natural)
      case .center: 1.0
      }
    let whole = Rect(screen).centering(natural.scaled(by: scale))
    let shown = whole.intersection(Rect(screen))
    image = source.image(scaledTo: whole.size, keeping: shown.moved(x: -whole.x, y: -whole.y))
      .map { Paint($0, x: shown.x, y: shown.y) }
  }

  func draw(on canvas: Canvas) {
    guard !canvas.clip.isEmpty else { return }
    backdrop.draw(on: canvas)
    if let image { canvas.draw(image) }
  }
}
