import Graphics
import Model
import Settings
import System

/// The end of a checklist under `layout.outcome = results`: a verdict that can be read from afar,
/// beside all rows. On a screen that is not wide, the verdict is a band above them.
///
///     ┌─────────┬───────────────────────────┐
///     │  seal   │ 2 of 40 failed       logo │
///     │  FAIL   │ message        job · 3:02 │
///     │  facts  │ rows                      │
///     │  code   │                           │
///     └─────────┴───────────────────────────┘
struct ResultsPage {
  private enum Verdict {
    case pass
    case partial
    case fail
  }

  /// Lengths in points.
  private struct Measures {
    /// The width of the side, or the height of the band.
    let side: Double
    let seal: Double
    let word: Double
    let margin: Double
  }

  /// The seal shrinks by these factors before any fact or the code goes.
  private static var sealScales: [Double] { [1, 0.75, 0.55] }

  let layout: Layout

  private var stage: Stage { layout.stage }
  private var content: Content { layout.content }
  private var palette: Palette { layout.palette }
  private var words: Words { layout.words }
  private var limits: Rect { stage.limits }
  private var kind: Proportions.Kind { layout.proportions.kind }
  private var hasSide: Bool { limits.width > limits.height * 5 / 4 && !stage.isTiny }

  private var measures: Measures {
    switch kind {
    case .regular where hasSide: Measures(side: 208, seal: 128, word: 40, margin: 24)
    case .compact where hasSide: Measures(side: 148, seal: 104, word: 30, margin: 16)
    case .tall: Measures(side: 168, seal: 128, word: 56, margin: 24)
    case .round: Measures(side: 112, seal: 56, word: 36, margin: 58)
    case .regular, .compact: Measures(side: 72, seal: 52, word: 32, margin: 16)
    case .tiny: Measures(side: 17, seal: 15, word: 12, margin: 2)
    }
  }

  private var verdict: Verdict {
    content.hasFailed ? .fail : content.rowsNotPassed.isEmpty ? .pass : .partial
  }

  var block: Block {
    let side = stage.pixels(measures.side)
    let margin = min(stage.pixels(measures.margin), limits.width / 6)
    let slab: Rect
    var main = limits
    if hasSide {
      let edge = limits.x + min(side, limits.width * 2 / 5)
      slab = stage.screen.columns(0, edge)
      main = limits.columns(edge, limits.right)
    } else {
      slab = stage.screen.rows(0, limits.y + side)
      main = limits.rows(slab.bottom, limits.bottom - (kind == .round ? margin : 0))
    }
    let ground = verdict == .fail ? palette.failed : palette.surface
    var screen = Block([Part(.tray, .fill(ground), frame: slab)])
    let box = slab.intersection(limits)
    let inSlab = hasSide ? sideBlock(in: box.size) : bandBlock(in: box.size)
    screen.add(inSlab, x: box.x, y: box.y)

    let width = main.width - 2 * margin
    let tray = trayBlock(width: width, room: main.height / 4)
    if !tray.isEmpty {
      let top = main.bottom - tray.size.height
      let panel = stage.screen.columns(hasSide ? main.x : 0, .max).rows(top, .max)
      screen.add(Block([Part(.tray, .fill(palette.surface), frame: panel)]))
      screen.add(tray, x: main.x + margin, y: top)
    }
    let padding = layout.pixels(kind == .regular || kind == .tall ? 16 : 8, tiny: 0)
    let room = main.height - tray.size.height - 2 * padding
    let concessions = [].settled {
      max(
        0,
        ResultsPage(layout: layout.conceding($0)).column(width: width, room: Layout.boundless).size
          .height - room)
    }
    let page = ResultsPage(layout: layout.conceding(concessions))
    screen.add(page.column(width: width, room: room), x: main.x + margin, y: main.y + padding)
    return screen
  }

  // MARK: The verdict

  private var ink: Color {
    switch verdict {
    case .pass: palette.done
    case .partial: palette.warning
    case .fail: palette.ink
    }
  }

  private func seal(side: Int) -> Block {
    let kind: Part.Kind =
      switch verdict {
      case .pass: .stillSeal(succeeded: true, ink, ink: palette.ink)
      case .partial: .mark(.dashInRing, ink)
      case .fail: .stillSeal(succeeded: false, ink, ink: palette.failed)
      }
    return layout.square(.bar, kind, side: side)
  }

  /// The word shrinks to fit.
  private func word(width: Int) -> Block {
    let text = words[verdict == .pass ? .pass : verdict == .fail ? .fail : .partial]
    var font = layout.fonts.bold(stage.pixels(measures.word))
    let natural = font.width(of: text) + 2
    if natural > width { font = layout.fonts.bold(font.size * max(0, width) / natural) }
    font.leading = 1.15
    return layout.text(.caption, text, font, ink, width: width, lines: 1)
  }

  private func bandBlock(in box: Size) -> Block {
    let seal = seal(side: stage.pixels(measures.seal))
    let gap = seal.size.width / 6
    // The band of a round screen is wide only at its foot.
    let width = kind == .round ? box.width * 3 / 5 : box.width - 2 * gap
    let row = Block.row([seal, word(width: width - seal.size.width - gap)], gap: gap, .middle)
    return row.boxed(width: box.width, height: box.height).moved(
      y: kind == .round ? box.height / 6 : 0)
  }

  private func sideBlock(in box: Size) -> Block {
    let padding = stage.pixels(kind == .compact ? 8 : 14)
    let room = Size(box.width - 2 * padding, box.height - 2 * padding)
    let word = word(width: room.width)
    let gap = stage.pixels(kind == .compact ? 4 : 8)
    let usualSide = min(
      stage.pixels(measures.seal), room.width, room.height - word.size.height - gap)
    let table = facts(width: room.width, onSlab: verdict == .fail)
    var code = layout.everyPicture.block(
      within: Size(room.width, min(room.height / 3, stage.pixels(PictureRow.codeSide))))
    if code.size.width > room.width { code = Block() }
    let all = kind == .compact ? Block() : table.block(within: Layout.boundless)

    func stack(_ scale: Double, _ facts: Block, _ code: Block) -> Block {
      .column([seal(side: Int(Double(usualSide) * scale)), word, facts, code], gap: gap, .middle)
    }
    var forms = ResultsPage.sealScales.map { stack($0, all, code) }
    let smallest = ResultsPage.sealScales.last ?? 1
    let spare = room.height - stack(smallest, Block(), code).size.height - gap
    let some = all.isEmpty ? all : table.block(within: spare)
    forms += [stack(smallest, some, code), stack(smallest, some, Block())]
    let chosen = forms.first { $0.size.height <= room.height } ?? stack(1, Block(), Block())
    return chosen.boxed(width: box.width, height: box.height)
  }

  private func facts(width: Int, onSlab: Bool) -> FactTable {
    let font = layout.fonts.fact
    var table = FactTable(layout: layout, font: font, pitch: font.lineHeight, width: width)
    if onSlab { table.ink = palette.ink }
    return table
  }

  /// Returns the facts and the code, as far as the side does not hold them.
  private func trayBlock(width: Int, room: Int) -> Block {
    guard (kind == .compact || !hasSide) && !stage.isTiny else { return Block() }
    let padding = stage.pixels(kind == .tall ? 12 : 4)
    let gap = stage.pixels(12)
    var code =
      hasSide
      ? Block()
      : layout.everyPicture.block(
        within: Size(width / 2, min(room, stage.pixels(PictureRow.codeSide))))
    if code.size.height > room * 3 / 2 || code.size.width > width / 2 { code = Block() }
    let table = facts(width: code.isEmpty ? width : width - code.size.width - gap, onSlab: false)
    var facts = table.block(within: max(code.size.height, min(room, 2 * table.pitch)))
    if facts.hasLoss { facts = table.block(within: room) }
    if facts.size.height > 2 * room { facts = Block() }
    guard !code.isEmpty else { return facts.padded(y: padding) }
    return Block.row([facts.boxed(width: width - code.size.width, .start), code], .middle).padded(
      y: padding)
  }

  // MARK: The rows

  private func column(width: Int, room: Int) -> Block {
    var rows = ResultRows(layout, width: width, rows: content.tasks.rows)
    rows.showsDurations = kind == .regular || kind == .tall
    rows.notes = content.log.suffix(content.errorLineCount).filter { line in
      line != content.cause && !content.tasks.rows.contains { $0.cause == line }
    }
    let gap = layout.gap(stage.isTiny ? 0 : 10)
    let footer =
      stage.isTiny
      ? Block()
      : layout.text(
        .footer, content.footer, layout.fonts.footer, palette.soft, width: width,
        lines: min(2, layout.settings.footer.lines ?? 2))
    var head = head(width: width)
    let message = [content.cause ?? "", content.message]
    // A message that would crowd the rows out is paged with them.
    if head.size.height > limits.height / 3 {
      rows.notes = message + rows.notes
      head = titleRow(width: width)
    }
    guard room < Layout.boundless else {
      return .column([head, rows.block(within: room), footer], gap: gap)
    }
    let rest = room - Block.column([head, Block(height: 1), footer], gap: gap).size.height + 1
    var column = Block.column([head, rows.block(within: rest)], gap: gap)
    column.add(footer, y: room - footer.size.height)
    return column
  }

  private func titleRow(width: Int) -> Block {
    let logo = layout.logo(height: kind == .compact ? 20 : 28, width: width / 4)
    let room = logo.isEmpty ? width : width - logo.size.width - stage.pixels(12)
    var title = layout.text(.title, content.title, layout.fonts.title, palette.text)
    if title.size.width > room {
      title = layout.text(
        .title, content.title, layout.fonts.longTitle, palette.text, width: room,
        lines: stage.isTiny ? 1 : 2)
    }
    var row = title
    row.add(logo.boxed(width: width, height: max(title.size.height, 1), .end))
    return row
  }

  private func head(width: Int) -> Block {
    let message = ((content.cause ?? "") + "\n" + content.message).trimmed
    let text = layout.text(.message, message, layout.fonts.message, palette.text, width: width)
    let details = stage.isTiny ? "" : content.details.joined(separator: Layout.detailSeparator)
    let job = layout.text(.details, details, layout.fonts.details, palette.soft, width: width)
    var line = Block.column([text, job])
    if Block.row([text, job], gap: stage.pixels(16)).size.width <= width && !text.isEmpty {
      line = .row([text.boxed(width: width - job.size.width, .start), job], .middle)
    }
    return .column([titleRow(width: width), line], gap: layout.gap(stage.isTiny ? 0 : 2))
  }
}
