import System

/// What tells one update from the next: the versions and numbers that its title names.
package struct Edition: Equatable, Sendable {
  /// A checksum of each such word.
  package let marks: [String]

  package init(marks: [String] = []) { self.marks = marks.distinct(atMost: Limits.editionMarks) }

  package init(words: [String]) { self.init(marks: words.map { checksum(of: Array($0.utf8)) }) }

  /// The words that a number of one digit may follow, as in "2.4 beta 1", "r7" or "release-7".
  private static var stages: [String] {
    ["alpha", "beta", "pre", "rc", "build", "release", "version", "r", "rev", "revision"]
  }

  /// A single digit, as in "Part 2", more likely names a part of one job.
  package init(title: String) {
    let words = title.fields(separatedBy: " ,;:!()").map { $0.removing(suffix: ".") ?? $0 }
    let named = zip([""] + words, words).filter { before, word in
      let number = word.utf8.drop { !$0.isDigit }
      let prefix = String(bytes: Array(word.utf8.dropLast(number.count))).fields(separatedBy: "-_#")
      let isStage =
        !number.isEmpty && Edition.stages.contains((prefix.last ?? before).asciiLowercased)
      return isStage || Edition.namesVersion(word) || Edition.hasLongNumber(word)
    }
    self.init(words: named.map { $0.1 })
  }

  package func joined(with other: Edition) -> Edition { Edition(marks: marks + other.marks) }

  /// Whether each has a mark that the other lacks. The second half of an update may well say less
  /// than the first did, or more. The same marks in another order are a way back, as in "2.4 to 2.3".
  package func differs(from other: Edition) -> Bool {
    let hasMore = !marks.allSatisfy(other.marks.contains)
    let hasLess = !other.marks.allSatisfy(marks.contains)
    return hasMore == hasLess && marks != other.marks
  }

  private static func hasLongNumber(_ word: String) -> Bool { word.utf8.count { $0.isDigit } > 1 }

  /// Whether the word has a part such as `2.4` or `v3`.
  package static func namesVersion(_ word: String) -> Bool {
    let parts = word.fields(separatedBy: ".")
    let hasDottedNumber = zip(parts, parts.dropFirst()).contains { before, after in
      before.utf8.last?.isDigit == true && after.utf8.first?.isDigit == true
    }
    let shortNumbers = word.asciiLowercased.fields(separatedBy: "-_.:").compactMap {
      $0.removing(prefix: "v").flatMap { Int($0) }
    }
    return hasDottedNumber || shortNumbers.contains { $0 < 100 }
  }
}

extension [String] {
  /// The first so many texts, without those that come again.
  package func distinct(atMost limit: Int) -> [String] {
    var found: [String] = []
    for text in self where found.count < limit && !found.contains(text) { found.append(text) }
    return found
  }
}
