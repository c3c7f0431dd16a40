import CSystem
import System

/// A pipe or a pseudo-terminal that takes the place of one of a command's output streams.
struct Channel {
  private static let defaultSize = winsize(ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0)

  /// The descriptor of the stream that is replaced, which is that of stdout or of stderr.
  let stream: Int32
  /// The end that vitrine reads.
  let ours: File
  /// The end that the command writes to.
  let theirs: File
  let isTerminal: Bool

  init(for stream: Int32, isTerminal: Bool) throws(Errno) {
    self.stream = stream
    self.isTerminal = isTerminal
    (ours, theirs) = isTerminal ? try Channel.openTerminal() : try File.pipe()
    try ours.makeNonBlocking()
    if isTerminal { Channel.copySize(ofStream: stream, to: ours) }
  }

  private static func openTerminal() throws(Errno) -> (reading: File, writing: File) {
    let master = try File.open("/dev/ptmx", O_RDWR)
    try systemCall { unlockpt(master.descriptor) }
    guard let name = ptsname(master.descriptor) else { throw Errno.last }
    let slave = try File.open(String(cString: name), O_RDWR)
    var modes = termios()
    try systemCall { tcgetattr(slave.descriptor, &modes) }
    // Output processing would turn each LF into CR LF.
    modes.c_oflag &= ~tcflag_t(OPOST)
    try systemCall { tcsetattr(slave.descriptor, TCSANOW, &modes) }
    return (master, slave)
  }

  /// Gives `terminal` the window size of one of our standard streams. If that stream is not a
  /// terminal, the size comes from another that is, or else is the default.
  static func copySize(ofStream stream: Int32, to terminal: File) {
    var size = winsize()
    for candidate in [stream, STDOUT_FILENO, STDERR_FILENO, STDIN_FILENO] where size.ws_col == 0 {
      File(borrowing: candidate).control(TIOCGWINSZ, &size)
    }
    if size.ws_col == 0 { size = defaultSize }
    terminal.control(TIOCSWINSZ, &size)
  }
}
