import CSystem

/// What a file can become ready for.
package enum Interest {
  case reading
  case writing
  /// The content of a file in /proc has changed.
  case change
  /// A display has an event to read, as it does after each frame.
  case frame

  /// The bits that ask `poll` for this interest.
  var events: Int16 {
    switch self {
    case .reading: Int16(POLLIN)
    case .writing: Int16(POLLOUT)
    case .change: Int16(POLLPRI)
    // For a DRM device this means the same as POLLIN, but it lets `hasNews` tell them apart.
    case .frame: Int16(POLLRDNORM)
    }
  }
}

/// A part of a process that waits for files or for a time.
///
/// Each turn of the loop asks every watcher anew what it waits for, so there is nothing to register
/// or to cancel.
package protocol Watcher: AnyObject {
  /// Tells `turn` which files and which time this watcher waits for.
  func prepare(_ turn: inout Turn)
  /// Acts on whatever is ready or due. This is called after every wait, whatever ended the wait.
  func handle(_ turn: Turn)
}

/// One turn of an event loop: first what to wait for, and then what became ready.
///
/// A process keeps one `Turn` and runs it again and again:
///
///     var turn = Turn()
///     while !isFinished { turn.run([reader, animation]) }
///
/// Suppose that a turn starts at the time 10.000.
///
/// 1. In `prepare`, the reader calls `watch(socket)` and the animation calls `wake(at: 10.016)`.
/// 2. The turn sleeps in `ppoll` for 16 ms at most. A packet ends the sleep after 5 ms, so `now`
///    becomes 10.005.
/// 3. In `handle`, the reader finds that `isReady(socket)` is true, and reads the packet. The
///    animation finds that `now` is before 10.016, and does nothing.
///
/// The next turn starts with no requests. The animation asks for 10.016 again, and that turn sleeps
/// for the remaining 11 ms.
package struct Turn {
  /// How long a turn sleeps at most after `ppoll` itself has failed.
  private static let pauseAfterFailure: Seconds = 0.01

  /// Before the wait these are the files to wait for, and after it the ones that are ready.
  private var requests: [pollfd] = []
  /// The earliest time at which any watcher has asked to be woken.
  package private(set) var deadline: Seconds = .infinity
  /// When the last wait ended.
  package private(set) var now: Seconds

  package init(now: Seconds = monotonicTime()) { self.now = now }

  /// Makes the wait end when `file` is ready. A nil file is ignored.
  package mutating func watch(_ file: File?, for interest: Interest = .reading) {
    guard let file else { return }
    requests.append(pollfd(fd: file.descriptor, events: interest.events, revents: 0))
  }

  /// Makes the wait end at `time` at the latest.
  package mutating func wake(at time: Seconds) { deadline = min(deadline, time) }

  /// Whether the wait ended for more than the time or the end of a frame.
  var hasNews: Bool { requests.contains { $0.events != Interest.frame.events } }

  /// Whether `file` was watched for `interest` and became ready.
  ///
  /// A file also counts as ready after a hang-up or an error, which the next read or write reports.
  package func isReady(_ file: File?, for interest: Interest = .reading) -> Bool {
    guard let descriptor = file?.descriptor else { return false }
    return requests.contains { $0.fd == descriptor && $0.events == interest.events }
  }

  /// Waits once for any of `watchers`, but not past `limit`, and then lets each act in order.
  package mutating func run(_ watchers: [any Watcher], limit: Seconds = .infinity) {
    requests.removeAll(keepingCapacity: true)
    deadline = limit
    for watcher in watchers { watcher.prepare(&self) }
    waitForRequests()
    requests.removeAll { $0.revents == 0 }
    now = monotonicTime()
    for watcher in watchers { watcher.handle(self) }
  }

  private mutating func waitForRequests() {
    let timeLeft = deadline.isFinite ? deadline - monotonicTime() : deadline
    let timeout = max(0, timeLeft)
    let count = UInt32(requests.count)
    let result = shim_wait(&requests, count, timeout)
    guard result < 0 && Errno.last.code != EINTR else { return }
    // The kernel cannot tell what is ready, so every file is tried, at a modest pace.
    sleep(for: min(timeout, Turn.pauseAfterFailure))
    for index in requests.indices { requests[index].revents = requests[index].events }
  }
}
