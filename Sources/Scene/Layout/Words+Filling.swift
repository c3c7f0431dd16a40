import Graphics
import Model
import Settings
import System

// These functions fill figures into the phrases that the `words` settings give.
extension Words {
  private static let secondsPerMinute = 60
  private static let secondsPerHour = 3600

  /// Writes a number of bytes in a fitting unit, such as "512 B", "12.3 MB" or "123 MB".
  package func amount(_ bytes: Double) -> String {
    let unitStep = 1000.0
    // These are the smallest values that would be rounded up to "1000" and to "100.0".
    let roundsToThousand = 999.5
    let roundsToHundred = 99.95

    var value = bytes
    var unitNames = self[.units].fields(separatedBy: ",")[...]
    var places = 0
    while value >= roundsToThousand && unitNames.count > 1 {
      value /= unitStep
      unitNames = unitNames.dropFirst()
      places = value < roundsToHundred ? 1 : 0
    }
    let number = value.decimal(places: places, padding: places)
    return number.replacingText(".", with: self[.decimalMark]) + " " + (unitNames.first ?? "")
  }

  /// Says how many bytes are done, such as "1.3 of 2.1 GB". The text is empty if that is unknown.
  func amount(of work: Work) -> String {
    guard let bytes = work.bytes else { return "" }
    let done = amount(Double(bytes))
    guard work.status == .running, let total = work.totalBytes.map({ amount(Double($0)) }) else {
      return done
    }
    let unit = total.cut(at: " ")?.after ?? ""
    return self[.amountOfTotal].replacingText(
      "{amount}", with: done.removing(suffix: " " + unit) ?? done
    )
    .replacingText("{total}", with: total)
  }

  func describe(rate bytesPerSecond: Double) -> String {
    self[.rate].replacingText("{amount}", with: amount(bytesPerSecond))
  }

  func describe(share: Double) -> String {
    self[.percent].filling("percent", with: BarState(value: share).percent)
  }

  /// Names the work's step. The text is empty if there is none.
  func describeStep(of work: Work) -> String {
    guard let span = work.span, span.steps > 0 else { return "" }
    return self[.step].filling("step", with: span.step).filling("steps", with: span.steps)
  }

  func describe(_ line: Checklist.Line) -> String {
    switch line {
    case .row(let row): row.text
    case .finished(let count): self[.stepsDone].filling("count", with: count)
    case .more(let count): self[.moreSteps].filling("count", with: count)
    }
  }

  func describe(exitStatus status: Int) -> String {
    self[.exitStatus].filling("status", with: status)
  }

  /// Writes a duration as a clock does, such as "1:05" for 65 seconds.
  func clock(_ duration: Int) -> String {
    let minutes = duration / Self.secondsPerMinute
    let seconds = duration % Self.secondsPerMinute
    return "\(minutes):\(seconds / 10)\(seconds % 10)"
  }

  /// Writes how long a row took, such as "0.4 s", "41 s" or "1:05".
  func describe(duration seconds: Seconds) -> String {
    guard seconds < 59.5 else { return clock(Int(nearest: seconds)) }
    let places = seconds < 9.95 ? 1 : 0
    let number = seconds.decimal(places: places, padding: places)
    return self[.duration].replacingText(
      "{seconds}", with: number.replacingText(".", with: self[.decimalMark]))
  }

  /// Fills a phrase that has `{count}`, and perhaps `{total}`.
  func counting(_ word: Word, _ count: Int, of total: Int = 0) -> String {
    self[word].filling("count", with: count).filling("total", with: total)
  }

  /// `page` counts from 0.
  func describe(page: Int, of pages: Int) -> String {
    self[.page].filling("page", with: page + 1).filling("pages", with: pages)
  }

  /// Says what a boot is waiting for, since when, for how long at most, and beside how many others.
  package func describe(delayBy name: String, seconds: Int, limit: Int?, others: Int) -> String {
    let time = limit.map {
      self[.position].replacingText("{count}", with: clock(seconds))
        .replacingText("{total}", with: clock($0))
    }
    return self[.waitingFor].replacingText("{name}", with: name) + Layout.detailSeparator
      + (time ?? clock(seconds)) + (others > 0 ? "\n" + counting(.andMore, others) : "")
  }

  /// This is empty if the estimate has no time.
  func timeLeft(_ estimate: Estimate?) -> String {
    guard let estimate, let exact = estimate.secondsLeft else { return "" }
    let seconds = Estimate.rounded(Seconds(exact))
    let phrase: String
    if seconds < Self.secondsPerMinute {
      phrase = self[.secondsLeft]
    } else if seconds < Self.secondsPerHour {
      phrase = self[.minutesLeft]
    } else {
      phrase = self[.hoursLeft]
    }
    let hours = seconds / Self.secondsPerHour
    let minutes = seconds % Self.secondsPerHour / Self.secondsPerMinute
    let time = phrase.filling("seconds", with: seconds)
      .filling("minutes", with: minutes)
      .filling("hours", with: hours)
    return estimate.isForWholeJob ? time : self[.leftInStep].replacingText("{time}", with: time)
  }
}

extension String {
  /// Returns this phrase with `number` in place of `{name}`.
  fileprivate func filling(_ name: String, with number: Int) -> String {
    replacingText("{\(name)}", with: String(number))
  }
}
