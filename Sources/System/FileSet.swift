import CSystem

/// Many files that the loop waits for as one, so that a turn costs nothing for those that are idle.
package struct FileSet {
  /// This is ready for reading while any file of the set is ready.
  package let file: File
  private var count = 0

  package init() throws(Errno) {
    file = File(owning: try systemCall { epoll_create1(Int32(EPOLL_CLOEXEC)) })
  }

  /// Adds a file that is watched for reading. `key` stands for it in `readyKeys`.
  package mutating func add(_ member: File, key: Int64) throws(Errno) {
    try change(EPOLL_CTL_ADD, member, events: EPOLLIN.rawValue, key: key)
    count += 1
  }

  /// Says whether a file is watched for writing too.
  package func watch(_ member: File, key: Int64, forWriting: Bool) {
    let events = EPOLLIN.rawValue | (forWriting ? EPOLLOUT.rawValue : 0)
    try? change(EPOLL_CTL_MOD, member, events: events, key: key)
  }

  /// Closing a file is not enough, because a forked process may still have it open.
  package mutating func remove(_ member: File) {
    try? change(EPOLL_CTL_DEL, member, events: 0, key: 0)
    count -= 1
  }

  /// The keys of the files that are ready now, with the lowest first.
  package var readyKeys: [Int64] {
    guard count > 0 else { return [] }
    return withUnsafeTemporaryAllocation(of: epoll_event.self, capacity: count) { events in
      let readyCount = epoll_wait(file.descriptor, events.baseAddress, Int32(clamping: count), 0)
      return (0..<max(0, readyCount)).map { shim_epoll_key(events.baseAddress, $0) }.sorted()
    }
  }

  private func change(_ operation: Int32, _ member: File, events: UInt32, key: Int64) throws(Errno)
  {
    try systemCall { shim_epoll_change(file.descriptor, operation, member.descriptor, events, key) }
  }
}
