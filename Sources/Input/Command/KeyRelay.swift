import CSystem
import System

/// `--ctty`: passes what is typed on our terminal to the command's.
///
/// The command's terminal edits lines and echoes, so ours must do neither. Ours still turns Ctrl-C
/// into a signal, so that the calling script gets that too.
final class KeyRelay {
  private let keyboard: File
  private let terminal: File
  private var savedModes: termios?
  private var buffer = [UInt8](repeating: 0, count: 1024)
  private var pending = 0..<0
  private var hasHungUp = false

  /// Nil where we have no terminal.
  init?(to terminal: File) {
    // Opened anew, so that it can be non-blocking without being so for other processes.
    let path = ttyname(STDIN_FILENO).map { String(cString: $0) } ?? "/dev/tty"
    guard let keyboard = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return nil }
    self.keyboard = keyboard
    self.terminal = terminal
    takeKeyboard()
  }

  /// Does nothing in the background, where the keys are another job's.
  func takeKeyboard() {
    var modes = termios()
    guard savedModes == nil, isInForeground, tcgetattr(keyboard.descriptor, &modes) == 0 else {
      return
    }
    savedModes = modes
    modes.c_lflag &= ~tcflag_t(ICANON | ECHO | IEXTEN)
    modes.c_iflag &= ~tcflag_t(ICRNL)
    tcsetattr(keyboard.descriptor, TCSANOW, &modes)
  }

  func giveKeyboardBack() {
    if var modes = savedModes, isInForeground { tcsetattr(keyboard.descriptor, TCSANOW, &modes) }
    savedModes = nil
  }

  /// A terminal that does not control us has no background.
  private var isInForeground: Bool {
    let group = tcgetpgrp(keyboard.descriptor)
    return group < 0 || group == getpgrp()
  }

  func prepare(_ turn: inout Turn) {
    guard savedModes != nil && !hasHungUp else { return }
    if pending.isEmpty { turn.watch(keyboard) } else { turn.watch(terminal, for: .writing) }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(keyboard) {
      guard isInForeground else { return giveKeyboardBack() }
      switch keyboard.read(into: &buffer) {
      case .bytes(let count): pending = 0..<count
      case .nothingYet: break
      case .end: hasHungUp = true
      }
    }
    guard !pending.isEmpty else { return }
    pending = pending.dropFirst((try? terminal.write(some: buffer[pending])) ?? pending.count)
  }
}
