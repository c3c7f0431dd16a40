import CSystem

/// Turns signals into events of the loop. While it lives they are blocked, so no handler runs.
package final class Signals {
  package struct Received {
    package let number: Int32
    /// Raised by the kernel, for example for a key on a terminal, and not sent with `kill`.
    package let isFromKernel: Bool
    /// The process that sent it, or 0.
    package let sender: Int32
  }

  /// The signals that mean a crash. The kernel does not let them wait.
  package static var faults: [Int32] { [SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGABRT, SIGFPE] }
  package static var realTime: [Int32] {
    Array(shim_first_real_time_signal()...shim_last_real_time_signal())
  }

  /// Those whose action `setUp` changes.
  private static var adjusted: [Int32] { [SIGPIPE, SIGXFSZ, SIGCHLD, SHIM_WAKE_SIGNAL] }
  /// The signals below this one are remembered in `ignoredAtStart`, a bit for each.
  private static let firstUnremembered: Int32 = 32

  nonisolated(unsafe) private static var ignoredAtStart: UInt32 = 0
  nonisolated(unsafe) private static var blockedAtStart = sigset_t()

  package let file: File

  package init(catching numbers: [Int32]) throws(Errno) {
    var caught = Signals.set(of: numbers)
    file = File(
      owning: try systemCall { signalfd(-1, &caught, Int32(SFD_NONBLOCK | SFD_CLOEXEC)) })
    try systemCall { sigprocmask(SIG_BLOCK, &caught, nil) }
  }

  package func next() -> Received? {
    var details = signalfd_siginfo()
    let size = MemoryLayout<signalfd_siginfo>.size
    guard read(file.descriptor, &details, size) == size else { return nil }
    return Received(
      number: Int32(truncatingIfNeeded: details.ssi_signo),
      isFromKernel: details.ssi_code == Int32(SI_KERNEL),
      sender: Int32(truncatingIfNeeded: details.ssi_pid))
  }

  /// Remembers what this process inherited, and makes a failed write an error instead of a death.
  package static func setUp() {
    for number in 1..<firstUnremembered where shim_is_ignored(number) != 0 {
      ignoredAtStart |= 1 << UInt32(number)
    }
    var wake = set(of: [SHIM_WAKE_SIGNAL])
    sigprocmask(SIG_UNBLOCK, &wake, &blockedAtStart)
    shim_catch(SHIM_WAKE_SIGNAL) { _, _, _ in }
    ignore([SIGPIPE, SIGXFSZ])
    // While this one is ignored, the kernel throws a child's exit status away.
    shim_default(SIGCHLD)
  }

  package static func wasIgnoredAtStart(_ number: Int32) -> Bool {
    ignoredAtStart & 1 << UInt32(number) != 0
  }

  /// For a command, which should start as it would have without vitrine.
  package static func restoreInherited() {
    for number in adjusted {
      if wasIgnoredAtStart(number) {
        shim_ignore(number)
      } else {
        shim_default(number)
      }
    }
    sigprocmask(SIG_SETMASK, &blockedAtStart, nil)
  }

  package static func ignore(_ numbers: [Int32]) {
    for number in numbers { shim_ignore(number) }
  }

  package static func useDefaultAction(for numbers: [Int32]) {
    for number in numbers { shim_default(number) }
  }

  package static func unblock(_ numbers: [Int32]) {
    var chosen = set(of: numbers)
    sigprocmask(SIG_UNBLOCK, &chosen, nil)
  }

  /// Runs `body` while no signal can be delivered, apart from the one that ends a blocked write.
  static func whileBlocked<Result>(_ body: () -> Result) -> Result {
    var all = sigset_t()
    var previous = sigset_t()
    sigfillset(&all)
    sigdelset(&all, SHIM_WAKE_SIGNAL)
    let isBlocked = sigprocmask(SIG_BLOCK, &all, &previous) == 0
    let result = body()
    if isBlocked { sigprocmask(SIG_SETMASK, &previous, nil) }
    return result
  }

  /// Stops this process as Ctrl-Z does, and returns when it is continued.
  package static func suspend() {
    var stop = set(of: [SIGTSTP])
    raise(SIGTSTP)
    sigprocmask(SIG_UNBLOCK, &stop, nil)
    sigprocmask(SIG_BLOCK, &stop, nil)
  }

  /// Ends this process so that its parent sees which signal did it.
  package static func die(of number: Int32) -> Never {
    shim_default(number)
    unblock([number])
    raise(number)
    _exit(shellStatus(forSignal: number))
  }

  /// The exit status that a shell gives for a process that this signal killed.
  package static func shellStatus(forSignal number: Int32) -> Int32 { 128 + number }

  private static func set(of numbers: [Int32]) -> sigset_t {
    var set = sigset_t()
    for number in numbers { sigaddset(&set, number) }
    return set
  }
}

/// Passes each signal to a closure, in the loop.
package final class SignalWatcher: Watcher {
  private let signals: Signals?
  private let receive: (Signals.Received) -> Void

  package init(_ signals: Signals?, receive: @escaping (Signals.Received) -> Void) {
    self.signals = signals
    self.receive = receive
  }

  package func prepare(_ turn: inout Turn) { turn.watch(signals?.file) }

  package func handle(_ turn: Turn) {
    guard turn.isReady(signals?.file) else { return }
    while let signal = signals?.next() { receive(signal) }
  }
}
