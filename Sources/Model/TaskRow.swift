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
  }

  package enum Phase: UInt8, Sendable {
    case waiting
    /// `work` says how far the row is.
    case started
    case skipped
  }

  package let id: String
  package var text: String
  package var weight = 1.0
  package var phase = Phase.waiting
  /// What the row would show if it were the whole.
  package var work = ProgressState()

  package init(id: String) {
    self.id = id
    text = id
  }

  package var status: Status {
    switch (phase, work.status) {
    case (.waiting, _): .waiting
    case (.skipped, _): .skipped
    case (.started, .busy): .busy
    case (.started, .running): .running
    case (.started, .done): .done
    case (.started, .failed): .failed
    }
  }

  package var isActive: Bool { phase == .started && !work.status.isOutcome }
  package var isFinished: Bool { status == .done || status == .skipped }

  /// How much of the row counts as done, from 0 to 1.
  package var share: Double { isFinished ? 1 : work.overall }

  /// How far the row is, or nil if nothing is known of that.
  package var value: Double? { share > 0 || work.value != nil ? share : nil }

  /// Why the row has failed, or nil if it has not, or if nobody has said why.
  package var cause: String? {
    guard status == .failed else { return nil }
    return work.cause ?? (work.messageFollowsFailure ? work.message : work.failureLines.last)
  }

  mutating func apply(_ event: Event) {
    switch event {
    case .plan(let newWeight, let newText):
      weight = newWeight ?? weight
      text = newText?.displayable(limit: Limits.taskText) ?? text
    case .begin(let newText):
      text = newText?.displayable(limit: Limits.taskText) ?? text
      if phase == .waiting { phase = .started }
    case .skip(let reason):
      phase = .skipped
      work = ProgressState()
      work.message = reason ?? ""
    case .progress, .amount, .enter, .busy, .done, .commandStarted:
      // The row is run again.
      if status == .failed || status == .skipped { work = ProgressState() }
      phase = .started
      work.apply(event)
    case .fail, .commandFailed:
      phase = .started
      work.apply(event)
    case .commandSucceeded: if phase == .started { work.apply(event) }
    case .message, .caption: work.apply(event)
    default: break
    }
    work.cause = work.cause.map(TaskRow.shortened)
    if work.message.utf8.count > Limits.taskText {
      work.apply(.message(TaskRow.shortened(work.message)))
    }
  }

  private static func shortened(_ text: String) -> String {
    String(displayableLines: Array(text.utf8)[...], limit: Limits.taskText)
  }
}
