import CSystem
import System

/// Makes several vitrine processes take turns on one terminal, under whichever name each has opened it.
struct TerminalLock {
  private static let majorOfPseudoTerminals: UInt32 = 136

  /// The lock lasts while this is open. It is nil if no name of the terminal can be opened.
  private let node: File?

  /// Returns nil if another process has the lock.
  init?(device: UInt32) {
    let number = DeviceNumber(UInt64(device))
    let name =
      number.major == TerminalLock.majorOfPseudoTerminals
      ? "pts/\(number.minor)"
      : Path.name(of: Path.resolved("/sys/dev/char/\(number.major):\(number.minor)") ?? "tty")
    // After `su`, a user's own terminal is open to them only as /dev/tty, which all terminals share.
    node = [name, "tty"].lazy.compactMap { try? File.open("/dev/" + $0, O_RDWR | O_NONBLOCK) }
      .first { shim_terminal_device($0.descriptor) == device }
    if let node, shim_lock_byte_alone(node.descriptor, Int64(device)) != 0,
      Errno.last.code == EAGAIN
    {
      return nil
    }
  }
}
