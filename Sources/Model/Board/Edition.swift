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

  /// A secret could be worked out from its checksum. So an argument counts only where it is known to be
  /// something else: a version number, or the path of a file that exists or is fetched.
  package init(command: [String], exists: (String) -> Bool) {
    let words = zip([""] + command, command).flatMap { before, argument -> [String] in
      if let address = argument.cut(at: "://")?.after { return Edition.words(inAddress: address) }
      let (option, value) =
        argument.cut(at: "=") ?? (before.starts(withText: "-") ? before : "", argument)
      if exists(value) { return value.fields(separatedBy: "/").filter(Edition.isNumberedName) }
      let takesVersion = option.isEmpty || option.asciiLowercased.contains(text: "version")
      return takesVersion && Edition.isVersion(value) ? [value] : []
    }
    self.init(words: words)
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

  /// A URL's host, its query and the names of its folders may hold a secret.
  private static func words(inAddress address: String) -> [String] {
    let path = (address.cut(at: "?")?.before ?? address).fields(separatedBy: "/").dropFirst()
    return path.filter { isVersion($0) || ($0 == path.last && hasEnding($0) && isNumberedName($0)) }
  }

  /// Whether the whole word is like `2.4`, `2.4.1-rc2` or `v3`. An IP address has more parts.
  private static func isVersion(_ word: String) -> Bool {
    let lowercased = word.asciiLowercased
    let bare = lowercased.removing(prefix: "v") ?? lowercased
    let (release, stage) = bare.cut(at: "-") ?? (bare, "")
    let numbers = release.fields(separatedBy: ".")
    let stageName = String(bytes: stage.utf8.prefix { !$0.isDigit })
    guard ["", "rc", "alpha", "beta", "pre"].contains(stageName),
      stage.utf8.count <= stageName.utf8.count + 2,
      numbers.allSatisfy({ $0.utf8.count <= 4 && $0.utf8.allSatisfy { $0.isDigit } })
    else { return false }
    return (2...3).contains(numbers.count)
      || (bare != lowercased && (1...2).contains(release.utf8.count))
  }

  /// Whether the name of a file is like `os-2.4` or `os-20260901.img`.
  private static func isNumberedName(_ name: String) -> Bool {
    namesVersion(name) || (hasEnding(name) && hasLongNumber(name.cut(at: ".")?.before ?? ""))
  }

  private static func hasLongNumber(_ word: String) -> Bool { word.utf8.count { $0.isDigit } > 1 }

  private static func hasEnding(_ name: String) -> Bool {
    name.fields(separatedBy: ".").dropFirst().contains { !$0.utf8.contains { $0.isDigit } }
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
