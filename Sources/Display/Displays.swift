import CSystem
import Settings
import System
import Wire

/// All screens that are in use, as they come and go, and the console that they share.
package final class Displays: Watcher {
  /// With no screen, a search is also made this often: device events do not reach a container,
  /// and do not tell of new permissions.
  private static let idleInterval: Seconds = 2
  private static let pollingInterval: Seconds = 0.2
  /// The console's modes are looked at this often at most, and only while awake for other reasons.
  private static let keysInterval: Seconds = 0.25

  package private(set) var outputs: [any Output] = []
  private var backends: [any Backend] = []
  /// Handed over, and only keeping their pictures up.
  private var handedOver: [any Backend] = []
  private var discovery: Discovery
  private var deviceEvents: File?
  private var event: [UInt8] = []
  private var nextSearch = Seconds.infinity
  private var console: Console?
  private var isOpen = false
  private var hasSeenDeviceEvent = false
  private var isSwitchedAway = false
  private let callersTerminals: [Int]
  private var nextLookAtKeys: Seconds = 0

  /// Keys are left alone on `callersTerminals`.
  package init(choice: OutputChoice, settings: Settings.Display, callersTerminals: [Int]) {
    discovery = Discovery(choice: choice, settings: settings)
    self.callersTerminals = callersTerminals
  }

  /// The virtual terminal to repair, should this process die.
  package var consoleClaim: ConsoleClaim? { isOpen ? console?.claim : nil }
  package var isKeepingPicture: Bool { !handedOver.isEmpty }

  /// A screen is wanted, and there is none.
  private var lacksScreen: Bool { isOpen && outputs.isEmpty && discovery.givenUp.isEmpty }

  package var presence: DisplayReport.Presence {
    guard lacksScreen else { return .present }
    return discovery.foundBusyCard ? .taken : .missing
  }

  /// Why there is no screen.
  package var complaint: String {
    discovery.reasons.isEmpty ? "no screen is connected" : discovery.reasons.joined(separator: "; ")
  }

  /// For devices that an earlier renderer handed over.
  package func neverOpen(_ devices: [String]) {
    discovery.givenUp += devices.filter { !discovery.givenUp.contains($0) }
  }

  package func open() {
    guard !isOpen, discovery.choice != .none else { return }
    isOpen = true
    switch discovery.choice {
    case .auto, .drm, .fbdev:
      // Before the first search, or a device could come between the two.
      deviceEvents = try? Socket.deviceEvents()
      event = [UInt8](repeating: 0, count: 512)
    default: break
    }
    search(at: monotonicTime())
  }

  /// Gives all screens back, and the console.
  package func close() {
    // After a hand-over, text mode would force the console over the successor's picture.
    if let console, isOpen || !isAnyCardInUse() {
      // A console that came up behind the picture wakes only once its card has no master.
      // Otherwise master is kept to the end, so that no successor starts under the console.
      if hasSeenDeviceEvent { for backend in backends { backend.setSuspended(true) } }
      console.restore()
    }
    hasSeenDeviceEvent = false
    isOpen = false
    isSwitchedAway = false
    console = nil
    deviceEvents = nil
    nextSearch = .infinity
    outputs = []
    backends = []
    handedOver = []
  }

  /// Hands over the card of one connector, or everything, and returns the devices' paths.
  package func handOver(connector: String?) -> [String] {
    let name = connector?.asciiLowercased
    let leaving = backends.filter {
      name == nil || $0.outputs.contains { $0.name.asciiLowercased == name }
    }
    for backend in leaving { backend.handOver() }
    discovery.givenUp += leaving.map { $0.path }
    handedOver += leaving.filter { !$0.isGone }
    backends.removeAll { backend in leaving.contains { $0 === backend } }
    if connector == nil {
      isOpen = false
      deviceEvents = nil
      nextSearch = .infinity
      console?.abandon()
    }
    listOutputs()
    return leaving.map { $0.path }
  }

  /// Takes one of the console's two signals.
  package func switchTerminal(signal: Int32) {
    guard let console else { return }
    isSwitchedAway = signal == Console.leaveSignal
    if !isSwitchedAway { console.acknowledgeReturn() }
    for backend in backends { backend.setSuspended(isSwitchedAway) }
    if isSwitchedAway { console.allowLeaving() } else { nextSearch = 0 }
    // The successor has a terminal of its own, so ours can go back to text unseen.
    if isSwitchedAway && !isOpen {
      console.restore()
      self.console = nil
    }
  }

  private func search(at now: Seconds) {
    for backend in backends { backend.rescan() }
    outputs = []
    backends.removeAll { $0.isGone }
    if isOpen && !isSwitchedAway { discovery.extend(&backends) }
    listOutputs()
    takeConsole()
    let interval = discovery.needsPolling ? Displays.pollingInterval : Displays.idleInterval
    nextSearch = lacksScreen && !isSwitchedAway ? now + interval : .infinity
  }

  private func listOutputs() { outputs = backends.flatMap { $0.outputs } }

  private func takeConsole() {
    let kinds = backends.map { $0.kind }
    guard console == nil, kinds.contains(.card) || kinds.contains(.framebuffer),
      let active = Console()
    else { return }
    // In graphics mode it may belong to a program that is still running.
    if active.isGraphics && (discovery.foundBusyCard || kinds.contains(.framebuffer)) { return }
    active.take(guardingKeys: !callersTerminals.contains(active.claim.number))
    console = active
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(deviceEvents)
    turn.wake(at: nextSearch)
    for backend in backends { backend.prepare(&turn) }
    for backend in handedOver { backend.prepare(&turn) }
  }

  package func handle(_ turn: Turn) {
    if isOpen && turn.now >= nextLookAtKeys {
      console?.quietKeys()
      nextLookAtKeys = turn.now + Displays.keysInterval
    }
    var isAnyGone = false
    var hasChanged = false
    for backend in backends {
      let before = backend.revision
      backend.handle(turn)
      isAnyGone = isAnyGone || backend.isGone
      hasChanged = hasChanged || backend.revision != before
    }
    for backend in handedOver { backend.handle(turn) }
    if handedOver.contains(where: { $0.isGone }) { handedOver.removeAll { $0.isGone } }
    let hasNews = turn.isReady(deviceEvents) && readDeviceEvents()
    hasSeenDeviceEvent = hasSeenDeviceEvent || hasNews
    if hasNews || turn.now >= nextSearch {
      search(at: turn.now)
    } else if isAnyGone || hasChanged {
      // Not at once: what has just failed might fail again and again.
      backends.removeAll { $0.isGone }
      listOutputs()
      if isAnyGone || outputs.isEmpty {
        nextSearch = turn.now + (isAnyGone ? Displays.pollingInterval : Displays.idleInterval)
      }
    }
  }

  /// Whether any may concern a display. An event only causes a search, so its sender needs no trust.
  private func readDeviceEvents() -> Bool {
    var isRelevant = false
    for _ in 0..<256 {
      switch deviceEvents?.read(into: &event) {
      case .bytes(let count):
        let heading = String(bytes: event[..<count].prefix { $0 != 0 })
        isRelevant =
          isRelevant || heading.cut(at: "/drm/") != nil || heading.cut(at: "/graphics/") != nil
      // The queue ran over, and any event may have been lost.
      case .end: return true
      default: return isRelevant
      }
    }
    return isRelevant
  }
}
