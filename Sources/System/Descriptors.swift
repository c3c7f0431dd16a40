import CSystem

/// The descriptor table of this process.
package enum Descriptors {
  /// The lowest descriptor that is not stdin, stdout or stderr.
  package static let firstAfterStandardStreams: Int32 = 3
  /// Where descriptors must be closed one at a time, only those below this number are closed.
  private static let singleCloseLimit: UInt32 = 1024

  /// The standard streams that were closed when this process started, and now lead to /dev/null.
  nonisolated(unsafe) package private(set) static var closedAtStart: [Int32] = []

  /// Opens /dev/null in place of each closed standard stream, so that no file of ours gets the
  /// stream's number and is written to by mistake.
  package static func fillStandardStreams() {
    for number in STDIN_FILENO...STDERR_FILENO where isClosed(number) {
      // The kernel gives out the lowest free number.
      let opened = shim_openat(AT_FDCWD, "/dev/null", O_RDWR, 0)
      if opened == number { closedAtStart.append(number) }
    }
  }

  private static func isClosed(_ number: Int32) -> Bool {
    shim_fcntl(number, F_GETFD, 0) == -1 && Errno.last.code == EBADF
  }

  /// Makes each of these descriptors lead to /dev/null, which closes what it led to before.
  package static func redirectToNull(_ numbers: [Int32]) {
    // An early initramfs may have no /dev/null; a pipe with no other end does as well.
    guard let null = (try? File.open("/dev/null", O_RDWR)) ?? (try? File.pipe().reading) else {
      return
    }
    for number in numbers { dup2(null.descriptor, number) }
  }

  /// Lets go of a standard stream, so that its other end sees it close. A terminal is kept.
  package static func closeUnlessTerminal(_ number: Int32) {
    if !File(borrowing: number).isTerminal { redirectToNull([number]) }
  }

  /// Closes the descriptors that our parent left open, apart from the standard streams.
  package static func closeInherited() {
    let openNumbers = Path.names(in: "/proc/self/fd").compactMap { Int32($0) }
    for number in openNumbers where number >= firstAfterStandardStreams {
      // Our own descriptors all have the flag FD_CLOEXEC, which an inherited one cannot have.
      let flags = shim_fcntl(number, F_GETFD, 0)
      if flags == 0 { close(number) }
    }
  }

  /// Closes every descriptor but the standard streams and `kept`.
  ///
  /// A `File` that owned one of the closed descriptors must never be released afterwards, because
  /// it would close that number again.
  package static func closeAll(except kept: [File]) {
    let gapEnds = kept.map { UInt32($0.descriptor) }.sorted() + [.max]
    var gapStart = UInt32(firstAfterStandardStreams)
    for gapEnd in gapEnds where gapEnd >= gapStart {
      if gapEnd > gapStart { closeRange(from: gapStart, below: gapEnd) }
      gapStart = gapEnd &+ 1
    }
  }

  private static func closeRange(from start: UInt32, below end: UInt32) {
    if shim_close_range(start, end - 1) == 0 { return }
    // Kernels before Linux 5.9 have no close_range.
    let limitedEnd = max(start, min(end, singleCloseLimit))
    for number in start..<limitedEnd { close(Int32(number)) }
  }
}
