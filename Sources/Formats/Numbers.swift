import Model

// Numbers as producers write them.
extension Cursor {
  /// Digits alone. A Double holds every byte count below 9 PB exactly, and cannot overflow.
  mutating func integer() -> Double? {
    guard next.isDigit else { return nil }
    var value: Double = 0
    while next.isDigit {
      value = value * 10 + Double(next - 48)
      advance()
    }
    return value.isFinite ? value : nil
  }

  /// `42`, `42.5` or `42,5`.
  mutating func decimal() -> Double? {
    guard let whole = integer() else { return nil }
    guard next.isOne(of: ".,"), peek(1).isDigit else { return whole }
    advance()
    return withFraction(whole)
  }

  private mutating func withFraction(_ whole: Double) -> Double {
    var digits = whole
    var scale = 1.0
    while next.isDigit {
      if scale < 1e15 && digits < 1e290 {
        digits = digits * 10 + Double(next - 48)
        scale = scale * 10
      }
      advance()
    }
    return digits / scale
  }

  /// Every form that a script may print: `+42`, `042`, `42.`, `.5`, `4.2e1`.
  @_optimize(speed)
  mutating func number() -> Double? {
    var ahead = self
    ahead.take("+")
    guard ahead.next.isDigit || (ahead.next.isOne(of: ".,") && ahead.peek(1).isDigit),
      var value = ahead.next.isDigit ? ahead.integer() : 0
    else { return nil }
    if ahead.take(".") || ahead.take(",") { value = ahead.withFraction(value) }
    if let exponent = ahead.exponent() {
      var scale = 1.0
      for _ in 0..<Int(min(abs(exponent), 400)) { scale *= 10 }
      value = exponent < 0 ? value / scale : value * scale
    }
    guard value.isFinite else { return nil }
    self = ahead
    return value
  }

  private mutating func exponent() -> Double? {
    guard next | 32 == UInt8(ascii: "e") else { return nil }
    var ahead = self
    ahead.advance()
    let isNegative = ahead.take("-")
    if !isNegative { ahead.take("+") }
    guard let size = ahead.integer() else { return nil }
    self = ahead
    return isNegative ? -size : size
  }

  /// `42%`, `12.4 %` or `42,5%` of at most 100, as a share.
  mutating func percentage() -> Double? {
    guard next.isDigit else { return nil }
    var ahead = self
    guard let value = ahead.decimal(), value <= 100, ahead.take("%") || ahead.take(" %") else {
      return nil
    }
    self = ahead
    return value / 100
  }

  /// The first percentage on the line that `isFollowed` accepts the sequel of.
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

  /// `3/8` in whole numbers.
  mutating func count(separator: StaticString = "/") -> (done: Double, total: Double)? {
    var ahead = self
    guard let done = ahead.integer(), ahead.take(separator), let total = ahead.integer() else {
      return nil
    }
    self = ahead
    return (done, total)
  }

  /// A byte count such as `280KiB`, `1.09 MiB`, `3072k`, `4GB` or `0 B`. As in dd and
  /// truncate, `KB` and its like count in thousands, and `K` and `KiB` in 1024s.
  package mutating func size() -> Double? {
    guard var value = decimal() else { return nil }
    var unit = self
    unit.skipSpaces()
    let power =
      switch Unicode.Scalar(unit.next & ~32) {
      case "K": 1
      case "M": 2
      case "G": 3
      case "T": 4
      case "P": 5
      default: 0
      }
    if power > 0 { unit.advance() }
    let isBinary = unit.take("i")
    // French has octets.
    let hasB = unit.take("B") || unit.take("O")
    guard power > 0 || hasB, !unit.next.isLetter else { return value }
    for _ in 0..<power { value *= hasB && !isBinary ? 1000 : 1024 }
    self = unit
    return value
  }

  /// A time such as `0:07`, `1:02:03` or `--:--:--`.
  mutating func skipClock() -> Bool {
    var ahead = self
    guard ahead.skip(anyOf: "0123456789-") > 0, ahead.take(":"),
      ahead.skip(anyOf: "0123456789-:") >= 2
    else { return false }
    self = ahead
    return true
  }
}

extension Int64 {
  init(count: Double) { self = count > 0 ? Int64(Swift.min(count, 9e18)) : 0 }
}
