import Graphics
import Model
import Settings
import System

/// The state as text, for a terminal or a log. Its lines hold no control character.
///
/// What has happened for good is *news*, which is told once. What is going on is one line of
/// progress:
///
///     Installing update                                     news
///     [+] Download: Done                                    news
///     [!] Update the modem: Failed: No answer               news
///     [##########......]  62% Write 48%, 4 min left         the line of progress
package struct TextView {
  private static let barColumns = 16
  /// A narrower terminal has no room for the bar.
  private static let narrowestWithBar = 60

  private let settings: Settings
  /// What has been told of the title, the facts and the prompt. It holds no rows.
  private var told = Screen()
  /// What has last been told of each row.
  private var toldRows = SortedTable<String, String>()
  /// Whether milestones suffice to keep the rows up to date. They do not for the rows of a
  /// predecessor, or for those that came while the screen was hidden.
  private var hasToldAllRows = false
  private var toldOutcome: [String] = []
  private var hasToldWarning = false

  package init(_ settings: Settings) { self.settings = settings }

  private var words: Words { settings.words }

  /// Makes the next call of `news(in:)` tell how everything stands.
  package mutating func forgetAll() {
    told = Screen()
    toldRows = SortedTable()
    hasToldAllRows = false
    toldOutcome = []
  }

  /// Returns the lines for these milestones. `screen` is what they have led to.
  package mutating func news(of milestones: [Board.Milestone], leadingTo screen: Screen) -> [String]
  {
    var lines: [String] = []
    var rows: [String] = []
    for milestone in milestones {
      switch milestone {
      case .row(let row): rows += news(of: row)
      case .start, .end, .info, .title, .waitingDone: break
      case .reset:
        toldRows = SortedTable()
        toldOutcome = []
      case .outcome(let outcome):
        guard !outcome.isHidden else { continue }
        toldOutcome = outcomeLines(of: outcome)
        lines += heading(of: outcome) + rows + toldOutcome
        rows = []
      }
    }
    return cleaned(lines + (rows.isEmpty || screen.isHidden ? [] : heading(of: screen) + rows))
  }

  /// Returns what is new on the screen, and has been no milestone.
  package mutating func news(in screen: Screen) -> [String] {
    guard !screen.isHidden else {
      forgetAll()
      return []
    }
    var lines = heading(of: screen)
    if !hasToldAllRows {
      for row in screen.tasks.rows { lines += news(of: row) }
      hasToldAllRows = true
    }
    if let prompt = screen.overlay?.prompt, prompt.number != told.overlay?.prompt?.number {
      lines.append("[?] " + prompt.question.text)
    }
    told.overlay = screen.overlay
    let outcome = outcomeLines(of: screen)
    if outcome != toldOutcome { lines += outcome }
    toldOutcome = outcome
    return cleaned(lines)
  }

  private mutating func heading(of screen: Screen) -> [String] {
    var lines: [String] = []
    if screen.title != told.title { lines.append(screen.title) }
    if !hasToldWarning {
      lines += [settings.footer.text, settings.warning].map(screen.machine.filling)
    }
    hasToldWarning = true
    lines += screen.info.filter { !told.info.contains($0) }.map { "\($0.name): \($0.text)" }
    if screen.labels[.qrCode] != told.labels[.qrCode] { lines.append(screen.labels[.qrCode]) }
    told.labels = screen.labels
    told.info = screen.info
    return lines
  }

  private mutating func news(of row: TaskRow) -> [String] {
    let line = describe(row)
    // The same failure at a later attempt is news too.
    let key = "\(row.attempt?.number ?? 0) \(line)"
    guard toldRows[row.id] != key else { return [] }
    toldRows[row.id] = key
    return [line]
  }

  private func cleaned(_ lines: [String]) -> [String] {
    lines.filter { !$0.isEmpty }.map { $0.displayable(limit: Limits.lineBytes) }
  }

  /// Returns the line of progress, which is empty if no work is going on. `columns` is the width of
  /// a terminal, or nil for a log.
  package func progressLine(of state: Screen, at time: Seconds, columns: Int?) -> String {
    guard !state.isHidden, state.work.status.isWork else { return "" }
    // A log has been told already that a row has begun.
    let worthALine = state.tasks.thinned.rows.filter {
      $0.isActive && (columns != nil || $0.value != nil || !$0.work.message.isEmpty)
    }
    let activeRows = worthALine.map { row in
      joined([row.text, row.value.map(words.describe(share:)) ?? "", row.work.message], with: " ")
    }
    let estimate = settings.text.showsEstimate == false ? nil : state.estimate(at: time)
    let pace = [
      words.describeStep(of: state.work),
      words.timeLeft(estimate),
      words.amount(of: state.work), estimate?.bytesPerSecond.map(words.describe(rate:)) ?? "",
    ]
    let hasValue = state.work.status == .running || state.work.overall > 0
    var bar = ""
    if let columns, columns >= TextView.narrowestWithBar, hasValue {
      let filled = BarState(value: state.work.overall).filled(of: TextView.barColumns)
      bar =
        "[" + String(repeating: "#", count: filled)
        + String(repeating: ".", count: TextView.barColumns - filled) + "]"
    }
    let percent = hasValue ? words.describe(share: state.work.overall) : ""
    let line = joined(
      [bar, percent, joined([state.work.message] + activeRows + pace, with: ", ")], with: " ")
    let shown = line.displayable(limit: Limits.lineBytes)
    // A line that reaches the last column would wrap, and could not be erased.
    return columns.map { TextView.cut(shown, toColumns: $0 - 1) } ?? shown
  }

  private func describe(_ row: TaskRow) -> String {
    switch row.status {
    case .waiting: "[ ] " + row.text
    case .busy, .running: "[>] " + row.text
    case .done: joined(["[+] " + row.text, words[.done], row.work.message], with: ": ")
    case .skipped: joined(["[-] " + row.text, words[.skipped], row.work.message], with: ": ")
    case .failed: joined(["[!] " + row.text, words[.failed], row.cause ?? ""], with: ": ")
    }
  }

  private func outcomeLines(of state: Screen) -> [String] {
    if state.work.status == .notice {
      let message = state.work.message == state.work.notice ? "" : state.work.message
      return [joined([state.work.notice, message], with: ": ")]
    }
    guard state.work.status.isOutcome else { return [] }
    let own = settings.inState(StateName(state.work.status))
    let forced = own.message.isForced ? state.machine.filling(own.message.text) : ""
    guard state.work.status == .failed else {
      return [joined([words[.done], state.work.message], with: ": "), forced]
    }
    let exitStatus = state.work.fault.exitStatus.map { words.describe(exitStatus: $0) } ?? ""
    let percent = state.work.overall > 0 ? words.describe(share: state.work.overall) : ""
    let place = joined([percent, words.describeStep(of: state.work), exitStatus], with: ", ")
    let cause = state.work.fault.cause == state.work.message ? "" : state.work.fault.cause ?? ""
    let heading =
      joined([words[.failed], cause, state.work.message], with: ": ")
      + (place.isEmpty ? "" : " (\(place))")
    return [heading] + state.work.fault.lastLines.map { "  " + $0 } + [forced]
  }

  private func joined(_ pieces: [String], with separator: String) -> String {
    pieces.filter { !$0.isEmpty }.joined(separator: separator)
  }

  /// Counts every character from the Korean letters on as two columns wide, which errs on the safe
  /// side.
  static func cut(_ line: String, toColumns limit: Int) -> String {
    let firstWideCharacter: UInt32 = 0x1100
    var used = 0
    let kept = line.unicodeScalars.prefix { character in
      used += character.value >= firstWideCharacter ? 2 : 1
      return used <= limit
    }
    return String(kept)
  }
}
