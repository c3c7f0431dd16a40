/// All that there is to show: the sum of the events so far.
package struct ProgressState: Equatable, Sendable {
  package enum Status: UInt8, Sendable {
    case busy
    case running
    case done
    case failed

    package var name: String { ["busy", "running", "done", "failed"][Int(rawValue)] }
    package var isOutcome: Bool { self == .done || self == .failed }
  }

  package struct InfoRow: Equatable, Sendable {
    package var name: String
    package var text: String

    package init(name: String, text: String) {
      self.name = name
      self.text = text
    }
  }

  package var status = Status.busy
  /// The producer's last value, within its own phase.
  package var value: Double?
  /// What the bar shows.
  package var overall: Double = 0
  package var bytes: Int64?
  package var span: Span?
  package var title = ""
  package var message = ""
  package var info: [InfoRow] = []
  package var imagePath = ""
  package var log: [String] = []
  /// A failed command's exit status, and the last lines of its stderr.
  package var exitStatus: Int?
  package var failureLines: [String] = []
  package var isHidden = false
  /// Changes when the work starts again, so that the bar jumps instead of running backwards.
  package var generation: UInt32 = 0

  private var isMonotonic = false
  private var logLength = 0

  package init(isMonotonic: Bool = false, logLength: Int = 0) {
    self.isMonotonic = isMonotonic
    self.logLength = logLength
  }

  /// Returns why the event was left out, where a user would want to be told.
  @discardableResult
  package mutating func apply(_ event: Event) -> String? {
    switch event {
    case .message(let text): message = text
    case .title(let text): title = text
    case .info(let name, let text): return setInfo(InfoRow(name: name, text: text))
    case .image(let path): imagePath = path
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
      message = text ?? message
    case .commandFailed(let code, let text, let lines):
      apply(.fail(text))
      exitStatus = code
      failureLines = lines
    case .quit, .release: break
    default: if status != .failed { advance(event) }
    }
    return nil
  }

  /// The events that a failure shuts out.
  private mutating func advance(_ event: Event) {
    var newMessage: String?
    switch event {
    case .progress(let position, let text):
      status = .running
      value = position.value
      bytes = position.bytes
      newMessage = text
      move(to: span?.place(position.share) ?? position.share)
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
    case .commandSucceeded: advance(span == nil ? .done() : .progress(Position(1)))
    default: break
    }
    if let newMessage { message = newMessage }
  }

  private mutating func move(to target: Double) {
    overall = isMonotonic ? max(overall, target) : target
  }

  private mutating func startCommand() {
    // The last outcome's words do not describe this command.
    if status.isOutcome { message = "" }
    if span == nil && overall > 0 {
      overall = 0
      generation = generation &+ 1
    }
    status = .busy
    value = nil
    bytes = nil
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

  private mutating func setInfo(_ row: InfoRow) -> String? {
    if let index = info.firstIndex(where: { $0.name == row.name }) {
      if row.text.isEmpty { info.remove(at: index) } else { info[index] = row }
    } else if !row.text.isEmpty {
      guard info.count < Limits.infoRows else {
        return "no room for '@info \(row.name)': there are \(Limits.infoRows) rows already"
      }
      info.append(row)
    }
    return nil
  }
}
