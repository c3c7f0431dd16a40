import Graphics
import Settings

/// Places all parts on one screen.
///
/// The logo, title, bar, caption and message form a centred column. The rows of `@info`, the log
/// and the footer stand at the bottom. The picture of `@image` ends the column, or goes to its
/// right on a wide screen. On a low and wide screen, a round bar goes to the column's left.
struct Layout {
  /// The outcome of laying the parts out with one `Fit`.
  private struct Arrangement {
    let parts: [Part]
    /// Whether the column, with its reserves, has room above the bottom blocks.
    let fits: Bool
  }

  /// The padding inside the margin, as a share of the shorter side.
  private static let paddingShare = 0.05
  private static let smallestPaddingInPixels = 2
  /// However tight the fit is, each side keeps this padding in points, or a 40th of the width if
  /// that is less.
  private static let sidePadding = 8.0
  private static let sidePaddingDivisor = 40
  /// The width of the column's text in points, unless the bar is wider.
  private static let columnWidth = 440.0
  /// An area with fewer rows of pixels than this has no room for a round bar above its text.
  private static let lowAreaHeight = 120
  private static let smallestGapBesideBarInPixels = 4

  let settings: Settings
  let metrics: Metrics
  let assets: Assets
  let typesetter: Typesetter
  /// The bar's style, or nil if there is no bar.
  let style: StyleEntry?
  let content: Content
  var fit = Fit()

  /// Returns the parts of the loosest arrangement that fits, or of the tightest if none does.
  mutating func parts() -> [Part] {
    typesetter.startLayout()
    var arrangement = arrange()
    guard !arrangement.fits else { return arrangement.parts }
    for tighter in Fit.sequence.dropFirst() {
      fit = tighter
      arrangement = arrange()
      if arrangement.fits { break }
    }
    return arrangement.parts
  }

  // MARK: Arranging with one fit

  /// The screen inside the overscan margin, which takes at most a third from each edge.
  private var limits: Rect {
    let margin = settings.display.margin
    let screen = metrics.screen
    return Rect(screen).inset(
      x: min(metrics.across(margin), screen.width / 3),
      y: min(metrics.down(margin), screen.height / 3))
  }

  /// The part of `limits` that is left inside the padding.
  private var paddedArea: Rect {
    let limits = limits
    let shorterSide = Double(min(limits.width, limits.height))
    let scaledPadding = Int(shorterSide * Layout.paddingShare * fit.gapScale)
    let padding = max(Layout.smallestPaddingInPixels, scaledPadding)
    let sidePadding = min(
      metrics.points(Layout.sidePadding), limits.width / Layout.sidePaddingDivisor)
    return limits.inset(x: max(padding, sidePadding), y: padding)
  }

  private func arrange() -> Arrangement {
    var area = paddedArea
    var parts: [Part] = []

    // A block that goes to one side takes its columns out of the area, and leaves the column.
    var picture = pictureBlock(in: area)
    if let block = picture, area.width > area.height {
      let width = max(block.parts[0].frame.width, area.width / 4)
      parts += place(Stack(blocks: [block]), in: area.columns(area.right - width, area.right))
      area = area.columns(area.x, area.right - width - gap(Gap.besideColumn))
      picture = nil
    }

    let isBarBeside = putsBarBesideText(in: area)
    var bar = barBlock(in: area, isBesideText: isBarBeside)
    let barHoldsCaption = bar?.parts.first.map { canHoldCaption($0) } ?? false
    if let block = bar, isBarBeside {
      let barRight = area.x + block.height
      let gapBeside = max(Layout.smallestGapBesideBarInPixels, gap(Gap.besideColumn))
      parts += place(Stack(blocks: [block]), in: area.columns(area.x, barRight))
      area = area.columns(barRight + gapBeside, area.right)
      bar = nil
    }

    let barWidth = bar?.parts.first?.frame.width ?? 0
    let textWidth = min(area.width, max(metrics.points(Layout.columnWidth), barWidth))
    let column = columnStack(
      in: area, textWidth: textWidth, bar: bar, barHoldsCaption: barHoldsCaption, picture: picture)
    let bottom = bottomStack(in: area, textWidth: textWidth)

    let bottomArea = Rect(
      left: area.x, top: area.bottom - bottom.height, right: area.right, bottom: area.bottom)
    let columnEnd = bottom.blocks.isEmpty ? area.bottom : bottomArea.y - gap(Gap.aboveBottomBlocks)
    let columnArea = Rect(left: area.x, top: area.y, right: area.right, bottom: columnEnd)
    parts += place(column, in: columnArea)
    parts += place(bottom, in: bottomArea)
    return Arrangement(parts: parts, fits: column.reservedHeight <= columnEnd - area.y)
  }

  /// Returns whether the bar is round or a tile, and the area too low and wide to stack it on text.
  private func putsBarBesideText(in area: Rect) -> Bool {
    guard let style, style.form != .straight else { return false }
    let isLow = area.height < Layout.lowAreaHeight
    let isWide = area.width > area.height * 3 / 2
    return isLow && isWide
  }

  /// Returns the centred column. `bar` and `picture` are nil if they are absent or stand beside it.
  private func columnStack(
    in area: Rect, textWidth: Int, bar: Block?, barHoldsCaption: Bool, picture: Block?
  ) -> Stack {
    let blocks = [
      logoBlock(in: area),
      titleBlock(width: textWidth),
      bar,
      captionBlock(width: textWidth, barHoldsCaption: barHoldsCaption),
      messageBlock(width: textWidth),
      detailsBlock(width: textWidth),
      failureBlock(width: textWidth),
      picture,
    ]
    var stack = Stack(blocks: blocks.compactMap { $0 })
    if style == nil {
      // A splash without a bar keeps no room for text that it will probably never get.
      stack.blocks.removeAll { $0.parts.isEmpty }
    }
    return stack
  }

  private func bottomStack(in area: Rect, textWidth: Int) -> Stack {
    let blocks = [
      infoBlock(width: area.width),
      logBlock(width: textWidth),
      footerBlock(width: area.width),
    ]
    return Stack(blocks: blocks.compactMap { $0 })
  }

  private func place(_ stack: Stack, in area: Rect) -> [Part] {
    stack.arranged(in: area, limits: limits, metrics: metrics)
  }

  // MARK: Lengths under the current fit

  /// Converts one of the `Gap` values to pixels, of which there is always at least one.
  func gap(_ points: Double) -> Int {
    max(1, metrics.points(points * fit.gapScale))
  }

  /// Returns the font for a size from the settings, multiplied by `scale` and shrunk by the fit.
  func font(_ size: Length, bold: Bool = false, scale: Double = 1) -> Font {
    let screenHeight = metrics.screen.height
    let wanted = Int(nearest: metrics.pixels(size, of: screenHeight) * scale * fit.textScale)
    var smallest = fit.smallestTextSize
    if case .pixels(let pixels) = size {
      // A size that is given in pixels is meant as it is, however small.
      smallest = min(smallest, Int(nearest: pixels))
    }
    let fonts = bold ? assets.boldFonts : assets.fonts
    return Font(fonts, size: min(max(wanted, smallest), screenHeight))
  }
}
