import Model
import Settings
import System

/// The words that are on screen, which is all of the state except the bar's value. Moving the bar
/// needs no new layout as long as the content stays equal.
struct Content: Equatable {
  /// What stands directly below the bar, or inside a round one.
  enum Caption: Equatable {
    case none
    case percent
    /// How many bytes are done, where the total is unknown.
    case amount(String)
    case outcome(String, succeeded: Bool)
  }

  let title: String
  let message: String
  let footer: String
  let caption: Caption
  /// Short facts that share one line, such as the step, the time left and the rate. If the line is
  /// too short, the last ones are dropped first.
  let details: [String]
  /// The last lines that a failed command wrote to stderr.
  let failureLines: [String]
  let log: [String]
  let info: [ProgressState.InfoRow]

  init(_ state: ProgressState, _ moment: Moment, _ settings: Settings) {
    title = state.title
    message = state.message
    footer = settings.footer.text
    caption = Content.makeCaption(state, moment, settings)
    details = Content.makeDetails(state, moment, settings.words)
    failureLines = state.failureLines
    log = state.log
    info = state.info
  }

  private static func makeCaption(_ state: ProgressState, _ moment: Moment, _ settings: Settings)
    -> Caption
  {
    let words = settings.words
    switch moment.status {
    case .done:
      return .outcome(words.done, succeeded: true)
    case .failed:
      return .outcome(words.failed, succeeded: false)
    case .running:
      return settings.text.showsPercent ? .percent : .none
    case .busy:
      if let bytes = state.bytes { return .amount(words.amount(Double(bytes))) }
      return settings.text.showsPercent && state.overall > 0 ? .percent : .none
    }
  }

  private static func makeDetails(_ state: ProgressState, _ moment: Moment, _ words: Settings.Words)
    -> [String]
  {
    var details: [String] = []
    if let span = state.span, span.steps > 0, moment.status != .done {
      details.append(words.describe(step: span.step, of: span.steps))
    }
    if let exitStatus = state.exitStatus {
      details.append(words.describe(exitStatus: exitStatus))
    }
    if let note = moment.note {
      details += words.describe(note)
    }
    details.removeAll { $0.isEmpty }
    return details
  }
}
