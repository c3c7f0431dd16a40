import CSystem
import System

/// The detached copy of this process, as `--daemon` asks for.
struct Daemon {
  /// The descriptor of the pipe on which the original process waits for its exit status.
  private let statusPipe: Int32

  /// Forks, and returns only in the copy. The original waits until the copy calls `report`, and
  /// then exits with the reported status.
  static func detach() throws(Failure) -> Daemon {
    let (reading, writing) = try attempt("detach", File.pipe())
    let child = try attempt("detach", systemCall { shim_fork() })
    guard child == 0 else {
      // With our own writing end closed, the wait also ends if the copy dies.
      Descriptors.redirectToNull([writing.descriptor])
      exitWithStatus(from: reading)
    }
    setsid()
    // A daemon must not keep a mount busy.
    _ = chdir("/")
    Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
    let statusPipe = withExtendedLifetime(writing) {
      shim_fcntl(writing.descriptor, F_DUPFD_CLOEXEC, Descriptors.firstAfterStandardStreams)
    }
    return Daemon(statusPipe: statusPipe)
  }

  private static func exitWithStatus(from pipe: File) -> Never {
    // The first value stays in the buffer if the copy dies without a report.
    var buffer = [UInt8(ExitStatus.usage)]
    _ = pipe.read(into: &buffer)
    let status = Int32(buffer[0])
    if status == ExitStatus.noDisplay { warn("no display; 'vitrine outputs' tells why") }
    _exit(status)
  }

  /// Lets the original process exit with `status`. This closes the pipe, so call it only once.
  func report(status: Int32) { try? File(owning: statusPipe).write(all: [UInt8(status)]) }
}
