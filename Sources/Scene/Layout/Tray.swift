import Graphics
import Model
import Settings

/// The log, the facts and the pictures, at the bottom of the screen.
///
/// After a failure, the checklist stands before them all. The pictures and the facts choose their
/// room first, and the log takes what is left:
///
///     if there is width to spare          otherwise
///     log      │ facts   pictures         log
///                                         ─────────────────
///                                         facts    pictures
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
  /// The log stands beside the facts if it gets the first width, or the second where it must.
  private static let comfortableLogWidth = 200.0
  private static let narrowestLog = 100.0
  /// After a failure, a panel has room for at least this many lines.
  private static let linesAfterFailure = 4
  private static let linesOfSplash = 2

  let layout: Layout
  let pictures: PictureRow

  private var stage: Stage { layout.stage }
  private var content: Content { layout.content }
  /// The width for the log, the facts and the pictures.
  private var width: Int {
    layout.bottomWidth - (hasStepsBeside ? stage.pixels(Tray.stepsWidth + Tray.gap) : 0)
  }
  /// Whether the checklist is in the tray, as it is after a failure.
  private var hasSteps: Bool { hasFailed && stage.hasPanel && !content.tasks.isEmpty }
  private var hasStepsBeside: Bool {
    hasSteps && layout.bottomWidth >= 2 * stage.pixels(Tray.stepsWidth)
  }
  private var gap: Int { min(stage.pixels(Tray.gap), width / 12) }
  private var hasFailed: Bool { content.phase == .over(succeeded: false) }
  /// The log has its full height from the start.
  private var logLineCount: Int { max(stage.settings.logLines, content.log.count) }

  /// The height that the anchors must leave free, which is 0 if nothing has to be shown.
  var leastHeight: Int {
    let logLines = min(stage.settings.logLines, layout.fit.logLines)
    let row = pictures.smallestBlock(within: Size(width, stage.area.height / 2))
    let facts = table(.tight, beside: row).essentials
    let lowerHeight =
      isStacked(row) ? row.size.height + facts.size.height : max(row.size.height, facts.size.height)
    let height = max(lowerHeight, logLines * pitch(.tight, layout.fonts.log))
    return height > 0 ? height + 2 * padding(.tight) : 0
  }

  /// Returns the tray with as much as fits into `room`, and at least what must be shown. Its height
  /// is 0 if there is nothing to show.
  func block(within room: Int) -> Block {
    guard hasSteps else { return blockWithoutSteps(within: room) }
    let font = layout.fonts.fact
    let lines = stage.isSplash ? Tray.linesOfSplash : Tray.linesAfterFailure
    let stepsRoom = hasStepsBeside ? room : room - leastHeight
    let spacing =
      stepsRoom >= lines * pitch(.roomy, font) + 2 * padding(.roomy) ? Spacing.roomy : .tight
    let list = StepList(
      layout: layout, font: font, width: hasStepsBeside ? stage.pixels(Tray.stepsWidth) : width,
      pitch: pitch(spacing, font))
    let steps = list.block(lineCount: min(lines, (stepsRoom - 2 * padding(spacing)) / list.pitch))
    let stepsHeight = steps.parts.isEmpty ? 0 : steps.size.height + 2 * padding(spacing)

    guard hasStepsBeside else {
      let rest = blockWithoutSteps(within: room - stepsHeight)
      let restTop = max(0, stepsHeight - (rest.parts.isEmpty ? 0 : padding(spacing)))
      let parts =
        steps.placed(x: 0, y: padding(spacing))
        + rest.placed(x: (width - rest.size.width) / 2, y: restTop)
      return Block(parts: parts, size: Size(width, restTop + rest.size.height))
    }
    let rest = blockWithoutSteps(within: room)
    let height = max(stepsHeight, rest.size.height)
    let restLeft = steps.size.width + stage.pixels(Tray.gap)
    var block = Block(
      parts: steps.placed(x: 0, y: (height - steps.size.height) / 2),
      size: Size(steps.size.width, height))
    guard !rest.parts.isEmpty else { return block }
    let rule = Rect(
      Size(ruleThickness, steps.size.height), x: restLeft - stage.pixels(Tray.gap) / 2,
      y: (height - steps.size.height) / 2)
    block.parts.append(Part(.tray, .fill(stage.palette.track), frame: rule))
    block.parts += rest.placed(x: restLeft, y: (height - rest.size.height) / 2)
    block.size.width = restLeft + rest.size.width
    return block
  }

  private var ruleThickness: Int { max(1, stage.pixels(0.6)) }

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
      ? stage.pixels(spacing.padding)
      : layout.gap(stage.proportions.kind == .tiny ? 0 : Tray.paddingWithoutPanel)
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

  private func arrange(_ spacing: Spacing, within room: Int) -> (block: Block, isComplete: Bool) {
    let padding = padding(spacing)
    let textRoom = room - 2 * padding
    // Pictures may reach into the roomy padding.
    let overhang = padding - self.padding(.tight)
    var row = pictures.block(within: Size(width, textRoom + 2 * overhang))
    let essentials = table(spacing, beside: row).essentials
    if isStacked(row) || essentials.size.height > textRoom {
      row = pictures.smallestBlock(
        within: Size(width, min(textRoom + 2 * overhang, stage.area.height / 2)))
    }
    let stackedHeight = isStacked(row) ? row.size.height : 0
    let (facts, hasAllFacts) = table(spacing, beside: row).block(within: textRoom - stackedHeight)
    let rowHeight = max(0, row.size.height - 2 * overhang)
    let lowerHeight =
      isStacked(row) ? stackedHeight + facts.size.height : max(facts.size.height, rowHeight)
    let hasBoth = !row.parts.isEmpty && !facts.parts.isEmpty
    let lowerWidth =
      isStacked(row)
      ? max(row.size.width, facts.size.width)
      : facts.size.width + (hasBoth ? gap : 0) + row.size.width

    let logPitch = pitch(spacing, layout.fonts.log)
    let spareWidth = width - lowerWidth - (lowerWidth > 0 ? gap : 0)
    let gapBelowLog = logPitch + 2 * overhang
    let linesOnTop = (textRoom - lowerHeight - gapBelowLog) / logPitch
    let neededWidth = stage.pixels(linesOnTop > 0 ? Tray.comfortableLogWidth : Tray.narrowestLog)
    let isLogBeside = lowerWidth == 0 || spareWidth >= neededWidth
    let logLines = max(0, min(logLineCount, isLogBeside ? textRoom / logPitch : linesOnTop))
    let logHeight = logLines * logPitch
    guard logLines > 0 || lowerWidth > 0 else { return (Block(), hasAllFacts && logLineCount == 0) }

    var parts = logParts(count: logLines, pitch: logPitch, width: isLogBeside ? spareWidth : width)
    let lowerTop = isLogBeside || logLines == 0 ? 0 : logHeight + gapBelowLog
    let height = max(logHeight, lowerTop + lowerHeight)
    let usedWidth = logLines > 0 ? width : lowerWidth
    let factsLeft = isLogBeside ? usedWidth - lowerWidth : 0
    if isStacked(row) {
      parts += row.placed(x: factsLeft + (lowerWidth - row.size.width) / 2, y: lowerTop)
    } else {
      parts += row.placed(
        x: usedWidth - row.size.width, y: (lowerTop + height - row.size.height) / 2)
    }
    parts += facts.placed(x: factsLeft, y: lowerTop + stackedHeight)
    if stage.hasPanel && logLines > 0 && !facts.parts.isEmpty {
      let upright = Rect(Size(ruleThickness, height), x: factsLeft - gap / 2)
      let level = Rect(Size(width, ruleThickness), y: lowerTop - gapBelowLog / 2)
      parts.append(Part(.tray, .fill(stage.palette.track), frame: isLogBeside ? upright : level))
    }
    var fullHeight = height + 2 * padding
    if hasFailed && stage.hasPanel {
      let lines = stage.isSplash ? Tray.linesOfSplash : Tray.linesAfterFailure
      fullHeight = max(fullHeight, min(room, lines * logPitch + 2 * padding))
    }
    let block = Block(
      parts: parts.map { $0.moved(y: (fullHeight - height) / 2) }, size: Size(usedWidth, fullHeight)
    )
    return (block, hasAllFacts && logLines == logLineCount)
  }

  /// Sets the log's last lines. Each part is as wide as the column, so that mirroring leaves the
  /// lines flush left, as in a terminal.
  private func logParts(count: Int, pitch: Int, width: Int) -> [Part] {
    let font = layout.fonts.log
    let lines = content.log.suffix(count)
    return lines.enumerated().map { index, line in
      let isError = hasFailed && index == lines.count - 1
      let text = layout.typesetter.set(line, font, width: width)
      let frame = Rect(
        Size(width, font.lineHeight), y: index * pitch + (pitch - font.lineHeight) / 2)
      return Part(
        .log, .text(text, isError ? stage.palette.text : stage.palette.soft), frame: frame)
    }
  }
}
