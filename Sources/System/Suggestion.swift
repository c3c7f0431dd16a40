extension String {
  /// Returns "; did you mean 'x'?" for the choice of which this text is most likely a misspelling,
  /// or an empty text if no choice is close.
  ///
  /// A choice is close if at most a third of this text is wrong, or if this text is its start. Among
  /// equally close choices, the first wins. `prefix` is put before the choice.
  package func suggestion(from choices: [String], after prefix: String = "") -> String {
    let longestCompared = 100
    let shortestStart = 3
    let typed = Array(utf8.prefix(longestCompared))
    var nearest = choices.first { typed.count >= shortestStart && $0.starts(withText: self) }
    var distanceToBeat = Swift.max(1, typed.count / 3) + 1
    // Two texts are at least as many edits apart as their lengths differ.
    for choice in choices where abs(choice.utf8.count - typed.count) < distanceToBeat {
      let distance = slips(from: typed, to: Array(choice.utf8))
      if distance < distanceToBeat {
        nearest = choice
        distanceToBeat = distance
      }
    }
    return nearest.map { "; did you mean '\(prefix)\($0)'?" } ?? ""
  }
}

/// How many slips of the pen turn one text into the other. Swapped letters are the commonest slip, so a
/// swap counts as one edit instead of two.
package func slips(from typed: [UInt8], to meant: [UInt8]) -> Int {
  let hasSameLetters = meant.count == typed.count && meant.sorted() == typed.sorted()
  return max(0, editDistance(typed, meant) - (hasSameLetters ? 1 : 0))
}

/// The Levenshtein distance: how many bytes must be inserted, deleted or replaced to turn `source`
/// into `target`.
///
/// Each cell of a table holds the distance from a prefix of `source` (its row) to a prefix of
/// `target` (its column). This is the table from "snd" to "send":
///
///            s  e  n  d
///         0  1  2  3  4
///      s  1  0  1  2  3
///      n  2  1  1  1  2
///      d  3  2  2  2  1
///
/// A cell is the least of three sums: the cell above plus 1 for a deletion, the cell to the left
/// plus 1 for an insertion, and the cell above that one plus 1 if the two bytes differ. The last
/// cell is the answer, which is 1 here for the missing "e". Only one row is kept, and it is
/// overwritten from left to right.
private func editDistance(_ source: [UInt8], _ target: [UInt8]) -> Int {
  var row = Array(0...target.count)
  for (index, byte) in source.enumerated() {
    var aboveLeft = row[0]
    row[0] = index + 1
    for column in target.indices {
      let above = row[column + 1]
      let left = row[column]
      let replacementCost = byte == target[column] ? 0 : 1
      row[column + 1] = min(aboveLeft + replacementCost, above + 1, left + 1)
      aboveLeft = above
    }
  }
  return row[target.count]
}
