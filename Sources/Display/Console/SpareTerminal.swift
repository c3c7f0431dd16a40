import CSystem
import System

/// An unused virtual terminal that was put in graphics mode, so that a picture which was handed
/// over stays up across `chvt`. In text mode, the switch would bring the console's black screen.
///
/// The terminal is opened only for a moment at a time, because logind and `openvt` take one that
/// is open for busy.
struct SpareTerminal {
  private static let numbers = 1...63
  /// The kernel stores the field `waitv` of a terminal's mode, but has no use for it. This value
  /// there shows that no successor has claimed the terminal since we did.
  private static let mark = CChar(UInt8(ascii: "v"))
  private static let mostCharacters = 1 << 20

  let number: Int

  /// Lets the switch happen that the kernel has asked for, by calling `allowSwitch`. Returns the
  /// terminal that is active afterwards, if that one was unused.
  ///
  /// The kernel does not say where it is going, so all unused terminals are prepared.
  static func carryPicture(allowSwitch: () -> Void) -> SpareTerminal? {
    let spares = numbers.map { SpareTerminal(number: $0) }.filter { $0.isBlank && $0.claim() }
    allowSwitch()
    let active = Console.activeNumber
    for spare in spares where spare.number != active { spare.giveBack() }
    return spares.first { $0.number == active }
  }

  /// Whether the terminal exists and nothing has been written on it.
  var isBlank: Bool {
    let characters = try? Path.read("/dev/vcs\(number)", limit: SpareTerminal.mostCharacters)
    return characters?.allSatisfy { $0 == UInt8(ascii: " ") } ?? false
  }

  private func open() -> File? { try? File.open("/dev/tty\(number)", O_RDWR) }

  /// Returns false if another program is in charge of the terminal.
  private func claim() -> Bool {
    var mode = vt_mode()
    var displayMode: Int32 = 0
    guard let file = open(), file.control(VT_GETMODE, &mode), file.control(KDGETMODE, &displayMode),
      mode.mode == VT_AUTO, displayMode == KD_TEXT
    else { return false }
    Console.enterGraphicsMode(file, mark: SpareTerminal.mark)
    return true
  }

  /// Answers `Console.leaveSignal`.
  func allowLeaving() { open()?.control(VT_RELDISP, value: Console.switchAllowed) }

  /// Puts the terminal back in text mode, unless a successor has claimed it.
  func giveBack() {
    var mode = vt_mode()
    guard let file = open(), file.control(VT_GETMODE, &mode), mode.waitv == SpareTerminal.mark
    else { return }
    // Xorg changes only the signals, and keeps the mark.
    guard mode.relsig == Console.leaveSignal, mode.acqsig == Console.returnSignal else { return }
    withExtendedLifetime(file) { Console.restoreText(file.descriptor) }
  }
}
