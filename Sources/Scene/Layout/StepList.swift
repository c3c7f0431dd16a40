import Graphics
import Model
import Settings
import System

/// The rows of the checklist. Each has a mark, its text, and at its end a note or how far it is.
///
///     as steps                                  as tasks, if there are at most three
///     ✓ Download              2.1 GB            ◌ System            18 MB/s  46%
///     ◌ Write the system   ━━──  48%              ━━━━━━━━━━━━━─────────────────
struct StepList {
  // These lengths are in ems of the rows' font.
  private static let markSide = 15.0 / 13
  private static let indent = 2.0
  private static let meterWidth = 5.0
  private static let meterThickness = 0.3
  private static let gap = 0.7
  private static let percentWidth = 2.6
  private static let narrowestNote = 4.0
  /// A narrower row has no room for a meter.
  private static let narrowestWithMeter = 19.0
  static let usualPitch = 24.0 / 13
  static let tightPitch = 20.0 / 13
  static let taskPitch = 38.0 / 13
  static let mostTasks = 3
  /// A failure's note may take this many percent of the row from its text.
  private static let failureNotePercent = 45

  let layout: Layout
  let font: Font
  let width: Int
  let pitch: Int
  /// Whether each row stands above a meter of its whole width.
  var isOfTasks = false
  /// Whether a name or a result that is too long for its line goes on below it.
  var wraps = false

  private var content: Content { layout.content }
  private var palette: Palette { layout.stage.palette }
  private var words: Words { layout.settings.words }
  private var noteFont: Font { layout.fonts.font(min(font.size, layout.fonts.log.size)) }

  private func ems(_ count: Double) -> Int { max(1, Int(nearest: Double(font.size) * count)) }

  /// Returns as many lines as fit into `room`, which is always at least one.
  func block(within room: Int) -> Block {
    var count = max(1, min(content.tasks.mostLines, room / pitch))
    var list = block(lineCount: count)
    while list.size.height > room && count > 1 {
      count -= 1
      list = block(lineCount: count)
    }
    guard list.size.height > room && wraps else { return list }
    var plain = self
    plain.wraps = false
    return plain.block(within: room)
  }

  /// Returns the list, folded to at most `lineCount` lines.
  func block(lineCount: Int) -> Block {
    let lines = content.tasks.lines(atMost: lineCount, page: content.page)
    var list = Block.column(lines.map(block(of:)))
    let shown = lines.compactMap { if case .row(let row) = $0 { row } else { nil } }
    // After the work, only passed rows may fold.
    let isFolded =
      content.isAtWork
      ? shown.count < content.tasks.wholeCount
      : shown.count { $0.status != .done } < content.rowsNotPassed.count
    list.hasLoss = list.hasLoss || isFolded
    list.turnsPages = content.tasks.pageCount(ofLines: lineCount) > 1
    return list
  }

  /// The height of a row's text and mark, without a meter below them.
  private var lineHeight: Int { isOfTasks ? ems(StepList.usualPitch) : pitch }
  private var baseline: Int { (lineHeight + font.capHeight) / 2 }

  private func block(of line: Checklist.Line) -> Block {
    let side = min(ems(StepList.markSide), lineHeight)
    let left = min(ems(StepList.indent), side + ems(StepList.gap) + width / 100)
    var block = Block(width: width, height: pitch)
    block.add(layout.square(.step, mark(of: line), side: side).boxed(height: lineHeight))
    guard case .row(let row) = line else {
      block.add(text(words.describe(line), font, palette.soft, width: width - left), x: left)
      block.hasLoss = false
      return block
    }

    let progress = progress(of: row, room: width - left)
    let texts = texts(of: row, width: width - left - progress.size.width)
    block.add(progress.boxed(width: width, .end))
    block.add(texts, x: left)
    if isOfTasks {
      let top = max(lineHeight, texts.size.height)
      block.add(meter(of: row, width: width - left), x: left, y: top)
      block.size.height = top + pitch - lineHeight
    }
    return block
  }

  /// Returns the meter and the percentage at the end of an active row, with the gap before them.
  private func progress(of row: TaskRow, room: Int) -> Block {
    guard row.isActive && row.value != nil else { return Block() }
    let widest = max(noteFont.width(of: words.describe(share: 1)), ems(StepList.percentWidth))
    let figure = blank(
      .percent(noteFont), of: row, palette.text, width: widest + ems(StepList.gap) / 2)
    guard !isOfTasks && width >= ems(StepList.narrowestWithMeter) && !layout.stage.isOneBit else {
      return figure
    }
    let meter = meter(of: row, width: ems(StepList.meterWidth)).boxed(height: lineHeight)
    let both = Block.row([Block(width: ems(StepList.gap)), meter, figure])
    // The name matters more than the meter.
    return layout.fonts.bold(font.size).width(of: row.text) + both.size.width <= room
      ? both : figure
  }

  /// Returns the name at the start of `width`, and the note at its end.
  private func texts(of row: TaskRow, width: Int) -> Block {
    let hasFailed = row.status == .failed
    let noteWords = note(of: row)
    let noteColor = hasFailed && layout.stage.picture == nil ? palette.failed : palette.soft
    let nameFont = row.isActive ? layout.fonts.bold(font.size) : font
    let nameColor = row.isActive || hasFailed ? palette.text : palette.soft
    let widestNote = width * StepList.failureNotePercent / 100
    let keptForNote =
      hasFailed
      ? text(noteWords, noteFont, noteColor, width: widestNote).size.width + ems(StepList.gap) : 0
    let name = text(row.text, nameFont, nameColor, width: width - keptForNote)
    let noteRoom = width - name.size.width - ems(StepList.gap)
    let hasNote = noteRoom >= ems(StepList.narrowestNote) || hasFailed
    // As a step, a row leaves its words to the line below the list if it is the only one at work.
    let note =
      hasNote && row.isActive && (isOfTasks || content.soleActiveRow == nil)
      ? blank(.activity(noteFont, .end), of: row, noteColor, width: noteRoom)
      : text(hasNote ? noteWords : "", noteFont, noteColor, width: noteRoom)
    var line = name
    line.add(note.boxed(width: width, .end))
    line.hasLoss = line.hasLoss || (!hasNote && !noteWords.isEmpty)
    guard line.hasLoss && wraps else { return line }
    let wrapped = Block.column([
      layout.text(.step, row.text, nameFont, nameColor, width: width),
      layout.text(.step, noteWords, noteFont, noteColor, width: width),
    ])
    return wrapped.padded(y: max(0, lineHeight - font.lineHeight) / 2)
  }

  /// Sets one line on the baseline that the whole row shares.
  private func text(_ words: String, _ own: Font, _ color: Color, width: Int) -> Block {
    let text = layout.typesetter.set(words, own, width: max(0, width))
    var block = Block(essential: Part(.step, text, color, x: 0, y: baseline - own.baseline))
    block.size = Size(text.size.width, lineHeight)
    return block
  }

  /// Keeps room on that baseline.
  private func blank(_ filling: Blank.Filling, of row: TaskRow, _ color: Color, width: Int) -> Block
  {
    let blank = Blank(row: row.id, filling: filling, color: color)
    var block = Block(.step, blank, width: width, font: noteFont)
      .moved(y: baseline - noteFont.baseline)
    block.size = Size(width, lineHeight)
    return block
  }

  private func mark(of line: Checklist.Line) -> Part.Kind {
    switch line {
    case .finished: return .rowSeal(succeeded: true)
    case .more: return .mark(.ellipsis, palette.soft)
    case .row(let row):
      switch row.status {
      case .waiting: return .mark(.ring, palette.edge)
      // After a failure of the whole, nothing may look as if it were still turning.
      case .busy, .running: return content.isAtWork ? .rowSpinner : .mark(.ring, palette.accent)
      case .done: return .rowSeal(succeeded: true)
      case .failed: return .rowSeal(succeeded: false)
      case .skipped: return .mark(.dash, palette.soft)
      }
    }
  }

  private func note(of row: TaskRow) -> String {
    let message = row.isFinished ? row.shortResult : row.work.message
    switch row.status {
    case .waiting: return content.isAtWork ? message : words[.notStarted]
    case .skipped: return message.isEmpty ? words[.skipped] : message
    case .done: return message.isEmpty && isOfTasks ? words[.done] : message
    case .busy, .running: return ""
    case .failed:
      // Once the work is over, the cause is the title.
      if content.isAtWork && row.cause != nil { return row.shortResult }
      guard row.share > 0 else { return words[.failed] }
      return words[.failedAt].replacingText("{percent}", with: words.describe(share: row.share))
    }
  }

  private func meter(of row: TaskRow, width: Int) -> Block {
    let frame = Rect(Size(width, ems(StepList.meterThickness)))
    let color =
      switch row.status {
      case .done: palette.done
      case .failed: palette.failed
      case .skipped: palette.edge
      case .waiting, .busy, .running: palette.accent
      }
    let filled = Blank(row: row.id, filling: .meter, color: color)
    return Block([
      Part(.step, .pill(palette.track), frame: frame), Part(.step, .blank(filled), frame: frame),
    ])
  }
}
