import CSystem
import Model
import System

/// The virtual terminal that the picture is on.
///
/// While the terminal is taken, it draws no text, kernel messages or cursor, and it may be kept
/// from acting on keys. A system may have no such terminal, and a serial console is never touched.
package final class Console {
  /// What the crash handler needs in order to repair a terminal.
  private struct CrashRepair {
    let descriptor: Int32
    let claim: ConsoleClaim
  }

  /// The kernel sends this signal to ask whether it may switch to another terminal.
  package static let leaveSignal = SIGUSR1
  /// The kernel sends this signal when it has switched back to our terminal.
  package static let returnSignal = SIGUSR2

  /// With these modes off, a key is not echoed, sends no signal, and stops no output.
  private static let localModes = UInt32(ECHO | ICANON | ISIG)
  private static let inputModes = UInt32(IXON)
  private static let pauseAfterFailedMove: Seconds = 5
  /// The device numbers of /dev/tty1 to /dev/tty63.
  private static let deviceNumbers: ClosedRange<UInt32> = 0x401...0x43F
  /// The argument of VT_RELDISP that agrees to a switch away from our terminal.
  static let switchAllowed: Int32 = 1

  /// This is set while a terminal is taken. It is global because a crash handler can reach nothing
  /// else.
  nonisolated(unsafe) private static var crashRepair: CrashRepair?

  /// Whether a prompt is open. A crash then leaves the keys silent, so that no secret is echoed.
  nonisolated(unsafe) package static var isAsking = false

  /// Which terminal this is, and which of its modes must be turned on again.
  package private(set) var claim: ConsoleClaim
  private var file: File
  private var keyboard: KeyboardTerminal? {
    didSet { claim.keyboard = keyboard?.number }
  }
  private var nextMove: Seconds = 0
  /// Whether the keys are to be kept silent, and restored at the end.
  private var guardsKeys = false

  /// Opens the terminal that a renderer had taken, or returns nil if it cannot be opened.
  package init?(_ claim: ConsoleClaim) {
    guard let file = try? File.open("/dev/tty\(claim.number)", O_RDWR) else { return nil }
    self.claim = claim
    self.file = file
    guardsKeys = claim.clearedLocalModes != 0
    keyboard = claim.keyboard.flatMap(KeyboardTerminal.init(number:))
  }

  /// Opens the active terminal, or returns nil if there is none that this user can open.
  package convenience init?() {
    guard let number = Console.activeNumber else { return nil }
    let active = try? File.open("/dev/tty\(number)", O_RDWR)
    let home = active.flatMap { KeyboardTerminal.home(of: $0, number: number) }
    var claim = ConsoleClaim(number: home ?? number)
    claim.keyboard = home == nil ? nil : number
    self.init(claim)
  }

  /// The number of the terminal that has the display, or nil if this user cannot ask.
  package static var activeNumber: Int? {
    guard let active = try? File.open("/dev/tty0", O_RDWR) else { return nil }
    var state = vt_stat()
    return active.control(VT_GETSTATE, &state) ? Int(state.v_active) : nil
  }

  /// The numbers of the virtual terminals on which whoever started vitrine may read keys.
  ///
  /// A daemon must call this before it detaches.
  package static func callersTerminals(isDaemon: Bool) -> [Int] {
    var terminals = [try? File.open("/dev/tty", O_RDONLY | O_NONBLOCK)]
    // Everything that init starts inherits /dev/console, which does not make it a daemon's own.
    let inputPath = ttyname(STDIN_FILENO).map { String(cString: $0) }
    let isSystemConsole = inputPath == "/dev/console" || inputPath == "/dev/tty0"
    if !(isDaemon && isSystemConsole) { terminals.append(.standardInput) }
    return terminals.compactMap { terminal in terminal.flatMap(virtualTerminalNumber) }
  }

  /// The N of the /dev/ttyN that `file` leads to, or nil if the file is no virtual terminal.
  private static func virtualTerminalNumber(of file: File) -> Int? {
    let device = shim_terminal_device(file.descriptor)
    guard deviceNumbers.contains(device) else { return nil }
    return Int(device - deviceNumbers.lowerBound) + 1
  }

  package var isInGraphicsMode: Bool {
    var mode: Int32 = 0
    guard file.control(KDGETMODE, &mode) else { return false }
    return mode == KD_GRAPHICS
  }

  /// The terminal opened anew, or the old file if that fails. A getty that starts on this terminal
  /// hangs up every file that was open on it.
  private func reopened() -> File { (try? File.open("/dev/tty\(claim.number)", O_RDWR)) ?? file }

  // MARK: Taking the terminal

  /// Puts the terminal in graphics mode, and silences its keys if `guardingKeys` is true.
  func take(guardingKeys: Bool) {
    adoptLeftoverModes()
    guardsKeys = guardsKeys || guardingKeys
    Console.enterGraphicsMode(file)
    if let keyboard { Console.enterGraphicsMode(keyboard.file, mark: CChar(claim.number)) }
    Console.crashRepair = CrashRepair(descriptor: file.descriptor, claim: claim)
    silenceKeys()
    Console.installCrashHandlers()
  }

  /// Puts a terminal in graphics mode, and has the kernel ask this process before it switches away.
  /// Graphics mode alone would block every switch.
  static func enterGraphicsMode(_ file: File, mark: CChar = 0) {
    var mode = vt_mode(
      mode: CChar(VT_PROCESS), waitv: mark, relsig: Int16(leaveSignal), acqsig: Int16(returnSignal),
      frsig: 0)
    file.control(VT_SETMODE, &mode)
    file.control(KDSETMODE, value: KD_GRAPHICS)
  }

  /// This bit is set in every mark. A mark is a value for `waitv`, which the kernel stores with a
  /// terminal's mode but has no use for.
  private static let markBit: UInt8 = 0x80
  /// This is unlikely to be another vitrine's.
  private static var ownMark: UInt8 { UInt8(truncatingIfNeeded: getpid()) | markBit }

  /// Marks the terminal as one that only keeps a picture up, so that another vitrine may take it.
  /// `isStillMarked` tells whether a program has done so since.
  func mark() {
    Console.enterGraphicsMode(reopened(), mark: CChar(truncatingIfNeeded: Console.ownMark))
  }

  var isStillMarked: Bool { presentMark == Console.ownMark }
  var isMarkedByAnyone: Bool { presentMark & Console.markBit != 0 }

  private var presentMark: UInt8 {
    var mode = vt_mode()
    reopened().control(VT_GETMODE, &mode)
    return UInt8(truncatingIfNeeded: mode.waitv)
  }

  /// The parent repairs the console after a crash too, but it may be dying along with this process.
  private static func installCrashHandlers() {
    for signal in Signals.faults {
      shim_catch(signal) { signal, _, _ in
        if let repair = Console.crashRepair {
          if repair.claim.clearedLocalModes != 0 && !Console.isAsking {
            Console.restoreKeys(repair.descriptor, repair.claim)
          }
          Console.restoreText(repair.descriptor)
        }
        Signals.die(of: signal)
      }
    }
  }

  /// Takes on the task of turning the keys on again, if a vitrine was killed with them turned off.
  ///
  /// That case can be recognised because no shell turns all of `localModes` off.
  package func adoptLeftoverModes() {
    var modes = termios()
    guard isInGraphicsMode, tcgetattr(file.descriptor, &modes) == 0 else { return }
    guard modes.c_lflag & Console.localModes == 0 else { return }
    claim.clearedLocalModes = Console.localModes
    // A prompt also turns off the mode by which Enter ends a line.
    claim.clearedInputModes = Console.inputModes | UInt32(ICRNL)
    guardsKeys = true
  }

  /// Turns off the modes that make keys act, and notes in `claim` which of them were on.
  ///
  /// This can be called again and again, because systemd turns the echo back on as it starts.
  func silenceKeys() {
    guard guardsKeys && Console.crashRepair != nil else { return }
    var modes = termios()
    if tcgetattr(file.descriptor, &modes) != 0 { file = reopened() }
    guard tcgetattr(file.descriptor, &modes) == 0 else { return }
    let isEchoing = modes.c_lflag & UInt32(ECHO) != 0
    let hasClearedModes = claim.clearedLocalModes != 0
    guard isEchoing || !hasClearedModes else { return }

    claim.clearedLocalModes |= modes.c_lflag & Console.localModes
    claim.clearedInputModes |= modes.c_iflag & Console.inputModes
    Console.crashRepair = CrashRepair(descriptor: file.descriptor, claim: claim)
    modes.c_lflag &= ~Console.localModes
    modes.c_iflag &= ~Console.inputModes
    tcsetattr(file.descriptor, TCSANOW, &modes)
  }

  // MARK: Switching terminals

  /// Does what `chvt` does, but waits only briefly for a program that does not let go.
  package func switchDisplay(toTerminal number: Int) {
    let patience: Seconds = 5
    let interval: Seconds = 0.01
    let deadline = monotonicTime() + patience
    guard file.control(VT_ACTIVATE, value: Int32(clamping: number)) else { return }
    while Console.activeNumber != number && monotonicTime() < deadline { sleep(for: interval) }
  }

  /// Answers `leaveSignal`.
  func allowLeaving() {
    for file in [keyboard?.file, reopened()] {
      file?.control(VT_RELDISP, value: Console.switchAllowed)
    }
  }

  /// Answers `returnSignal`.
  func acknowledgeReturn() {
    guard Console.activeNumber == claim.number else { return }
    file = reopened()
    file.control(VT_RELDISP, value: VT_ACKACQ)
    keyboard?.activate(from: file, number: claim.number)
  }

  /// Moves to a terminal whose keys no other program reads, or back. Returns whether anything changed.
  @discardableResult
  func setOwnKeyboard(_ isWanted: Bool) -> Bool {
    guard isWanted != (keyboard != nil), !isWanted || Console.activeNumber == claim.number else {
      return false
    }
    guard !isWanted || monotonicTime() >= nextMove else { return false }
    file = reopened()
    keyboard?.giveBack(to: file, number: claim.number)
    keyboard = isWanted ? KeyboardTerminal.take(from: file, number: claim.number) : nil
    if isWanted && keyboard == nil { nextMove = monotonicTime() + Console.pauseAfterFailedMove }
    return true
  }

  // MARK: Giving the terminal back

  /// Gives the keys back, but leaves the terminal in graphics mode for a successor.
  package func abandon() {
    setOwnKeyboard(false)
    Console.crashRepair = nil
    file = reopened()
    if guardsKeys { Console.restoreKeys(file.descriptor, claim) }
    claim = ConsoleClaim(number: claim.number)
  }

  /// Gives the keys back, and puts the terminal in text mode.
  package func restore() {
    abandon()
    Console.restoreText(file.descriptor)
  }

  private static func restoreKeys(_ descriptor: Int32, _ claim: ConsoleClaim) {
    // What was typed in the meantime is thrown away, so that it does not reach the next reader.
    tcflush(descriptor, TCIFLUSH)
    var modes = termios()
    guard tcgetattr(descriptor, &modes) == 0 else { return }
    modes.c_lflag |= claim.clearedLocalModes
    modes.c_iflag |= claim.clearedInputModes
    tcsetattr(descriptor, TCSANOW, &modes)
  }

  /// Puts the terminal in text mode, and lets the kernel switch terminals without asking.
  static func restoreText(_ descriptor: Int32) {
    var mode = vt_mode(mode: CChar(VT_AUTO), waitv: 0, relsig: 0, acqsig: 0, frsig: 0)
    _ = shim_ioctl_value(descriptor, UInt32(KDSETMODE), Int(KD_TEXT))
    _ = shim_ioctl(descriptor, UInt32(VT_SETMODE), &mode)
  }
}
