import CSystem
import System

/// Passes what is typed on our terminal to the command's terminal, for `--ctty`.
///
/// The command's terminal edits lines and echoes, so ours must do neither. It also decides whether
/// Ctrl-C is a signal. If so, the signal goes to our own group, so that the calling script gets it too.
final class KeyRelay {
  private static let bufferSize = 1024

  /// Our own terminal.
  private let keyboard: File
  /// The command's terminal.
  private let terminal: File
  /// The modes to restore on our terminal, or nil while we have not taken the keyboard.
  private var savedModes: termios?
  private var buffer = [UInt8](repeating: 0, count: KeyRelay.bufferSize)
  /// The part of the buffer that the command's terminal has not taken yet.
  private var pending = 0..<0
  private var hasHungUp = false

  /// Returns nil if this process has no terminal.
  init?(to terminal: File) {
    // The terminal is opened anew, so that it can be non-blocking here without being so for other
    // processes.
    let path = ttyname(STDIN_FILENO).map { String(cString: $0) } ?? "/dev/tty"
    guard let keyboard = try? File.open(path, O_RDONLY | O_NONBLOCK) else { return nil }
    self.keyboard = keyboard
    self.terminal = terminal
    takeKeyboard()
  }

  /// Turns line editing and echo off on our terminal. This does nothing in the background, where
  /// the keys belong to another of the shell's jobs.
  func takeKeyboard() {
    var modes = termios()
    guard savedModes == nil, isInForeground, tcgetattr(keyboard.descriptor, &modes) == 0 else {
      return
    }
    savedModes = modes
    modes.c_lflag &= ~tcflag_t(ICANON | ECHO | IEXTEN | ISIG)
    modes.c_iflag &= ~tcflag_t(ICRNL)
    tcsetattr(keyboard.descriptor, TCSANOW, &modes)
  }

  func giveKeyboardBack() {
    if var modes = savedModes, isInForeground { tcsetattr(keyboard.descriptor, TCSANOW, &modes) }
    savedModes = nil
  }

  /// Whether we may read our terminal. A terminal that does not control us has no background.
  private var isInForeground: Bool {
    let group = tcgetpgrp(keyboard.descriptor)
    return group < 0 || group == getpgrp()
  }

  func prepare(_ turn: inout Turn) {
    guard savedModes != nil && !hasHungUp else { return }
    if pending.isEmpty {
      turn.watch(keyboard)
    } else {
      turn.watch(terminal, for: .writing)
    }
  }

  /// Sends the signal for each key among the first `count` bytes that stands for one, as our terminal
  /// would. Returns the bytes after the last such key, since a signal discards what was typed before.
  private func raiseSignals(among count: Int) -> Range<Int> {
    var modes = termios()
    guard tcgetattr(terminal.descriptor, &modes) == 0, modes.c_lflag & tcflag_t(ISIG) != 0,
      tcgetpgrp(keyboard.descriptor) == getpgrp()
    else { return 0..<count }
    let keys = withUnsafeBytes(of: modes.c_cc) { characters in
      [(VINTR, SIGINT), (VQUIT, SIGQUIT), (VSUSP, SIGTSTP)].map {
        (byte: characters[Int($0.0)], signal: $0.1)
      }
    }
    var start = 0
    // A character of 0 is one that has been turned off.
    for index in 0..<count where buffer[index] != 0 {
      guard let key = keys.first(where: { $0.byte == buffer[index] }) else { continue }
      killpg(getpgrp(), key.signal)
      start = index + 1
    }
    return start..<count
  }

  func handle(_ turn: Turn) {
    if turn.isReady(keyboard) {
      guard isInForeground else {
        giveKeyboardBack()
        return
      }
      switch keyboard.read(into: &buffer) {
      case .bytes(let count): pending = raiseSignals(among: count)
      case .nothingYet: break
      case .end: hasHungUp = true
      }
    }
    guard !pending.isEmpty else { return }
    // After an error, the pending keys are dropped.
    let written = (try? terminal.write(some: buffer[pending])) ?? pending.count
    pending = pending.dropFirst(written)
  }
}
