import CSystem
import Formats
import Model
import Storage
import System

/// A command that runs as it would without vitrine, while its output is read for progress.
package final class WrappedCommand: Watcher {
  /// How the command is to be run and watched.
  package struct Options {
    /// The pseudo-terminal that the command gets, if any.
    package enum Terminal {
      /// The command writes to pipes.
      case none
      /// With `--pty`, the terminal only takes the output. It is not a controlling terminal, so the
      /// command keeps its place in job control.
      case forOutput
      /// With `--ctty`, the terminal is also the command's controlling terminal.
      case controlling
    }

    package var arguments: [String] = []
    package var terminal = Terminal.none
    /// Whether the command keeps our stdout as it is, so that only its stderr is read.
    package var leavesStdout = false
    /// The path of a file whose reading is the progress, for `--reading`.
    package var reading: String?
    /// The signals that `receive` will be given.
    package var signals: [Int32] = []

    package init() {}
  }

  // These are the exit statuses that a shell gives for a command that it cannot run.
  private static let notFoundStatus: Int32 = 127
  private static let cannotStartStatus: Int32 = 126
  /// If the kernel fails to report the command's state, it is asked again after this time.
  private static let retryInterval: Seconds = 0.02

  /// How the command has ended, or nil while it runs.
  package private(set) var ending: Child.Change?
  /// The last lines of stderr that were neither progress nor statistics.
  package private(set) var lastErrorLines: [String] = []
  private let child: Child
  private let terminal: Options.Terminal
  private let router: SignalRouter
  private let emit: Emit
  private let storage: StorageWatch?
  private var relays: [Relay] = []
  private var keys: KeyRelay?
  private var monitor: ReadingMonitor?
  private var retryAt = Seconds.infinity
  /// Whether a signal has stopped the command.
  private var isStopped = false
  /// Whether we got a SIGTSTP, and have not yet stopped for it or been continued.
  private var isAskedToSuspend = false

  /// Starts the command. `rawArguments` are its words as the kernel gave them, which need not be
  /// UTF-8.
  package init(
    _ options: Options, rawArguments: [UnsafeMutablePointer<CChar>?],
    makeDecoder: (_ isStderr: Bool) -> Decoder, storage: StorageWatch?, emit: @escaping Emit
  ) throws(Failure) {
    monitor = options.reading.map { ReadingMonitor(path: $0) }
    let router = SignalRouter(watching: options.signals)
    let channels = try WrappedCommand.makeChannels(options)
    func fork() throws(Errno) -> Child {
      try Child.fork { WrappedCommand.execute(rawArguments, options, channels) }
    }
    if let started = try? fork() {
      child = started
    } else {
      // The witness may have taken the last place in the process table.
      router.dismissWitness()
      child = try attempt("start the command", fork())
    }
    self.router = router
    self.emit = emit
    terminal = options.terminal
    self.storage = storage
    monitor?.family.root = child.id
    storage?.begin(command: child.id)
    if terminal == .controlling, let first = channels.first { keys = KeyRelay(to: first.ours) }
    for channel in channels {
      let isStderr = channel.stream == STDERR_FILENO
      let relay = Relay(channel, decoder: makeDecoder(isStderr)) {
        self.pass($0, isFromStderr: isStderr)
      }
      relays.append(relay)
    }
    // Whoever is at the other end of these descriptors must notice when the command closes them, so
    // this process lets go of its own copies.
    Descriptors.closeUnlessTerminal(STDIN_FILENO)
    if options.leavesStdout { Descriptors.closeUnlessTerminal(STDOUT_FILENO) }
    Descriptors.closeInherited()
  }

  /// Has `makeWay` called before any of the command's output is written to the terminal `device`.
  package func share(terminal device: UInt32, makeWay: @escaping (_ endsLine: Bool) -> Void) {
    for relay in relays where shim_terminal_device(relay.stream) == device {
      relay.willWrite = makeWay
    }
  }

  /// Makes a channel for each output stream that is to be read, unless our caller had closed it.
  private static func makeChannels(_ options: Options) throws(Failure) -> [Channel] {
    let streams = options.leavesStdout ? [STDERR_FILENO] : [STDOUT_FILENO, STDERR_FILENO]
    let isTerminal = options.terminal != .none
    var channels: [Channel] = []
    for stream in streams where !Descriptors.closedAtStart.contains(stream) {
      let channel = try attempt(
        "make a channel for the command", Channel(for: stream, isTerminal: isTerminal))
      channels.append(channel)
    }
    return channels
  }

  /// Runs in the new process, and returns an exit status only if the command cannot be started.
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
      warn(
        "cannot run \(options.arguments.first ?? ""): \(isMissing ? "command not found" : error.text)"
      )
      return isMissing ? notFoundStatus : cannotStartStatus
    }
  }

  /// Emits an event that was found in the command's output, as far as a command may cause it.
  private func pass(_ event: Event, isFromStderr: Bool) {
    if isFromStderr, case .log(let line) = event {
      lastErrorLines = lastErrorLines.suffix(Limits.failureLines - 1) + [line]
    }
    let isReplacedByMonitor = monitor != nil && event.change?.sort == .value
    // A run has one command, which no output can start again.
    if !isReplacedByMonitor && event != .commandStarted { report(event, isReading: false) }
  }

  private func report(_ event: Event, isReading: Bool) {
    if let storage { storage.take(event, isReading: isReading) } else { emit(event) }
  }

  /// Whether the command has ended, and all its output has been passed on.
  package var isOver: Bool { ending != nil && relays.allSatisfy { $0.isDrained } }

  /// Why some of the command's output did not arrive, or nil if none was lost.
  package var loss: Errno? { relays.compactMap { $0.loss }.first }

  /// Makes sure that the command gets, exactly once, a signal that we got.
  package func receive(_ signal: Signals.Received) {
    guard signal.number != SIGWINCH || terminal == .none else { return resize() }
    followJobControl(signal.number)
    // A terminal sends these signals to the whole group, which is known even with no witness.
    let isFromTerminal =
      signal.isFromKernel && [SIGINT, SIGQUIT, SIGTSTP, SIGWINCH].contains(signal.number)
    router.add(signal.number, isKnownToReachGroup: isFromTerminal, at: monotonicTime())
  }

  /// Passes on a signal that came while the command was being started.
  package func receiveEarly(_ signal: Int32) {
    followJobControl(signal)
    send(signal)
  }

  private func followJobControl(_ signal: Int32) {
    switch signal {
    case SIGTSTP: isAskedToSuspend = true
    case SIGCONT:
      isAskedToSuspend = false
      isStopped = false
      keys?.takeKeyboard()
    default: break
    }
  }

  /// Sends a signal on to the command, unless the command has got it as a member of our group.
  private func passOn(_ arrival: SignalRouter.Arrival) {
    if arrival.addressee == .wholeGroup {
      let isInOurGroup = getpgid(child.id) == getpgrp()
      if isInOurGroup { return }
      if terminal == .controlling {
        // We took the command out of our group, so its children have missed the signal too.
        let hasReachedItsGroup = killpg(child.id, arrival.signal) == 0
        if hasReachedItsGroup { return }
      }
    }
    send(arrival.signal)
  }

  /// Sends a signal straight to the command. This is for a signal that it cannot have got already.
  private func send(_ signal: Int32) {
    if ending == nil { child.send(signal: signal) }
  }

  /// Copies our window size to the command's terminals.
  private func resize() {
    for relay in relays {
      if let source = relay.source { Channel.copySize(ofStream: relay.stream, to: source) }
    }
    // The command may have asked for the size before it was copied, so it is signalled again. A
    // controlling terminal sends that signal by itself.
    if terminal == .forOutput { send(SIGWINCH) }
  }

  package func prepare(_ turn: inout Turn) {
    for relay in relays { relay.prepare(&turn) }
    guard ending == nil else { return }
    router.prepare(&turn)
    keys?.prepare(&turn)
    turn.wake(at: min(retryAt, monitor?.nextLook ?? .infinity))
  }

  package func handle(_ turn: Turn) {
    if ending == nil { watchCommand(turn) }
    for relay in relays {
      relay.handle(turn)
      if relay.stream == STDOUT_FILENO { storage?.note(relayed: relay.passedOn) }
    }
  }

  private func watchCommand(_ turn: Turn) {
    for arrival in router.handle(turn) { passOn(arrival) }
    keys?.handle(turn)
    if let event = monitor?.look(at: turn.now) { report(event, isReading: true) }
    checkChild(at: turn.now)
    // The calling shell sees only us, so we stop if the command does, and not otherwise.
    guard isStopped && isAskedToSuspend && ending == nil else { return }
    isAskedToSuspend = false
    keys?.giveKeyboardBack()
    Signals.suspend()
  }

  /// Asks the kernel whether the command has stopped or ended.
  private func checkChild(at now: Seconds) {
    retryAt = .infinity
    do {
      guard let change = try child.pollChange() else { return }
      if change == .stopped {
        isStopped = true
      } else {
        end(change)
      }
    } catch {
      retryAt = now + WrappedCommand.retryInterval
    }
  }

  private func end(_ change: Child.Change) {
    ending = change
    keys?.giveKeyboardBack()
    keys = nil
    router.dismissWitness()
    for relay in relays { relay.startDraining() }
  }

  /// Stops passing output on. Call this once `isOver` is true, or earlier to give up the rest of
  /// the output.
  package func finish() {
    for relay in relays { relay.finish() }
    Descriptors.closeUnlessTerminal(STDOUT_FILENO)
  }
}
