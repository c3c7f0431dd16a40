import System

/// What tells one update from the next: the versions and numbers that its command and its title name.
package struct Edition: Equatable, Sendable {
  /// A checksum of each such word.
  package private(set) var marks: [String] = []

  package init(marks: [String] = []) { add(marks) }

  /// A title is on the screen, so any number in it may be kept.
  package init(title: String) {
    self.init(words: title.fields(separatedBy: " ").filter(Edition.isNumbered))
  }

  /// Only versions and the names of files count. Any other number may be a PIN, which could be worked
  /// out from its checksum. Folders change with a mount or `mktemp`, and a word with spaces is a script.
  package init(command: [String], isFile: (String) -> Bool) {
    self.init(
      words: command.filter { !$0.contains(text: " ") }.compactMap { argument in
        let value = argument.fields(separatedBy: "?").first?.fields(separatedBy: "=").last ?? ""
        let name = Path.name(of: value)
        let isPathOfURL = value.cut(at: "://")?.after.fields(separatedBy: "/").count ?? 0 > 1
        let isNumberedFile = Edition.isNumbered(name) && (isPathOfURL || isFile(value))
        return Edition.namesVersion(name) || isNumberedFile ? name : nil
      })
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

  /// A single digit, as in `stage2.sh`, more likely names a part of one job.
  private static func isNumbered(_ word: String) -> Bool {
    namesVersion(word) || word.utf8.count { $0.isDigit } > 1
  }

  /// Whether a part of the word starts as `2.4` or `v3` does.
  private static func namesVersion(_ word: String) -> Bool {
    word.asciiLowercased.fields(separatedBy: "-_").contains { part in
      let numbers = (part.removing(prefix: "v") ?? part).fields(separatedBy: ".").prefix {
        $0.utf8.allSatisfy { $0.isDigit }
      }
      let isShort = part.removing(prefix: "v") != nil && numbers.first?.utf8.count ?? 3 < 3
      return numbers.count > 1 || isShort
    }
  }
}
