import Graphics
import Model
import Settings

/// The picture for one screen, as a function of the state and the time.
///
/// For each frame, `advance` moves the scene on and tells what has changed, and `draw` is then
/// called for each piece of that damage.
package final class Scene {
  /// The point in a timeline that the scene was last advanced to.
  private struct Shown {
    let moment: Moment
    let revision: Int
  }

  /// Unless the settings give it a colour, secondary text is the text's colour at this opacity.
  private static let secondaryTextOpacity: Float = 0.68

  private let settings: Settings
  private let assets: Assets
  private let metrics: Metrics
  /// The bar's style, or nil if there is no bar.
  private let style: StyleEntry?
  private let background: Background
  private let typesetter = Typesetter()
  private let textPaint: Paint
  private let secondaryPaint: Paint
  /// If there is a test pattern, nothing else is drawn.
  private let testPattern: TestPattern?

  private var shown: Shown?
  private var bar = BarState(value: 0)

  /// What is drawn over the background, from back to front.
  private var elements: [Element] = []
  // The elements were made from these values.
  private var content: Content?
  private var barColor = Color.white
  private var scaledLogo: Image?
  private var picture: Picture?
  /// The part of the screen in which the bar hides the background.
  private var opaquePart = Rect.empty
  /// The number of layouts that have been made so far.
  package private(set) var layouts = 0

  package init(size: Size, settings: Settings, assets: Assets) {
    self.settings = settings
    self.assets = assets
    metrics = Metrics(size)
    style = BarStyles.named(settings.bar.style)
    background = Background(settings.background, source: assets.background, screen: size)
    let textColor = Color(argb: settings.text.color)
    let secondaryColor = settings.text.secondaryColor.map { Color(argb: $0) }
    textPaint = Paint(textColor)
    secondaryPaint = Paint(secondaryColor ?? textColor.faded(to: Scene.secondaryTextOpacity))
    testPattern = settings.showsTestPattern ? TestPattern(size: size, fonts: assets.fonts) : nil
  }

  /// The parts of the current layout.
  package var parts: [Part] { elements.map { $0.part } }

  /// Moves on to `moment` of the timeline, and returns what must be painted again.
  @_optimize(speed)
  package func advance(to moment: Moment, of timeline: Timeline) -> Damage {
    if let testPattern { return testPattern.advance(to: moment.bar.runnerPhase ?? 0) }
    let screen = Rect(metrics.screen)
    var damage = shown == nil ? Damage(screen) : Damage()

    // Making a `Content` allocates, so a frame that only moves the bar must not come here.
    if contentMayDiffer(at: moment, revision: timeline.revision) {
      let newContent = Content(timeline.state, moment, settings)
      if newContent != content || assets.picture !== picture {
        content = newContent
        layouts &+= 1
        rearrange(newContent, status: moment.status, damage: &damage)
      }
    }
    if moment.bar != bar {
      for element in elements {
        element.addDamage(from: bar, to: moment.bar, to: &damage)
      }
    }
    bar = moment.bar
    shown = Shown(moment: moment, revision: timeline.revision)
    return damage.map { $0.intersection(screen) }
  }

  /// Draws every pixel in the canvas's clip.
  package func draw(on canvas: Canvas) {
    if let testPattern { return testPattern.draw(on: canvas) }
    let clip = canvas.clip
    let hidden = opaquePart.intersection(clip)
    if hidden.height == clip.height && !hidden.isEmpty {
      // The bar hides these columns from top to bottom, so the background goes only beside them.
      background.draw(on: canvas.clipped(to: clip.columns(clip.x, hidden.x)))
      background.draw(on: canvas.clipped(to: clip.columns(hidden.right, clip.right)))
    } else {
      background.draw(on: canvas)
    }
    for element in elements {
      element.draw(bar, on: canvas)
    }
  }

  // MARK: Making a new layout

  private func contentMayDiffer(at moment: Moment, revision: Int) -> Bool {
    guard let shown else { return true }
    return shown.revision != revision
      || shown.moment.status != moment.status
      || shown.moment.note != moment.note
  }

  /// Lays `content` out. Elements that stay as they are are kept, and those that come or go are
  /// added to `damage`.
  private func rearrange(_ content: Content, status: ProgressState.Status, damage: inout Damage) {
    let newBarColor = barColor(for: status)
    let newPicture = assets.picture
    let reusable = elements.filter { element in
      switch element.part.kind {
      case .bar: newBarColor == barColor
      case .picture: newPicture === picture
      case .text, .percent, .mark, .logo: true
      }
    }
    barColor = newBarColor
    picture = newPicture

    let oldElements = elements
    let parts = layOut(content)
    elements = parts.map { part in
      reusable.first { $0.part == part } ?? Element(part, look(of: part, among: parts))
    }
    for element in elements {
      if case .bar(let style) = element.look {
        opaquePart = style.opaquePart
      }
    }

    for element in oldElements + elements {
      let wasShown = oldElements.contains { $0 === element }
      let isShown = elements.contains { $0 === element }
      if wasShown != isShown {
        damage.add(element.bounds(bar))
      }
    }
  }

  private func barColor(for status: ProgressState.Status) -> Color {
    switch status {
    case .done: Color(argb: settings.bar.doneColor)
    case .failed: Color(argb: settings.bar.failedColor)
    case .busy, .running: Color(argb: settings.bar.color)
    }
  }

  /// Places the parts, and scales the logo anew if its size has changed.
  private func layOut(_ content: Content) -> [Part] {
    var layout = Layout(
      settings: settings, metrics: metrics, assets: assets, typesetter: typesetter, style: style,
      content: content)
    let parts = layout.parts()
    let logoSize = parts.first { $0.kind == .logo }?.frame.size
    guard let logoSize, logoSize != scaledLogo?.size else { return parts }

    scaledLogo = assets.logo?.image(scaledTo: logoSize)
    // A logo that turns out to be broken must not leave a hole, so the layout is made without it.
    return scaledLogo == nil ? layout.parts() : parts
  }

  /// Makes the pixels for one of `parts`.
  private func look(of part: Part, among parts: [Part]) -> Element.Look {
    let frame = part.frame
    switch part.kind {
    case .text(let text, let isSecondary):
      return .text(text, isSecondary ? secondaryPaint : textPaint)
    case .percent(let font):
      let label = PercentLabel(font: font, frame: frame, pattern: settings.words.percent)
      return .percent(label, textPaint)
    case .mark(let succeeded, let onDisc):
      return .mask(Mask(markIn: frame, succeeded: succeeded, onDisc: onDisc), Paint(barColor))
    case .picture:
      guard let image = picture?.image(ofSize: frame.size) else { return .nothing }
      return .picture(Paint(image, x: frame.x, y: frame.y))
    case .logo:
      // A tile draws the logo itself, under its veil.
      guard style?.form != .tile, let scaledLogo else { return .nothing }
      return .picture(Paint(scaledLogo, x: frame.x, y: frame.y))
    case .bar(let thickness):
      guard let style else { return .nothing }
      let context = BarContext(
        frame: frame, thickness: thickness, color: barColor,
        logo: style.form == .tile ? placedLogo(among: parts) : nil,
        settings: settings, metrics: metrics)
      return .bar(style.make(context))
    }
  }

  /// Returns the logo at the place that `parts` give it, or nil if there is no logo.
  private func placedLogo(among parts: [Part]) -> Paint? {
    guard let scaledLogo, let part = parts.first(where: { $0.kind == .logo }) else { return nil }
    return Paint(scaledLogo, x: part.frame.x, y: part.frame.y)
  }
}
