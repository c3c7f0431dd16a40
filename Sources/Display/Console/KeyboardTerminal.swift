import CSystem
import Model
import System

/// A virtual terminal that is taken for its keys, because a getty or a shell reads those of the one that
/// the picture is on. Both are in graphics mode, so the picture does not change.
struct KeyboardTerminal {
  /// No key switches to these, so nobody else expects them.
  private static let numbers = 25...63
  private static let patience: Seconds = 1

  let number: Int
  /// While this is open, the terminal keeps its modes, and logind takes it for busy.
  let file: File

  init?(number: Int) {
    guard let file = try? File.open("/dev/tty\(number)", O_RDWR) else { return nil }
    self.number = number
    self.file = file
  }

  /// Takes an unused terminal, and gives it the display in place of `home`.
  static func take(from home: File, number homeNumber: Int) -> KeyboardTerminal? {
    let unused = numbers.last {
      !Path.exists("/sys/class/vc/vcs\($0)") || SpareTerminal(number: $0).isBlank
    }
    guard let own = unused.flatMap(KeyboardTerminal.init(number:)) else { return nil }
    var modes = termios()
    if tcgetattr(own.file.descriptor, &modes) == 0 {
      modes.c_lflag &= ~tcflag_t(ECHO | ICANON | ISIG)
      tcsetattr(own.file.descriptor, TCSANOW, &modes)
    }
    own.activate(from: home, number: homeNumber)
    guard Console.activeNumber == own.number else {
      Console.restoreText(own.file.descriptor)
      return nil
    }
    return own
  }

  func activate(from home: File, number homeNumber: Int) {
    switchQuietly(from: home, to: file, number: number, homeNumber: homeNumber)
    Console.enterGraphicsMode(file, mark: CChar(homeNumber))
    Console.enterGraphicsMode(home)
  }

  /// The number of the terminal that `file` was taken in place of, or nil if it is no such terminal.
  static func home(of file: File, number: Int) -> Int? {
    var mode = vt_mode()
    guard numbers.contains(number), file.control(VT_GETMODE, &mode) else { return nil }
    return (1...numbers.upperBound).contains(Int(mode.waitv)) ? Int(mode.waitv) : nil
  }

  /// Gives the display back to `home`, unless someone has switched to a third terminal.
  func giveBack(to home: File, number homeNumber: Int) {
    if Console.activeNumber == number {
      switchQuietly(from: file, to: home, number: homeNumber, homeNumber: homeNumber)
      Console.enterGraphicsMode(home)
    }
    tcflush(file.descriptor, TCIFLUSH)
    Console.restoreText(file.descriptor)
  }

  /// The kernel leaves a terminal in graphics mode only if its owner agrees. With the signal 0, it waits
  /// for that and tells nobody.
  private func switchQuietly(from old: File, to new: File, number: Int, homeNumber: Int) {
    for terminal in [old, new] {
      // By this mark, another vitrine finds the way home after a crash, even in the middle of a switch.
      let mark = terminal === file ? CChar(homeNumber) : 0
      var mode = vt_mode(mode: CChar(VT_PROCESS), waitv: mark, relsig: 0, acqsig: 0, frsig: 0)
      terminal.control(VT_SETMODE, &mode)
      terminal.control(KDSETMODE, value: KD_GRAPHICS)
    }
    let deadline = monotonicTime() + KeyboardTerminal.patience
    guard new.control(VT_ACTIVATE, value: Int32(number)) else { return }
    while Console.activeNumber != number && monotonicTime() < deadline {
      if !old.control(VT_RELDISP, value: Console.switchAllowed) { sleep(for: 0.001) }
    }
  }
}
