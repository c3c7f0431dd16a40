import System

/// What tells one update from the next: the versions and numbers that its command and its title name.
package struct Edition: Equatable, Sendable {
  /// A checksum of each such word.
  package private(set) var marks: [String] = []

  package init(marks: [String] = []) { add(marks) }

  /// A title is on the screen, so any number in it may be kept. A single digit, as in "Part 2", more
  /// likely names a part of one job.
  package init(title: String) {
    let words = title.fields(separatedBy: " ,;:!()").map { $0.removing(suffix: ".") ?? $0 }
    self.init(words: words.filter { Edition.namesVersion($0) || Edition.hasLongNumber($0) })
  }

  /// Only versions and the names of files count. Any other number may be a PIN, which could be worked
  /// out from its checksum.
  package init(command: [String]) {
    let words = zip([""] + command, command).flatMap { before, argument -> [String] in
      let isScript = argument.contains(text: " ")
      let isValueOfSecret = before.removing(prefix: "-").map(Edition.namesSecret) ?? false
      return isScript || isValueOfSecret ? [] : Edition.words(in: argument)
    }
    self.init(words: words.filter { Edition.namesVersion($0) || Edition.namesNumberedFile($0) })
  }

  private init(words: [String]) { self.init(marks: words.map { checksum(of: Array($0.utf8)) }) }

  package func joined(with other: Edition) -> Edition { Edition(marks: marks + other.marks) }

  /// Whether each has a mark that the other lacks. The second half of an update may well say less
  /// than the first did, or more.
  package func differs(from other: Edition) -> Bool {
    !marks.allSatisfy(other.marks.contains) && !other.marks.allSatisfy(marks.contains)
  }

  private mutating func add(_ new: [String]) {
    for mark in new where marks.count < Limits.editionMarks && !marks.contains(mark) {
      marks.append(mark)
    }
  }

  /// The parts of a path. A URL's host and query may hold a secret.
  private static func words(in argument: String) -> [String] {
    if let address = argument.cut(at: "://")?.after {
      let hostAndPath = address.cut(at: "?")?.before ?? address
      return Array(hostAndPath.fields(separatedBy: "/").dropFirst())
    }
    guard let (name, value) = argument.cut(at: "=") else {
      return argument.fields(separatedBy: "/")
    }
    return namesSecret(name) ? [] : value.fields(separatedBy: "/")
  }

  private static func namesSecret(_ option: String) -> Bool {
    let name = option.cut(at: "=") == nil ? option.asciiLowercased : ""
    return ["pass", "pin", "secret", "token", "key", "auth"].contains { name.contains(text: $0) }
  }

  private static func hasLongNumber(_ word: String) -> Bool { word.utf8.count { $0.isDigit } > 1 }

  /// Whether the word is like `os-20260901.img`.
  private static func namesNumberedFile(_ word: String) -> Bool {
    guard let (stem, endings) = word.cut(at: ".") else { return false }
    let hasEnding = endings.fields(separatedBy: ".").contains { ending in
      !ending.utf8.contains { $0.isDigit }
    }
    return hasEnding && hasLongNumber(stem)
  }

  /// Whether the word has a part such as `2.4` or `v3`.
  private static func namesVersion(_ word: String) -> Bool {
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
