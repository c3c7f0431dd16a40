import CSystem

/// The descriptor table of this process.
package enum Descriptors {
  nonisolated(unsafe) package private(set) static var closedAtStart: [Int32] = []

  /// Opens /dev/null in place of a closed standard stream, so that no file of ours gets its
  /// number and is written to by mistake.
  package static func fillStandardStreams() {
    for number in Int32(0)...2
    where shim_fcntl(number, F_GETFD, 0) == -1 && Errno.last.code == EBADF {
      if shim_openat(AT_FDCWD, "/dev/null", O_RDWR, 0) == number { closedAtStart.append(number) }
    }
  }

  package static func silence(_ numbers: [Int32]) {
    // An early initramfs may have no /dev/null; a pipe with no other end does as well.
    guard let null = (try? File.open("/dev/null", O_RDWR)) ?? (try? File.pipe().reading) else {
      return
    }
    for number in numbers { dup2(null.descriptor, number) }
  }

  /// Lets go of a standard stream, so that its other end sees it close. A terminal is kept.
  package static func release(_ number: Int32) {
    if !File(borrowing: number).isTerminal { silence([number]) }
  }

  /// Closes those beyond the standard streams that our parent left open. Our own all have the
  /// flag FD_CLOEXEC, which an inherited one cannot have.
  package static func closeInherited() {
    for number in Path.names(in: "/proc/self/fd").compactMap({ Int32($0) })
    where number > STDERR_FILENO && shim_fcntl(number, F_GETFD, 0) == 0 {
      close(number)
    }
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
