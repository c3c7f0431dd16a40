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
  /// its signals blocked, and unblocks those that it wants.
  package static func fork(_ body: () -> Int32) throws(Errno) -> Child {
    var cause = Errno(0)
    let id = Signals.whileBlocked {
      let id = shim_fork()
      cause = Errno.last
      if id == 0 { _exit(body()) }
      return id
    }
    if id < 0 { throw cause }
    return Child(id: id)
  }

  package func send(signal: Int32) { kill(id, signal) }

  /// What happened to it since the last look. Never waits.
  package func change() throws(Errno) -> Change? {
    var status: Int32 = 0
    guard try systemCall({ waitpid(id, &status, WNOHANG | WUNTRACED) }) == id else { return nil }
    switch status & 0x7F {
    case 0: return .exited(status >> 8 & 0xFF)
    case 0x7F: return .stopped
    case let signal: return .killed(signal: signal)
    }
  }

  /// Kills it, and waits a moment for it to go, so that it leaves no entry in the process table.
  package func killAndCollect() {
    let pause: Seconds = 0.0002
    let deadline = monotonicTime() + 0.05
    send(signal: SIGKILL)
    while waitpid(id, nil, WNOHANG) == 0 && monotonicTime() < deadline { sleep(for: pause) }
  }

  /// How much it has computed so far.
  package var processorTime: Seconds? {
    var clock = clockid_t()
    return clock_getcpuclockid(id, &clock) == 0 ? time(on: clock) : nil
  }
}

/// What /proc tells about other processes. Without /proc it tells nothing.
package enum Processes {
  package static var all: [Int32] { Path.names(in: "/proc").compactMap { Int32($0) } }

  package static func parent(of process: Int32) -> Int32? {
    // The name in brackets may hold anything, so the fields are counted from its end.
    let afterName = Path.text(of: "/proc/\(process)/stat").fields(separatedBy: ")").last
    return afterName?.fields(separatedBy: " ").dropFirst().first.flatMap { Int32($0) }
  }

  /// Its parent, that one's parent, and so on.
  package static func ancestors(of process: Int32, atMost limit: Int) -> [Int32] {
    var found: [Int32] = []
    while found.count < limit, let next = parent(of: found.last ?? process), next > 0 {
      found.append(next)
    }
    return found
  }

  package static func arguments(of process: Int32) -> [String] {
    Path.text(of: "/proc/\(process)/cmdline").fields(separatedBy: "\0")
  }
}
