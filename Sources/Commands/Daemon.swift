import CSystem
import System

/// The detached copy of this process.
struct Daemon {
  private let starter: Int32

  /// Returns only in the copy. The original waits for its report, and exits with that.
  static func detach() throws(Failure) -> Daemon {
    let (reading, writing) = try attempt("detach", File.pipe())
    guard try attempt("detach", systemCall { shim_fork() }) == 0 else {
      // So that the copy's death ends the wait.
      Descriptors.silence([writing.descriptor])
      var status = [UInt8(ExitStatus.usage)]
      _ = reading.read(into: &status)
      if status[0] == ExitStatus.noDisplay { warn("no display; 'vitrine outputs' tells why") }
      _exit(Int32(status[0]))
    }
    setsid()
    // Nothing may pin a mount.
    _ = chdir("/")
    Descriptors.silence([0, 1, 2])
    return Daemon(
      starter: withExtendedLifetime(writing) { shim_fcntl(writing.descriptor, F_DUPFD_CLOEXEC, 3) })
  }

  /// Can be called once.
  func report(status: Int32) { try? File(owning: starter).write(all: [UInt8(status)]) }
}
