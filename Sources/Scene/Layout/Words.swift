import Settings
import System

// These functions fill figures into the phrases that the `words` settings give.
extension Settings.Words {
  private static let secondsPerMinute = 60
  private static let secondsPerHour = 3600

  /// Writes a number of bytes in a fitting unit, such as "512 B", "12.3 MB" or "123 MB".
  package func amount(_ bytes: Double) -> String {
    let unitStep = 1000.0
    // These are the smallest values that would be rounded up to "1000" and to "100.0".
    let roundsToThousand = 999.5
    let roundsToHundred = 99.95

    var value = bytes
    var unitNames = units.fields(separatedBy: ",")[...]
    var places = 0
    while value >= roundsToThousand && unitNames.count > 1 {
      value /= unitStep
      unitNames = unitNames.dropFirst()
      places = value < roundsToHundred ? 1 : 0
    }
    let number = value.decimal(places: places, padding: places)
    return number.replacingText(".", with: decimalMark) + " " + (unitNames.first ?? "")
  }

  /// Returns the details that stand for a note, such as "Still working" and "1:05".
  package func describe(_ note: Moment.Note) -> [String] {
    switch note {
    case .stalled(let seconds):
      return [stalled, minutesAndSeconds(seconds)]
    case .estimate(let estimate):
      var details: [String] = []
      if let seconds = estimate.secondsLeft {
        details.append(timeLeft(seconds))
      }
      if let bytesPerSecond = estimate.bytesPerSecond {
        details.append(rate.replacingText("{amount}", with: amount(bytesPerSecond)))
      }
      return details
    }
  }

  func describe(step number: Int, of count: Int) -> String {
    step.filling("step", with: number).filling("steps", with: count)
  }

  func describe(exitStatus status: Int) -> String {
    exitStatus.filling("status", with: status)
  }

  /// Writes a duration as a clock does, such as "1:05" for 65 seconds.
  private func minutesAndSeconds(_ duration: Int) -> String {
    let minutes = duration / Self.secondsPerMinute
    let seconds = duration % Self.secondsPerMinute
    return "\(minutes):\(seconds / 10)\(seconds % 10)"
  }

  private func timeLeft(_ seconds: Int) -> String {
    let phrase: String
    if seconds < Self.secondsPerMinute {
      phrase = secondsLeft
    } else if seconds < Self.secondsPerHour {
      phrase = minutesLeft
    } else {
      phrase = hoursLeft
    }
    let hours = seconds / Self.secondsPerHour
    let minutes = seconds % Self.secondsPerHour / Self.secondsPerMinute
    return phrase.filling("seconds", with: seconds)
      .filling("minutes", with: minutes)
      .filling("hours", with: hours)
  }
}

extension String {
  /// Returns this phrase with `number` in place of `{name}`.
  fileprivate func filling(_ name: String, with number: Int) -> String {
    replacingText("{\(name)}", with: String(number))
  }
}
