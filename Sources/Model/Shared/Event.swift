/// One thing that a producer reports. `ProgressState.apply` says what it means.
package enum Event: Equatable, Sendable {
  /// A change to the row that the producer has selected, or to the whole if it has selected none.
  /// The text is a new message. If it is nil, the message on screen stays.
  case work(Change, String?)
  /// The same, for the row with this ID.
  case row(id: String, Change, String?)
  /// Adds a waiting row, or changes the weight and the name of one that is there.
  case plan(id: String, weight: Double?, name: String?)
  /// Work on a row begins.
  case begin(id: String, name: String?)
  /// The producer's later changes go to this row, or to the whole if the ID is empty.
  case selectTask(id: String, name: String? = nil)
  /// Sets a text that stands beside the work. An empty text removes it.
  case label(Label, String)
  /// Sets the `@info` row of this name. An empty text removes the row.
  case info(name: String, text: String)
  /// A line that was not progress.
  case log(String)
  /// The screen says something that is neither work nor failure, whatever row is selected.
  case notice(String?)
  /// The job has come to a place of this name, which only its timing takes notice of.
  case mark(String)
  case visibility(isHidden: Bool)
  case reset
}

/// What can happen to one piece of work, which is the whole or a row.
package enum Change: Equatable, Sendable {
  case progress(Position)
  /// This many bytes have been handled, and the total is unknown.
  case amount(Int64)
  /// This many bytes of a run's command have reached storage, and `share` is nil if the whole is
  /// unknown. The run has worked that out itself, so it gives way to any report from inside the run.
  case stored(bytes: Int64, share: Position?)
  /// The text says what the work is waiting for, in place of its message. With no text, the message
  /// comes back.
  case waiting
  /// The work goes on, but its progress is unknown.
  case busy
  /// Later values fill this step or span of the bar.
  case enter(Span)
  /// Only the message changes.
  case message
  case done
  case fail
  case skip
  /// A command or an update has started.
  case commandStarted
  case commandSucceeded
  /// `lastLines` are the last lines of the command's stderr.
  case commandFailed(status: Int, lastLines: [String])
}

/// The texts that stand beside the work. The raw value is the event's byte on the socket.
package enum Label: UInt8, CaseIterable, Sendable {
  case title = 3
  /// The path of a picture.
  case image = 9
  case qrCode = 19
  /// What a boot has long been waiting for.
  case delay = 202

  /// The field that holds it in JSON.
  package var name: String {
    switch self {
    case .title: "title"
    case .image: "image"
    case .qrCode: "qr"
    case .delay: "delay"
    }
  }

  package var survivesReset: Bool { self == .title }
}

extension Change {
  /// What sort of thing a change says.
  package enum Sort {
    /// How far the work is. The next one replaces it.
    case value
    case message
    /// A new command, step or span begins.
    case beginning
    /// The work is done or skipped, or its command has succeeded.
    case completion
    case failure
  }

  package var sort: Sort {
    switch self {
    case .progress, .amount, .stored, .busy: .value
    case .message, .waiting: .message
    case .enter, .commandStarted: .beginning
    case .done, .skip, .commandSucceeded: .completion
    case .fail, .commandFailed: .failure
    }
  }
}

extension Event {
  /// What happens to the whole or to a row, or nil if this event is about something else.
  package var change: Change? {
    switch self {
    case .work(let change, _), .row(_, let change, _): change
    case .plan, .begin, .selectTask, .label, .info, .log, .notice, .mark, .visibility, .reset: nil
    }
  }

  /// The message or the label that this event sets, or nil if it sets none.
  package var text: String? {
    switch self {
    case .work(_, let text), .row(_, _, let text), .notice(let text): text
    case .label(_, let text): text
    case .plan, .begin, .selectTask, .info, .log, .mark, .visibility, .reset: nil
    }
  }

  package var isFailure: Bool { change?.sort == .failure }

  /// Whether such events can come in a flood, and so may wait for a slow listener.
  package var isPassing: Bool {
    if case .log = self { return true }
    return change?.sort == .value || change?.sort == .message
  }

  package var survivesReset: Bool {
    switch self {
    case .label(let label, _): label.survivesReset
    case .info, .visibility: true
    case .work, .row, .plan, .begin, .selectTask, .log, .notice, .mark, .reset: false
    }
  }
}

// These are short ways to write the usual events.
extension Event {
  package static func progress(_ position: Position, _ text: String? = nil) -> Event {
    .work(.progress(position), text)
  }

  package static func amount(_ bytes: Int64) -> Event { .work(.amount(bytes), nil) }
  package static func enter(_ span: Span, _ text: String? = nil) -> Event {
    .work(.enter(span), text)
  }

  package static func busy(_ text: String? = nil) -> Event { .work(.busy, text) }
  package static func message(_ text: String) -> Event { .work(.message, text) }
  package static func done(_ text: String? = nil) -> Event { .work(.done, text) }
  package static func fail(_ cause: String? = nil) -> Event { .work(.fail, cause) }
  package static func title(_ text: String) -> Event { .label(.title, text) }
  package static var commandStarted: Event { .work(.commandStarted, nil) }
}
