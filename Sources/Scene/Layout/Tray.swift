import Graphics
import Model
import Settings
import System

/// The log, the facts and the pictures, at the bottom of the screen.
///
/// The pictures and the facts choose their room first, and the log takes what is left:
///
///     if there is width to spare          otherwise
///     log      │ facts   pictures         log
///                                         ─────────────────
///                                         facts    pictures
///
/// After a failure, a short checklist stands before them all. A failure with more to say has a
/// `FailureTray` instead.
struct Tray {
  /// The distances in the tray. The tight ones are used if the roomy ones would leave something
  /// out.
  private struct Spacing {
    /// The distance from one line to the next, in ems.
    let pitch: Double
    /// The distance from the text to the tray's top and bottom, in points.
    let padding: Double

    static let roomy = Spacing(pitch: 19.0 / 12, padding: 18)
    static let tight = Spacing(pitch: 1.25, padding: 8)
  }

  // These lengths are in points.
  private static let gap = 24.0
  private static let paddingWithoutPanel = 3.0
  private static let stepsWidth = 250.0
  private static let narrowestFacts = 130.0
  private static let stripHeight = 36.0
  /// The log stands beside the facts if it gets the first width, or the second where it must.
  private static let comfortableLogWidth = 200.0
  private static let narrowestLog = 100.0

  let layout: Layout
  let pictures: PictureRow

  private var stage: Stage { layout.stage }
  private var content: Content { layout.content }
  /// The width for the log, the facts and the pictures.
  private var width: Int {
    layout.bottomWidth - (hasStepsBeside ? stage.pixels(Tray.stepsWidth + Tray.gap) : 0)
  }
  private var hasSteps: Bool {
    content.hasFailed && stage.hasPanel && !content.tasks.isEmpty && !layout.fit.grows
  }
  private var hasStepsBeside: Bool {
    hasSteps && layout.bottomWidth >= 2 * stage.pixels(Tray.stepsWidth)
  }
  private var gap: Int { min(stage.pixels(Tray.gap), width / 12) }
  /// The log has its full height from the start.
  private var logLineCount: Int { max(stage.settings.logLines, content.log.count) }
  /// After a failure, a panel has room for at least this many lines.
  private var linesAfterFailure: Int { stage.isSplash ? 2 : 4 }

  /// The height that the anchors must leave free, which is 0 if nothing has to be shown.
  var leastHeight: Int {
    if let strip { return strip.size.height }
    let logLines = min(stage.settings.logLines, layout.fit.logLines)
    let row = pictures.smallestBlock(within: Size(width, stage.area.height / 2))
    let least = side(table(.tight, beside: row).essentials, row, height: row.size.height)
    let height = max(least.size.height, logLines * pitch(.tight, layout.fonts.log))
    return height > 0 ? height + 2 * padding(.tight) : 0
  }

  /// The least height at which nothing is left out. If that is half of the screen, it is not asked for.
  var wantedHeight: Int {
    let rooms = stride(
      from: leastHeight, to: stage.area.height / 2, by: layout.fonts.fact.lineHeight)
    return rooms.lazy.map(block(within:)).first { !$0.hasLoss }?.size.height ?? leastHeight
  }

  /// Returns the tray with as much as fits into `room`, and at least what must be shown. Its height
  /// is 0 if there is nothing to show.
  func block(within room: Int) -> Block {
    guard hasSteps else { return strip ?? blockWithoutSteps(within: room) }
    let font = layout.fonts.fact
    let stepsRoom = hasStepsBeside ? room : room - leastHeight
    let isRoomy = stepsRoom >= linesAfterFailure * pitch(.roomy, font) + 2 * padding(.roomy)
    let spacing = isRoomy ? Spacing.roomy : .tight
    let list = StepList(
      layout: layout, font: font, width: hasStepsBeside ? stage.pixels(Tray.stepsWidth) : width,
      pitch: pitch(spacing, font))
    let steps = list.block(
      lineCount: min(linesAfterFailure, (stepsRoom - 2 * padding(spacing)) / list.pitch))
    let padded = steps.padded(y: padding(spacing))

    guard hasStepsBeside else {
      let rest = blockWithoutSteps(within: room - padded.size.height)
      // The two share the padding between them.
      return .column([padded, rest], gap: -padding(spacing), .middle)
    }
    let rest = blockWithoutSteps(within: room)
    guard !rest.parts.isEmpty else { return padded }
    let height = max(padded.size.height, rest.size.height)
    let rule = upright(height: steps.size.height, in: stage.pixels(Tray.gap))
    return .row([steps.boxed(width: list.width), rule, rest].map { $0.boxed(height: height) })
  }

  /// A notice's facts share one line if they can.
  private var strip: Block? {
    guard content.phase == .notice, stage.hasPanel, pictures.pictures.isEmpty, logLineCount == 0,
      !content.info.isEmpty
    else { return nil }
    let font = layout.fonts.fact
    let facts = content.info.map { fact in
      Block.row(
        [
          layout.text(.fact, fact.name, font, stage.palette.soft),
          layout.text(.fact, fact.text, font, stage.palette.text),
        ],
        gap: font.size * 2 / 3)
    }
    let strip = Block.row(facts, gap: gap)
    return strip.size.width <= width
      ? strip.boxed(height: max(font.lineHeight, stage.pixels(Tray.stripHeight))) : nil
  }

  private func blockWithoutSteps(within room: Int) -> Block {
    let room = max(room, leastHeight)
    let roomy = arrange(.roomy, within: room)
    return roomy.isComplete && roomy.block.size.height <= room
      ? roomy.block : arrange(.tight, within: room).block
  }

  private func pitch(_ spacing: Spacing, _ font: Font) -> Int {
    max(1, Int(nearest: Double(font.size) * spacing.pitch))
  }

  private func padding(_ spacing: Spacing) -> Int {
    stage.hasPanel
      ? stage.pixels(spacing.padding) : layout.gap(stage.isTiny ? 0 : Tray.paddingWithoutPanel)
  }

  /// Whether the pictures leave the facts too little width, and so stand above them.
  private func isStacked(_ row: Block) -> Bool {
    !row.parts.isEmpty && !content.info.isEmpty
      && width - row.size.width - gap < stage.pixels(Tray.narrowestFacts)
  }

  private func table(_ spacing: Spacing, beside row: Block) -> FactTable {
    let taken = row.parts.isEmpty || isStacked(row) ? 0 : row.size.width + gap
    let font = layout.fonts.fact
    return FactTable(layout: layout, font: font, pitch: pitch(spacing, font), width: width - taken)
  }

  /// Returns the facts with the pictures. Beside the facts, those stand in the middle of `height`, and
  /// at the end of `fullWidth`.
  private func side(_ facts: Block, _ row: Block, height: Int, fullWidth: Int = 0) -> Block {
    guard !row.parts.isEmpty else { return facts }
    guard !isStacked(row) else {
      return .column([row.boxed(width: max(row.size.width, facts.size.width)), facts])
    }
    let width = max(fullWidth, Block.row([facts, row], gap: gap).size.width)
    var side = facts
    side.add(row.boxed(width: width, height: max(height, facts.size.height), .end))
    return side
  }

  /// Returns a gap of this width, with a rule down its middle.
  private func upright(height: Int, in width: Int) -> Block {
    var gap = Block(width: width, height: height)
    gap.add(layout.rule(height: height), x: width - width / 2)
    return gap
  }

  private func arrange(_ spacing: Spacing, within room: Int) -> (block: Block, isComplete: Bool) {
    let padding = padding(spacing)
    let textRoom = room - 2 * padding
    // Pictures may reach into the roomy padding.
    let overhang = padding - self.padding(.tight)
    var row = pictures.block(within: Size(width, textRoom + 2 * overhang))
    if isStacked(row) || table(spacing, beside: row).essentials.size.height > textRoom {
      row = pictures.smallestBlock(
        within: Size(width, min(textRoom + 2 * overhang, stage.area.height / 2)))
    }
    let facts = table(spacing, beside: row).block(
      within: textRoom - (isStacked(row) ? row.size.height : 0))
    let alone = side(facts, row, height: max(0, row.size.height - 2 * overhang))

    let logPitch = pitch(spacing, layout.fonts.log)
    let gapBelowLog = logPitch + 2 * overhang
    let spareWidth = width - alone.size.width - (alone.isEmpty ? 0 : gap)
    let linesOnTop = (textRoom - alone.size.height - gapBelowLog) / logPitch
    let neededWidth = stage.pixels(linesOnTop > 0 ? Tray.comfortableLogWidth : Tray.narrowestLog)
    let isLogBeside = alone.isEmpty || spareWidth >= neededWidth
    let logLines = max(0, min(logLineCount, isLogBeside ? textRoom / logPitch : linesOnTop))
    let log = log(lineCount: logLines, pitch: logPitch, width: isLogBeside ? spareWidth : width)
    let hasRule = stage.hasPanel && !facts.parts.isEmpty

    var block: Block
    if log.isEmpty || alone.isEmpty {
      block = .row([log, alone])
    } else if isLogBeside {
      let height = max(log.size.height, alone.size.height)
      let between = hasRule ? upright(height: height, in: gap) : Block(width: gap)
      block = .row([log, between, side(facts, row, height: height)])
    } else {
      var between = Block(height: gapBelowLog)
      if hasRule { between.add(layout.rule(width: width), y: gapBelowLog - gapBelowLog / 2) }
      block = .column([log, between, side(facts, row, height: alone.size.height, fullWidth: width)])
    }
    let isComplete = !facts.hasLoss && logLines == logLineCount
    guard !block.isEmpty else { return (block, isComplete) }
    let leastHeight =
      content.hasFailed && stage.hasPanel
      ? min(room, linesAfterFailure * logPitch + 2 * padding) : 0
    return (block.boxed(height: max(block.size.height + 2 * padding, leastHeight)), isComplete)
  }

  /// Sets the log's last lines. Each part is as wide as the column, so that mirroring leaves the
  /// lines flush left, as in a terminal.
  private func log(lineCount: Int, pitch: Int, width: Int) -> Block {
    let font = layout.fonts.log
    let lines = content.log.suffix(lineCount)
    var log = lineCount > 0 ? Block(width: width, height: lineCount * pitch) : Block()
    log.parts = lines.enumerated().map { index, line in
      let isError = content.hasFailed && index == lines.count - 1
      let text = layout.typesetter.set(line, font, width: width)
      let frame = Rect(
        Size(width, font.lineHeight), y: index * pitch + (pitch - font.lineHeight) / 2)
      return Part(
        .log, .text(text, isError ? stage.palette.text : stage.palette.soft), frame: frame)
    }
    // During work, the lines only pass by.
    log.hasLoss =
      content.hasFailed
      && (lines.count < content.errorLineCount
        || log.parts.suffix(max(1, content.errorLineCount)).contains { $0.isCut })
    return log
  }
}
