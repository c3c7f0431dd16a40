import Graphics
import Settings
import System

/// Opens whatever `--output` allows and is not open yet, and notes what has become of each display.
///
/// A search shows nothing, so `vitrine outputs` makes the very same one.
struct Discovery {
  let choice: OutputChoice
  let settings: Settings.Display
  /// The paths of the devices that were handed over, which are never taken back.
  var releasedDevices: [String] = []
  /// What the last search has made of each display that it looked at.
  private(set) var verdicts: [Verdict] = []
  /// Whether any search has found a compositor. While that restarts, its card is not ours to take.
  private(set) var knowsCompositor = false

  init(choice: OutputChoice, settings: Settings.Display) {
    self.choice = choice
    self.settings = settings
  }

  /// Whether the last search found that another process is master of a card.
  var foundBusyCard: Bool { verdicts.contains { $0.isTaken } }
  /// Whether the last search found a screen on which nothing would work.
  var wasRefused: Bool { verdicts.contains { $0.isRefused } }

  /// Whether the awaited display comes without a device event, and so must be looked for often.
  var needsPolling: Bool {
    if case .wayland = choice { return true }
    return foundBusyCard || knowsCompositor
  }

  /// Searches once, and adds what it could open to `backends`.
  ///
  /// Under `auto`, a compositor displaces everything else. Without one, all cards are used, and so
  /// are the framebuffer devices that have screens of their own.
  mutating func extend(_ backends: inout [any Backend]) {
    verdicts = []
    switch choice {
    case .none: break
    case .png(let path, let size):
      let rotation = settings.all.fixedRotation ?? .none
      open(path, as: "it, as a PNG", into: &backends) { () throws(Failure) in
        try PNGOutput(path: path, size: size, rotation: rotation)
      }
    case .wayland(let socket): openCompositor(socket, into: &backends)
    case .drm(let path): openCards(path.map { [$0] } ?? CardDevice.allPaths, into: &backends)
    case .fbdev(let path):
      openFramebuffers(path.map { [$0] } ?? FramebufferIdentity.allPaths, into: &backends)
    case .auto, .framebuffersFirst:
      if backends.isEmpty { openCompositor(nil, into: &backends) }
      guard !knowsCompositor else { return }
      // Most devices have no compositor, so the lack of one explains nothing.
      verdicts.removeAll { $0.device.isEmpty }
      if choice == .auto {
        openCards(CardDevice.allPaths, into: &backends)
        openFramebuffers(FramebufferIdentity.allPaths, into: &backends)
      } else {
        openFramebuffersOrElseCards(into: &backends)
      }
    }
  }

  private mutating func openFramebuffersOrElseCards(into backends: inout [any Backend]) {
    let paths = FramebufferIdentity.allPaths
    // A driver makes its framebuffer device a moment after its card.
    if !paths.isEmpty { backends.removeAll { $0.kind == .card } }
    openFramebuffers(paths, into: &backends)
    guard !foundBusyCard, !backends.contains(where: { $0.kind == .framebuffer }) else { return }
    openCards(CardDevice.allPaths, into: &backends)
  }

  /// Calls `make` unless the path is open or released, and notes what comes of it.
  private mutating func open(
    _ path: String, as way: String = "it", into backends: inout [any Backend],
    _ make: () throws(Failure) -> any Backend
  ) {
    guard !releasedDevices.contains(path), !backends.contains(where: { $0.path == path }) else {
      return
    }
    do {
      backends.append(try make())
      verdicts.append(Verdict(device: path, .used(way)))
    } catch {
      verdicts.append(Verdict(device: path, .unusable(error.message)))
    }
  }

  /// Notes that there is no device of some kind.
  private mutating func noteAbsence(_ text: String) {
    verdicts.append(Verdict(device: "", .unusable(text)))
  }

  private mutating func openCompositor(_ socket: String?, into backends: inout [any Backend]) {
    let paths = WaylandConnection.socketPaths(named: socket)
    if paths.isEmpty { noteAbsence("no Wayland compositor was found") }
    for path in paths where backends.isEmpty {
      open(path, into: &backends) { [settings] () throws(Failure) in
        try Compositor(path: path, settings: settings)
      }
    }
    knowsCompositor = knowsCompositor || !backends.isEmpty
  }

  // MARK: Cards

  private mutating func openCards(_ paths: [String], into backends: inout [any Backend]) {
    if paths.isEmpty { noteAbsence("there is no card in /dev/dri") }
    for path in paths where !releasedDevices.contains(path) {
      guard !backends.contains(where: { $0.standsInFor == path }) else { continue }
      let known = backends.first { $0.path == path }?.asCard
      guard let card = known ?? openCard(path) else { continue }
      let result = card.addScreens(allowsStandIn: choice == .auto)
      verdicts += result.verdicts
      // A card whose monitor is only unplugged stays ours, so that the console does not show when
      // the monitor comes back.
      let wasRefused = result.standIn != nil || result.verdicts.contains { $0.isRefused }
      if card.outputs.isEmpty && (wasRefused || card.isGone) { backends.removeAll { $0 === card } }
      if !card.outputs.isEmpty && known == nil { backends.append(card) }
      guard let standIn = result.standIn else { continue }
      backends.append(standIn)
      verdicts.append(Verdict(device: standIn.path, .used("it, in place of \(path)")))
    }
  }

  private mutating func openCard(_ path: String) -> Card? {
    do {
      let device = try CardDevice(path: path, allowsAtomic: settings.usesAtomic)
      if !device.isTakenByAnother() { return Card(device, settings: settings) }
      verdicts.append(Verdict(device: path, .taken(CardDevice.busyMessage(for: path))))
    } catch {
      verdicts.append(Verdict(device: path, .unusable(error.message)))
    }
    return nil
  }

  // MARK: Framebuffer devices

  private mutating func openFramebuffers(_ paths: [String], into backends: inout [any Backend]) {
    if paths.isEmpty && !hasFoundCard { noteAbsence("there is no /dev/fb0") }
    var earlier: [FramebufferIdentity] = []
    for path in paths {
      do {
        let identity = try FramebufferIdentity(path: path)
        use(identity, role: identity.role(after: earlier), into: &backends)
        earlier.append(identity)
      } catch {
        verdicts.append(Verdict(device: path, .unusable(error.message)))
      }
    }
  }

  private mutating func use(
    _ identity: FramebufferIdentity, role: FramebufferIdentity.Role,
    into backends: inout [any Backend]
  ) {
    let path = identity.path
    guard !backends.contains(where: { $0.path == path && $0.standsInFor != nil }) else { return }
    if let objection = objection(to: identity, role: role, beside: backends) {
      backends.removeAll { $0.path == path }
      verdicts.append(Verdict(device: path, objection))
      return
    }
    let rotation = settings.screen(named: identity.name).fixedRotation
    let screen = Framebuffer.Screen(
      name: identity.name, rotation: rotation ?? KernelRotation.current.ofAllConsoles ?? .none)
    open(path, into: &backends) { [settings] () throws(Failure) in
      try Framebuffer(identity, as: screen, settings: settings)
    }
  }

  /// Why a framebuffer device should not be drawn on, or nil if it should.
  private func objection(
    to identity: FramebufferIdentity, role: FramebufferIdentity.Role, beside backends: [any Backend]
  ) -> Verdict.Outcome? {
    let path = identity.path
    guard settings.screen(named: identity.name).isEnabled != false else {
      return .passedOver("the settings turn \(path) off")
    }
    let isNamed = choice == .fbdev(path) || settings.insists(on: identity.name)
    switch role {
    case .emulated where choice == .auto && (hasFoundCard || !releasedDevices.isEmpty):
      return .duplicate("it stands in for a DRM card")
    case .emulated:
      // While the card has a master, nothing that is drawn here can be seen.
      let card = identity.card.map { "/dev/dri/" + $0 }
      guard let card, !backends.contains(where: { $0.path == path }), CardDevice.isInUse(card)
      else { return nil }
      return .taken(CardDevice.busyMessage(for: card))
    case .firmware where !isNamed:
      let hasCardScreen = backends.contains { $0.kind == .card && !$0.outputs.isEmpty }
      return hasCardScreen || !releasedDevices.isEmpty ? .duplicate("a DRM card has a screen") : nil
    case .overlay where !isNamed:
      return .duplicate(
        "it is a layer over another; output.\(identity.name).enable=yes would use it")
    case .firmware, .overlay, .panel:
      return nil
    }
  }

  /// Whether this search has met a card that has connectors, even if it is busy or has no screen.
  private var hasFoundCard: Bool { verdicts.contains { $0.isTaken || $0.connector != nil } }
}
