import System

/// What tells one update from the next: the versions and numbers that its command and its title name.
package struct Edition: Equatable, Sendable {
  /// A checksum of each such word.
  package private(set) var marks: [String] = []

  package init(marks: [String] = []) { add(marks) }

  /// The words that a number of one digit may follow, as in "2.4 beta 1".
  private static var stages: [String] {
    ["alpha", "beta", "pre", "rc", "build", "release", "version"]
  }
  /// The endings of the files in which updates come.
  private static var imageEndings: [String] {
    "img iso wic bin hex swu raucb mender squashfs ubi tar tgz zip deb ipk rpm gz bz2 xz zst lz4 7z"
      .fields(separatedBy: " ")
  }
  /// How the words end that name a secret in an option, as in `--api-key` or `PGPASSWORD`.
  private static var secretEndings: [String] {
    "pass passwd password passphrase passcode pin pincode psk secret token key auth user"
      .fields(separatedBy: " ")
  }

  /// A title is on the screen, so any number in it may be kept. A single digit, as in "Part 2", more
  /// likely names a part of one job.
  package init(title: String) {
    let words = title.fields(separatedBy: " ,;:!()").map { $0.removing(suffix: ".") ?? $0 }
    let named = zip([""] + words, words).filter { before, word in
      let isStage = Edition.stages.contains(before.asciiLowercased) && Int(word) != nil
      return isStage || Edition.namesVersion(word) || Edition.hasLongNumber(word)
    }
    self.init(words: named.map { $0.1 })
  }

  /// A secret could be worked out from its checksum. So an argument counts only where it is plainly
  /// something else: a version, or the name of a release or an image. A digest is too long to be worked out.
  package init(command: [String]) {
    let words = zip([""] + command, command).flatMap { before, argument -> [String] in
      guard !argument.utf8.contains(where: { $0 <= UInt8(ascii: " ") }) else { return [] }
      // A URL's query may hold a secret, and so may all that comes before the `@` of its host.
      let word = argument.fields(separatedBy: "?#").first ?? ""
      let takesValue = before.starts(withText: "-") && before != "--" && !before.contains(text: "=")
      let (option, value) = word.cut(at: "=") ?? (takesValue ? before : "", word)
      let isNamed = ["version", "release"].contains {
        option.asciiLowercased.removing(suffix: $0) != nil
      }
      if isNamed && !value.starts(withText: "-") { return [value] }
      let isURL = value.cut(at: "://") != nil
      let parts = (isURL ? value.fields(separatedBy: "@").last ?? "" : value).fields(
        separatedBy: "/")
      let isPlainNumber = parts.count == 1 && !option.isEmpty
      return parts.compactMap { part in
        // The option may be a switch such as `--no-auth`, and `-u` may stand for a URL.
        guard isURL || Edition.isPlainlyImage(part) || !Edition.namesSecret(option) else {
          return nil
        }
        if Edition.isDigest(part) { return part.asciiLowercased }
        if Edition.isVersion(part) { return isPlainNumber ? nil : part }
        let isRelease = Edition.isNameWithVersion(part) || Edition.isNumberedImage(part)
        return isRelease ? Edition.release(in: part) : nil
      }
    }
    self.init(words: words)
  }

  private init(words: [String]) { self.init(marks: words.map { checksum(of: Array($0.utf8)) }) }

  package func joined(with other: Edition) -> Edition { Edition(marks: marks + other.marks) }

  /// Whether each has a mark that the other lacks. The second half of an update may well say less
  /// than the first did, or more. The same marks in another order are a way back, as in "2.4 to 2.3".
  package func differs(from other: Edition) -> Bool {
    let hasMore = !marks.allSatisfy(other.marks.contains)
    let hasLess = !other.marks.allSatisfy(marks.contains)
    return hasMore == hasLess && marks != other.marks
  }

  private mutating func add(_ new: [String]) {
    for mark in new where marks.count < Limits.editionMarks && !marks.contains(mark) {
      marks.append(mark)
    }
  }

  /// Whether the whole word is like `2.4`, `2.4.1-rc2` or `v3`. An IP address has more parts.
  private static func isVersion(_ word: String) -> Bool {
    let lowercased = word.asciiLowercased
    let bare = (lowercased.removing(prefix: "v") ?? lowercased).utf8
    let release = bare.prefix { $0.isDigit || $0 == UInt8(ascii: ".") }
    let numbers = String(bytes: release).fields(separatedBy: ".")
    let stage = String(bytes: bare.dropFirst(release.count)).fields(separatedBy: "-.0123456789")
    guard stage.allSatisfy(stages.contains), numbers.allSatisfy({ $0.utf8.count <= 4 }) else {
      return false
    }
    let isShortForm = bare.count < word.utf8.count && (1...2).contains(release.count)
    return (2...3).contains(numbers.count) || isShortForm
  }

  /// Whether the word is like `os-2.4` or `fw_v3.hex`.
  private static func isNameWithVersion(_ word: String) -> Bool {
    word.fields(separatedBy: "-_:").dropFirst().contains { part in
      let numbers = part.fields(separatedBy: ".").prefix {
        Int($0.removing(prefix: "v") ?? $0) != nil
      }
      return isVersion(part) || isVersion(numbers.joined(separator: "."))
    }
  }

  /// Whether the name of a file is like `os2.4.img` or `os-7.img`. One from `mktemp` is not.
  private static func isNumberedImage(_ name: String) -> Bool {
    let stem = name.fields(separatedBy: ".").first ?? ""
    return isImage(name) && (namesVersion(name) || hasDigit(stem))
  }

  /// Whether the name is like `os-7.img`, as a password hardly is.
  private static func isPlainlyImage(_ name: String) -> Bool {
    let words = name.fields(separatedBy: "-_").dropFirst()
    let hasNumber = words.contains { ($0.removing(prefix: "v") ?? $0).utf8.first?.isDigit == true }
    return hasNumber && isImage(name)
  }

  private static func isImage(_ name: String) -> Bool {
    name.asciiLowercased.fields(separatedBy: ".").dropFirst().last.map(imageEndings.contains)
      == true
  }

  /// Whether the word is like the SHA-256 of an image.
  private static func isDigest(_ word: String) -> Bool {
    let digitsOfMD5 = 32
    return word.utf8.count >= digitsOfMD5
      && word.asciiLowercased.utf8.allSatisfy("0123456789abcdef".utf8.contains)
  }

  /// The name from its first digit on, without its endings. This is `2.4-rc1` for `os-2.4-rc1.img.xz`.
  private static func release(in name: String) -> String {
    var parts = name.asciiLowercased.fields(separatedBy: ".")
    while let last = parts.last, !stages.contains(last),
      imageEndings.contains(last) || !hasDigit(last)
    {
      parts.removeLast()
    }
    return String(bytes: parts.joined(separator: ".").utf8.drop { !$0.isDigit })
  }

  private static func namesSecret(_ option: String) -> Bool {
    // `-p` and `-u` often take a password.
    option == "-p" || option == "-u"
      || option.asciiLowercased.fields(separatedBy: "-_").contains { word in
        secretEndings.contains { word.removing(suffix: $0) != nil }
      }
  }

  private static func hasDigit(_ word: String) -> Bool { word.utf8.contains { $0.isDigit } }
  private static func hasLongNumber(_ word: String) -> Bool { word.utf8.count { $0.isDigit } > 1 }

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
