import CSystem
import System
import Wire

/// The virtual terminal that the picture is on, kept from drawing text, kernel messages or its
/// cursor, and from taking keys. A system may have none, and a serial console is never touched.
package final class Console {
  /// The kernel asks with the first to switch away, and tells with the second that it is back.
  package static let leaveSignal = SIGUSR1
  package static let returnSignal = SIGUSR2

  /// With these off, a key is not echoed, sends no signal, and stops no output.
  private static let localModes = UInt32(ECHO | ICANON | ISIG)
  private static let inputModes = UInt32(IXON)
  /// The device numbers of /dev/tty1 to /dev/tty63.
  private static let devices: ClosedRange<UInt32> = 0x401...0x43F

  /// For the crash handler, which can reach nothing else.
  nonisolated(unsafe) private static var taken: (descriptor: Int32, claim: ConsoleClaim)?

  package private(set) var claim: ConsoleClaim
  private var file: File
  private var guardsKeys = false

  /// The one that a renderer had taken.
  package init?(_ claim: ConsoleClaim) {
    guard let file = try? File.open("/dev/tty\(claim.number)", O_RDWR) else { return nil }
    self.claim = claim
    self.file = file
    guardsKeys = claim.clearedLocalModes != 0
  }

  /// The active one.
  package convenience init?() {
    var state = vt_stat()
    guard let any = try? File.open("/dev/tty0", O_RDWR), any.control(VT_GETSTATE, &state) else {
      return nil
    }
    self.init(ConsoleClaim(number: Int(state.v_active)))
  }

  /// The virtual terminals on which whoever started vitrine may read keys. It must be asked before
  /// a daemon detaches.
  package static func callersTerminals(isDaemon: Bool) -> [Int] {
    var terminals = [try? File.open("/dev/tty", O_RDONLY | O_NONBLOCK)]
    // Everything that init starts inherits /dev/console, which does not make it a daemon's own.
    let input = ttyname(STDIN_FILENO).map { String(cString: $0) }
    if !isDaemon || (input != "/dev/console" && input != "/dev/tty0") {
      terminals.append(.standardInput)
    }
    return terminals.compactMap { terminal in
      guard let terminal, case let device = shim_terminal_device(terminal.descriptor),
        devices.contains(device)
      else { return nil }
      return Int(device - devices.lowerBound) + 1
    }
  }

  var isGraphics: Bool {
    var mode: Int32 = 0
    return file.control(KDGETMODE, &mode) && mode == KD_GRAPHICS
  }

  func take(guardingKeys: Bool) {
    adoptLeftoverModes()
    guardsKeys = guardsKeys || guardingKeys
    // Graphics mode alone would block every switch to another terminal.
    var mode = vt_mode(
      mode: CChar(VT_PROCESS), waitv: 0, relsig: Int16(Console.leaveSignal),
      acqsig: Int16(Console.returnSignal), frsig: 0)
    file.control(VT_SETMODE, &mode)
    file.control(KDSETMODE, value: KD_GRAPHICS)
    Console.taken = (file.descriptor, claim)
    quietKeys()
    // The parent repairs the console too, but may be dying with us.
    for signal in Signals.faults {
      shim_catch(signal) { signal, _, _ in
        if let (descriptor, claim) = Console.taken {
          if claim.clearedLocalModes != 0 { Console.restoreKeys(descriptor, claim) }
          Console.restoreText(descriptor)
        }
        Signals.die(of: signal)
      }
    }
  }

  /// Where a vitrine was killed with the keys turned off, makes it our task to turn them on again.
  /// No shell turns all of these modes off.
  package func adoptLeftoverModes() {
    var modes = termios()
    guard isGraphics, tcgetattr(file.descriptor, &modes) == 0,
      modes.c_lflag & Console.localModes == 0
    else { return }
    claim.clearedLocalModes = Console.localModes
    claim.clearedInputModes = Console.inputModes
    guardsKeys = true
  }

  /// Can be called again, because systemd turns the echo back on as it starts.
  func quietKeys() {
    guard guardsKeys && Console.taken != nil else { return }
    var modes = termios()
    if tcgetattr(file.descriptor, &modes) != 0 { file = current }
    guard tcgetattr(file.descriptor, &modes) == 0,
      modes.c_lflag & UInt32(ECHO) != 0 || claim.clearedLocalModes == 0
    else { return }
    claim.clearedLocalModes |= modes.c_lflag & Console.localModes
    claim.clearedInputModes |= modes.c_iflag & Console.inputModes
    Console.taken = (file.descriptor, claim)
    modes.c_lflag &= ~Console.localModes
    modes.c_iflag &= ~Console.inputModes
    tcsetattr(file.descriptor, TCSANOW, &modes)
  }

  func allowLeaving() { current.control(VT_RELDISP, value: 1) }
  func acknowledgeReturn() { current.control(VT_RELDISP, value: VT_ACKACQ) }

  /// A getty that starts on this terminal hangs up all that were open on it.
  private var current: File { (try? File.open("/dev/tty\(claim.number)", O_RDWR)) ?? file }

  /// Gives the keys back, but leaves it in graphics mode, for a successor.
  func abandon() {
    Console.taken = nil
    file = current
    if guardsKeys { Console.restoreKeys(file.descriptor, claim) }
    claim = ConsoleClaim(number: claim.number)
  }

  package func restore() {
    abandon()
    Console.restoreText(file.descriptor)
  }

  /// What was typed meanwhile is thrown away first, so that it does not reach the next reader.
  private static func restoreKeys(_ descriptor: Int32, _ claim: ConsoleClaim) {
    var modes = termios()
    tcflush(descriptor, TCIFLUSH)
    guard tcgetattr(descriptor, &modes) == 0 else { return }
    modes.c_lflag |= claim.clearedLocalModes
    modes.c_iflag |= claim.clearedInputModes
    tcsetattr(descriptor, TCSANOW, &modes)
  }

  private static func restoreText(_ descriptor: Int32) {
    var mode = vt_mode(mode: CChar(VT_AUTO), waitv: 0, relsig: 0, acqsig: 0, frsig: 0)
    _ = shim_ioctl_value(descriptor, UInt32(KDSETMODE), Int(KD_TEXT))
    _ = shim_ioctl(descriptor, UInt32(VT_SETMODE), &mode)
  }
}
