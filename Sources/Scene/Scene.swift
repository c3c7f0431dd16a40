import Graphics
import Model
import Settings

/// The picture for one screen: a function of the state and the time, which also tells what
/// changed since the last one.
package final class Scene {
  private let settings: Settings
  private let assets: Assets
  private let metrics: Metrics
  private let style: StyleEntry?
  private let background: Background
  private let typesetter = Typesetter()
  private let textPaint: Paint
  private let secondaryPaint: Paint

  private var elements: [Element] = []
  private var content: Content?
  private var shown: (moment: Moment, revision: Int)?
  private var bar = BarState(value: 0)
  private var opaquePart = Rect.empty
  private var barColor = Color.white
  private var logo: Image?
  private var picture: Picture?
  /// Counts the layouts so far.
  package private(set) var layouts = 0

  package init(size: Size, settings: Settings, assets: Assets) {
    self.settings = settings
    self.assets = assets
    metrics = Metrics(size)
    style = BarStyles.named(settings.bar.style)
    background = Background(settings.background, source: assets.background, screen: size)
    let color = Color(argb: settings.text.color)
    textPaint = Paint(color)
    secondaryPaint = Paint(
      settings.text.secondaryColor.map { Color(argb: $0) } ?? color.faded(to: 0.68))
  }

  package var parts: [Part] { elements.map { $0.part } }

  /// Moves on to `moment` of the timeline, and returns what must be painted again.
  @_optimize(speed)
  package func advance(to moment: Moment, of timeline: Timeline) -> Damage {
    var damage = shown == nil ? Damage(Rect(metrics.screen)) : Damage()
    if shown?.revision != timeline.revision || shown?.moment.status != moment.status
      || shown?.moment.note != moment.note
    {
      let new = Content(timeline.state, moment, settings)
      if new != content || assets.picture !== picture {
        content = new
        layouts = layouts &+ 1
        rearrange(new, status: moment.status, damage: &damage)
      }
    }
    if moment.bar != bar {
      for element in elements { element.addDamage(from: bar, to: moment.bar, to: &damage) }
    }
    bar = moment.bar
    shown = (moment, timeline.revision)
    return damage.map { $0.intersection(Rect(metrics.screen)) }
  }

  package func draw(on canvas: Canvas) {
    let clip = canvas.clip
    let hidden = opaquePart.intersection(canvas.clip)
    if hidden.height == clip.height && !hidden.isEmpty {
      background.draw(on: canvas.clipped(to: clip.columns(clip.x, hidden.x)))
      background.draw(on: canvas.clipped(to: clip.columns(hidden.right, clip.right)))
    } else {
      background.draw(on: canvas)
    }
    for element in elements { element.draw(bar, on: canvas) }
  }

  /// Keeps the elements that stay as they are, and damages those that come or go.
  private func rearrange(_ content: Content, status: ProgressState.Status, damage: inout Damage) {
    let colors = settings.bar
    let color = Color(
      argb: status == .done
        ? colors.doneColor : status == .failed ? colors.failedColor : colors.color)
    let newPicture = assets.picture
    let reusable = elements.filter { element in
      if case .bar = element.part.kind { return color == barColor }
      return element.part.kind != .picture || newPicture === picture
    }
    barColor = color
    picture = newPicture

    let old = elements
    let parts = layOut(content)
    elements = parts.map { part in
      reusable.first { $0.part == part } ?? Element(part, look(of: part, among: parts))
    }
    for element in elements {
      if case .bar(let style) = element.look { opaquePart = style.opaquePart }
    }
    for element in old + elements
    where old.contains(where: { $0 === element }) != elements.contains(where: { $0 === element }) {
      damage.add(element.bounds(bar))
    }
  }

  private func layOut(_ content: Content) -> [Part] {
    var layout = Layout(
      settings: settings, metrics: metrics, assets: assets, typesetter: typesetter, style: style,
      content: content)
    let parts = layout.parts()
    guard let size = parts.first(where: { $0.kind == .logo })?.frame.size, size != logo?.size else {
      return parts
    }
    logo = assets.logo?.image(scaledTo: size)
    // A logo that turns out to be broken must not leave a hole.
    return logo == nil ? layout.parts() : parts
  }

  private func look(of part: Part, among parts: [Part]) -> Element.Look {
    let frame = part.frame
    func placed(_ image: Image?, at frame: Rect) -> Paint? {
      image.map { Paint($0, x: frame.x, y: frame.y) }
    }
    switch part.kind {
    case .text(let text, let isSecondary):
      return .text(text, isSecondary ? secondaryPaint : textPaint)
    case .percent(let font):
      return .percent(
        PercentLabel(font: font, frame: frame, pattern: settings.words.percent), textPaint)
    case .mark(let succeeded, let onDisc):
      return .mask(Mask(markIn: frame, succeeded: succeeded, onDisc: onDisc), Paint(barColor))
    case .picture:
      return placed(picture?.image(ofSize: frame.size), at: frame).map { .picture($0) } ?? .nothing
    case .logo:
      // A tile draws the logo itself, under its veil.
      return placed(style?.form == .tile ? nil : logo, at: frame).map { .picture($0) } ?? .nothing
    case .bar(let thickness):
      let inside = parts.first { $0.kind == .logo && style?.form == .tile }
      let context = BarContext(
        frame: frame, thickness: thickness, color: barColor,
        logo: inside.flatMap { placed(logo, at: $0.frame) }, settings: settings, metrics: metrics)
      return style.map { .bar($0.make(context)) } ?? .nothing
    }
  }
}
