import Model
import Settings
import System

/// What is on screen besides the bar's value, in words. A new layout is needed only when this
/// changes.
struct Content: Equatable {
  /// What stands with the bar.
  enum Caption: Equatable {
    case none
    case percent
    case amount(String)
    case outcome(String, succeeded: Bool)
  }

  let title: String
  let message: String
  let footer: String
  private(set) var caption = Caption.none
  /// Step, time left and rate; the last go first when the line is too short.
  private(set) var details: [String] = []
  let failureLines: [String]
  let log: [String]
  let info: [ProgressState.InfoRow]

  init(_ state: ProgressState, _ moment: Moment, _ settings: Settings) {
    title = state.title
    message = state.message
    footer = settings.footer.text
    failureLines = state.failureLines
    log = state.log
    info = state.info
    let words = settings.words
    if moment.status.isOutcome {
      caption = .outcome(
        moment.status == .done ? words.done : words.failed, succeeded: moment.status == .done)
    } else if moment.status == .busy, let bytes = state.bytes {
      caption = .amount(words.amount(Double(bytes)))
    } else if settings.text.showsPercent && (moment.status != .busy || state.overall > 0) {
      caption = .percent
    }

    if let span = state.span, span.steps > 0, moment.status != .done {
      details.append(words.step.filling("step", span.step).filling("steps", span.steps))
    }
    if let status = state.exitStatus { details.append(words.exitStatus.filling("status", status)) }
    if let note = moment.note { details += words.describe(note) }
    details.removeAll { $0.isEmpty }
  }
}

extension String {
  fileprivate func filling(_ name: String, _ number: Int) -> String {
    replacingText("{\(name)}", with: String(number))
  }
}

extension Settings.Words {
  package func amount(_ bytes: Double) -> String {
    var value = bytes
    var names = units.fields(separatedBy: ",")[...]
    var places = 0
    while value >= 999.5 && names.count > 1 {
      value = value / 1000
      names = names.dropFirst()
      places = value < 99.95 ? 1 : 0
    }
    return value.decimal(places: places, padding: places).replacingText(".", with: decimalMark)
      + " " + (names.first ?? "")
  }

  package func describe(_ note: Moment.Note) -> [String] {
    switch note {
    case .stalled(let seconds):
      return [stalled, "\(seconds / 60):\(seconds % 60 / 10)\(seconds % 10)"]
    case .estimate(let estimate):
      let left = estimate.secondsLeft.map { seconds in
        (seconds < 60 ? secondsLeft : seconds < 3600 ? minutesLeft : hoursLeft)
          .filling("seconds", seconds).filling("minutes", seconds / 60 % 60)
          .filling("hours", seconds / 3600)
      }
      let speed = estimate.bytesPerSecond.map { rate.replacingText("{amount}", with: amount($0)) }
      return [left, speed].compactMap { $0 }
    }
  }
}
