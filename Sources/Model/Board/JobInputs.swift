import System

/// Checksums of what a command is given to work on. They tell a new update from an unfinished one.
///
/// They answer two questions. Words and contents say whether a command plainly belongs to another job, which
/// then starts afresh. Stamps say whether it is the very same command, which alone may skip finished rows.
package struct JobInputs: Equatable, Sendable {
  /// The raw value stands between the two parts of a mark.
  private enum Kind: String {
    /// The checksums of a group, and of one of its words.
    case word = ":"
    /// The checksums of a name and of its content. The content may be `*`.
    case content = "="
    /// The checksums of a name and of its stamp.
    case stamp = "~"
    /// Nothing, and the number of the job's attempt since which the stamps have held.
    case attempt = "@"
    /// The parts of a `Start`.
    case start = "^"
  }

  /// What the first command of the latest boot has found when it started, as checksums.
  package struct Start {
    package var boot: String
    package var finished: String
    package var edition: String
    /// What had changed since the start before.
    package var changes: String
    /// How many boots in a row have done those finished rows.
    package var rounds = 1
    package var isRefused = false

    package init(boot: String, finished rows: [String], edition: Edition, changes: [String]) {
      self.changes = checksum(ofWords: changes)
      self.boot = checksum(ofWords: [boot])
      finished = checksum(ofWords: rows)
      self.edition = checksum(ofWords: edition.marks)
    }

    package func hasEdition(_ other: Edition) -> Bool { edition == checksum(ofWords: other.marks) }

    package func hasChanges(_ names: [String]) -> Bool { changes == checksum(ofWords: names) }

    fileprivate init?(mark: String) {
      let parts = mark.fields(separatedBy: Kind.start.rawValue)
      guard parts.count == 6, let count = UInt8(parts[4]) else { return nil }
      boot = parts[0]
      finished = parts[1]
      edition = parts[2]
      changes = parts[3]
      rounds = Int(count)
      isRefused = parts[5] == "refused"
    }

    fileprivate var mark: String {
      [boot, finished, edition, changes, String(rounds), isRefused ? "refused" : "started"].joined(
        separator: Kind.start.rawValue)
    }
  }

  package private(set) var marks: [String]
  private static var anyContent: String { Kind.content.rawValue + "*" }

  package init(marks: [String] = []) { self.marks = marks.distinct(atMost: Limits.inputMarks) }

  /// The words of a group are compared as the versions of an `Edition` are.
  package mutating func add(words: [String], group: String) {
    for word in words { add(.word, group, checksum(ofWords: [word])) }
  }

  package mutating func add(name: String, content: [UInt8]) {
    add(.content, name, checksum(of: content))
  }

  package mutating func add(name: String, stamp: [String]) {
    add(.stamp, name, checksum(ofWords: stamp))
  }

  /// From now on, no content or stamp of `name` counts as another.
  package mutating func allowAnyContent(of name: String) {
    self = JobInputs(marks: marks + [checksum(ofWords: [name]) + JobInputs.anyContent])
  }

  package var hasWords: Bool { !marks(of: .word).isEmpty }

  /// The first of the job's attempts that its latest command has made.
  package var firstOwnAttempt: Int {
    marks(of: .attempt).first?.removing(prefix: Kind.attempt.rawValue).flatMap { Int($0) } ?? 1
  }

  package var start: Start? {
    get { marks(of: .start).first.flatMap(Start.init(mark:)) }
    set {
      let others = marks.filter { !$0.contains(text: Kind.start.rawValue) }
      self = JobInputs(marks: [newValue?.mark].compactMap { $0 } + others)
    }
  }

  /// Whether `later` is not the very same command.
  package func differs(from later: JobInputs) -> Bool {
    hasOtherStamps(than: later) || areReplaced(by: later)
  }

  package func hasOtherStamp(of name: String, than later: JobInputs) -> Bool {
    let prefix = checksum(ofWords: [name]) + Kind.stamp.rawValue
    let stamps = later.marks.filter { $0.starts(withText: prefix) }
    return hasOther(.stamp, than: JobInputs(marks: stamps))
  }

  private func hasOtherStamps(than later: JobInputs) -> Bool {
    marks(of: .stamp).isEmpty != later.marks(of: .stamp).isEmpty || hasOther(.stamp, than: later)
  }

  /// Whether `later` gives a name another content that is not empty, or has other words in a group.
  package func areReplaced(by later: JobInputs) -> Bool {
    let groups = later.marks.compactMap { $0.cut(at: Kind.word.rawValue)?.before }
    return groups.contains { words(of: $0).differs(from: later.words(of: $0)) }
      || hasOther(.content, than: later)
  }

  /// The inputs of a job that `later` goes on with in this attempt. If `later` says more, its order of words
  /// holds from now on.
  package func continued(by later: JobInputs, inAttempt attempt: Int) -> JobInputs {
    let saysMore = !later.marks(of: .word).allSatisfy(marks.contains)
    let all = saysMore ? later.marks + marks : marks + later.marks
    let ofLastCommand = marks(of: .attempt) + marks(of: .stamp)
    // The stamps go first, so that the limit never cuts them off. A new one may join them, as that of an
    // image which the job has downloaded.
    var joined = JobInputs(marks: ofLastCommand + all)
    if hasOtherStamps(than: later) {
      let ofThisCommand = [Kind.attempt.rawValue + String(attempt)] + later.marks(of: .stamp)
      joined = JobInputs(marks: ofThisCommand + all.filter { !ofLastCommand.contains($0) })
    }
    joined.start = later.start
    return joined
  }

  private func marks(of kind: Kind) -> [String] {
    marks.filter { $0.contains(text: kind.rawValue) }
  }

  /// Whether `later` has something else, and not just nothing, under a name that is known here.
  private func hasOther(_ kind: Kind, than later: JobInputs) -> Bool {
    later.marks.contains { mark in
      guard let (name, value) = mark.cut(at: kind.rawValue), value != checksum(of: []) else {
        return false
      }
      let isKnown = marks.contains(mark) || marks.contains(name + JobInputs.anyContent)
      return !isKnown && marks.contains { $0.starts(withText: name + kind.rawValue) }
    }
  }

  private func words(of group: String) -> Edition {
    Edition(marks: marks.filter { $0.starts(withText: group + Kind.word.rawValue) })
  }

  private mutating func add(_ kind: Kind, _ name: String, _ sum: String) {
    let mark = checksum(ofWords: [name]) + kind.rawValue + sum
    if marks.count < Limits.inputMarks && !marks.contains(mark) { marks.append(mark) }
  }
}

private func checksum(ofWords words: [String]) -> String {
  System.checksum(of: Array(words.joined(separator: "\0").utf8))
}
