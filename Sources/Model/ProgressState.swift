/// All that there is to show: the sum of the events so far.
package struct ProgressState: Equatable, Sendable {
  package enum Status: UInt8, Sendable {
    /// The work goes on, but its progress is unknown.
    case busy
    /// The work goes on, and the bar shows its progress.
    case running
    case done
    case failed

    package var name: String {
      switch self {
      case .busy: "busy"
      case .running: "running"
      case .done: "done"
      case .failed: "failed"
      }
    }

    package var isOutcome: Bool { self == .done || self == .failed }
  }

  /// A row that `@info NAME: TEXT` has set.
  package struct InfoRow: Equatable, Sendable {
    package var name: String
    package var text: String

    package init(name: String, text: String) {
      self.name = name
      self.text = text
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
  package var title = ""
  package var message = "" {
    didSet { if message != oldValue { messageFollowsFailure = false } }
  }
  /// Whether the message came with a failure or after it. Otherwise it tells what the job was
  /// doing.
  package var messageFollowsFailure = false
  /// The text that came with the standing failure, which later messages do not replace.
  package var cause: String?
  package var info: [InfoRow] = []
  /// While there are tasks, only `resolved` tells the status and the value.
  package var tasks = Checklist()
  /// No event changes this. The session adds it to the state that it has drawn.
  package var overlay: Overlay?
  /// Whether a splash has turned into the screen of an update. The session adds this too.
  package var isUpdate = false
  package var imagePath = ""
  /// The text of the QR code, which is empty if there is none.
  package var qrCode = ""
  /// The last lines that were not progress, with the oldest first.
  package var log: [String] = []
  /// The exit status of the command that failed, if one did.
  package var exitStatus: Int?
  /// The last lines of that command's stderr.
  package var failureLines: [String] = []
  package var isHidden = false
  /// A counter that changes when the work starts again, so that the bar jumps instead of running
  /// backwards.
  package var generation: UInt32 = 0

  /// Whether the bar ignores a value that would move it backwards.
  private var isMonotonic = false
  /// The most lines that `log` holds.
  private var logLength = 0

  package init(isMonotonic: Bool = false, logLength: Int = 0) {
    self.isMonotonic = isMonotonic
    self.logLength = logLength
  }

  /// Applies one event. Returns a warning for the user if a limit kept it out, and otherwise nil.
  @discardableResult
  package mutating func apply(_ event: Event) -> String? {
    switch event {
    case .message(let text):
      message = text
      messageFollowsFailure = status == .failed
    case .title(let text): title = text
    case .info(let name, let text): return setInfo(InfoRow(name: name, text: text))
    case .image(let path): imagePath = path
    case .qrCode(let text): qrCode = text
    case .log(let line):
      guard logLength > 0 else { break }
      if log.count >= logLength { log.removeFirst() }
      log.append(line)
    case .hide: isHidden = true
    case .show: isHidden = false
    case .reset: reset()
    case .commandStarted: startCommand()
    case .fail(let text):
      status = .failed
      cause = text ?? cause
      if let text { apply(.message(text)) }
    case .commandFailed(let code, let text, let lines):
      apply(.fail(text))
      exitStatus = code
      failureLines = lines
    case .inTask(let id, let inner): return apply(inner, toTask: id)
    case .skip: return "@skip needs a task; send '@task ID' before it"
    case .quit, .release, .selectTask, .plan, .begin: break
    default: if status != .failed { applyProgress(event) }
    }
    return nil
  }

  /// Applies one of the events that are ignored while a failure stands.
  private mutating func applyProgress(_ event: Event) {
    var newMessage: String?
    switch event {
    case .progress(let position, let text):
      status = .running
      value = position.value
      bytes = position.bytes
      totalBytes = position.totalBytes
      newMessage = text
      move(to: span?.overall(at: position.share) ?? position.share)
    case .caption(let text): newMessage = text
    case .amount(let count):
      status = .busy
      value = nil
      bytes = count
    case .enter(let entered, let text):
      status = .busy
      span = entered
      value = nil
      bytes = nil
      newMessage = text
      move(to: entered.start)
    case .busy(let text):
      status = .busy
      bytes = nil
      newMessage = text
    case .done(let text):
      status = .done
      value = 1
      overall = 1
      bytes = nil
      newMessage = text
    // One command's success is not that of a checklist with work left on it.
    case .commandSucceeded where tasks.rows.contains(where: { !$0.isFinished }): break
    case .commandSucceeded: applyProgress(span == nil ? .done() : .progress(Position(1)))
    default: break
    }
    if let newMessage { message = newMessage }
  }

  private mutating func apply(_ event: Event, toTask id: String) -> String? {
    if let objection = tasks.apply(event, to: id) {
      // A failure for which there is no row must not be lost.
      if event.isFailure { apply(event) }
      return objection
    }
    // As a later value does, a row that has work ahead of it takes Done away.
    if status == .done && tasks.row(id)?.isFinished == false { startCommand() }
    return nil
  }

  private mutating func move(to target: Double) {
    overall = isMonotonic ? max(overall, target) : target
  }

  private mutating func startCommand() {
    // The message of the last outcome does not describe this command.
    if status.isOutcome { message = "" }
    if span == nil && overall > 0 {
      overall = 0
      generation = generation &+ 1
    }
    status = .busy
    value = nil
    bytes = nil
    cause = nil
    exitStatus = nil
    failureLines = []
  }

  private mutating func reset() {
    var fresh = ProgressState(isMonotonic: isMonotonic, logLength: logLength)
    fresh.title = title
    fresh.info = info
    fresh.isHidden = isHidden
    fresh.generation = generation &+ 1
    self = fresh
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
