/// One thing that a producer reports or asks for.
///
/// The optional text of a case is a new message. If it is nil, the message on screen stays.
package enum Event: Equatable, Sendable {
  case progress(Position, String? = nil)
  /// This many bytes have been handled, and the total is unknown.
  case amount(Int64)
  case message(String)
  /// The text that came with a value. Like that value, it does not replace a failure.
  case caption(String)
  case title(String)
  /// Later values fill this step or span of the bar.
  case enter(Span, String? = nil)
  /// The work goes on, but its progress is unknown.
  case busy(String? = nil)
  case done(String? = nil)
  case fail(String? = nil)
  /// Sets the `@info` row of this name. An empty text removes the row.
  case info(name: String, text: String)
  /// Shows the picture at this path. An empty path removes the picture.
  case image(path: String)
  /// Shows this text as a QR code. An empty text removes the code.
  case qrCode(String)
  /// A line that was not progress.
  case log(String)
  case hide
  case show
  case reset
  case quit
  /// Hands the screen on this connector over to another program. An empty name stands for all
  /// connectors.
  case release(connector: String)
  /// A wrapped command or an update started.
  case commandStarted
  case commandSucceeded
  /// A wrapped command failed. `lastLines` are the last lines of its stderr.
  case commandFailed(status: Int, String?, lastLines: [String])

  /// This stream's later values go to the task with this ID, or to the whole if it is empty. A
  /// `TaskRouter` takes this event in, and no state ever sees it.
  case selectTask(id: String, String? = nil)
  /// An event that concerns one row of the checklist, and not the whole.
  indirect case inTask(id: String, Event)
  // These three events mean something only inside `inTask`.
  case plan(weight: Double?, String? = nil)
  /// Work on the row begins. The text is the row's own, and not a message.
  case begin(String? = nil)
  case skip(String? = nil)

  /// The title, message or path that this event sets, or nil if it sets none.
  package var text: String? {
    switch self {
    case .message(let text), .caption(let text), .title(let text), .image(let text): text
    case .progress(_, let text), .enter(_, let text), .busy(let text), .done(let text),
      .fail(let text):
      text
    default: nil
    }
  }

  /// Returns this event with `change` applied to the title or the message that it sets.
  package func changingShownText(_ change: (String) -> String) -> Event {
    switch self {
    case .message(let text): .message(change(text))
    case .title(let text): .title(change(text))
    case .progress(let position, let text): .progress(position, text.map(change))
    case .enter(let span, let text): .enter(span, text.map(change))
    case .busy(let text): .busy(text.map(change))
    case .done(let text): .done(text.map(change))
    case .fail(let text): .fail(text.map(change))
    case .inTask(let id, let inner): .inTask(id: id, inner.changingShownText(change))
    default: self
    }
  }

  /// The event without the message that it carries, and that message as an event of its own.
  ///
  /// The two are kept apart because a later value replaces the bare event, while the message stays.
  /// For example, `10% Copying` followed by `20%` still shows "Copying". A failure keeps its text
  /// too, as its cause.
  package var parts: (bare: Event, message: Event?) {
    switch self {
    case .inTask(let id, let inner):
      (.inTask(id: id, inner.parts.bare), inner.parts.message.map { .inTask(id: id, $0) })
    case .progress(let position, let text?): (.progress(position), .caption(text))
    case .enter(let span, let text?): (.enter(span), .caption(text))
    case .busy(let text?): (.busy(), .caption(text))
    case .done(let text?): (.done(), .caption(text))
    case .fail(let text?): (self, .message(text))
    default: (self, nil)
    }
  }

  package var isFailure: Bool {
    switch self {
    case .fail, .commandFailed: true
    case .inTask(_, let inner): inner.isFailure
    default: false
    }
  }
}
