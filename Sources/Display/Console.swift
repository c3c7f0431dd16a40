import CSystem
import System

/// The virtual terminal that the picture is on, kept from drawing text, kernel messages or its
/// cursor. A system may have none, and a serial console is never touched.
package final class Console {
  /// The kernel asks with the first to switch away, and tells with the second that it is back.
  package static let leaveSignal = SIGUSR1
  package static let returnSignal = SIGUSR2

  /// For the crash handler, which can reach nothing else.
  nonisolated(unsafe) private static var takenDescriptor: Int32 = -1

  package let number: Int
  private let file: File

  /// The active one, where no number is given.
  package init?(number: Int? = nil) {
    guard let number = number ?? Console.activeNumber,
      let file = try? File.open("/dev/tty\(number)", O_RDWR)
    else { return nil }
    (self.number, self.file) = (number, file)
  }

  private static var activeNumber: Int? {
    var state = vt_stat()
    guard let any = try? File.open("/dev/tty0", O_RDWR), any.control(VT_GETSTATE, &state) else {
      return nil
    }
    return Int(state.v_active)
  }

  var isGraphics: Bool {
    var mode: Int32 = 0
    return file.control(KDGETMODE, &mode) && mode == KD_GRAPHICS
  }

  func take() {
    // Graphics mode alone would block every switch to another terminal.
    var mode = vt_mode(
      mode: CChar(VT_PROCESS), waitv: 0, relsig: Int16(Console.leaveSignal),
      acqsig: Int16(Console.returnSignal), frsig: 0)
    file.control(VT_SETMODE, &mode)
    file.control(KDSETMODE, value: KD_GRAPHICS)
    Console.takenDescriptor = file.descriptor
    // The parent repairs the console too, but may be dying with us.
    for signal in [SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGABRT, SIGFPE] {
      shim_catch(signal) { signal, _, _ in
        if Console.takenDescriptor >= 0 { Console.restore(Console.takenDescriptor) }
        Signals.die(of: signal)
      }
    }
  }

  func allowLeaving() { current.control(VT_RELDISP, value: 1) }
  func acknowledgeReturn() { current.control(VT_RELDISP, value: VT_ACKACQ) }

  /// A getty that starts on this terminal hangs up all that were open on it.
  private var current: File { (try? File.open("/dev/tty\(number)", O_RDWR)) ?? file }

  /// Leaves it in graphics mode, for a successor.
  func abandon() { Console.takenDescriptor = -1 }

  package func restore() {
    abandon()
    let file = current
    withExtendedLifetime(file) { Console.restore(file.descriptor) }
  }

  private static func restore(_ descriptor: Int32) {
    var mode = vt_mode(mode: CChar(VT_AUTO), waitv: 0, relsig: 0, acqsig: 0, frsig: 0)
    _ = shim_ioctl_value(descriptor, UInt32(KDSETMODE), Int(KD_TEXT))
    _ = shim_ioctl(descriptor, UInt32(VT_SETMODE), &mode)
  }
}
