/// Breaks text into lines that fit a width.
///
/// Text that needs more lines than it may have ends in an ellipsis. A path loses its middle
/// instead, because the end of a path says the most.
///
/// For example, with room for 12 characters on each of at most two lines:
///
///     Writing the root file system   becomes   Writing the
///                                              root file s…
///
///     Reading /usr/share/fonts/a.ttf   becomes   Reading
///                                                /usr…s/a.ttf
struct LineBreaker {
  typealias Line = [Unicode.Scalar]

  let font: Font
  /// The width of a line, in pixels.
  let width: Int

  private static let ellipsis: Unicode.Scalar = "…"
  /// A path is not cut to fewer characters than this in order to save the words around it.
  private static let shortestPath = 10
  /// The share of a shortened path's characters that come from its start. The rest are its end.
  private static let pathStartPercent = 40
  /// No line is broken before one of these characters.
  private static var closingPunctuation: String { "、。，．：；！？）」』,." }

  /// Returns at most `limit` lines. If `limit` is nil, nothing is ever left out.
  func lines(of text: Scalars, atMost limit: Int?) -> [Line] {
    var lines = [Line]()
    var rest = text.drop { $0 == " " }
    while !rest.isEmpty && lines.count < (limit ?? .max) {
      if fits(rest) { return lines + [Line(rest)] }
      let isLastLine = lines.count + 1 == limit
      if isLastLine { return lines + [shortened(rest)] }

      let firstWord = rest.prefix { $0 != " " }
      if limit != nil, isPath(firstWord), !fits(firstWord) {
        lines.append(shortened(firstWord))
        rest = rest.dropFirst(firstWord.count)
      } else {
        let line = rest.prefix(lengthOfFirstLine(rest))
        lines.append(withoutTrailingSpaces(line))
        rest = rest.dropFirst(line.count)
      }
      rest = rest.drop { $0 == " " }
    }
    return lines
  }

  // MARK: Measuring

  private func fits(_ text: Scalars) -> Bool {
    font.shape(text).width <= Double(width)
  }

  /// Returns the largest count up to `limit` for which `candidate` makes a line that fits, or 0 if
  /// there is none. The search is binary, so the lines must grow with the count.
  private func largestFittingCount(upTo limit: Int, _ candidate: (Int) -> Line) -> Int {
    var low = 0
    var high = limit
    while low < high {
      let middle = (low + high + 1) / 2
      if fits(candidate(middle)[...]) {
        low = middle
      } else {
        high = middle - 1
      }
    }
    return low
  }

  // MARK: Breaking

  /// Returns how many characters of a text that is too wide go on its first line, which is at least
  /// one. A word is split only if the line has no better place for a break.
  private func lengthOfFirstLine(_ text: Scalars) -> Int {
    let fittingCount = max(1, largestFittingCount(upTo: text.count - 1) { Line(text.prefix($0)) })
    let start = text.startIndex
    let lastBreak = (1...fittingCount).last { count in
      count < text.count && canBreak(between: text[start + count - 1], and: text[start + count])
    }
    return lastBreak ?? fittingCount
  }

  /// A line may break before a space, and anywhere in Chinese or Japanese except before closing
  /// punctuation.
  private func canBreak(between before: Unicode.Scalar, and after: Unicode.Scalar) -> Bool {
    if after == " " { return true }
    guard before.isChineseOrJapanese || after.isChineseOrJapanese else { return false }
    return !LineBreaker.closingPunctuation.unicodeScalars.contains(after)
  }

  // MARK: Shortening

  private func isPath(_ word: Scalars) -> Bool {
    word.contains("/")
  }

  /// Makes one line of a text that is too wide.
  private func shortened(_ text: Scalars) -> Line {
    withoutMiddleOfPath(text) ?? withoutEnd(text)
  }

  /// Replaces the middle of the text's longest path with an ellipsis. Returns nil if the text has
  /// no path, or if the other words would leave too little of it.
  private func withoutMiddleOfPath(_ text: Scalars) -> Line? {
    let paths = text.split(separator: " ").filter(isPath)
    guard let path = paths.max(by: { $0.count < $1.count }) else { return nil }

    func line(keeping count: Int) -> Line {
      let startCount = count * LineBreaker.pathStartPercent / 100
      let endCount = count - startCount
      let beforeCut = text[..<(path.startIndex + startCount)]
      let afterCut = text[(path.endIndex - endCount)...]
      return beforeCut + [LineBreaker.ellipsis] + afterCut
    }

    let keptCount = largestFittingCount(upTo: path.count - 1, line(keeping:))
    let isOnlyWord = path.count == text.count
    guard keptCount >= LineBreaker.shortestPath || isOnlyWord else { return nil }
    return line(keeping: keptCount)
  }

  /// Replaces the end of the text with an ellipsis.
  private func withoutEnd(_ text: Scalars) -> Line {
    func line(keeping count: Int) -> Line {
      withoutTrailingSpaces(text.prefix(count)) + [LineBreaker.ellipsis]
    }
    return line(keeping: largestFittingCount(upTo: text.count - 1, line(keeping:)))
  }

  private func withoutTrailingSpaces(_ text: Scalars) -> Line {
    let spaceCount = text.reversed().prefix { $0 == " " }.count
    return Line(text.dropLast(spaceCount))
  }
}
