import Running

/// The flags of `vitrine run`.
struct RunOptions {
  var wrapped = WrappedCommand.Options()
  /// The command's exit statuses that count as success.
  var goodStatuses: [Int32] = [0]
  var failMessage: String?
  /// Whether the command counts as done only when its data is stored.
  var flushes = true
  /// A device, folder or file to flush, beyond those that vitrine finds by itself.
  var flushedPath: String?
}

extension Flag {
  static var runFlags: [Flag] {
    [
      parsed(
        "--ok LIST", [.run], "Exit statuses that are success, such as 0,1",
        expecting: "exit statuses such as 0,1", FlagValue.exitStatuses
      ) { $0.run.goodStatuses = $1 },
      text("--fail-message TEXT", [.run], "The message after a failure") {
        $0.run.failMessage = $1
      },
      text("--reading FILE", [.run], "Take progress from how far FILE has been read") {
        $0.run.wrapped.reading = $1
      },
      text("--flush PATH", [.run], "Also wait for the data of this device, folder or file") {
        $0.run.flushedPath = $1
      },
      toggle("--no-flush", [.run], "Do not wait until the command's data is stored") {
        $0.run.flushes = false
      },
      toggle("--pty", [.run], "Give the command a terminal to print to") {
        if $0.run.wrapped.terminal == .none { $0.run.wrapped.terminal = .forOutput }
      },
      toggle("--ctty", [.run], "As --pty, and make it the command's controlling terminal") {
        $0.run.wrapped.terminal = .controlling
      },
      toggle("--stderr-only", [.run], "Leave the command's stdout alone") {
        $0.run.wrapped.leavesStdout = true
      },
    ]
  }
}
