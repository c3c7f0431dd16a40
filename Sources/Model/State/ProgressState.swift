import System

/// What the events so far add up to. `Screen` says what is shown of it.
package struct ProgressState: Equatable, Sendable {
  /// What has been said of the whole. While there are rows, those decide its value.
  package var whole = Work()
  package var tasks = Checklist()
  package var labels = Labels()
  package var info: [InfoRow] = []
  /// The last lines that were not progress, with the oldest first.
  package var log: [String] = []
  package var isHidden = false
  package var ownTexts = OwnTexts()

  /// Whether the bar ignores a value that would move it backwards.
  private let isMonotonic: Bool
  /// The most lines that `log` holds.
  package let logLength: Int

  package init(isMonotonic: Bool = false, logLength: Int = 0) {
    self.isMonotonic = isMonotonic
    self.logLength = logLength
  }

  /// Gives an event its meaning. Every event gets it here, whoever has sent it and by whatever way.
  /// Returns why the event was refused, or nil if it was not.
  @discardableResult
  package mutating func apply(_ event: Event, at time: Seconds) -> String? {
    switch event {
    case .work(let change, let text):
      if case .skip = change { return "@skip needs a task; send '@task ID' before it" }
      whole.apply(change, text, isMonotonic: isMonotonic)
    case .row(let id, let change, let text):
      if whole.status == .notice && change.sort != .message { whole.endNotice() }
      return changeRow(id, at: time) { $0.apply(change, text) }
    case .plan(let id, let weight, let name):
      return changeRow(id, at: time) { $0.plan(weight: weight, name: name) }
    case .begin(let id, let name), .selectTask(let id, let name):
      if whole.status == .notice { whole.endNotice() }
      return changeRow(id, at: time) { $0.begin(name: name) }
    case .label(let label, let text): labels[label] = text
    case .info(let name, let text): return setInfo(InfoRow(name: name, text: text))
    case .log(let line):
      guard logLength > 0 else { break }
      if log.count >= logLength { log.removeFirst() }
      log.append(line)
    case .notice(let text):
      guard whole.status != .failed && !tasks.hasFailedRow else {
        return "@notice cannot hide a failure; send @reset before it"
      }
      whole.post(notice: text)
    case .mark: break
    case .visibility(let isHidden): self.isHidden = isHidden
    case .reset: reset()
    }
    return nil
  }

  private mutating func changeRow(_ id: String, at time: Seconds, _ change: (inout TaskRow) -> Void)
    -> String?
  {
    guard let status = tasks.changeRow(id, at: time, change) else {
      return "no room for the task '\(id)': there are \(Limits.tasks) rows already"
    }
    // As a later value does, a row that has work ahead of it takes Done away.
    if whole.status == .done && !status.isFinished { whole.apply(.commandStarted, nil) }
    return nil
  }

  private mutating func reset() {
    let generation = whole.generation
    whole = Work()
    whole.generation = generation &+ 1
    tasks = Checklist()
    for label in Label.allCases where !label.survivesReset { labels[label] = "" }
    log = []
  }

  /// Adds, changes or removes a row. Returns a warning if there is no room for a new one.
  private mutating func setInfo(_ row: InfoRow) -> String? {
    if let index = info.firstIndex(where: { $0.name == row.name }) {
      if row.text.isEmpty {
        info.remove(at: index)
      } else {
        info[index] = row
      }
    } else if !row.text.isEmpty {
      guard info.count < Limits.infoRows else {
        return "no room for '@info \(row.name)': there are \(Limits.infoRows) rows already"
      }
      info.append(row)
    }
    return nil
  }
}
