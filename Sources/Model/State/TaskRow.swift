import System

/// One row of the checklist.
package struct TaskRow: Equatable, Sendable {
  /// The raw value is the word in JSON.
  package enum Status: String, Sendable {
    case waiting
    case busy
    case running
    case done
    case failed
    case skipped

    package var isActive: Bool { self == .busy || self == .running }
    package var isFinished: Bool { self == .done || self == .skipped }
  }

  package enum Phase: UInt8, Sendable {
    case waiting
    /// `work` says how far the row is.
    case started
    case skipped
  }

  /// The last time that the row was worked on.
  package struct Attempt: Equatable, Sendable {
    /// This counts from 1.
    package let number: Int
    package let startedAt: Seconds
    /// This is nil while the work goes on.
    package var endedAt: Seconds?
    /// How long it took before a reboot, for which the two times above cannot stand.
    package var earlierDuration: Seconds = 0
    /// Whether another command made it, in an earlier run or before a resume. It proves nothing to this one.
    package var isInherited = false

    package init(number: Int, startedAt: Seconds) {
      self.number = number
      self.startedAt = startedAt
    }
  }

  /// The run of a whole job that a row belongs to.
  package struct Owner: Equatable, Sendable {
    package let run: JobID
    /// When that run first named the row.
    package let since: Seconds

    package init(run: JobID, since: Seconds) {
      self.run = run
      self.since = since
    }
  }

  package let id: String
  package var text: String
  package var weight = 1.0
  package var phase = Phase.waiting
  /// What the row would show if it were the whole.
  package var work = Work()
  /// This is nil until the row has been worked on.
  package var attempt: Attempt?
  /// When the last event for this row happened.
  package var heardAt: Seconds = 0
  /// This is nil for a row that was named outside any such run.
  package var owner: Owner?

  package init(id: String) {
    self.id = id
    text = id
  }

  package var status: Status {
    switch (phase, work.status) {
    case (.waiting, _): .waiting
    case (.skipped, _): .skipped
    case (.started, .busy), (.started, .notice): .busy
    case (.started, .running): .running
    case (.started, .done): .done
    case (.started, .failed): .failed
    }
  }

  package var isActive: Bool { status.isActive }
  package var isFinished: Bool { status.isFinished }
  package var isInherited: Bool { attempt?.isInherited == true }

  /// How much of the row counts as done, from 0 to 1.
  package var share: Double { isFinished ? 1 : work.overall }

  /// How far the row is, or nil if nothing is known of that.
  package var value: Double? { share > 0 || work.value != nil ? share : nil }

  /// Why the row has failed, or nil if it has not, or if nobody has said why.
  package var cause: String? {
    guard status == .failed else { return nil }
    return work.fault.cause ?? (work.fault.hasOwnMessage ? work.message : work.fault.lastComplaint)
  }

  /// The text of the row's `@done`, `@fail` or `@skip`. Its first line is the row's value.
  package var result: String { cause ?? (status == .failed ? "" : work.message) }

  /// This row without the texts that no screen shows of it.
  package var asShown: TaskRow {
    var row = self
    row.work.coveredMessage = nil
    guard status == .failed else { return row }
    row.work.message = result
    row.work.fault = Work.Fault()
    row.work.fault.hasOwnMessage = cause != nil
    row.work.fault.exitStatus = work.fault.exitStatus
    return row
  }

  /// How long the last attempt took, or nil if there has been none that has ended.
  package var duration: Seconds? {
    attempt.flatMap { attempt in
      attempt.endedAt.map { $0 - attempt.startedAt + attempt.earlierDuration }
    }
  }

  mutating func plan(weight: Double?, name: String?) {
    self.weight = weight ?? self.weight
    text = name?.displayable(limit: Limits.taskText) ?? text
  }

  mutating func waitAgain() {
    phase = .waiting
    work = Work()
    attempt = nil
  }

  mutating func begin(name: String?) {
    plan(weight: nil, name: name)
    if phase == .waiting { phase = .started }
  }

  mutating func apply(_ change: Change, _ text: String?) {
    switch change {
    case .skip:
      phase = .skipped
      work = Work()
    case .progress, .amount, .stored, .enter, .busy, .done, .commandStarted:
      // The row is run again.
      if status == .failed || status == .skipped { work = Work() }
      phase = .started
    case .fail, .commandFailed: phase = .started
    case .commandSucceeded:
      guard phase != .skipped else { return }
      phase = .started
    case .message, .waiting: return work.apply(change, text.map(TaskRow.shortened))
    }
    attempt?.isInherited = false
    work.apply(change, text.map(TaskRow.shortened))
  }

  /// Notes the time of a change, before which the row had the status `before`.
  mutating func noteChange(from before: Status, at time: Seconds) {
    heardAt = max(heardAt, time)
    let now = status
    guard now != before else { return }
    if !before.isActive && now != .skipped {
      attempt = Attempt(number: min(attempt?.number ?? 0, .max - 1) + 1, startedAt: time)
    }
    if !now.isActive && attempt?.endedAt == nil { attempt?.endedAt = time }
  }

  private static func shortened(_ text: String) -> String {
    guard text.utf8.count > Limits.taskText else { return text }
    return String(displayableLines: Array(text.utf8)[...], limit: Limits.taskText - 3) + "…"
  }
}
