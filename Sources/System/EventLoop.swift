import CSystem

package enum Interest {
  case reading
  case writing
  /// How a file in /proc tells that its content has changed.
  case change

  var events: Int16 {
    switch self {
    case .reading: Int16(POLLIN)
    case .writing: Int16(POLLOUT)
    case .change: Int16(POLLPRI)
    }
  }
}

/// A part of a process that waits for something. Each turn of the loop asks it anew, so there
/// is nothing to register or cancel.
package protocol Watcher: AnyObject {
  func prepare(_ turn: inout Turn)
  /// Called after every wait, whatever ended it.
  func handle(_ turn: Turn)
}

/// One turn of an event loop: what to wait for, and then what became ready.
package struct Turn {
  private var requests: [pollfd] = []
  package private(set) var deadline: Seconds = .infinity
  /// When the last wait ended.
  package private(set) var now: Seconds

  package init(now: Seconds = monotonicTime()) { self.now = now }

  package mutating func watch(_ file: File?, for interest: Interest = .reading) {
    guard let file else { return }
    requests.append(pollfd(fd: file.descriptor, events: interest.events, revents: 0))
  }

  package mutating func wake(at time: Seconds) { deadline = min(deadline, time) }

  var isAnyReady: Bool { requests.contains { $0.revents != 0 } }

  /// Also true after a hang-up or an error, which the next read or write then reports.
  package func isReady(_ file: File?, for interest: Interest = .reading) -> Bool {
    guard let descriptor = file?.descriptor else { return false }
    return requests.contains {
      $0.fd == descriptor && $0.events == interest.events && $0.revents != 0
    }
  }

  /// Waits once for any of `watchers`, but not past `limit`, and lets them all act.
  package mutating func run(_ watchers: [any Watcher], limit: Seconds = .infinity) {
    requests.removeAll(keepingCapacity: true)
    deadline = limit
    for watcher in watchers { watcher.prepare(&self) }
    let timeout = deadline.isFinite ? max(0, deadline - monotonicTime()) : max(0, deadline)
    let count = UInt32(requests.count)
    if shim_wait(&requests, count, timeout) < 0 && Errno.last.code != EINTR {
      // The kernel cannot tell what is ready, so everything is tried, at a modest pace.
      sleep(for: min(timeout, 0.01))
      for index in requests.indices { requests[index].revents = requests[index].events }
    }
    now = monotonicTime()
    for watcher in watchers { watcher.handle(self) }
  }
}
