/// Breaks text into lines of a width. What does not fit ends in an ellipsis, but a path loses
/// its middle, since its end says most.
struct LineBreaker {
  private typealias Text = [Unicode.Scalar]

  let font: Font
  let width: Int

  private static let ellipsis: Unicode.Scalar = "…"
  /// A path is not cut to fewer characters than this to save the words around it.
  private static let shortestPath = 10

  /// With no limit on the lines, nothing is ever left out.
  func lines(of text: Scalars, atMost limit: Int?) -> [[Unicode.Scalar]] {
    var lines = [Text]()
    var rest = text.drop { $0 == " " }
    while !rest.isEmpty && lines.count < limit ?? .max {
      if fits(rest) { return lines + [Text(rest)] }
      if lines.count + 1 == limit { return lines + [shortened(rest)] }
      let word = rest.prefix { $0 != " " }
      if limit != nil, isPath(word), !fits(word) {
        lines.append(shortened(word))
        rest = rest.dropFirst(word.count)
      } else {
        let line = rest.prefix(lengthOfFirstLine(rest))
        lines.append(withoutTrailingSpaces(line))
        rest = rest.dropFirst(line.count)
      }
      rest = rest.drop { $0 == " " }
    }
    return lines
  }

  private func fits(_ text: Scalars) -> Bool { font.shape(text).width <= Double(width) }

  /// The largest count up to `most` for which `candidate` fits, or 0.
  private func largest(upTo most: Int, _ candidate: (Int) -> Text) -> Int {
    var low = 0
    var high = most
    while low < high {
      let middle = (low + high + 1) / 2
      if fits(candidate(middle)[...]) { low = middle } else { high = middle - 1 }
    }
    return low
  }

  private func lengthOfFirstLine(_ text: Scalars) -> Int {
    let fitting = max(1, largest(upTo: text.count - 1) { Text(text.prefix($0)) })
    let start = text.startIndex
    let opportunity = (1...fitting).last { count in
      count < text.count && canBreak(between: text[start + count - 1], and: text[start + count])
    }
    return opportunity ?? fitting
  }

  /// At a space, and anywhere in Chinese or Japanese but before punctuation.
  private func canBreak(between before: Unicode.Scalar, and after: Unicode.Scalar) -> Bool {
    func isIdeographic(_ scalar: Unicode.Scalar) -> Bool {
      (0x2E80...0x9FFF).contains(scalar.value) || (0xFF00...0xFFEF).contains(scalar.value)
    }
    if after == " " { return true }
    return (isIdeographic(before) || isIdeographic(after))
      && !"、。，．：；！？）」』,.".unicodeScalars.contains(after)
  }

  private func isPath(_ word: Scalars) -> Bool { word.contains("/") }

  private func shortened(_ text: Scalars) -> Text {
    if let path = text.split(separator: " ").filter(isPath).max(by: { $0.count < $1.count }) {
      func keeping(_ count: Int) -> Text {
        let head = count * 2 / 5
        return text[..<(path.startIndex + head)] + [LineBreaker.ellipsis]
          + text[(path.endIndex - (count - head))...]
      }
      let kept = largest(upTo: path.count - 1, keeping)
      if kept >= LineBreaker.shortestPath || path.count == text.count { return keeping(kept) }
    }
    func beginning(_ count: Int) -> Text {
      withoutTrailingSpaces(text.prefix(count)) + [LineBreaker.ellipsis]
    }
    return beginning(largest(upTo: text.count - 1, beginning))
  }

  private func withoutTrailingSpaces(_ text: Scalars) -> Text {
    Text(text.dropLast(text.reversed().prefix { $0 == " " }.count))
  }
}
