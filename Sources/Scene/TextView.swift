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
  private var told = ProgressState()
  private var hasToldWarning = false
  private var estimator = Estimator()

  package init(_ settings: Settings) { self.settings = settings }

  private var words: Settings.Words { settings.words }

  /// Returns what has happened since the last call.
  package mutating func news(in newState: ProgressState, at time: Seconds) -> [String] {
    guard !newState.isHidden else {
      told = ProgressState()
      return []
    }
    var state = newState.forScreen
    state.tasks = newState.tasks
    if state.span != told.span || state.generation != told.generation { estimator = Estimator() }
    estimator.note(state, at: time)

    var lines: [String] = []
    if state.title != told.title { lines.append(state.title) }
    if !hasToldWarning { lines += [settings.footer.text, settings.warning] }
    hasToldWarning = true
    lines += state.info.filter { !told.info.contains($0) }.map { "\($0.name): \($0.text)" }
    if state.qrCode != told.qrCode { lines.append(state.qrCode) }
    for row in state.tasks.rows {
      let line = describe(row)
      if line != told.tasks.row(row.id).map(describe) { lines.append(line) }
    }
    if let prompt = state.overlay?.prompt, prompt.number != told.overlay?.prompt?.number {
      lines.append("[?] " + prompt.question.text)
    }
    let outcome = outcomeLines(of: state)
    if outcome != outcomeLines(of: told) { lines += outcome }
    told = state
    return lines.filter { !$0.isEmpty }.map { $0.displayable(limit: Limits.lineBytes) }
  }

  /// Returns the line of progress, which is empty if no work is going on. `columns` is the width of
  /// a terminal, or nil for a log.
  package func progressLine(of newState: ProgressState, at time: Seconds, columns: Int?) -> String {
    let state = newState.forScreen
    guard !state.isHidden, !state.status.isOutcome else { return "" }
    // A log has been told already that a row has begun.
    let worthALine = state.tasks.rows.filter {
      $0.isActive && (columns != nil || $0.value != nil || !$0.work.message.isEmpty)
    }
    let activeRows = worthALine.map { row in
      joined([row.text, row.value.map(words.describe(share:)) ?? "", row.work.message], with: " ")
    }
    let estimate = settings.text.showsEstimate == false ? nil : estimator.estimate(at: time)
    let isForWholeJob = (state.span?.end ?? 1) == 1
    let pace = [
      words.describeStep(of: state),
      estimate?.secondsLeft.map { words.timeLeft($0, isForWholeJob: isForWholeJob) } ?? "",
      words.amount(of: state), estimate?.bytesPerSecond.map(words.describe(rate:)) ?? "",
    ]
    let hasValue = state.status == .running || state.overall > 0
    var bar = ""
    if let columns, columns >= TextView.narrowestWithBar, hasValue {
      let filled = BarState(value: state.overall).filled(of: TextView.barColumns)
      bar =
        "[" + String(repeating: "#", count: filled)
        + String(repeating: ".", count: TextView.barColumns - filled) + "]"
    }
    let percent = hasValue ? words.describe(share: state.overall) : ""
    let line = joined(
      [bar, percent, joined([state.message] + activeRows + pace, with: ", ")], with: " ")
    let shown = line.displayable(limit: Limits.lineBytes)
    // A line that reaches the last column would wrap, and could not be erased.
    return columns.map { TextView.cut(shown, toColumns: $0 - 1) } ?? shown
  }

  private func describe(_ row: TaskRow) -> String {
    switch row.status {
    case .waiting: "[ ] " + row.text
    case .busy, .running: "[>] " + row.text
    case .done: joined(["[+] " + row.text, words.done, row.work.message], with: ": ")
    case .skipped: joined(["[-] " + row.text, words.skipped, row.work.message], with: ": ")
    case .failed: joined(["[!] " + row.text, words.failed, row.cause ?? ""], with: ": ")
    }
  }

  private func outcomeLines(of state: ProgressState) -> [String] {
    guard state.status.isOutcome else { return [] }
    let own = settings.inState(StateName(state.status))
    let forced = own.message.isForced ? own.message.text : ""
    guard state.status == .failed else {
      return [joined([words.done, state.message], with: ": "), forced]
    }
    let exitStatus = state.exitStatus.map { words.describe(exitStatus: $0) } ?? ""
    let percent = state.overall > 0 ? words.describe(share: state.overall) : ""
    let place = joined([percent, words.describeStep(of: state), exitStatus], with: ", ")
    let heading =
      joined([words.failed, state.message], with: ": ") + (place.isEmpty ? "" : " (\(place))")
    return [heading] + state.failureLines.map { "  " + $0 } + [forced]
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
