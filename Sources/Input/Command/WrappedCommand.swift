import CSystem
import Formats
import Model
import System

/// A command that runs as it would without vitrine, while its output is read for progress.
package final class WrappedCommand: Watcher {
  package struct Options {
    package enum Terminal {
      case none
      /// `--pty`. It is no controlling terminal, so the command keeps its place in job control.
      case forOutput
      /// `--ctty`.
      case controlling
    }

    package var arguments: [String] = []
    package var terminal = Terminal.none
    package var leavesStdout = false
    /// The file whose reading is the progress.
    package var reading: String?
    /// Those that `receive` will be given.
    package var signals: [Int32] = []

    package init() {}
  }

  private static let notFoundStatus: Int32 = 127
  private static let cannotStartStatus: Int32 = 126
  /// Where the kernel would not say how the command is, it is asked again after this time.
  private static let retryInterval: Seconds = 0.02

  package private(set) var ending: Child.Change?
  /// The last lines of stderr that were neither progress nor statistics.
  package private(set) var lastErrors: [String] = []
  private let child: Child
  private let terminal: Options.Terminal
  private let router: SignalRouter
  private let emit: Emit
  private var relays: [(stream: Int32, relay: Relay)] = []
  private var keys: KeyRelay?
  private var monitor: ReadingMonitor?
  private var retryAt = Seconds.infinity
  private var isStopped = false
  private var isAskedToStop = false

  /// `rawArguments` are the command's words as the kernel gave them, which need not be UTF-8.
  package init(
    _ options: Options, rawArguments: [UnsafeMutablePointer<CChar>?],
    makeDecoder: (_ isStderr: Bool) -> Decoder, emit: @escaping Emit
  ) throws(Failure) {
    let router = SignalRouter(watching: options.signals)
    var channels: [Channel] = []
    for stream in options.leavesStdout ? [STDERR_FILENO] : [STDOUT_FILENO, STDERR_FILENO]
    where !Descriptors.closedAtStart.contains(stream) {
      channels.append(
        try attempt(
          "make a channel for the command",
          Channel(for: stream, isTerminal: options.terminal != .none)))
    }
    func fork() throws(Errno) -> Child {
      try Child.fork { WrappedCommand.execute(rawArguments, options, channels) }
    }
    if let started = try? fork() {
      child = started
    } else {
      router.dismissWitness()
      child = try attempt("start the command", fork())
    }
    self.router = router
    self.emit = emit
    terminal = options.terminal
    monitor = options.reading.map { [child] in ReadingMonitor(path: $0, root: child.id) }
    if terminal == .controlling, let first = channels.first { keys = KeyRelay(to: first.ours) }
    for channel in channels {
      let isStderr = channel.stream == STDERR_FILENO
      let relay = Relay(channel, decoder: makeDecoder(isStderr)) {
        self.pass($0, isFromStderr: isStderr)
      }
      relays.append((channel.stream, relay))
    }
    // Whoever is at their other ends must notice when the command closes them.
    Descriptors.release(STDIN_FILENO)
    if options.leavesStdout { Descriptors.release(STDOUT_FILENO) }
    Descriptors.closeInherited()
  }

  /// Runs in the new process, and returns only if the command cannot be started.
  private static func execute(
    _ rawArguments: [UnsafeMutablePointer<CChar>?], _ options: Options, _ channels: [Channel]
  ) -> Int32 {
    do throws(Errno) {
      if options.terminal == .controlling, let terminal = channels.first?.theirs {
        try systemCall { setsid() }
        terminal.control(TIOCSCTTY, value: 0)
        if File.standardInput.isTerminal { dup2(terminal.descriptor, STDIN_FILENO) }
      }
      for channel in channels { try systemCall { dup2(channel.theirs.descriptor, channel.stream) } }
      for stream in Descriptors.closedAtStart { close(stream) }
      Signals.restoreInherited()
      if let name = rawArguments.first ?? nil { execvp(name, rawArguments + [nil]) }
      throw Errno.last
    } catch {
      let isMissing = error.code == ENOENT
      warn("\(options.arguments.first ?? ""): \(isMissing ? "command not found" : error.text)")
      return isMissing ? notFoundStatus : cannotStartStatus
    }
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

  /// It has ended, and all its output has been passed on.
  package var isOver: Bool { ending != nil && relays.allSatisfy { $0.relay.isDrained } }
  /// Why some of its output did not arrive, if so.
  package var loss: Errno? { relays.compactMap { $0.relay.loss }.first }

  /// Sees to it that the command gets, exactly once, a signal that we got.
  package func receive(_ signal: Signals.Received) {
    switch signal.number {
    case SIGWINCH where terminal != .none: return resize()
    case SIGTSTP: isAskedToStop = true
    case SIGCONT:
      isAskedToStop = false
      isStopped = false
      keys?.takeKeyboard()
    default: break
    }
    // A terminal sends these to the whole group, which is known even with no witness.
    let isFromTerminal =
      signal.isFromKernel && [SIGINT, SIGQUIT, SIGTSTP, SIGWINCH].contains(signal.number)
    router.add(signal.number, isKnownToBeGroups: isFromTerminal, at: monotonicTime())
  }

  private func passOn(_ arrival: SignalRouter.Arrival) {
    if arrival.addressee == .wholeGroup {
      guard getpgid(child.id) != getpgrp() else { return }
      // We took the command out of our group, so its children have missed the signal too.
      if terminal == .controlling && killpg(child.id, arrival.signal) == 0 { return }
    }
    send(arrival.signal)
  }

  /// For a signal that the command cannot have got.
  package func send(_ signal: Int32) {
    if ending == nil { child.send(signal: signal) }
  }

  private func resize() {
    for (stream, relay) in relays {
      if let source = relay.source { Channel.copySize(ofStream: stream, to: source) }
    }
    // The command may have asked for the size before it was copied. Its own terminal tells it.
    if terminal == .forOutput { send(SIGWINCH) }
  }

  package func prepare(_ turn: inout Turn) {
    for (_, relay) in relays { relay.prepare(&turn) }
    guard ending == nil else { return }
    router.prepare(&turn)
    keys?.prepare(&turn)
    turn.wake(at: min(retryAt, monitor?.nextLook ?? .infinity))
  }

  package func handle(_ turn: Turn) {
    if ending == nil { watchCommand(turn) }
    for (_, relay) in relays { relay.handle(turn) }
  }

  private func watchCommand(_ turn: Turn) {
    for arrival in router.handle(turn) { passOn(arrival) }
    keys?.handle(turn)
    if let event = monitor?.look(at: turn.now) { emit(event) }
    do {
      retryAt = .infinity
      let change = try child.change()
      if change == .stopped { isStopped = true } else if let change { end(change) }
    } catch {
      retryAt = turn.now + WrappedCommand.retryInterval
    }
    // The calling shell sees only us, so we stop if the command does, and not otherwise.
    guard isStopped && isAskedToStop && ending == nil else { return }
    isAskedToStop = false
    keys?.giveKeyboardBack()
    Signals.suspend()
  }

  private func end(_ change: Child.Change) {
    ending = change
    keys?.giveKeyboardBack()
    keys = nil
    router.dismissWitness()
    for (_, relay) in relays { relay.drain() }
  }

  /// Called once it `isOver`, or to give the rest of its output up.
  package func finish() {
    for (_, relay) in relays { relay.finish() }
    Descriptors.release(STDOUT_FILENO)
  }
}
