import Model
import System

// These methods read numbers in the forms that producers write them.
extension Cursor {
  /// Decimal places are ignored once their divisor has reached this, since a Double holds no more.
  private static let largestFractionScale = 1e15
  /// Decimal places are also ignored once the digits have reached this, so that they stay finite.
  private static let largestFractionDigits = 1e290
  /// A larger exponent is treated as this one, which is already beyond the range of a Double.
  private static let largestExponent: Double = 400

  /// Reads a run of digits.
  ///
  /// The result is a Double, which holds every byte count below 9 PB exactly and does not trap on
  /// overflow. A run that is too long even for a Double is skipped and gives nil.
  mutating func integer() -> Double? {
    guard next.isDigit else { return nil }
    var value: Double = 0
    while next.isDigit {
      value = value * 10 + next.digitValue
      advance()
    }
    return value.isFinite ? value : nil
  }

  /// Reads a number such as `42`, `42.5` or `42,5`.
  mutating func decimal() -> Double? {
    guard let whole = integer() else { return nil }
    guard startsWithFraction else { return whole }
    advance()
    return addingFraction(to: whole)
  }

  /// Reads a number in any form that a script may print, such as `+42`, `042`, `42.`, `.5` or
  /// `4.2e1`.
  @_optimize(speed)
  mutating func number() -> Double? {
    var ahead = self
    ahead.take("+")
    var value: Double = 0
    if ahead.next.isDigit {
      guard let whole = ahead.integer() else { return nil }
      value = whole
    } else if !ahead.startsWithFraction {
      return nil
    }
    if ahead.take(".") || ahead.take(",") { value = ahead.addingFraction(to: value) }
    if let exponent = ahead.exponent() {
      var scale = 1.0
      for _ in 0..<Int(min(abs(exponent), Cursor.largestExponent)) { scale *= 10 }
      value = exponent < 0 ? value / scale : value * scale
    }
    guard value.isFinite else { return nil }
    self = ahead
    return value
  }

  /// Reads a count whose digits stand in groups of three, such as `5,000` or `1.234.567`. With a single
  /// point, as in `5.000`, that is only one reading of two, and counts only if `allowingOnePoint`.
  package mutating func groupedInteger(allowingOnePoint: Bool = false) -> Double? {
    let digitsInGroup = 3
    var ahead = self
    guard next != UInt8(ascii: "0"), var value = ahead.integer(),
      ahead.index - index <= digitsInGroup,
      ahead.startsWithFraction
    else { return nil }
    let mark = ahead.next
    var groupCount = 0
    while ahead.next == mark && ahead.startsWithFraction {
      ahead.advance()
      let start = ahead.index
      guard let group = ahead.integer(), ahead.index - start == digitsInGroup else { return nil }
      value = value * 1000 + group
      groupCount += 1
    }
    guard mark == UInt8(ascii: ",") || groupCount > 1 || allowingOnePoint, value.isFinite,
      !ahead.startsWithFraction
    else { return nil }
    self = ahead
    return value
  }

  /// Reads a space and three digits, as in `1 000`.
  mutating func groupAfterSpace() -> Double? {
    var ahead = self
    guard ahead.skipSpaces(), case let start = ahead.index, let group = ahead.integer(),
      ahead.index - start == 3
    else { return nil }
    self = ahead
    return group
  }

  /// Whether a decimal point or comma comes next, and a digit after it.
  private var startsWithFraction: Bool { next.isOne(of: ".,") && peek(1).isDigit }

  /// Reads the digits after a decimal mark, and returns `whole` with those decimal places.
  private mutating func addingFraction(to whole: Double) -> Double {
    var digits = whole
    var scale = 1.0
    while next.isDigit {
      if scale < Cursor.largestFractionScale && digits < Cursor.largestFractionDigits {
        digits = digits * 10 + next.digitValue
        scale *= 10
      }
      advance()
    }
    return digits / scale
  }

  /// Reads an exponent such as `e3` or `E-2`.
  private mutating func exponent() -> Double? {
    guard next.asCapital == UInt8(ascii: "E") else { return nil }
    var ahead = self
    ahead.advance()
    let isNegative = ahead.take("-")
    if !isNegative { ahead.take("+") }
    guard let magnitude = ahead.integer() else { return nil }
    self = ahead
    return isNegative ? -magnitude : magnitude
  }

  /// Reads a percentage of at most 100, such as `42%`, `12.4 %` or `42,5%`, and returns it as a
  /// share from 0 to 1.
  mutating func percentage() -> Double? {
    guard next.isDigit else { return nil }
    var ahead = self
    guard let value = ahead.decimal(), value <= 100 else { return nil }
    guard ahead.take("%") || ahead.take(" %") else { return nil }
    self = ahead
    return value / 100
  }

  /// Returns the first percentage on the line that `isFollowed` accepts, as a share from 0 to 1.
  /// The closure gets a cursor that stands just after the percent sign.
  func firstPercentage(followedBy isFollowed: (inout Cursor) -> Bool) -> Double? {
    var search = self
    while !search.isAtEnd {
      search.skip { !$0.isDigit }
      var candidate = search
      if let share = candidate.percentage(), isFollowed(&candidate) { return share }
      _ = search.decimal()
      search.skip { $0.isDigit }
    }
    return nil
  }

  /// Reads two whole numbers with `separator` between them, such as `3/8`.
  mutating func ratio(separator: StaticString = "/") -> (done: Double, total: Double)? {
    var ahead = self
    guard let done = ahead.integer(), ahead.take(separator), let total = ahead.integer() else {
      return nil
    }
    self = ahead
    return (done, total)
  }

  /// Reads a size such as `280KiB`, `1.09 MiB`, `3072k`, `4GB` or `0 B`, and returns it in bytes.
  ///
  /// As in dd and truncate, `KB`, `MB` and so on count in steps of 1000, while `K` and `KiB` count
  /// in steps of 1024. A number without a unit is a count of bytes.
  package mutating func size() -> Double? {
    guard var value = decimal() else { return nil }
    var unit = self
    unit.skipSpaces()
    let power =
      switch Unicode.Scalar(unit.next.asCapital) {
      case "K": 1
      case "M": 2
      case "G": 3
      case "T": 4
      case "P": 5
      default: 0
      }
    if power > 0 { unit.advance() }
    let isBinary = unit.take("i")
    // In French, the symbol is O for "octet".
    let hasByteSymbol = unit.take("B") || unit.take("O")
    var afterUnit = unit
    guard power > 0 || hasByteSymbol, !unit.next.isLetter || afterUnit.skipSpaces() else {
      return value
    }
    let step: Double = hasByteSymbol && !isBinary ? 1000 : 1024
    for _ in 0..<power { value *= step }
    self = unit
    return value
  }

  /// Skips a time such as `0:07`, `1:02:03` or `--:--:--`, and returns whether there was one.
  mutating func skipClock() -> Bool {
    var ahead = self
    guard ahead.skip(anyOf: "0123456789-") > 0, ahead.take(":") else { return false }
    guard ahead.skip(anyOf: "0123456789-:") >= 2 else { return false }
    self = ahead
    return true
  }

  /// Reads a time such as `00:01:02.50`, and returns it in seconds.
  mutating func seconds() -> Double? {
    let secondsPerMinute: Double = 60
    let secondsPerHour: Double = 3600
    var ahead = self
    guard let (hours, minutes) = ahead.ratio(separator: ":"), ahead.take(":"),
      let seconds = ahead.decimal()
    else { return nil }
    self = ahead
    return hours * secondsPerHour + minutes * secondsPerMinute + seconds
  }

  /// Returns the first size on the line that is followed by a time, in bytes.
  func sizeBeforeClock() -> Double? {
    var search = self
    repeat {
      search.skipSpaces()
      var word = search
      if let size = word.size(), word.skipSpaces(), word.skipClock() { return size }
    } while search.skipWord()
    return nil
  }
}

extension Int64 {
  /// A round number a little below `Int64.max`.
  private static let largestCount: Double = 9e18

  /// Converts a count that a producer printed, without trapping. A negative count or NaN gives 0,
  /// and a huge count is capped.
  init(count: Double) {
    self = count > 0 ? Int64(Swift.min(count, Int64.largestCount)) : 0
  }
}
