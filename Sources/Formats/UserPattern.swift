import Model
import System

/// Reads the records of a tool that the user has described with `--pattern`.
struct UserPattern {
  let expression: RegularExpression
  let table: LineTable

  /// Returns nil unless the line matches and each group holds a number.
  func read(_ line: Cursor) -> Event? {
    guard let groups = expression.groups(in: line.rest), let first = groups.first else {
      return nil
    }
    var figure = line.trimmedPart(first)
    guard let done = figure.figure() else { return nil }
    guard let second = groups.dropFirst().first else {
      if figure.isAtEnd { return table.event(forBare: done) }
      figure.skipSpaces()
      return figure.take(word: "%") ? .progress(Position(done / 100)) : nil
    }
    var wholeFigure = line.trimmedPart(second)
    // In `([0-9]+)(\.[0-9]+)?%`, the second group is not a whole.
    guard wholeFigure.next.isDigit else { return nil }
    guard figure.isAtEnd, let whole = wholeFigure.figure(), wholeFigure.isAtEnd, whole > 0 else {
      return nil
    }
    return Event(bytes: done, of: whole)
  }
}

extension Cursor {
  /// `offsets` count from the next byte.
  fileprivate func trimmedPart(_ offsets: Range<Int>) -> Cursor {
    var part = upTo(index + offsets.upperBound)
    part.advance(offsets.lowerBound)
    part.trim()
    return part
  }

  /// Reads a size such as `1.5 MiB`, or a number in any form that a script may print.
  fileprivate mutating func figure() -> Double? {
    var asCount = self
    if let count = asCount.groupedInteger(), asCount.isAtEnd {
      self = asCount
      return count
    }
    var asSize = self
    guard let size = asSize.size(), asSize.isAtEnd else { return number() }
    self = asSize
    return size
  }
}
