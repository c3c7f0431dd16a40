import CSystem

/// An open file descriptor, closed with its last reference.
package final class File {
  package let descriptor: Int32
  private let isOwned: Bool

  package static var standardInput: File { File(borrowing: 0) }
  package static var standardOutput: File { File(borrowing: 1) }
  package static var standardError: File { File(borrowing: 2) }

  package init(owning descriptor: Int32) {
    self.descriptor = descriptor
    isOwned = true
  }

  package init(borrowing descriptor: Int32) {
    self.descriptor = descriptor
    isOwned = false
  }

  deinit { if isOwned { close(descriptor) } }

  package static func open(
    _ path: String, _ flags: Int32, mode: UInt32 = 0o666, in folder: File? = nil
  ) throws(Errno) -> File {
    let base = folder?.descriptor ?? AT_FDCWD
    return File(
      owning: try systemCall { shim_openat(base, path, flags | O_CLOEXEC | O_NOCTTY, mode) })
  }

  package static func pipe() throws(Errno) -> (reading: File, writing: File) {
    var ends: [Int32] = [0, 0]
    try systemCall { pipe2(&ends, O_CLOEXEC) }
    return (File(owning: ends[0]), File(owning: ends[1]))
  }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package var status: FileStatus? {
    var raw = stat()
    return fstat(descriptor, &raw) == 0 ? FileStatus(raw) : nil
  }

  /// Whether an access control list gives or denies rights beyond those in its mode.
  package var hasAccessList: Bool { fgetxattr(descriptor, "system.posix_acl_access", nil, 0) > 0 }

  package func stopBlocking() throws(Errno) {
    let flags = try systemCall { shim_fcntl(descriptor, F_GETFL, 0) }
    try systemCall { shim_fcntl(descriptor, F_SETFL, flags | O_NONBLOCK) }
  }

  package enum ReadResult: Equatable {
    case bytes(Int)
    case nothingYet
    /// The end of input, or an error that leaves nothing more to read.
    case end
  }

  /// Reads into the start of `buffer`, from `offset` if there is one.
  package func read(into buffer: inout [UInt8], at offset: Int64? = nil) -> ReadResult {
    (try? readOrThrow(into: &buffer, at: offset)) ?? .end
  }

  /// As `read`, for a caller that must tell an error from the end of input.
  package func readOrThrow(into buffer: inout [UInt8], at offset: Int64? = nil) throws(Errno)
    -> ReadResult
  {
    let room = buffer.count
    let count =
      if let offset { pread(descriptor, &buffer, room, off_t(offset)) } else {
        CSystem.read(descriptor, &buffer, room)
      }
    if count >= 0 { return count > 0 ? .bytes(count) : .end }
    if Errno.last.meansTryAgain { return .nothingYet }
    throw Errno.last
  }

  /// One write, which a full pipe or a signal may cut short, even to 0.
  package func write(some bytes: ArraySlice<UInt8>) throws(Errno) -> Int {
    try File.written(bytes.withUnsafeBytes { CSystem.write(descriptor, $0.baseAddress, $0.count) })
  }

  /// One write that gives up after a few milliseconds, for a pipe, socket or terminal that this
  /// process inherited. Other processes share its O_NONBLOCK flag, so that must not be set.
  package func write(briefly bytes: ArraySlice<UInt8>) throws(Errno) -> Int {
    let nanoseconds = 5_000_000
    return try File.written(
      bytes.withUnsafeBytes {
        shim_write_briefly(descriptor, $0.baseAddress, $0.count, nanoseconds)
      }
    )
  }

  static func written(_ result: Int) throws(Errno) -> Int {
    if result >= 0 { return result }
    if Errno.last.meansTryAgain { return 0 }
    throw Errno.last
  }

  package func write(all bytes: [UInt8]) throws(Errno) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = try write(some: rest)
      if count == 0 { _ = wait(for: .writing, atMost: .infinity) }
      rest = rest.dropFirst(count)
    }
  }

  /// Whether it became ready in time.
  package func wait(for interest: Interest, atMost timeout: Seconds) -> Bool {
    var request = pollfd(fd: descriptor, events: interest.events, revents: 0)
    return shim_wait(&request, 1, max(0, timeout)) > 0
  }

  /// `ioctl` with a structure.
  @discardableResult
  package func control<Argument: BitwiseCopyable>(
    _ request: some BinaryInteger, _ argument: inout Argument
  ) -> Bool {
    withUnsafeMutablePointer(to: &argument) {
      shim_ioctl(descriptor, UInt32(truncatingIfNeeded: request), $0) == 0
    }
  }

  /// `ioctl` with a number.
  @discardableResult
  package func control(_ request: Int32, value: Int32) -> Bool {
    shim_ioctl_value(descriptor, UInt32(request), Int(value)) == 0
  }
}
