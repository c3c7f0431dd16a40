import System

/// Checksums of what a command is given to work on. They tell a new update from an unfinished one.
package struct JobInputs: Equatable, Sendable {
  /// Each is `GROUP:WORD` or `NAME=CONTENT`, with a checksum in place of each part. The content may be `*`.
  package private(set) var marks: [String] = []
  private static var anyContent: String { "=*" }

  package init(marks: [String] = []) { add(marks) }

  /// The words of a group are compared as the versions of an `Edition` are.
  package mutating func add(words: [String], group: String) {
    add(words.map { JobInputs.mark(group, ":", Array($0.utf8)) })
  }

  package mutating func add(name: String, content: [UInt8]) {
    add([JobInputs.mark(name, "=", content)])
  }

  /// From now on, no content of `name` counts as another.
  package mutating func allowAnyContent(of name: String) {
    add([checksum(of: Array(name.utf8)) + JobInputs.anyContent])
  }

  package var hasWords: Bool { marks.contains { $0.contains(text: ":") } }

  /// Whether `later` gives a name another content that is not empty, or has other words in a group.
  package func areReplaced(by later: JobInputs) -> Bool {
    later.marks.contains { mark in
      if let (group, _) = mark.cut(at: ":") {
        return words(of: group).differs(from: later.words(of: group))
      }
      guard let (name, content) = mark.cut(at: "="), content != checksum(of: []) else {
        return false
      }
      let isKnown = marks.contains(mark) || marks.contains(name + JobInputs.anyContent)
      return !isKnown && marks.contains { $0.starts(withText: name + "=") }
    }
  }

  /// The inputs of both halves of a job. If `later` says more, its order of words holds from now on.
  package func continued(by later: JobInputs) -> JobInputs {
    let saysMore = later.marks.contains { $0.contains(text: ":") && !marks.contains($0) }
    return JobInputs(marks: saysMore ? later.marks + marks : marks + later.marks)
  }

  private func words(of group: String) -> Edition {
    Edition(marks: marks.filter { $0.starts(withText: group + ":") })
  }

  private static func mark(_ name: String, _ separator: String, _ content: [UInt8]) -> String {
    checksum(of: Array(name.utf8)) + separator + checksum(of: content)
  }

  private mutating func add(_ new: [String]) {
    for mark in new where marks.count < Limits.inputMarks && !marks.contains(mark) {
      marks.append(mark)
    }
  }
}
