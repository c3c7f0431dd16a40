import CSystem
import Model
import PromptMachine
import Settings
import System

/// Keeps open the terminals and devices that a `PromptQueue` wants, and tells it what happens on them.
/// All decisions are the queue's.
package final class PromptInputs {
  /// Caps Lock sends no byte, so it is looked at this often. The same tick redraws a countdown.
  private static let tickInterval: Seconds = 0.1
  /// How often to look whether another program has begun or has ceased to read a terminal.
  private static let checkInterval: Seconds = 0.5

  private let settings: Settings
  private var terminals: [PromptTerminal] = []
  private var devices: EventDevices?
  private var heldKeys: HeldKeys?
  /// The number of the prompt that the inputs were last prepared for.
  private var prompt: Int64?
  private var wasVisible = false
  private var nextTick = Seconds.infinity
  private var nextCheck = Seconds.infinity

  package init(_ settings: Settings) { self.settings = settings }

  /// The paths of the kernel's consoles.
  package static func consoles(withSerial: Bool) -> [String] {
    let names = Path.text(of: "/sys/class/tty/console/active").fields(separatedBy: " \n").filter {
      withSerial || $0.removing(prefix: "tty").flatMap { Int($0) } != nil
    }
    return (names.isEmpty ? [withSerial ? "console" : "tty0"] : names).map { "/dev/" + $0 }
  }

  /// Opens and closes what the queue's state calls for, and brings the terminals up to date.
  package func follow(_ queue: inout PromptQueue, hasOwnScreen: Bool, at now: Seconds) {
    terminals.removeAll { queue.sources.state(of: $0.source) != .open(device: $0.keys.device) }
    let isNewPrompt = queue.open?.number != prompt
    prompt = queue.open?.number
    if prompt == nil { devices = nil }
    if prompt != nil && devices == nil && hasOwnScreen {
      devices = EventDevices(settings.input)
    } else if queue.isVisible && (!wasVisible || isNewPrompt) {
      devices?.discardEvents()
    }
    if let means = devices?.means,
      isNewPrompt || (queue.open?.means == .keyboard && means != .nothing),
      queue.open?.means != means
    {
      queue.take(.means(means), from: .screenDevices, at: now)
    }
    wasVisible = queue.isVisible
    if isNewPrompt && prompt != nil { prepareForPrompt(&queue, at: now) }
    for entry in queue.sources.entries where entry.state == .wanted { open(entry.source, &queue) }

    for terminal in terminals {
      terminal.keys.lockNumbers(queue.open?.question.field != nil)
      terminal.show(queue.isWritten(on: terminal.source, at: now) ? queue.live : nil, at: now)
    }
    let needsTicks = queue.open.map { $0.question.isSecret || $0.countdown != .off } ?? false
    nextTick = needsTicks ? min(nextTick, now + PromptInputs.tickInterval) : .infinity
    let needsChecks =
      prompt != nil && queue.sources.entries.contains { $0.source != .screenDevices }
    let lacksKeys = queue.sources.entries.contains { $0.state == .shared }
    nextCheck =
      needsChecks || lacksKeys ? min(nextCheck, now + PromptInputs.checkInterval) : .infinity
  }

  /// What was open already may have come to be shared, and a key may be down since before the prompt.
  private func prepareForPrompt(_ queue: inout PromptQueue, at now: Seconds) {
    dropSharedTerminals(&queue, at: now)
    if terminals.contains(where: { $0.keys.isVirtual }) { heldKeys = HeldKeys() }
  }

  // MARK: Opening terminals

  private func open(_ source: KeySource, _ queue: inout PromptQueue) {
    let finding =
      source == .screenDevices ? .opened(device: 0, hadOpenLine: false) : look(at: source, &queue)
    let state = queue.sources.state(of: source)
    if case .shared = finding, state == .shared { return }
    if case .busy = finding, state == .busy { return }
    if case .unusable = finding, state == .unusable { return }
    queue.note(finding, of: source, at: monotonicTime())
  }

  private func look(at source: KeySource, _ queue: inout PromptQueue) -> KeySources.Finding {
    let passed = queue.passedTerminal(of: source)
    guard let file = passed ?? PromptInputs.openFile(of: source), file.isTerminal else {
      let isForeign =
        source == .screenTerminal(nil) && TerminalReaders.ofActiveScreen(for: queue.asker)
      return isForeign ? .shared : .unusable
    }
    let device = shim_terminal_device(file.descriptor)
    guard queue.claim(device: device, for: source) else { return .duplicate }
    // A key that is only watched for is no secret.
    if queue.open != nil && TerminalReaders.exist(on: file, for: queue.asker) { return .shared }
    let lock = queue.open == nil ? nil : TerminalLock(device: device)
    if queue.open != nil && lock == nil { return .busy }
    let sendsSignals = passed != nil || tcgetpgrp(file.descriptor) == getpgrp()
    guard let keys = KeyTerminal(file, handling: sendsSignals ? .signals : .nothing) else {
      return .shared
    }
    // A key that is let go from here on cannot have repeated after the keys were thrown away.
    if keys.isVirtual && queue.open != nil { heldKeys = HeldKeys() }
    terminals.append(PromptTerminal(keys, as: source, lock: lock, words: settings.words))
    return .opened(device: device, hadOpenLine: keys.takeEarlierKeys())
  }

  private static func openFile(of source: KeySource) -> File? {
    func open(_ path: String) -> File? { try? File.open(path, O_RDWR | O_NONBLOCK) }
    switch source {
    case .line(let path): return open(path)
    case .screenTerminal(let number?):
      // A vitrine in the background of a shell on this terminal may read it only as /dev/tty0.
      let file = open("/dev/tty\(number)")
      return file.map(KeyTerminal.isInBackground) == true ? open("/dev/tty0") : file
    case .screenTerminal(nil):
      return TerminalReaders.activeScreenOfOrdinaryUser.flatMap { open("/dev/tty\($0)") }
    case .screenDevices, .passed: return nil
    }
  }

  private func dropSharedTerminals(_ queue: inout PromptQueue, at now: Seconds) {
    for terminal in terminals {
      let isLost =
        queue.open != nil && TerminalReaders.exist(on: terminal.keys.file, for: queue.asker)
      if isLost { drop(terminal, &queue, at: now) }
    }
  }

  private func drop(_ terminal: PromptTerminal, _ queue: inout PromptQueue, at now: Seconds) {
    terminals.removeAll { $0 === terminal }
    queue.note(.shared, of: terminal.source, at: now)
  }

  // MARK: The loop

  package func prepare(_ turn: inout Turn) {
    devices?.prepare(&turn)
    heldKeys?.prepare(&turn)
    for terminal in terminals { terminal.prepare(&turn) }
    turn.wake(at: min(nextTick, nextCheck))
  }

  package func handle(_ turn: Turn, _ queue: inout PromptQueue) {
    let now = turn.now
    let isOldKeyHeld = heldKeys?.isAnyStillDown() == true
    for terminal in terminals {
      // systemd turns the echo on as it starts, and so does the guardian of an asker that was killed.
      terminal.keys.silence()
      let isStale = isOldKeyHeld && terminal.keys.isVirtual
      terminal.keys.handle(turn) { press in
        let isRepeat = isStale && (press == .enter || press == .escape)
        queue.take(.key(press), from: terminal.source, isStale: isRepeat, at: now)
      }
      // A getty hangs its terminal up as it starts.
      if terminal.keys.hasHungUp { drop(terminal, &queue, at: now) }
    }
    // While another virtual terminal has the display, a touch or a button is not meant for us.
    devices?.handle(turn) { queue.take($0, from: .screenDevices, isStale: !wasVisible, at: now) }
    if now >= nextTick {
      nextTick = .infinity
      // This look costs one system call, so it need not wait for the next check.
      for terminal in terminals where TerminalReaders.hasBlockedReader(terminal.keys.file) {
        drop(terminal, &queue, at: now)
      }
      if queue.open?.question.isSecret == true,
        let terminal = terminals.first(where: { $0.source.isOnScreen })
      {
        queue.take(.capsLock(terminal.keys.isCapsLockOn), from: terminal.source, at: now)
      }
    }
    guard now >= nextCheck else { return }
    nextCheck = .infinity
    dropSharedTerminals(&queue, at: now)
    for entry in queue.sources.entries where entry.state.mayImprove {
      open(entry.source, &queue)
    }
  }
}
