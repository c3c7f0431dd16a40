import System

extension Tool {
  /// Reads the last percentage on any line that has one. Too many ordinary lines have one for
  /// `--format auto` to use this tool.
  static let percent = Tool(name: .percent, needs: "%") { record, _ in
    var lastValue: Double?
    var line = record.line
    while !line.isAtEnd {
      line.skip { !$0.isDigit }
      // A hyphen is a minus sign only at the start of a word.
      let isNegative = line.peek(-1) == UInt8(ascii: "-") && line.peek(-2) <= UInt8(ascii: " ")
      if let value = line.percentage() {
        if !isNegative { lastValue = value }
      } else if line.decimal() == nil {
        line.skip { $0.isDigit }
      }
    }
    return lastValue.map { .value($0) }
  }
}
