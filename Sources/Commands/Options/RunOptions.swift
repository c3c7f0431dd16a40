import Input

/// The flags of `vitrine run`.
struct RunOptions {
  var wrapped = WrappedCommand.Options()
  /// The command's exit statuses that count as success.
  var goodStatuses: [Int32] = [0]
  var failMessage: String?
  /// The device or file whose data must be written out before the command counts as done.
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
      text("--flush DEVICE", [.run], "After a success, wait until DEVICE has all its data") {
        $0.run.flushedPath = $1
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
