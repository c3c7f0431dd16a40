import CSystem

package func environment(_ name: String) -> String? {
  guard let value = getenv(name), value.pointee != 0 else { return nil }
  return String(cString: value)
}

/// A child of this process.
package struct Child {
  package enum Change: Equatable {
    case exited(Int32)
    case killed(signal: Int32)
    case stopped
  }

  package let id: Int32

  /// Runs `body` in a copy of this process, which exits with its result. The copy starts with
  /// the signal dispositions that this process inherited, but for SIGPIPE.
  package static func fork(_ body: () -> Int32) throws(Errno) -> Child {
    // Until its handlers are gone, a signal for the copy would be reported to this process.
    var (all, previous) = (sigset_t(), sigset_t())
    sigfillset(&all)
    sigprocmask(SIG_BLOCK, &all, &previous)
    let id = shim_fork()
    let cause = Errno.last
    if id == 0 {
      Signals.restoreInherited()
      Signals.ignore([SIGPIPE])
    }
    sigprocmask(SIG_SETMASK, &previous, nil)
    if id == 0 { _exit(body()) }
    if id < 0 { throw cause }
    return Child(id: id)
  }

  package func send(signal: Int32) { kill(id, signal) }

  /// What happened to it since the last look. Never waits.
  package func change() -> Change? {
    var status: Int32 = 0
    guard waitpid(id, &status, WNOHANG | WUNTRACED) == id else { return nil }
    switch status & 0x7F {
    case 0: return .exited(status >> 8 & 0xFF)
    case 0x7F: return .stopped
    case let signal: return .killed(signal: signal)
    }
  }
}
