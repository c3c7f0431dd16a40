import CSystem

/// A child of this process.
package struct Child {
  /// How a child has ended or paused.
  package enum Change: Equatable {
    case exited(Int32)
    case killed(signal: Int32)
    case stopped
  }

  /// The process ID.
  package let id: Int32

  /// Runs `body` in a copy of this process, which exits with the status that `body` returns.
  ///
  /// The copy starts with its signals blocked, and must unblock those that it wants.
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

  /// What has happened to the child since the last call, or nil if nothing has. This never waits.
  package func pollChange() throws(Errno) -> Change? {
    var status: Int32 = 0
    let changedProcess = try systemCall { waitpid(id, &status, WNOHANG | WUNTRACED) }
    return changedProcess == id ? Change(waitStatus: status) : nil
  }

  /// Waits for the child to end, and returns whether it has exited with 0.
  package func waitForSuccess() -> Bool {
    var status: Int32 = -1
    _ = try? systemCall { waitpid(id, &status, 0) }
    return status == 0
  }

  /// Kills the child and waits briefly for it to go, so that it leaves no entry in the process
  /// table.
  package func killAndCollect() {
    let pause: Seconds = 0.0002
    let patience: Seconds = 0.05
    let deadline = monotonicTime() + patience
    send(signal: SIGKILL)
    while waitpid(id, nil, WNOHANG) == 0 && monotonicTime() < deadline { sleep(for: pause) }
  }

  /// The processor time that the child has used so far, or nil if the kernel does not tell.
  package var processorTime: Seconds? {
    var clock = clockid_t()
    guard clock_getcpuclockid(id, &clock) == 0 else { return nil }
    return time(on: clock)
  }
}

/// Returns `words` as the `exec` functions take them. They are never freed.
package func argumentVector(_ words: [String]) -> [UnsafeMutablePointer<CChar>?] {
  words.map { strdup($0) } + [nil]
}

extension Child.Change {
  init(waitStatus: Int32) {
    if shim_has_exited(waitStatus) {
      self = .exited(shim_exit_status(waitStatus))
    } else if shim_has_stopped(waitStatus) {
      self = .stopped
    } else {
      self = .killed(signal: shim_killing_signal(waitStatus))
    }
  }
}
