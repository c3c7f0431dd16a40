/// How far a producer says it is.
package struct Position: Equatable, Sendable {
  /// 0...1 within the producer's current phase.
  package var value: Double
  /// 0...1 over all its phases.
  package var share: Double
  /// Bytes so far, where it counts them.
  package var bytes: Int64?

  package init(_ value: Double, share: Double? = nil, bytes: Int64? = nil) {
    self.value = value.asShare
    self.share = (share ?? value).asShare
    self.bytes = bytes
  }
}

/// The part of the bar that later values fill.
package struct Span: Equatable, Sendable {
  package let start: Double
  package let end: Double
  /// "Step 2 of 5"; both are 0 for a span that is no step.
  package let step: Int
  package let steps: Int

  package init?(from start: Double, to end: Double) {
    guard start >= 0, start <= end, end <= 1 else { return nil }
    self.start = start
    self.end = end
    step = 0
    steps = 0
  }

  package init?(step: Int, of steps: Int) {
    guard step >= 1, step <= steps else { return nil }
    start = Double(step - 1) / Double(steps)
    end = Double(step) / Double(steps)
    self.step = step
    self.steps = steps
  }

  func place(_ share: Double) -> Double { share == 1 ? end : start + (end - start) * share }
}

/// One update from a producer. Where the text is nil, the message stays.
package enum Event: Equatable, Sendable {
  case progress(Position, String? = nil)
  /// So many bytes of an unknown whole.
  case amount(Int64)
  case message(String)
  /// The text that came with a value. Like that value, it does not replace a failure.
  case caption(String)
  case title(String)
  case enter(Span, String? = nil)
  case busy(String? = nil)
  case done(String? = nil)
  case fail(String? = nil)
  /// Empty text removes the row.
  case info(name: String, text: String)
  /// An empty path removes the picture.
  case image(path: String)
  /// A line that was not progress.
  case log(String)
  case hide
  case show
  case reset
  case quit
  /// An empty name stands for all connectors.
  case release(connector: String)
  /// A wrapped command or an update started.
  case commandStarted
  case commandSucceeded
  case commandFailed(status: Int, String?, lastLines: [String])

  /// The title, message or path that it sets.
  package var text: String? {
    switch self {
    case .message(let text), .caption(let text), .title(let text), .image(let text): text
    case .progress(_, let text), .enter(_, let text), .busy(let text), .done(let text),
      .fail(let text):
      text
    default: nil
    }
  }

  /// The event without the message that it carries, and that message as an event of its own. A
  /// later value replaces the first, while the second stays.
  package var parts: (bare: Event, message: Event?) {
    switch self {
    case .progress(let position, let text?): (.progress(position), .caption(text))
    case .enter(let span, let text?): (.enter(span), .caption(text))
    case .busy(let text?): (.busy(), .caption(text))
    case .done(let text?): (.done(), .caption(text))
    case .fail(let text?): (.fail(), .message(text))
    default: (self, nil)
    }
  }

  package var isFailure: Bool {
    switch self {
    case .fail, .commandFailed: true
    default: false
    }
  }
}

extension Double {
  /// Within 0...1; NaN becomes 0.
  package var asShare: Double { self > 0 ? Swift.min(self, 1) : 0 }
}
