import CSystem
import Model
import Settings
import System

/// All screens that are in use, as they come and go, and the console that they share.
package final class Displays: Watcher {
  /// While there is no screen, a search is made this often even without a device event. Such events
  /// do not reach a container, and do not tell of new permissions.
  private static let idleInterval: Seconds = 2
  /// A search is made this soon when a backend has gone, or while `Discovery.needsPolling` is true.
  private static let pollingInterval: Seconds = 0.2
  /// While a driver refuses everything, the time between searches doubles up to this. Each of them
  /// takes the card for a moment, and may make the screen flicker.
  private static let longestInterval: Seconds = 60
  /// The console's modes are checked at most this often, and only while awake for other reasons.
  private static let keyCheckInterval: Seconds = 0.25

  /// The screens to draw on.
  package private(set) var outputs: [any Output] = []
  private var backends: [any Backend] = []
  /// The backends that were handed over, and only keep their pictures up.
  private var handedOver: [any Backend] = []
  /// Whether screens are wanted. This is true from `open` until `close` or a full hand-over.
  private var isOpen = false

  private var discovery: Discovery
  private var nextSearch = Seconds.infinity
  private var intervalAfterRefusal = Displays.idleInterval
  private var deviceEvents: DeviceEvents?
  /// Whether the kernel may have put its console on a card while the terminal was in graphics mode.
  private var mayConsoleBeAsleep = false

  private var backlights = Backlights()
  /// Whether there has been a search since `noteFramesDrawn` last acted.
  private var hasFreshScreens = false

  private var console: Console?
  /// The terminal that the picture has followed a switch to, after a hand-over.
  private var spareTerminal: SpareTerminal?
  /// Whether another virtual terminal than ours has the display.
  package private(set) var isSwitchedAway = false
  /// The devices in whose memory the picture stays for a while, after which the console comes back.
  private var lingering: [LeftFramebuffer] = []
  private let callersTerminals: [Int]
  private var nextKeyCheck: Seconds = 0

  /// `callersTerminals` holds the numbers of the virtual terminals whose keys must be left alone.
  package init(choice: OutputChoice, settings: Settings.Display, callersTerminals: [Int]) {
    discovery = Discovery(choice: choice, settings: settings)
    self.callersTerminals = callersTerminals
  }

  /// The virtual terminal that must be repaired if this process dies, or nil if there is none.
  package var consoleClaim: ConsoleClaim? { isOpen ? console?.claim : nil }

  /// Whether a screen is driven directly, and not through a compositor or a file.
  package var hasOwnScreen: Bool {
    backends.contains { $0.kind == .card || $0.kind == .framebuffer }
  }

  /// Passes on what a compositor tells of keys and touches, or stops that if `handler` is nil.
  package func listen(_ handler: ((UserInput) -> Void)?) {
    for backend in backends { backend.listen(handler) }
  }

  /// Whether a picture that was handed over still depends on this process.
  package var isKeepingPicture: Bool { !handedOver.isEmpty || !lingering.isEmpty }

  /// Whether a screen is wanted and there is none, although none was handed over.
  private var lacksScreen: Bool { isOpen && outputs.isEmpty && discovery.releasedDevices.isEmpty }

  /// Whether a wanted screen is lacking, and if so, whether another program has it.
  package var presence: DisplayReport.Presence {
    if backends.contains(where: { $0.isTrying }) { return .trying }
    guard lacksScreen else { return .present }
    if discovery.foundBusyCard { return .taken }
    return discovery.wasRefused ? .refused : .missing
  }

  /// The reason why there is no screen, in words for the user.
  package var reasonForNoScreen: String {
    let reasons = discovery.verdicts.compactMap { $0.reason }
    return reasons.isEmpty ? "no screen is connected" : reasons.joined(separator: "; ")
  }

  // MARK: Taking and giving back

  /// Keeps every search away from the devices that an earlier renderer handed over.
  package func neverOpen(_ devices: [String]) {
    discovery.releasedDevices += devices.filter { !discovery.releasedDevices.contains($0) }
  }

  /// Takes the screens that are there, and goes on to take those that come later.
  package func open() {
    guard !isOpen, discovery.choice != .none else { return }
    isOpen = true
    switch discovery.choice {
    case .auto, .framebuffersFirst, .drm, .fbdev:
      // Listening starts before the first search, or a device could come unseen between the two.
      deviceEvents = DeviceEvents()
    case .wayland, .png, .none:
      break
    }
    search(at: monotonicTime())
  }

  private var isOnlyOnFramebuffers: Bool {
    discovery.choice == .framebuffersFirst && !backends.contains { $0.kind == .card }
  }

  /// Gives back all screens and the console.
  package func close() {
    backlights = Backlights()
    console?.setOwnKeyboard(false)
    if !lingering.isEmpty { endLingering() }
    // After a hand-over, text mode would force the console over the successor's picture.
    if let spareTerminal, !isAnyCardInUse() { spareTerminal.giveBack() }
    // Under psplash's name, a successor may likewise have taken the card without a hand-over.
    let mayHaveSuccessor = !isOpen || (isOnlyOnFramebuffers && !isSwitchedAway)
    if let console, mayHaveSuccessor && isAnyCardInUse() {
      if isOpen { console.abandon() }
    } else if let console {
      for backend in backends { backend.makeWayForConsole() }
      // A console that came up behind the picture wakes only once its card has no master.
      // Otherwise master is kept to the end, so that no successor starts under the console.
      if mayConsoleBeAsleep {
        for backend in backends { backend.setSuspended(true) }
      }
      console.restore()
    }
    mayConsoleBeAsleep = false
    isSwitchedAway = false
    console = nil
    spareTerminal = nil
    stopSearching()
    outputs = []
    backends = []
    handedOver = []
  }

  /// Hands over the card of one connector, or everything if `connector` is nil. Returns the paths
  /// of the devices that were handed over.
  package func handOver(connector: String?) -> [String] {
    // Once a card has no master, a switch of terminals would bring the console's buffer to the screen.
    if connector == nil { console?.setOwnKeyboard(false) }
    let name = connector?.asciiLowercased
    let leaving = backends.filter { backend in
      name == nil || backend.outputs.contains { $0.name.asciiLowercased == name }
    }
    let paths = leaving.map { $0.path } + leaving.compactMap { $0.standsInFor }
    for backend in leaving { backend.handOver() }
    discovery.releasedDevices += paths
    handedOver += leaving.filter { !$0.isGone }
    backends.removeAll { backend in leaving.contains { $0 === backend } }
    if connector == nil {
      stopSearching()
      console?.abandon()
    }
    updateOutputs()
    return paths
  }

  /// Whether the picture can stay after this process has finished, and covers none of `terminals`.
  package func canLinger(avoiding terminals: [Int]) -> Bool {
    hasOwnScreen && !isSwitchedAway && !terminals.contains { $0 == console?.claim.number }
  }

  /// Makes a hand-over after which `close` brings the console back, unless a successor has come.
  /// `dropOutputs` must let go of all outputs.
  package func linger(dropOutputs: () -> Void) {
    let isOnFramebuffers = console != nil && !backends.contains { $0.kind == .card }
    let paths = isOnFramebuffers ? backends.map { $0.path } : []
    _ = handOver(connector: nil)
    if isOnFramebuffers { console?.mark() }
    dropOutputs()
    lingering = paths.map(LeftFramebuffer.init(path:))
  }

  private func endLingering() {
    let hasSuccessor =
      console?.isStillMarked != true || isAnyCardInUse() || lingering.contains { $0.isInUse }
    if !hasSuccessor {
      // A program that has drawn and gone would have drawn over the console.
      let pictures = lingering.indices.map { lingering[$0].successorsPicture() }
      console?.restore()
      for case (let device, let picture?) in zip(lingering, pictures) { device.putBack(picture) }
    }
    console = nil
    lingering = []
  }

  private func stopSearching() {
    isOpen = false
    deviceEvents = nil
    nextSearch = .infinity
  }

  // MARK: The console

  /// Has the keys go to a virtual terminal that no other program reads, or to the usual one again.
  package func setOwnKeyboard(_ isWanted: Bool) {
    guard isOpen, console?.setOwnKeyboard(isWanted) == true, !isSwitchedAway else { return }
    // A framebuffer's driver may have cleared it or panned it.
    for backend in backends where backend.kind == .framebuffer { backend.setSuspended(false) }
  }

  /// Acts on `Console.leaveSignal` or `Console.returnSignal`.
  package func switchTerminal(signal: Int32) {
    guard signal == Console.leaveSignal else {
      if let console { switchBack(to: console) }
      return
    }
    if let left = spareTerminal {
      spareTerminal = SpareTerminal.carryPicture(allowSwitch: left.allowLeaving)
      left.giveBack()
    } else if let console, isOpen {
      switchAway(from: console)
    } else if let console {
      spareTerminal = SpareTerminal.carryPicture(allowSwitch: console.allowLeaving)
      // The successor has a terminal of its own, so ours can go back to text unseen.
      console.restore()
      self.console = nil
    }
  }

  private func switchAway(from console: Console) {
    isSwitchedAway = true
    for backend in backends {
      backend.makeWayForConsole()
      backend.setSuspended(true)
    }
    console.allowLeaving()
  }

  private func switchBack(to console: Console) {
    isSwitchedAway = false
    console.acknowledgeReturn()
    for backend in backends { backend.setSuspended(false) }
    nextSearch = 0
  }

  /// Takes the active virtual terminal, once there is a device on which its text could show.
  private func takeConsole() {
    let hasCard = backends.contains { $0.kind == .card || $0.standsInFor != nil }
    let hasFramebuffer = backends.contains { $0.kind == .framebuffer }
    guard console == nil, hasCard || hasFramebuffer, let active = Console() else { return }
    // A terminal in graphics mode may belong to a program that is still running.
    let mayBeInUse =
      active.isInGraphicsMode && !active.isMarkedByAnyone && active.claim.keyboard == nil
    if mayBeInUse && (discovery.foundBusyCard || !hasCard) { return }
    if active.isInGraphicsMode { mayConsoleBeAsleep = true }
    active.take(guardingKeys: !callersTerminals.contains(active.claim.number))
    console = active
  }

  // MARK: Searching

  /// Drops the screens that have gone, takes those that have come, and plans the next search.
  private func search(at now: Seconds) {
    for backend in backends { backend.rescan() }
    addScreens(at: now)
  }

  private func addScreens(at now: Seconds) {
    outputs = []
    backends.removeAll { $0.isGone }
    if isOpen && !isSwitchedAway { discovery.extend(&backends) }
    updateOutputs()
    takeConsole()
    hasFreshScreens = true
    var interval = discovery.needsPolling ? Displays.pollingInterval : Displays.idleInterval
    if backends.isEmpty && discovery.wasRefused {
      // The console is the only place where the user may still read why.
      console?.restore()
      console = nil
      interval = intervalAfterRefusal
      // A compositor that comes back, or a card that becomes free, gives no event.
      if !discovery.needsPolling {
        intervalAfterRefusal = min(2 * interval, Displays.longestInterval)
      }
    }
    nextSearch = lacksScreen && !isSwitchedAway ? now + interval : .infinity
  }

  /// Does what must wait until the kernel has taken the first frame. It is to follow each drawing.
  package func noteFramesDrawn() {
    guard hasFreshScreens, !outputs.isEmpty, presence == .present else { return }
    hasFreshScreens = false
    intervalAfterRefusal = Displays.idleInterval
    for warning in discovery.verdicts.compactMap({ $0.warning }) { warnOnce(warning) }
    if hasOwnScreen && discovery.settings.turnsBacklightOn { backlights.turnOn() }
  }

  private func updateOutputs() { outputs = backends.flatMap { $0.outputs } }

  // MARK: The loop

  package func prepare(_ turn: inout Turn) {
    turn.watch(deviceEvents?.socket)
    turn.wake(at: nextSearch)
    for backend in backends { backend.prepare(&turn) }
    for backend in handedOver { backend.prepare(&turn) }
  }

  package func handle(_ turn: Turn) {
    if isOpen && turn.now >= nextKeyCheck {
      console?.silenceKeys()
      nextKeyCheck = turn.now + Displays.keyCheckInterval
    }

    var isAnyGone = false
    var hasAnyChanged = false
    for backend in backends {
      let revisionBefore = backend.revision
      backend.handle(turn)
      isAnyGone = isAnyGone || backend.isGone
      hasAnyChanged = hasAnyChanged || backend.revision != revisionBefore
    }
    for backend in handedOver { backend.handle(turn) }
    if handedOver.contains(where: { $0.isGone }) { handedOver.removeAll { $0.isGone } }
    // Text, such as a login prompt, is a successor too.
    if isKeepingPicture, let spareTerminal, !spareTerminal.isBlank {
      spareTerminal.giveBack()
      self.spareTerminal = nil
    }

    let hasDeviceEvent = readDeviceEvents(turn)
    if hasDeviceEvent { mayConsoleBeAsleep = true }
    if hasDeviceEvent || turn.now >= nextSearch {
      search(at: turn.now)
    } else if backends.contains(where: { $0.wantsSearch }) {
      addScreens(at: turn.now)
    } else if isAnyGone || hasAnyChanged {
      backends.removeAll { $0.isGone }
      updateOutputs()
      // The search is put off, because what has just failed might fail again and again.
      if isAnyGone {
        nextSearch = turn.now + Displays.pollingInterval
      } else if outputs.isEmpty {
        nextSearch = turn.now + Displays.idleInterval
      }
    }
  }

  /// Returns whether an event has come that may concern a display.
  private func readDeviceEvents(_ turn: Turn) -> Bool {
    guard turn.isReady(deviceEvents?.socket) else { return false }
    return deviceEvents?.readAll() ?? false
  }
}
