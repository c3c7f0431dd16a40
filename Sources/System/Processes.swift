/// What /proc tells about other processes. Without /proc, every answer is empty or nil.
package enum Processes {
  /// The IDs of all processes.
  package static var all: [Int32] { Path.names(in: "/proc").compactMap { Int32($0) } }

  /// The ID of the parent of `process`, or nil if there is no such process.
  package static func parent(of process: Int32) -> Int32? {
    // The file reads "ID (NAME) STATE PARENT …". The name may hold any character, so the fields are
    // counted from the last closing bracket.
    let afterName = Path.text(of: "/proc/\(process)/stat").fields(separatedBy: ")").last
    let parentField = afterName?.fields(separatedBy: " ").dropFirst().first
    return parentField.flatMap { Int32($0) }
  }

  /// The parent of `process`, then its grandparent, and so on.
  package static func ancestors(of process: Int32, atMost limit: Int) -> [Int32] {
    var found: [Int32] = []
    while found.count < limit {
      guard let next = parent(of: found.last ?? process), next > 0 else { break }
      found.append(next)
    }
    return found
  }

  /// The words of the command line of `process`, without any empty ones.
  package static func arguments(of process: Int32) -> [String] {
    Path.text(of: "/proc/\(process)/cmdline").fields(separatedBy: "\0")
  }
}
