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

/// The descriptor table of this process.
package enum Descriptors {
  /// Opens /dev/null in place of a closed standard stream, so that no file of ours gets its
  /// number and is written to by mistake.
  package static func fillStandardStreams() {
    for number in Int32(0)...2 where shim_fcntl(number, F_GETFD, 0) == -1 {
      _ = shim_openat(AT_FDCWD, "/dev/null", O_RDWR, 0)
    }
  }

  package static func silence(_ numbers: [Int32]) {
    // An early initramfs may have no /dev/null; a pipe with no other end does as well.
    guard let null = (try? File.open("/dev/null", O_RDWR)) ?? (try? File.pipe().reading) else {
      return
    }
    for number in numbers { dup2(null.descriptor, number) }
  }

  /// Closes all but the standard streams and `kept`. Their owners must never be released after.
  package static func closeAll(except kept: [File]) {
    var first: UInt32 = 3
    for next in kept.map({ UInt32($0.descriptor) }).sorted() + [.max] where next >= first {
      if next > first && shim_close_range(first, next - 1) != 0 {
        // close_range came with Linux 5.9.
        for number in first..<max(first, min(next, 1024)) { close(Int32(number)) }
      }
      first = next &+ 1
    }
  }
}
