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
  /// A longer run of digits is a name, such as a serial number, and a part of it is better than none.
  private static let longestWholeNumber = 16
  /// The share of a shortened path's characters that come from its start. The rest are its end.
  private static let pathStartPercent = 40
  /// The shares of the width, in percent, that are tried in order to make lines equally long.
  private static var balancingPercents: [Int] { [55, 65, 75, 85] }

  /// Whether anything has been left out so far.
  private(set) var hasCut = false
  private var hasSplitWord = false

  init(font: Font, width: Int) {
    self.font = font
    self.width = width
  }

  /// Returns at most `limit` lines. If `limit` is nil, nothing is ever left out.
  mutating func lines(of text: Scalars, atMost limit: Int?) -> [Line] {
    if let limit, limit > 1 {
      var unlimited = self
      let whole = unlimited.lines(of: text, atMost: nil)
      if whole.count <= limit {
        self = unlimited
        return whole
      }
    }
    var lines = [Line]()
    var rest = text.drop { $0 == " " }
    while !rest.isEmpty && lines.count < (limit ?? .max) {
      if rest.count <= mostCharacters && fits(rest) { return lines + [Line(rest)] }
      let isLastLine = lines.count + 1 == limit
      let firstWord = limit == nil ? rest : words(in: rest).first ?? rest
      if isLastLine
        || (limit != nil && firstWord.startIndex == rest.startIndex && isPath(firstWord)
          && !fits(firstWord))
      {
        let piece = isLastLine ? rest : firstWord
        hasCut = true
        lines.append(shortened(piece))
        rest = rest.dropFirst(piece.count)
      } else {
        let piece = rest.prefix(lengthOfFirstLine(rest))
        lines.append(finished(piece))
        rest = rest.dropFirst(piece.count)
      }
      rest = rest.drop { $0 == " " }
    }
    return lines
  }

  /// Breaks `text` anew into as many `lines` of more equal length, or returns `lines` if it cannot.
  func balancing(_ lines: [Line], of text: Scalars) -> [Line] {
    guard lines.count > 1, !hasCut else { return lines }
    for percent in LineBreaker.balancingPercents {
      var narrower = LineBreaker(font: font, width: width * percent / 100)
      let balanced = narrower.lines(of: text, atMost: lines.count)
      if !narrower.hasCut && !narrower.hasSplitWord { return balanced }
    }
    return lines
  }

  // MARK: Measuring

  /// No line holds more, so no more of a long text need be measured.
  private var mostCharacters: Int { min(width, 1 << 20) * 8 / font.size + 32 }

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
  private mutating func lengthOfFirstLine(_ text: Scalars) -> Int {
    let fittingCount = max(
      1, largestFittingCount(upTo: min(text.count - 1, mostCharacters)) { Line(text.prefix($0)) })
    guard fittingCount < text.count else { return fittingCount }
    let start = text.startIndex
    let lastBreak = (1...fittingCount).last { count in
      guard BreakRules.allowBreak(in: text, before: start + count) else { return false }
      return !text[start + count - 1].isSoftHyphen || fits(finished(text.prefix(count))[...])
    }
    // A path that must be split anyway may as well begin on this line.
    let lastSlash = (1...fittingCount).last {
      $0 > 1 && text[start + $0 - 1] == "/" && text[start + $0] != "/"
    }
    if let lastSlash, lastSlash > lastBreak ?? 0,
      !fits(
        text.dropFirst(lastBreak ?? 0).drop { $0 == " " }.prefix(mostCharacters).prefix {
          $0 != " "
        })
    {
      hasSplitWord = true
      return lastSlash
    }
    if let lastBreak { return lastBreak }
    hasSplitWord = true
    return (1...fittingCount).last { ThaiSyllables.start(in: text, at: start + $0) }
      ?? (1...fittingCount).last { BreakRules.allowSplit(in: text, before: start + $0) }
      ?? fittingCount
  }

  /// Makes a line of the text before a break. A soft hyphen shows only in that place.
  private func finished(_ text: Scalars) -> Line {
    text.last?.isSoftHyphen == true ? Line(text.dropLast()) + ["-"] : withoutTrailingSpaces(text)
  }

  // MARK: Shortening

  private func isPath(_ word: Scalars) -> Bool {
    word.contains("/")
  }

  /// Splits a text so that each path is one word.
  ///
  /// In a script without spaces, the sentence around a path must not count as a part of it, though its
  /// names may be in that script. So there a path ends with its last slash, its extension, and any
  /// other letters that follow.
  private func words(in text: Scalars) -> [Scalars] {
    text.split(separator: " ").map { word in
      guard let first = word.firstIndex(of: "/"), let last = word.lastIndex(of: "/") else {
        return word
      }
      let start = word[..<first].lastIndex { $0.isOfUnspacedScript }.map { $0 + 1 }
      let end = word[(word[last...].lastIndex(of: ".") ?? last)...].firstIndex {
        $0.isOfUnspacedScript
      }
      // A name that has no extension and is all in that script is taken to go on to the word's end.
      return word[
        (start ?? word.startIndex)..<(end == last + 1 ? word.endIndex : end ?? word.endIndex)]
    }
  }

  /// Returns the text before `index`, or less if an ellipsis may not begin there.
  private func start(of text: Scalars, cutAt index: Int) -> Scalars {
    let cut = (text.startIndex...index).suffix(LineBreaker.longestWholeNumber).last {
      BreakRules.allowCut(in: text, before: $0)
    }
    return text[..<(cut ?? index)]
  }

  /// Returns the text from `index` on, or less if an ellipsis may not end there.
  private func end(of text: Scalars, cutAt index: Int) -> Scalars {
    let cut = (index...text.endIndex).prefix(LineBreaker.longestWholeNumber).first {
      BreakRules.allowCut(in: text, before: $0)
    }
    return text[(cut ?? index)...]
  }

  /// Makes one line of a text that is too wide.
  private func shortened(_ text: Scalars) -> Line {
    withoutMiddleOfPath(text) ?? withoutEnd(text)
  }

  /// Replaces the middle of the text's longest path with an ellipsis. Returns nil if the text has
  /// no path, or if the other words would leave too little of it.
  private func withoutMiddleOfPath(_ text: Scalars) -> Line? {
    let paths = words(in: text).filter(isPath)
    guard let path = paths.max(by: { $0.count < $1.count }) else { return nil }

    func line(keeping count: Int) -> Line {
      let startCount = count * LineBreaker.pathStartPercent / 100
      let endCount = count - startCount
      let beforeCut = start(of: text, cutAt: path.startIndex + startCount)
      let afterCut = end(of: text, cutAt: path.endIndex - endCount)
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
      withoutTrailingSpaces(start(of: text, cutAt: text.startIndex + count)) + [
        LineBreaker.ellipsis
      ]
    }
    return line(keeping: largestFittingCount(upTo: text.count - 1, line(keeping:)))
  }

  private func withoutTrailingSpaces(_ text: Scalars) -> Line {
    let spaceCount = text.reversed().prefix { $0 == " " }.count
    return Line(text.dropLast(spaceCount))
  }
}
