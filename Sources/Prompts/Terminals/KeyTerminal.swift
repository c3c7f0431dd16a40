import CSystem
import Model
import PromptMachine
import System

/// A terminal whose keys answer a prompt. It echoes nothing until this is released.
package final class KeyTerminal {
  /// What the terminal goes on doing by itself.
  package enum Handling {
    /// Ctrl-C is a key like any other, and cancels the prompt.
    case nothing
    /// The terminal is the asker's own, whose script must get the signal of Ctrl-C.
    case signals
    case linesAndSignals
  }

  /// What was on and has been turned off.
  private struct Cleared {
    var local: tcflag_t = 0
    var input: tcflag_t = 0
    /// After Ctrl-Z the shell would be back, and its next commands would answer the prompt.
    var suspendKey: cc_t?
    /// The mode of a virtual terminal that did not turn keys into text, as a compositor leaves it.
    var keyboardMode: Int32?
    var wasNumLockOff = false
  }

  /// How long an Esc waits for the rest of a sequence.
  private static let escapeDelay: Seconds = 0.05
  private static let mostBytesInATurn = 4096
  private static let usualColumns = 80
  private static let noKey: cc_t = 0

  package let file: File
  /// The number of the device, by which two names for one terminal are told to be the same.
  package let device: UInt32
  package private(set) var hasHungUp = false
  private let localModes: tcflag_t
  private let inputModes: tcflag_t
  private var cleared = Cleared()
  /// This process turns the modes on again if ours is killed. It acts when `pipe` is closed.
  private var guardian: (process: Child, pipe: File)?
  private var capsLock: CapsLock?
  private var decoder = KeyDecoder()
  private var escapeDeadline = Seconds.infinity

  /// Whether the keys belong to another of a shell's jobs.
  static func isInBackground(_ file: File) -> Bool {
    let foreground = tcgetpgrp(file.descriptor)
    let isSystemConsole = ttyname(file.descriptor).map { String(cString: $0) } == "/dev/tty0"
    return foreground > 0 && foreground != getpgrp() && !isSystemConsole
  }

  /// Returns nil if `file` is no terminal that may be read.
  package init?(_ file: File, handling: Handling) {
    guard file.isTerminal, !KeyTerminal.isInBackground(file) else { return nil }
    device = shim_terminal_device(file.descriptor)
    self.file = file
    localModes =
      switch handling {
      case .nothing: tcflag_t(ECHO | ICANON | ISIG)
      case .signals: tcflag_t(ECHO | ICANON)
      case .linesAndSignals: tcflag_t(ECHO)
      }
    // If the terminal turned CR into LF, the CR and LF of one Enter would count as two.
    inputModes = tcflag_t(handling == .linesAndSignals ? IXON : IXON | ICRNL)
    silence()
    var mode = K_UNICODE
    guard file.control(KDGKBMODE, &mode), mode != K_UNICODE && mode != K_XLATE else { return }
    cleared.keyboardMode = mode
    postGuardian()
    file.control(KDSKBMODE, value: K_UNICODE)
  }

  deinit {
    guardian?.process.killAndCollect()
    KeyTerminal.restore(cleared, on: file)
  }

  package var columns: Int {
    var size = winsize()
    file.control(TIOCGWINSZ, &size)
    return size.ws_col > 0 ? Int(size.ws_col) : KeyTerminal.usualColumns
  }

  /// Whether the keys come from the machine's own keyboards.
  package var isVirtual: Bool {
    var type: UInt8 = 0
    return file.control(KDGKBTYPE, &type)
  }

  /// This is false for all but a virtual terminal.
  var isCapsLockOn: Bool {
    if capsLock == nil { capsLock = CapsLock(file) }
    return capsLock?.isOn == true
  }

  /// Turns Num Lock on, since a keypad gives no digits without it, or puts it back as it was.
  func lockNumbers(_ isWanted: Bool) {
    guard isWanted != cleared.wasNumLockOff, KeyTerminal.setNumLock(isWanted, on: file) || !isWanted
    else { return }
    cleared.wasNumLockOff = isWanted
    postGuardian()
  }

  /// Returns whether that has changed anything.
  private static func setNumLock(_ isOn: Bool, on file: File) -> Bool {
    var flags: UInt8 = 0
    guard file.control(KDGKBLED, &flags), (flags & UInt8(K_NUMLOCK) != 0) != isOn else {
      return false
    }
    return file.control(KDSKBLED, value: Int32(flags) ^ K_NUMLOCK)
  }

  package func discardKeys() { _ = Signals.whileBlocked { tcflush(file.descriptor, TCIFLUSH) } }

  /// Throws away all that has been typed so far, and returns whether that left a line unfinished.
  func takeEarlierKeys() -> Bool {
    var isLineOpen = false
    for _ in 0..<KeyTerminal.mostBytesInATurn {
      guard let byte = readByte() else { break }
      if let press = decoder.take(byte) { isLineOpen = press.leavesLineOpen ?? isLineOpen }
    }
    _ = decoder.giveUpWaiting()
    return isLineOpen
  }

  /// Turns the modes off. This can be called again, because systemd turns the echo on as it starts.
  package func silence() {
    var modes = termios()
    guard tcgetattr(file.descriptor, &modes) == 0 else { return }
    let local = modes.c_lflag & localModes
    let input = modes.c_iflag & inputModes
    let sendsSignals = localModes & tcflag_t(ISIG) == 0
    let hasSuspendKey = sendsSignals && modes.suspendKey != KeyTerminal.noKey
    guard local | input != 0 || hasSuspendKey else { return }
    cleared.local |= local
    cleared.input |= input
    if hasSuspendKey { cleared.suspendKey = modes.suspendKey }
    postGuardian()
    modes.c_lflag &= ~local
    modes.c_iflag &= ~input
    if hasSuspendKey { modes.suspendKey = KeyTerminal.noKey }
    _ = Signals.whileBlocked { tcsetattr(file.descriptor, TCSANOW, &modes) }
  }

  private func postGuardian() {
    guardian?.process.killAndCollect()
    guardian = nil
    guard let (reading, writing) = try? File.pipe() else { return }
    let process = try? Child.fork { [file, cleared] in
      Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
      Descriptors.closeAll(except: [file, reading])
      // A signal to the whole job must leave this process alone.
      setpgid(0, 0)
      _ = chdir("/")
      while !reading.wait(for: .reading, atMost: .infinity) {}
      KeyTerminal.restore(cleared, on: file)
      return 0
    }
    guardian = process.map { ($0, writing) }
  }

  private static func restore(_ cleared: Cleared, on file: File) {
    Signals.whileBlocked {
      // The rest of a passphrase must not reach the next reader.
      tcflush(file.descriptor, TCIFLUSH)
      if let mode = cleared.keyboardMode { file.control(KDSKBMODE, value: mode) }
      if cleared.wasNumLockOff { _ = setNumLock(false, on: file) }
      var modes = termios()
      guard tcgetattr(file.descriptor, &modes) == 0 else { return }
      modes.c_lflag |= cleared.local
      modes.c_iflag |= cleared.input
      if let key = cleared.suspendKey { modes.suspendKey = key }
      tcsetattr(file.descriptor, TCSANOW, &modes)
    }
  }

  package func prepare(_ turn: inout Turn) {
    if !hasHungUp { turn.watch(file) }
    turn.wake(at: escapeDeadline)
  }

  func handle(_ turn: Turn, take: (Press) -> Void) {
    for _ in 0..<(turn.isReady(file) ? KeyTerminal.mostBytesInATurn : 0) {
      guard let byte = readByte() else { break }
      let press = decoder.take(byte)
      escapeDeadline = decoder.isUndecided ? turn.now + KeyTerminal.escapeDelay : .infinity
      if let press { take(press) }
    }
    guard turn.now >= escapeDeadline else { return }
    escapeDeadline = .infinity
    if let press = decoder.giveUpWaiting() { take(press) }
  }

  /// Bytes are read singly, so that no buffer ever holds a secret.
  private func readByte() -> UInt8? {
    guard file.wait(for: .reading, atMost: 0) else { return nil }
    var byte: UInt8 = 0
    let (count, cause) = Signals.whileBlocked { (read(file.descriptor, &byte, 1), Errno.last) }
    if count == 0 || (count < 0 && cause.code != EAGAIN && cause.code != EINTR) { hasHungUp = true }
    return count == 1 ? byte : nil
  }
}

extension termios {
  fileprivate var suspendKey: cc_t {
    get { withUnsafeBytes(of: c_cc) { $0[Int(VSUSP)] } }
    set { withUnsafeMutableBytes(of: &c_cc) { $0[Int(VSUSP)] = newValue } }
  }
}
