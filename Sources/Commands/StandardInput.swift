import Input
import Model
import Session
import System

/// Feeds stdin to a program, until the input ends or says `@quit`.
final class StandardInput: Watcher {
  private let source: StreamSource
  private let destination: any Destination
  private let showsLog: Bool

  /// Adds a job for stdin to `program`, and joins the program's loop.
  init(feeding program: Program) {
    if File.standardInput.isTerminal {
      warn(
        "waiting for progress on standard input: type 42, '42% Writing' or @done, and Ctrl-D to end"
      )
    }
    source = StreamSource(
      .standardInput, decoder: program.makeDecoder(isFIFO: false, refuse: warnOnce),
      emit: program.addStream())
    source.thinsFloods = true
    destination = program.destination
    showsLog = program.showsLog
    program.add(self)
  }

  func prepare(_ turn: inout Turn) {
    if !destination.hasQuit { source.prepare(&turn) }
  }

  func handle(_ turn: Turn) {
    guard !source.hasEnded else { return }
    source.handle(turn)
    guard source.hasEnded else { return }
    if !showsLog, let hint = source.hint { warn(hint) }
    destination.endInput()
  }

  /// Leaves a process behind that drains the pipe, because a producer may go on writing after its
  /// `@quit` and must not get SIGPIPE.
  func leaveReaderBehind() {
    guard destination.hasQuit && !source.hasEnded else { return }
    guard File.standardInput.status?.kind == .fifo else { return }
    try? discardInBackground(from: .standardInput)
  }
}
