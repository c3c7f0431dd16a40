import System

/// What tells one update from the next: the versions that its title names, or the inputs of its command.
package struct Edition: Equatable, Sendable {
  /// A checksum of each word. Something that has a name and a content gets two, joined by `=`.
  package private(set) var marks: [String] = []

  package init(marks: [String] = []) {
    for mark in marks where self.marks.count < Limits.editionMarks && !self.marks.contains(mark) {
      self.marks.append(mark)
    }
  }

  package init(words: [String]) { self.init(marks: words.map { checksum(of: Array($0.utf8)) }) }

  package init(name: String, content: [UInt8]) {
    self.init(marks: [checksum(of: Array(name.utf8)) + "=" + checksum(of: content)])
  }

  /// The words that a number of one digit may follow, as in "2.4 beta 1".
  private static var stages: [String] {
    ["alpha", "beta", "pre", "rc", "build", "release", "version"]
  }

  /// A single digit, as in "Part 2", more likely names a part of one job.
  package init(title: String) {
    let words = title.fields(separatedBy: " ,;:!()").map { $0.removing(suffix: ".") ?? $0 }
    let named = zip([""] + words, words).filter { before, word in
      let isStage = Edition.stages.contains(before.asciiLowercased) && Int(word) != nil
      return isStage || Edition.namesVersion(word) || Edition.hasLongNumber(word)
    }
    self.init(words: named.map { $0.1 })
  }

  package func joined(with other: Edition) -> Edition { Edition(marks: marks + other.marks) }

  /// Whether a name has got another content, or each has a word that the other lacks. The second half of
  /// an update may well say less than the first did, or more. The same words in another order are a way
  /// back, as in "2.4 to 2.3".
  package func differs(from other: Edition) -> Bool {
    for case (let name, _)? in marks.filter({ !other.marks.contains($0) }).map({ $0.cut(at: "=") })
    where other.marks.contains(where: { $0.starts(withText: name + "=") }) {
      return true
    }
    let (own, others) = (marksOfWords, other.marksOfWords)
    let hasMore = !own.allSatisfy(others.contains)
    let hasLess = !others.allSatisfy(own.contains)
    return hasMore == hasLess && own != others
  }

  package var hasWords: Bool { !marksOfWords.isEmpty }
  private var marksOfWords: [String] { marks.filter { !$0.contains(text: "=") } }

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
