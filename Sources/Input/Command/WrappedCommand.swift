import CSystem
import ProgressModel
import System

/// A command that runs as it would without vitrine, while its output is read for progress.
package final class WrappedCommand: Watcher {
  package struct Options {
    package var arguments: [String] = []
    package var usesTerminal = false
    package var leavesStdout = false
    /// The file whose reading is the progress.
    package var reading: String?

    package init() {}
  }

  private let child: Child
  private var relays: [Relay] = []
  private var monitor: ReadingMonitor?
  private var nextLook = Seconds.infinity
  private let emit: Emit
  package private(set) var ending: Child.Change?
  /// The last lines of stderr that were neither progress nor statistics.
  package private(set) var lastErrors: [String] = []

  /// `rawArguments` are the command's words as the kernel gave them, which need not be UTF-8.
  package init(
    _ options: Options, rawArguments: [UnsafeMutablePointer<CChar>?],
    makeDecoder: (_ isStderr: Bool) -> Decoder,
    emit: @escaping Emit
  ) throws(Failure) {
    let numbers: [Int32] = options.leavesStdout ? [2] : [1, 2]
    var channels: [(reading: File, writing: File)] = []
    for number in numbers {
      channels.append(
        try attempt(
          "make a channel for the command",
          options.usesTerminal ? WrappedCommand.terminal(like: number) : File.pipe()))
    }
    child = try attempt(
      "start the command",
      Child.fork {
        for (number, channel) in zip(numbers, channels) { dup2(channel.writing.descriptor, number) }
        Signals.restoreInherited()
        if let name = rawArguments.first ?? nil { execvp(name, rawArguments + [nil]) }
        let cause = Errno.last
        warn(
          "\(options.arguments.first ?? ""): \(cause.code == ENOENT ? "command not found" : cause.text)"
        )
        return cause.code == ENOENT ? 127 : 126
      })
    self.emit = emit
    monitor = options.reading.map { [child] in ReadingMonitor(path: $0, root: child.id) }
    if monitor != nil { nextLook = monotonicTime() + 0.05 }
    relays = zip(numbers, channels).map { number, channel in
      Relay(
        from: channel.reading, to: File(borrowing: number), isData: number == 1,
        decoder: makeDecoder(number == 2)
      ) {
        self.pass($0, isFromStderr: number == 2)
      }
    }
  }

  /// One for each stream, so that they stay apart. Neither is a controlling terminal, so the
  /// command keeps its stdin and its place in job control.
  private static func terminal(like number: Int32) throws(Errno) -> (reading: File, writing: File) {
    let master = try File.open("/dev/ptmx", O_RDWR)
    try systemCall { unlockpt(master.descriptor) }
    guard let name = ptsname(master.descriptor) else { throw Errno.last }
    let slave = try File.open(String(cString: name), O_RDWR)
    var (modes, size) = (termios(), winsize())
    tcgetattr(slave.descriptor, &modes)
    // It would turn each LF into CR LF.
    modes.c_oflag &= ~tcflag_t(OPOST)
    tcsetattr(slave.descriptor, TCSANOW, &modes)
    File(borrowing: number).control(TIOCGWINSZ, &size)
    if size.ws_col == 0 { (size.ws_col, size.ws_row) = (80, 24) }
    slave.control(TIOCSWINSZ, &size)
    return (master, slave)
  }

  private func pass(_ event: Event, isFromStderr: Bool) {
    switch event {
    case .log(let line):
      if isFromStderr { lastErrors = lastErrors.suffix(Limits.failureLines - 1) + [line] }
      emit(event)
    case .progress, .amount, .busy: if monitor == nil { emit(event) }
    // The exit status alone decides the outcome, and when all is over.
    case .done(let text), .fail(let text): if let text { emit(.message(text)) }
    case .quit, .commandStarted: break
    default: emit(event)
    }
  }

  package var hasEnded: Bool { ending != nil }
  /// Why some of its stdout could not be written, if so.
  package var loss: Errno? { relays.compactMap { $0.loss }.first }

  package func send(signal: Int32) { if ending == nil { child.send(signal: signal) } }

  package func prepare(_ turn: inout Turn) {
    for relay in relays { relay.prepare(&turn) }
    turn.wake(at: nextLook)
  }

  package func handle(_ turn: Turn) {
    for relay in relays { relay.handle(turn) }
    if turn.now >= nextLook {
      if let event = monitor?.look() { emit(event) }
      nextLook = turn.now + ReadingMonitor.interval
    }
    if ending == nil, let change = child.change(), change != .stopped { ending = change }
  }

  /// Passes the rest of its output on, once it has ended.
  package func finish(isInterrupted: () -> Bool) {
    for relay in relays { relay.finish(isInterrupted: isInterrupted) }
  }
}
