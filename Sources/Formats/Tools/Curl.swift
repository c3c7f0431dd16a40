import Model
import System

extension Tool {
  /// Recognises the two lines of heading above curl's meter, which are not progress.
  static let curlHeading = Tool(name: .curl, starts: .oneOf("%D")) { record, _ in
    let isHeading = record.line.contains("% Total    %") || record.line.contains("Dload  Upload")
    return isHeading ? .chatter : nil
  }

  /// Reads curl's meter, which has the numbers of `CurlColumn` and then the times.
  ///
  ///      20 3072k   20  640k    0     0   398k      0  0:00:07 …
  static let curlMeter = Tool(name: .curl, starts: .digit, takesEarly: true) { record, _ in
    // From version 8.18 on, curl leaves the three times blank while it does not know them.
    let narrowestBlankTimes = 24
    var line = record.line
    line.skipSpaces()
    var columns = InlineArray<8, Double>(repeating: 0)
    var endOfColumn = 0
    for index in columns.indices {
      guard let number = line.size() else { return nil }
      endOfColumn = line.index
      guard line.skipSpaces() else { return nil }
      columns[index] = number
    }
    let percent = columns[CurlColumn.totalPercent]
    let hasBlankTimes = line.index - endOfColumn >= narrowestBlankTimes && line.next.isDigit
    // Without the colon of the time spent, `1d` is more likely a byte of a hex dump.
    let hasLongTime = line.contains(":") && line.skipLongTime()
    guard percent <= 100, hasBlankTimes || hasLongTime || line.skipClock() else { return nil }

    let bytes = columns[CurlColumn.receivedSize] + columns[CurlColumn.sentSize]
    // If curl knows no length, it takes what it has so far for the whole, and prints 100%.
    let percentsOfDirections = columns[CurlColumn.receivedPercent] + columns[CurlColumn.sentPercent]
    let isOfUnknownLength = percent == 100 && percentsOfDirections == 0
    return isOfUnknownLength ? .bytes(bytes) : .value(percent / 100, bytes: bytes)
  }

  /// Reads the bar of `curl -#`. If the length is unknown, the bar is a few marks that fly about.
  ///
  ///     ######      10.1%
  static let curlBar = Tool(
    name: .curl, starts: .digitOr("#=O-"), takesEarly: true, resemblesScriptLine: true
  ) { record, memory in
    let narrowestBar = 2
    // Other tools pad a percentage with a few spaces.
    let narrowestEmptyBar = 8
    let narrowestFlyingBar = 20
    var line = record.line
    let filledWidth = line.skip(anyOf: "#")
    let emptyWidth = line.skip(anyOf: " ")
    guard filledWidth != zsyncBarWidth || emptyWidth != 1 || memory.isCurrent else { return nil }
    var figure = line
    let hasDecimalMark = figure.integer() != nil && figure.next.isOne(of: ".,")
    if filledWidth + emptyWidth >= narrowestBar, hasDecimalMark, let value = line.percentage() {
      let isBarAlone = record.line.starts(with: "#") && record.ends(at: line)
      let isWideEnough = filledWidth > 0 || emptyWidth >= narrowestEmptyBar
      return isWideEnough && (record.isRedrawn || isBarAlone) ? .value(value) : nil
    }
    line.skip(anyOf: "#=O- ")
    let isFlyingBar = line.isAtEnd && line.index >= narrowestFlyingBar
    return isFlyingBar && record.ending == .carriageReturn ? .event(.busy()) : nil
  }
}

/// The places of the eight numbers in curl's meter. Number 1 is the total size, and the last two
/// are speeds.
private enum CurlColumn {
  static let totalPercent = 0
  static let receivedPercent = 2
  static let receivedSize = 3
  static let sentPercent = 4
  static let sentSize = 5
}

extension Cursor {
  /// Skips the days or the hours that start a time such as `120d`, `4d 03h` or `11h 05m`.
  fileprivate mutating func skipLongTime() -> Bool {
    var ahead = self
    guard ahead.integer() != nil, ahead.take("d") || ahead.take("h") else { return false }
    self = ahead
    return true
  }
}
