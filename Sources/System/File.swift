import CSystem

/// An open file descriptor. A file that owns its descriptor closes it with its last reference.
package final class File {
  package let descriptor: Int32
  private let isOwned: Bool

  package static var standardInput: File { File(borrowing: STDIN_FILENO) }
  package static var standardOutput: File { File(borrowing: STDOUT_FILENO) }
  package static var standardError: File { File(borrowing: STDERR_FILENO) }

  package init(owning descriptor: Int32) {
    self.descriptor = descriptor
    isOwned = true
  }

  /// Wraps a descriptor that this file will never close.
  package init(borrowing descriptor: Int32) {
    self.descriptor = descriptor
    isOwned = false
  }

  deinit {
    if isOwned { close(descriptor) }
  }

  /// Another descriptor for the same open file.
  package func duplicate() throws(Errno) -> File {
    File(owning: try systemCall { shim_fcntl(descriptor, F_DUPFD_CLOEXEC, 0) })
  }

  /// Opens `path`, which is relative to `folder` or else to the working folder.
  ///
  /// The file is closed on `exec`, and never becomes the controlling terminal. `mode` holds the
  /// permission bits for a file that the call creates.
  package static func open(
    _ path: String, _ flags: Int32, mode: UInt32 = 0o666, in folder: File? = nil
  ) throws(Errno) -> File {
    let base = folder?.descriptor ?? AT_FDCWD
    let descriptor = try systemCall { shim_openat(base, path, flags | O_CLOEXEC | O_NOCTTY, mode) }
    return File(owning: descriptor)
  }

  /// Opens a regular file of our own user, and returns nil if anything else has that name.
  package static func openOwn(_ path: String, _ access: Int32, in folder: File? = nil) -> File? {
    let status = FileStatus(path: path, in: folder, followsLinks: false)
    guard status?.kind == .regular, status?.owner == geteuid() else { return nil }
    return try? open(path, access | O_NOFOLLOW | O_NONBLOCK, in: folder)
  }

  /// Makes a file that only our own user may open, in place of whatever has that name.
  package static func createPrivate(_ path: String, in folder: File? = nil) throws(Errno) -> File {
    unlinkat(folder?.descriptor ?? AT_FDCWD, path, 0)
    return try open(path, O_WRONLY | O_CREAT | O_EXCL, mode: 0o600, in: folder)
  }

  /// Makes an empty file that is on no file system. `name` shows only in /proc.
  package static func inMemory(named name: String) throws(Errno) -> File {
    File(owning: try systemCall { memfd_create(name, UInt32(MFD_CLOEXEC)) })
  }

  /// Makes a pipe whose ends are closed on `exec`.
  package static func pipe() throws(Errno) -> (reading: File, writing: File) {
    var ends: [Int32] = [0, 0]
    try systemCall { pipe2(&ends, O_CLOEXEC) }
    return (File(owning: ends[0]), File(owning: ends[1]))
  }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// What `fstat` tells about the file, or nil if that call fails.
  package var status: FileStatus? {
    var raw = stat()
    guard fstat(descriptor, &raw) == 0 else { return nil }
    return FileStatus(raw)
  }

  /// Whether `path` leads to this very file.
  package func isAt(_ path: String, in folder: File? = nil) -> Bool {
    status.flatMap { FileStatus(path: path, in: folder)?.isSameFile(as: $0) } == true
  }

  /// Whether an access control list gives or denies rights beyond those in the file's mode.
  package var hasAccessList: Bool { fgetxattr(descriptor, "system.posix_acl_access", nil, 0) > 0 }

  /// Sets O_NONBLOCK, which also affects every process that shares this open file.
  package func makeNonBlocking() throws(Errno) {
    let flags = try systemCall { shim_fcntl(descriptor, F_GETFL, 0) }
    try systemCall { shim_fcntl(descriptor, F_SETFL, flags | O_NONBLOCK) }
  }

  /// Takes the file's `flock`, and returns false if another process holds it for all of `patience`.
  package func lock(within patience: Seconds) -> Bool {
    keepTrying(within: patience) { flock(descriptor, LOCK_EX | LOCK_NB) == 0 }
  }

  package func unlock() { flock(descriptor, LOCK_UN) }

  // MARK: Reading

  /// Reads a regular file from its start. Returns nil if that fails or it has over `limit` bytes.
  package func contents(limit: Int) -> [UInt8]? {
    guard let size = status?.size, size <= limit else { return nil }
    var bytes = [UInt8](roomFor: Int(size))
    return size == 0 || read(into: &bytes, at: 0) == .bytes(Int(size)) ? bytes : nil
  }

  /// Reads a part of a regular file. That is shorter at the file's end, and empty after an error.
  package func bytes(at offset: Int64, atMost limit: Int) -> [UInt8] {
    var bytes = [UInt8](roomFor: limit)
    guard case .bytes(let count) = read(into: &bytes, at: offset) else { return [] }
    bytes.removeLast(limit - count)
    return bytes
  }

  /// What an attempt to read found.
  package enum ReadResult: Equatable {
    /// This many bytes were read, and at least one.
    case bytes(Int)
    /// The read would have blocked, or a signal interrupted it.
    case nothingYet
    /// The input has ended, or an error leaves nothing more to read.
    case end
  }

  /// Reads into the start of `buffer`, from `offset` in the file or else from the current position.
  package func read(into buffer: inout [UInt8], at offset: Int64? = nil) -> ReadResult {
    (try? readOrThrow(into: &buffer, at: offset)) ?? .end
  }

  /// Reads as `read(into:at:)` does, for a caller that must tell an error from the end of input.
  package func readOrThrow(into buffer: inout [UInt8], at offset: Int64? = nil) throws(Errno)
    -> ReadResult
  {
    let room = buffer.count
    let count: Int
    if let offset {
      count = pread(descriptor, &buffer, room, off_t(offset))
    } else {
      count = CSystem.read(descriptor, &buffer, room)
    }
    if count > 0 { return .bytes(count) }
    if count == 0 { return .end }
    if Errno.last.meansTryAgain { return .nothingYet }
    throw Errno.last
  }

  // MARK: Writing

  /// Writes once, and returns how many bytes were taken. A full pipe or a signal may cut the write
  /// short, even to 0 bytes.
  package func write(some bytes: ArraySlice<UInt8>) throws(Errno) -> Int {
    let result = bytes.withUnsafeBytes { CSystem.write(descriptor, $0.baseAddress, $0.count) }
    return try File.writtenCount(from: result)
  }

  /// Writes once, gives up after a few milliseconds, and returns how many bytes were taken.
  ///
  /// This is for a pipe, socket or terminal that this process inherited. Other processes share the
  /// O_NONBLOCK flag of such a file, so the flag must not be set.
  package func write(briefly bytes: ArraySlice<UInt8>) throws(Errno) -> Int {
    let patienceInNanoseconds = 5_000_000
    let result = bytes.withUnsafeBytes {
      shim_write_briefly(descriptor, $0.baseAddress, $0.count, patienceInNanoseconds)
    }
    return try File.writtenCount(from: result)
  }

  /// Turns the result of a write into a count of bytes, which is 0 if the write should be retried.
  static func writtenCount(from result: Int) throws(Errno) -> Int {
    if result >= 0 { return result }
    if Errno.last.meansTryAgain { return 0 }
    throw Errno.last
  }

  /// Writes all of `bytes`, and waits for room as long as that takes.
  package func write(all bytes: [UInt8]) throws(Errno) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = try write(some: rest)
      if count == 0 { _ = wait(for: .writing, atMost: .infinity) }
      rest = rest.dropFirst(count)
    }
  }

  // MARK: Waiting and device control

  /// Waits for the file to become ready, and returns whether it did so in time.
  package func wait(for interest: Interest, atMost timeout: Seconds) -> Bool {
    var request = pollfd(fd: descriptor, events: interest.events, revents: 0)
    return shim_wait(&request, 1, max(0, timeout)) > 0
  }

  /// Calls `ioctl` with a pointer to `argument`, and returns whether the call succeeded.
  @discardableResult
  package func control<Argument: BitwiseCopyable>(
    _ request: some BinaryInteger, _ argument: inout Argument
  ) -> Bool {
    withUnsafeMutablePointer(to: &argument) {
      shim_ioctl(descriptor, UInt32(truncatingIfNeeded: request), $0) == 0
    }
  }

  /// Calls `ioctl` with a plain number, and returns whether the call succeeded.
  @discardableResult
  package func control(_ request: Int32, value: Int32) -> Bool {
    shim_ioctl_value(descriptor, UInt32(request), Int(value)) == 0
  }
}
