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

  private var content: Content { layout.content }
  private var palette: Palette { layout.stage.palette }
  private var words: Settings.Words { layout.settings.words }
  private var noteFont: Font { layout.fonts.font(min(font.size, layout.fonts.log.size)) }

  private func ems(_ count: Double) -> Int { max(1, Int(nearest: Double(font.size) * count)) }

  /// Returns the list, folded to at most `lineCount` lines.
  func block(lineCount: Int) -> Block {
    var block = Block(size: Size(width, 0))
    for line in content.tasks.lines(atMost: lineCount) {
      block.parts += parts(of: line).map { $0.moved(y: block.size.height) }
      block.size.height += pitch
    }
    return block
  }

  /// The height of a row's text and mark, without a meter below them.
  private var lineHeight: Int { isOfTasks ? ems(StepList.usualPitch) : pitch }

  private func parts(of line: Checklist.Line) -> [Part] {
    let side = min(ems(StepList.markSide), lineHeight)
    var parts = [
      Part(.step, mark(of: line), frame: Rect(Size(side, side), y: (lineHeight - side) / 2))
    ]
    let left = min(ems(StepList.indent), side + ems(StepList.gap) + width / 100)
    guard case .row(let row) = line else {
      return parts + [
        text(words.describe(line), font, palette.soft, width: width - left).moved(x: left)
      ]
    }

    var right = width
    if row.isActive, let value = row.value {
      let percent = text(words.describe(share: value), noteFont, palette.text, width: width)
      parts.append(percent.moved(x: width - percent.frame.width))
      right -= max(percent.frame.width, ems(StepList.percentWidth)) + ems(StepList.gap) / 2
      if !isOfTasks && width >= ems(StepList.narrowestWithMeter) && !layout.stage.isOneBit {
        let size = Size(ems(StepList.meterWidth), ems(StepList.meterThickness))
        parts += meter(
          of: row, in: Rect(size, x: right - size.width, y: (lineHeight - size.height) / 2))
        right -= size.width + ems(StepList.gap)
      }
    }
    if isOfTasks {
      parts += meter(
        of: row, in: Rect(Size(width - left, ems(StepList.meterThickness)), x: left, y: lineHeight))
    }

    let hasFailed = row.status == .failed
    let noteWords = note(of: row)
    let noteColor = hasFailed && layout.stage.picture == nil ? palette.failed : palette.soft
    var keptForNote = 0
    if hasFailed {
      let widest = (right - left) * StepList.failureNotePercent / 100
      keptForNote =
        text(noteWords, noteFont, noteColor, width: widest).frame.width + ems(StepList.gap)
    }
    let name = text(
      row.text, row.isActive ? layout.fonts.bold(font.size) : font,
      row.isActive || hasFailed ? palette.text : palette.soft, width: right - left - keptForNote)
    parts.append(name.moved(x: left))
    let noteRoom = right - left - name.frame.width - ems(StepList.gap)
    if noteRoom >= ems(StepList.narrowestNote) || hasFailed {
      let note = text(noteWords, noteFont, noteColor, width: noteRoom)
      parts.append(note.moved(x: right - note.frame.width))
    }
    return parts
  }

  /// Sets one line on the baseline that the whole row shares.
  private func text(_ words: String, _ own: Font, _ color: Color, width: Int) -> Part {
    let baseline = (lineHeight + font.capHeight) / 2
    let text = layout.typesetter.set(words, own, width: max(0, width))
    return Part(.step, text, color, x: 0, y: baseline - own.baseline)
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
    let message = row.work.message
    switch row.status {
    case .waiting: return content.isAtWork ? message : words.notStarted
    case .skipped: return message.isEmpty ? words.skipped : message
    case .done: return message.isEmpty && isOfTasks ? words.done : message
    case .busy, .running:
      // As a step, a row leaves its words to the line below the list if it is the only one at work.
      return isOfTasks || content.soleActiveRow == nil ? content.activity(of: row, words) : ""
    case .failed:
      // Once the work is over, the cause is the title.
      if content.isAtWork, let cause = row.cause { return cause }
      guard row.share > 0 else { return words.failed }
      return words.failedAt.replacingText("{percent}", with: words.describe(share: row.share))
    }
  }

  private func meter(of row: TaskRow, in frame: Rect) -> [Part] {
    let color =
      switch row.status {
      case .done: palette.done
      case .failed: palette.failed
      case .skipped: palette.edge
      case .waiting, .busy, .running: palette.accent
      }
    let filled = frame.columns(frame.x, frame.x + Int(floorOf: Double(frame.width) * row.share))
    return [
      Part(.step, .pill(palette.track), frame: frame), Part(.step, .pill(color), frame: filled),
    ]
  }
}

extension Content {
  /// The row that is at work, or nil if there are none or several.
  var soleActiveRow: TaskRow? {
    let active = tasks.rows.filter { $0.isActive }
    return active.count == 1 ? active.first : nil
  }

  /// Says what a row is doing, and how fast or how much.
  func activity(of row: TaskRow, _ words: Settings.Words) -> String {
    let rate = rates.first { $0.id == row.id }.map { words.describe(rate: $0.bytesPerSecond) }
    let amount = row.value == nil ? words.amount(of: row.work) : ""
    return [row.work.message, amount, rate ?? ""].filter { !$0.isEmpty }.joined(
      separator: Layout.detailSeparator)
  }
}
