import Graphics
import Model
import System

/// A notice, or a failure with a long text in its code, where the code or a picture takes the side. On
/// an upright screen it takes the bottom.
///
///     logo                     ┌────────┐
///     Set up this device       │  code  │
///     message                  │        │
///     Address                  └────────┘
///     192.0.2.17
struct CodePage {
  // These lengths are in points.
  private static let largestCode = 300.0
  private static let gap = 24.0
  private static let factSize = 20.0
  private static let sealSide = 36.0
  /// The most bytes of a code that a failure's tray holds.
  private static let longestSmallCode = 150

  let layout: Layout

  private var stage: Stage { layout.stage }
  private var content: Content { layout.content }

  /// This is nil if the screen has no room for it.
  var block: Block? {
    let isLong = content.qrCode.utf8.count > CodePage.longestSmallCode
    guard content.phase == .notice || (content.hasFailed && isLong && content.tasks.isEmpty) else {
      return nil
    }
    if stage.isTiny { return content.hasFailed ? nil : tinyBlock }
    guard !layout.everyPicture.pictures.isEmpty, layout.proportions.kind != .round,
      !layout.hasArtwork
    else { return nil }
    let footer = layout.footerBlock(withWarning: false)
    let area = stage.area.rows(0, stage.area.bottom - footer.size.height)
    let isWide = area.width > area.height
    let gap = stage.pixels(
      layout.proportions.kind == .compact ? CodePage.gap / 2 : CodePage.gap)
    let side = min(
      stage.pixels(CodePage.largestCode), isWide ? area.width * 9 / 20 : area.width,
      isWide ? area.height : area.height / 2)
    let code = layout.everyPicture.block(within: Size(side, side), side: side)
    let width =
      isWide ? area.width - code.size.width - gap : min(area.width, max(code.size.width, side))
    let room = isWide ? area.height : area.height - code.size.height - gap
    func column(_ concessions: [Concession]) -> Block {
      CodePage(layout: layout.conceding(concessions)).column(width: width)
    }
    let text = column([].settled { max(0, column($0).size.height - room) })
    guard text.size.height <= room, max(code.size.width, code.size.height) <= side else {
      return nil
    }

    let both = [text.boxed(width: width, .start), code]
    let whole = isWide ? Block.row(both, gap: gap, .middle) : .column(both, gap: gap, .middle)
    let page = Block.column([whole.boxed(width: area.width, height: area.height), footer], .middle)
    return page.moved(x: area.x, y: area.y)
  }

  /// A tiny screen has no room for the seal beside facts or a code. Its headline stays, and the rest
  /// is paged.
  private var tinyBlock: Block? {
    guard !layout.everyPicture.pictures.isEmpty || !content.info.isEmpty, !layout.hasArtwork else {
      return nil
    }
    let area = stage.area
    let isWide = area.width > area.height
    let box = isWide ? Size(area.width / 2, area.height) : Size(area.width, area.height / 2)
    let code = layout.everyPicture.block(within: box)
    guard code.size.width <= box.width, code.size.height <= box.height else { return nil }
    let width = area.width - (isWide && !code.isEmpty ? code.size.width + 2 : 0)
    let room = area.height - (isWide ? 0 : code.size.height)
    let font = layout.fonts.fact
    func lines(_ role: Part.Role, _ words: String, _ font: Font) -> [Block] {
      layout.lines(role, words, font, layout.palette.text, width: width)
    }
    var headline = lines(.title, content.cause ?? content.title, layout.fonts.bold(font.size))
    let facts = content.info.map { "\($0.name): \($0.text)" }
    var rest = ([content.message] + content.details + facts + [content.footer]).flatMap {
      lines(.message, $0, font)
    }
    if Block.column(headline).size.height > room / 2 {
      rest = headline + rest
      headline = []
    }
    let top = Block.column(headline)
    let text = Block.column([top, layout.paged(rest, room: room - top.size.height)])
    let both = [text.boxed(width: width, .start), code]
    let whole =
      isWide ? Block.row(both, gap: code.isEmpty ? 0 : 2, .middle) : .column(both, .middle)
    return whole.boxed(width: area.width, height: area.height).moved(x: area.x, y: area.y)
  }

  private func seal(width: Int) -> Block {
    let palette = layout.palette
    let side = stage.pixels(layout.fit.has(.smallSeal) ? 24 : CodePage.sealSide)
    let seal = layout.square(
      .caption, .stillSeal(succeeded: false, palette.failed, ink: palette.ink), side: side)
    let gap = stage.pixels(8)
    return .row([seal, layout.rule(width: max(0, width - side - gap))], gap: gap, .middle)
  }

  private func column(width: Int) -> Block {
    let palette = layout.palette
    let fonts = layout.fonts
    let logo =
      content.hasFailed
      ? seal(width: width) : layout.logo(height: layout.fit.has(.smallLogo) ? 32 : 48, width: width)
    let headline = content.cause ?? content.title
    var title = layout.text(.title, headline, fonts.title, palette.text)
    if title.size.width > width {
      title = layout.text(.title, headline, fonts.longTitle, palette.text, width: width)
    }
    let message = ([content.message] + content.details).joined(separator: "\n").trimmed
    var text = layout.text(.message, message, fonts.message, palette.soft, width: width)
    if content.hasFailed {
      // What follows the first line is a log, which loses its oldest lines first.
      let lines = content.message.fields(separatedBy: "\n") + content.log
      let kept = layout.fit.has(.oneLineRows) ? 1 : layout.fit.has(.noLogo) ? 3 : Limits.logLines
      let log = lines.dropFirst().suffix(kept).joined(separator: "\n")
      text = .column(
        [
          layout.text(.message, lines.first ?? "", fonts.message, palette.text, width: width),
          layout.text(.log, log, fonts.log, palette.soft, width: width),
        ], gap: layout.gap(12))
    }

    let large = fonts.bold(stage.pixels(CodePage.factSize))
    var facts = Block.column(
      content.info.map { fact in
        .column([
          layout.text(.fact, fact.name, fonts.details, palette.soft, width: width),
          layout.text(.fact, fact.text, large, palette.text, width: width),
        ])
      }, gap: layout.gap(10))
    if layout.fit.has(.tightRows) || content.hasFailed {
      facts = FactTable(
        layout: layout, font: fonts.fact, pitch: fonts.fact.lineHeight, width: width
      ).block(within: Layout.boundless)
    }
    return .column(
      [.column([logo, .column([title, text], gap: layout.gap(6))], gap: layout.gap(14)), facts],
      gap: layout.gap(22))
  }
}
