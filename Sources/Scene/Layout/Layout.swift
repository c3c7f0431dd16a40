import Graphics
import Settings

/// Places all parts on one screen: a centred column of logo, title, bar, caption and message,
/// with facts, log and footer at the bottom.
struct Layout {
  let settings: Settings
  let metrics: Metrics
  let assets: Assets
  let typesetter: Typesetter
  let style: StyleEntry?
  let content: Content
  var fit = Fit()

  /// The screen inside the overscan margin.
  private var limits: Rect {
    let margin = settings.display.margin
    let screen = metrics.screen
    return Rect(screen).inset(
      x: min(metrics.across(margin), screen.width / 3),
      y: min(metrics.down(margin), screen.height / 3))
  }

  /// The loosest arrangement that fits.
  mutating func parts() -> [Part] {
    typesetter.startLayout()
    var result = arrange()
    guard !result.fits else { return result.parts }
    for tighter in Fit.sequence.dropFirst() where !result.fits {
      fit = tighter
      result = arrange()
    }
    return result.parts
  }

  private func arrange() -> (parts: [Part], fits: Bool) {
    let padding = max(2, Int(Double(min(limits.width, limits.height)) * 0.05 * fit.gaps))
    var area = limits.inset(x: max(padding, min(metrics.points(8), limits.width / 40)), y: padding)
    var parts: [Part] = []
    func place(_ blocks: [Block], in rect: Rect) {
      parts += Stack(blocks: blocks).arranged(in: rect, limits: limits, metrics: metrics)
    }

    var picture = pictureBlock(in: area)
    if let beside = picture, area.width > area.height {
      let width = max(beside.parts[0].frame.width, area.width / 4)
      place([beside], in: area.columns(area.right - width, area.right))
      area = area.columns(area.x, area.right - width - gap(12))
      picture = nil
    }

    // A low, wide panel has no room for a round bar above its text.
    let isBeside =
      style.map { $0.form != .straight } == true && area.height < 120
      && area.width > area.height * 3 / 2
    var bar = barBlock(in: area, isBesideText: isBeside)
    let holdsCaption = bar?.parts.first.map { canHoldCaption($0) } ?? false
    if let beside = bar, isBeside {
      place([beside], in: area.columns(area.x, area.x + beside.height))
      area = area.columns(area.x + beside.height + max(4, gap(12)), area.right)
      bar = nil
    }

    let width = min(area.width, max(metrics.points(440), bar?.parts.first?.frame.width ?? 0))
    let upper = [
      logoBlock(in: area), titleBlock(width: width), bar,
      captionBlock(width: width, barHoldsIt: holdsCaption),
    ]
    var column = Stack(blocks: (upper + messageBlocks(width: width) + [picture]).compactMap { $0 })
    // A plain splash keeps no room for text that it will likely never get.
    if style == nil { column.blocks.removeAll { $0.parts.isEmpty } }
    let lower = [
      infoBlock(width: area.width), logBlock(width: width), footerBlock(width: area.width),
    ]
    let bottom = Stack(blocks: lower.compactMap { $0 })

    let strip = Rect(
      left: area.x, top: area.bottom - bottom.height, right: area.right, bottom: area.bottom)
    let floor = bottom.blocks.isEmpty ? area.bottom : strip.y - gap(12)
    place(column.blocks, in: Rect(left: area.x, top: area.y, right: area.right, bottom: floor))
    place(bottom.blocks, in: strip)
    return (parts, column.reservedHeight <= floor - area.y)
  }

  func gap(_ points: Double) -> Int { max(1, metrics.points(points * fit.gaps)) }

  func font(_ size: Length, bold: Bool = false, scale: Double = 1) -> Font {
    let wanted = Int(nearest: metrics.pixels(size, of: metrics.screen.height) * scale * fit.text)
    // A size in pixels is meant as it is, however small.
    var smallest = fit.smallestText
    if case .pixels(let pixels) = size { smallest = min(smallest, Int(nearest: pixels)) }
    return Font(
      bold ? assets.boldFonts : assets.fonts,
      size: min(max(wanted, smallest), metrics.screen.height))
  }
}
