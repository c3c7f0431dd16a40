import System

/// How one piece of work stands. The whole is such a piece, and so is each row of the checklist.
package struct Work: Equatable, Sendable {
  package enum Status: UInt8, Sendable {
    /// The work goes on, but its progress is unknown.
    case busy
    /// The work goes on, and the bar shows its progress.
    case running
    case done
    case failed
    /// The whole says something that is neither work nor failure. No row has this status.
    case notice

    package var name: String {
      switch self {
      case .busy: "busy"
      case .running: "running"
      case .done: "done"
      case .failed: "failed"
      case .notice: "notice"
      }
    }

    package var isWork: Bool { self == .busy || self == .running }
    package var isOutcome: Bool { self == .done || self == .failed }
  }

  /// What is known of a failure.
  package struct Fault: Equatable, Sendable {
    /// The text that came with the failure, which later messages do not replace.
    package var cause: String?
    /// The exit status of the command that failed, if one did.
    package var exitStatus: Int?
    /// The last lines of that command's stderr.
    package var lastLines: [String] = []
    /// Whether the work's message came with the failure or after it. Otherwise that message tells
    /// what the work was doing.
    package var hasOwnMessage = false

    package init() {}

    /// The statuses of a command that SIGHUP, SIGINT, SIGKILL or SIGTERM has ended.
    private static var statusesOfKills: [Int] { [129, 130, 137, 143] }

    /// The last line of stderr. That of a command which was killed tells only what it was doing.
    var lastComplaint: String? {
      Fault.statusesOfKills.contains(exitStatus ?? 0) ? nil : lastLines.last
    }

    /// The one line that says why, or nil if nothing does.
    package var headline: String? {
      let line = cause.map { $0.cut(at: "\n")?.before ?? $0 } ?? lastComplaint
      return line?.isEmpty == false ? line : nil
    }
  }

  package var status = Status.busy
  /// The producer's last value within its own phase, from 0 to 1, or nil if there is none.
  package var value: Double?
  /// The share of the whole bar that is filled, from 0 to 1.
  package var overall: Double = 0
  /// The number of bytes handled so far, or nil if the producer does not count bytes.
  package var bytes: Int64?
  /// The number of bytes in all, if that is known. It counts only while the status is `running`.
  package var totalBytes: Int64?
  /// The part of the bar that values fill, or nil if they fill the whole bar.
  package var span: Span?
  package var message = ""
  /// The message that comes back when a wait is over, or nil if there is no wait.
  package var coveredMessage: String?
  /// The text that came with a notice, which later messages do not replace.
  package var notice = ""
  /// This is empty unless the status is `failed`.
  package var fault = Fault()
  /// A counter that changes when the work starts again, so that the bar jumps instead of running
  /// backwards.
  package var generation: UInt32 = 0

  package init() {}

  /// A failure freezes the bar and the message, until a command starts. If `isMonotonic`, the bar
  /// ignores a value that would move it backwards.
  mutating func apply(_ change: Change, _ text: String?, isMonotonic: Bool = false) {
    let isFrozen = status == .failed
    if status == .notice && change.sort != .message { endNotice() }
    switch change {
    case .progress(let position):
      guard !isFrozen else { return }
      status = .running
      value = position.value
      bytes = position.bytes
      totalBytes = position.totalBytes
      move(to: span?.overall(at: position.share) ?? position.share, isMonotonic)
    case .amount(let count):
      guard !isFrozen else { return }
      status = .busy
      value = nil
      bytes = count
    case .stored(_, let share?): return apply(.progress(share), text, isMonotonic: isMonotonic)
    case .stored(let count, nil):
      guard !isFrozen else { return }
      apply(.amount(count), nil)
      // A whole that was passed was not the whole.
      if overall > span?.start ?? 0 { generation &+= 1 }
      overall = span?.start ?? 0
    case .waiting:
      guard !isFrozen else { return }
      let covered = coveredMessage ?? message
      message = text ?? covered
      coveredMessage = text == nil ? nil : covered
      return
    case .busy:
      guard !isFrozen else { return }
      status = .busy
      bytes = nil
    case .enter(let entered):
      guard !isFrozen else { return }
      status = .busy
      span = entered
      value = nil
      bytes = nil
      move(to: entered.start, isMonotonic)
    case .done:
      guard !isFrozen else { return }
      status = .done
      value = 1
      overall = 1
      bytes = nil
    case .commandSucceeded:
      return apply(span == nil ? .done : .progress(Position(1)), text, isMonotonic: isMonotonic)
    case .commandStarted: startAgain()
    case .fail:
      status = .failed
      fault.cause = text ?? fault.cause
    case .commandFailed(let code, let lines):
      // A script that gives up after its command has failed must not hide why that one did.
      let isPassedOn = fault.exitStatus == code && !fault.lastLines.isEmpty
      if !lines.isEmpty && !isPassedOn {
        fault.cause = fault.cause ?? fault.headline
        fault.lastLines = lines
      }
      fault.exitStatus = code
      apply(.fail, text)
    // Only a row can be skipped, which `TaskRow` notes.
    case .message, .skip: break
    }
    guard let text else { return }
    message = text
    coveredMessage = nil
    fault.hasOwnMessage = status == .failed
  }

  /// Puts a notice in the place of the work.
  mutating func post(notice text: String?) {
    let lastGeneration = generation
    self = Work()
    generation = lastGeneration &+ 1
    status = .notice
    notice = text ?? ""
    message = notice
  }

  mutating func endNotice() {
    status = .busy
    notice = ""
    message = ""
    coveredMessage = nil
  }

  private mutating func move(to target: Double, _ isMonotonic: Bool) {
    overall = isMonotonic ? max(overall, target) : target
  }

  private mutating func startAgain() {
    // The message of the last outcome does not describe this command.
    if status.isOutcome {
      message = ""
      coveredMessage = nil
    }
    if span == nil && overall > 0 {
      overall = 0
      generation &+= 1
    }
    status = .busy
    value = nil
    bytes = nil
    fault = Fault()
  }
}
