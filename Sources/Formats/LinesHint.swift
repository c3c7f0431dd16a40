import Model
import System

/// Notices when a wrapped command prints lines that were meant for vitrine, which reads them only with
/// `--format lines`.
package struct LinesHint {
  /// A command is judged by so many of its first lines.
  private static let mostLines = 200
  /// Numbers that come faster than this, one by one, are a list and not progress.
  private static let shortestCount: Seconds = 0.3

  private var lineCount = 0
  private var hasToolProgress = false
  /// The first line that can hardly be anything but vitrine's.
  private var clearLine: String?
  /// A line such as `3/8`, of which it takes two.
  private var possibleLine: String?
  /// The bare numbers, for as long as they rise and could be percentages.
  private var numbers: [(number: Double, line: String, time: Seconds)]? = []

  package init() {}

  /// Takes an event from the command's output.
  package mutating func note(_ event: Event, at time: Seconds) {
    if case .progress = event.change { hasToolProgress = true }
    guard case .log(let text) = event, clearLine == nil, lineCount < LinesHint.mostLines else {
      return
    }
    lineCount += 1
    Cursor.over(Array(text.utf8)) { line in
      if line.next == UInt8(ascii: "@"), (try? CommandLines.read(line)) != nil { clearLine = text }
      var rest = line
      let isRatio = rest.ratio().map { $0.done <= $0.total } == true && rest.finishWord()
      if isRatio || line.starts(with: "PROGRESS ") {
        if let earlier = possibleLine { clearLine = earlier }
        possibleLine = text
      }
      rest = line
      guard let number = rest.number() else { return }
      if rest.take(word: "%") && number <= 100 { clearLine = text }
      guard rest.isAtEnd else { return }
      let isNext = number <= 100 && number > numbers?.last?.number ?? -1
      if isNext { numbers?.append((number, text, time)) } else { numbers = nil }
    }
  }

  /// What to tell the user, or nil if there is nothing.
  package var text: String? {
    guard !hasToolProgress, let line = clearLine ?? firstOfRisingNumbers else { return nil }
    return "the command has printed '\(line.abridged(to: CommandLines.quotedLength))'; "
      + "to show such lines as progress, give --format lines"
  }

  private var firstOfRisingNumbers: String? {
    guard let numbers, let first = numbers.first, let last = numbers.last, numbers.count > 1 else {
      return nil
    }
    let isSlow = last.time - first.time >= LinesHint.shortestCount
    let hasOnlyRoundNumbers =
      numbers.count == lineCount
      && numbers.allSatisfy {
        $0.number.truncatingRemainder(dividingBy: 5) == 0
      }
    return isSlow || hasOnlyRoundNumbers ? first.line : nil
  }
}
