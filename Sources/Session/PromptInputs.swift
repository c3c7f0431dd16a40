import CSystem
import Input
import Model
import Scene
import Settings
import System
import Wire

/// The terminals and the devices that can answer one prompt. All are given back when this goes.
///
/// Without a prompt, this holds only the screen's keyboard, and only if someone wants its keys.
final class PromptInputs {
  /// Caps Lock sends no byte, so it is looked at this often. The same tick redraws a countdown.
  private static let tickInterval: Seconds = 0.1
  /// A getty that starts on a terminal hangs it up, and it is opened again after this time.
  private static let reopeningDelay: Seconds = 0.5
  /// This is the device number that /dev/tty0 would have, if the numbers began there.
  private static let virtualTerminalBase: UInt32 = 0x400

  /// The number of the prompt, or nil if there is none.
  let prompt: Int64?
  private let settings: Settings
  /// The path of the session's own `--text`, if that is a terminal.
  private let textDevice: String?
  private let fallsBackOnConsoles: Bool
  private var terminals: [PromptTerminal] = []
  private var devices: EventDevices?
  private var heldKeys: HeldKeys?
  /// The device number of the virtual terminal that the prompt has been seen on.
  private var screenTerminal: UInt32?
  /// The place for which the terminals were opened, or nil if they are still to be opened.
  private var place: Prompts.Place?
  private var wasVisible = false
  /// Once the kernel's consoles have been asked, one that hangs up is asked again.
  private var asksOnConsoles = false
  private var nextTick = Seconds.infinity
  private var reopeningTime = Seconds.infinity

  init(prompt: Int64?, settings: Settings, textDevice: String?, fallsBackOnConsoles: Bool) {
    self.prompt = prompt
    self.settings = settings
    self.textDevice = textDevice
    self.fallsBackOnConsoles = fallsBackOnConsoles
  }

  var hasNowhereToAsk: Bool { prompt != nil && place == .noScreen && terminals.isEmpty }

  /// Opens what the session's state calls for, and brings the terminals up to date.
  func follow(_ session: inout Session, at now: Seconds) {
    let prompts = session.prompts
    if prompt != nil && devices == nil && session.hasOwnScreen {
      let opened = EventDevices(
        calibration: settings.input.calibration, usesButtons: settings.input.usesButtons)
      devices = opened
      session.take(.means(opened.means))
    }
    let isListening = prompt == nil || prompts.isVisible
    if isListening && !wasVisible, let devices {
      devices.discardEvents()
      heldKeys = HeldKeys()
    }
    wasVisible = isListening
    if isListening, let console = session.console, screenTerminal == nil || now >= reopeningTime {
      openScreenTerminal(number: console.number)
    }
    let isReopening = now >= reopeningTime
    if isReopening { reopeningTime = .infinity }
    if prompt == nil && place == nil && session.lacksDisplay != nil && session.screens.isEmpty {
      place = .noScreen
      open("/dev/console")
    }
    guard let live = prompts.live else { return }
    if place != prompts.place || isReopening { openTerminals(for: live.question, of: prompts) }
    if heldKeys == nil && terminals.contains(where: { $0.keys.isVirtual }) {
      heldKeys = HeldKeys()
      // A key that was let go just now may have repeated since its terminal was opened.
      for terminal in terminals where terminal.keys.isVirtual { terminal.keys.discardKeys() }
    }
    for terminal in terminals where !isOnScreen(terminal) { terminal.show(live, at: now) }
    let needsTicks = live.question.kind == .secret || live.countdown != .off
    nextTick = needsTicks ? min(nextTick, now + PromptInputs.tickInterval) : .infinity
  }

  private func isOnScreen(_ terminal: PromptTerminal) -> Bool {
    terminal.keys.device == screenTerminal && place != .noScreen
  }

  // MARK: Opening terminals

  private func openScreenTerminal(number: Int) {
    screenTerminal = PromptInputs.virtualTerminalBase + UInt32(clamping: number)
    open("/dev/tty\(number)")
    // A vitrine in the background of a shell on this terminal may read it only under this name.
    if !terminals.contains(where: { $0.keys.device == screenTerminal }) { open("/dev/tty0") }
  }

  private func openTerminals(for question: Question, of prompts: Prompts) {
    place = prompts.place
    if let file = prompts.askersTerminal, place == .noScreen || question.terminals == .askers {
      add(file, handling: .signals)
    }
    if let textDevice { open(textDevice) }
    if question.terminals == .consoles || (fallsBackOnConsoles && hasNowhereToAsk) {
      asksOnConsoles = true
    }
    guard asksOnConsoles else { return }
    let names = Path.text(of: "/sys/class/tty/console/active").fields(separatedBy: " \n")
    for name in names.isEmpty ? ["console"] : names { open("/dev/" + name) }
  }

  private func open(_ path: String) {
    guard let file = try? File.open(path, O_RDWR | O_NONBLOCK) else { return }
    let isOurs = tcgetpgrp(file.descriptor) > 0
    add(file, handling: isOurs ? .signals : .nothing)
  }

  private func add(_ file: File, handling: KeyTerminal.Handling) {
    let device = shim_terminal_device(file.descriptor)
    guard !terminals.contains(where: { $0.keys.device == device }),
      let keys = KeyTerminal(file, handling: handling)
    else { return }
    terminals.append(PromptTerminal(keys, text: PromptText(settings.words)))
  }

  // MARK: The loop

  func prepare(_ turn: inout Turn) {
    devices?.prepare(&turn)
    heldKeys?.prepare(&turn)
    for terminal in terminals {
      terminal.keys.prepare(&turn)
      if terminal.isBlocked { turn.watch(terminal.keys.file, for: .writing) }
    }
    turn.wake(at: min(nextTick, reopeningTime))
  }

  func handle(_ turn: Turn, _ session: inout Session) {
    /// Returns whether the prompt is still open.
    func give(_ input: UserInput) -> Bool {
      if session.prompts.open?.number == prompt { session.take(input) }
      return session.prompts.open?.number == prompt
    }
    let isOldKeyHeld = heldKeys?.isAnyStillDown() == true
    for terminal in terminals {
      let isOnScreen = isOnScreen(terminal)
      if terminal.keys.isVirtual && isOldKeyHeld { terminal.keys.discardKeys() }
      terminal.keys.handle(turn) { give(isOnScreen ? .key($0) : .terminalKey($0)) }
    }
    devices?.handle(turn) { input in
      // While another virtual terminal has the display, a touch or a button is not meant for us.
      if case .means = input { _ = give(input) } else if wasVisible { _ = give(input) }
    }
    if turn.now >= nextTick {
      nextTick = .infinity
      for terminal in terminals { terminal.keys.silence() }
      if let keys = terminals.first(where: isOnScreen)?.keys {
        _ = give(.capsLock(keys.isCapsLockOn))
      }
    }
    guard terminals.contains(where: { $0.keys.hasHungUp }) else { return }
    terminals.removeAll { $0.keys.hasHungUp }
    reopeningTime = turn.now + PromptInputs.reopeningDelay
  }
}
