import CSystem
import System

/// A pipe or a pseudo-terminal, in place of one of a command's output streams.
struct Channel {
  private static let defaultSize = winsize(ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0)

  /// 1 or 2.
  let stream: Int32
  let ours: File
  let theirs: File
  let isTerminal: Bool

  init(for stream: Int32, isTerminal: Bool) throws(Errno) {
    self.stream = stream
    self.isTerminal = isTerminal
    (ours, theirs) = isTerminal ? try Channel.openTerminal() : try File.pipe()
    try ours.stopBlocking()
    if isTerminal { Channel.copySize(ofStream: stream, to: ours) }
  }

  private static func openTerminal() throws(Errno) -> (reading: File, writing: File) {
    let master = try File.open("/dev/ptmx", O_RDWR)
    try systemCall { unlockpt(master.descriptor) }
    guard let name = ptsname(master.descriptor) else { throw Errno.last }
    let slave = try File.open(String(cString: name), O_RDWR)
    var modes = termios()
    try systemCall { tcgetattr(slave.descriptor, &modes) }
    // It would turn each LF into CR LF.
    modes.c_oflag &= ~tcflag_t(OPOST)
    try systemCall { tcsetattr(slave.descriptor, TCSANOW, &modes) }
    return (master, slave)
  }

  /// Where that stream of ours is no terminal, another may be one.
  static func copySize(ofStream stream: Int32, to terminal: File) {
    var size = winsize()
    for candidate in [stream, STDOUT_FILENO, STDERR_FILENO, STDIN_FILENO] where size.ws_col == 0 {
      File(borrowing: candidate).control(TIOCGWINSZ, &size)
    }
    if size.ws_col == 0 { size = defaultSize }
    terminal.control(TIOCSWINSZ, &size)
  }
}
