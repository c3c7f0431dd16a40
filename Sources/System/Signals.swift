import CSystem

/// Turns signals into events of the loop.
///
/// The caught signals are blocked, so no handler runs. They are read from `file` instead.
package final class Signals {
  /// One signal that has arrived.
  package struct Received {
    package let number: Int32
    /// Whether the kernel raised the signal, as it does for a key on a terminal. This is false for
    /// a signal that was sent with `kill`.
    package let isFromKernel: Bool
    /// The ID of the process that sent the signal, or 0 if no process did.
    package let sender: Int32
  }

  /// The signals that mean a crash. The kernel does not let them wait.
  package static var faults: [Int32] { [SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGABRT, SIGFPE] }
  /// The signals from SIGRTMIN to SIGRTMAX.
  package static var realTime: [Int32] {
    Array(shim_first_real_time_signal()...shim_last_real_time_signal())
  }

  /// The signals whose action `setUp` changes.
  private static var adjusted: [Int32] { [SIGPIPE, SIGXFSZ, SIGCHLD, SHIM_WAKE_SIGNAL] }
  /// A shell reports death by a signal as this number plus the signal's.
  private static let shellStatusBase: Int32 = 128

  /// Bit N is set if N is one of the `adjusted` signals, and was ignored when this process started.
  nonisolated(unsafe) private static var ignoredAtStart: UInt32 = 0
  nonisolated(unsafe) private static var blockedAtStart = sigset_t()

  /// This file is ready for reading while a caught signal is waiting.
  package let file: File

  /// Blocks these signals, so that from here on they wait until `next` takes them.
  package init(catching numbers: [Int32]) throws(Errno) {
    var caught = Signals.set(of: numbers)
    let descriptor = try systemCall { signalfd(-1, &caught, Int32(SFD_NONBLOCK | SFD_CLOEXEC)) }
    file = File(owning: descriptor)
    try systemCall { sigprocmask(SIG_BLOCK, &caught, nil) }
  }

  /// Takes the next waiting signal, or returns nil if none is waiting.
  package func next() -> Received? {
    var details = signalfd_siginfo()
    let size = MemoryLayout<signalfd_siginfo>.size
    guard read(file.descriptor, &details, size) == size else { return nil }
    return Received(
      number: Int32(truncatingIfNeeded: details.ssi_signo),
      isFromKernel: details.ssi_code == Int32(SI_KERNEL),
      sender: Int32(truncatingIfNeeded: details.ssi_pid))
  }

  // MARK: The settings of the whole process

  /// Remembers which signals were ignored or blocked at the start, and makes a failed write return
  /// an error instead of killing this process.
  package static func setUp() {
    for number in adjusted where shim_is_ignored(number) != 0 {
      ignoredAtStart |= 1 << UInt32(number)
    }
    // The wake signal only has to interrupt `File.write(briefly:)`, so its handler is empty.
    var wake = set(of: [SHIM_WAKE_SIGNAL])
    sigprocmask(SIG_UNBLOCK, &wake, &blockedAtStart)
    shim_catch(SHIM_WAKE_SIGNAL) { _, _, _ in }
    ignore([SIGPIPE, SIGXFSZ])
    // While SIGCHLD is ignored, the kernel throws a child's exit status away.
    shim_default(SIGCHLD)
  }

  package static func wasIgnoredAtStart(_ number: Int32) -> Bool {
    guard adjusted.contains(number) else { return shim_is_ignored(number) != 0 }
    return ignoredAtStart & (1 << UInt32(number)) != 0
  }

  /// Puts back the signal actions and the mask that this process inherited, so that a command
  /// starts as it would have without vitrine.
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
  package static func whileBlocked<Result>(_ body: () -> Result) -> Result {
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
    // The signal waits while it is blocked, so the process stops at the moment of unblocking.
    raise(SIGTSTP)
    sigprocmask(SIG_UNBLOCK, &stop, nil)
    sigprocmask(SIG_BLOCK, &stop, nil)
  }

  /// Ends this process by a signal, so that its parent sees that signal as the cause.
  package static func die(of number: Int32) -> Never {
    shim_default(number)
    unblock([number])
    raise(number)
    _exit(shellStatus(forSignal: number))
  }

  /// The exit status that a shell gives for a process that this signal killed.
  package static func shellStatus(forSignal number: Int32) -> Int32 { shellStatusBase + number }

  private static func set(of numbers: [Int32]) -> sigset_t {
    var set = sigset_t()
    for number in numbers { sigaddset(&set, number) }
    return set
  }
}
