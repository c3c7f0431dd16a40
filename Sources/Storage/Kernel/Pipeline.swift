import CSystem
import System

/// The shell's pipeline that this process stands in, as /proc shows it.
enum Pipeline {
  private static let mostCommands = 8
  /// How long a shell may take to start a command that it has forked for.
  private static let patience: Seconds = 0.05

  /// The words of the commands that still write to our stdin, directly or through others.
  static func commandsBeforeThisProcess() -> [[String]] {
    var commands: [[String]] = []
    var reader = getpid()
    while commands.count < mostCommands, let writer = writer(to: reader) {
      _ = keepTrying(within: patience) { Processes.facts(of: writer)?.isCopyOfParent != true }
      // A subshell has the words of its script.
      let isSubshell = Processes.facts(of: writer)?.isCopyOfParent == true
      commands.append(isSubshell ? [] : Processes.arguments(of: writer))
      reader = writer
    }
    return commands
  }

  private static func writer(to reader: Int32) -> Int32? {
    guard let pipe = try? Path.target(ofLink: "/proc/\(reader)/fd/0"),
      pipe.starts(withText: "pipe:")
    else { return nil }
    // What feeds the whole script is no part of one row.
    let shell = Processes.parent(of: reader)
    return Processes.all.last {
      (try? Path.target(ofLink: "/proc/\($0)/fd/1")) == pipe && Processes.parent(of: $0) == shell
    }
  }
}
