import Graphics
import Settings
import System

/// Opens whatever `--output` allows and is not open yet.
struct Discovery {
  let choice: OutputChoice
  let settings: Settings.Display
  /// The paths of the devices that were handed over, which are never taken back.
  var releasedDevices: [String] = []
  /// The reasons why the last search found no more than it did.
  private(set) var reasons: [String] = []
  /// Whether the last search found that another process is master of a card.
  private(set) var foundBusyCard = false
  /// Whether any search has found a compositor. While that restarts, its card is not ours to take.
  private(set) var knowsCompositor = false

  init(choice: OutputChoice, settings: Settings.Display) {
    self.choice = choice
    self.settings = settings
  }

  /// Whether the awaited display comes without a device event, and so must be looked for often.
  var needsPolling: Bool {
    if case .wayland = choice { return true }
    return foundBusyCard || knowsCompositor
  }

  /// Searches once, and adds what it could open to `backends`.
  ///
  /// Under `auto`, a compositor comes before the cards, and a card that has a screen displaces all
  /// framebuffer devices.
  mutating func extend(_ backends: inout [any Backend]) {
    reasons = []
    foundBusyCard = false
    switch choice {
    case .none: break
    case .png(let path, let size):
      let rotation = settings.all.fixedRotation ?? .none
      open([path], into: &backends) { path throws(Failure) in
        try PNGOutput(path: path, size: size, rotation: rotation)
      }
    case .wayland(let socket): openCompositor(socket, into: &backends)
    case .drm(let path): _ = openCards(path.map { [$0] } ?? CardDevice.allPaths, into: &backends)
    case .fbdev(let path):
      openFramebuffers(
        path.map { [$0] } ?? Framebuffer.allPaths, besideCard: false, into: &backends)
    case .auto:
      if backends.isEmpty { openCompositor(nil, into: &backends) }
      guard !knowsCompositor else { return }
      reasons = []
      let hasCard = openCards(CardDevice.allPaths, into: &backends)
      if backends.contains(where: { $0.kind == .card && !$0.outputs.isEmpty }) {
        backends.removeAll { $0.kind == .framebuffer }
      } else if releasedDevices.isEmpty {
        openFramebuffers(Framebuffer.allPaths, besideCard: hasCard, into: &backends)
      }
    }
  }

  /// Calls `make` for each path that is neither open nor released, and notes why any call fails.
  private mutating func open(
    _ paths: [String], into backends: inout [any Backend],
    _ make: (String) throws(Failure) -> (any Backend)?
  ) {
    for path in paths
    where !releasedDevices.contains(path) && !backends.contains(where: { $0.path == path }) {
      do {
        if let backend = try make(path) { backends.append(backend) }
      } catch {
        reasons.append(error.message)
      }
    }
  }

  private mutating func openCompositor(_ socket: String?, into backends: inout [any Backend]) {
    let paths = WaylandConnection.socketPaths(named: socket)
    let settings = settings
    guard !SharedLibrary.isStaticBuild else {
      reasons.append("this static build cannot load libwayland-client; use the full build")
      return
    }
    if paths.isEmpty { reasons.append("no Wayland compositor was found") }
    for path in paths where backends.isEmpty {
      open([path], into: &backends) { path throws(Failure) in
        try Compositor(path: path, settings: settings)
      }
    }
    knowsCompositor = knowsCompositor || !backends.isEmpty
  }

  /// Returns whether any card has connectors.
  private mutating func openCards(_ paths: [String], into backends: inout [any Backend]) -> Bool {
    if paths.isEmpty { reasons.append("there is no card in /dev/dri") }
    var hasCard = backends.contains { $0.kind == .card }
    var isBusy = false
    open(paths, into: &backends) { [settings] path throws(Failure) in
      let device = try CardDevice(path: path, allowsAtomic: settings.usesAtomic)
      hasCard = true
      guard device.becomeMaster() else {
        isBusy = true
        throw Failure(device.busyMessage)
      }
      let card = Card(device, settings: settings)
      guard !card.outputs.isEmpty else { throw Failure("\(path) has no screen to draw on") }
      return card
    }
    foundBusyCard = isBusy
    return hasCard
  }

  private mutating func openFramebuffers(
    _ paths: [String], besideCard: Bool, into backends: inout [any Backend]
  ) {
    if paths.isEmpty && !besideCard { reasons.append("there is no /dev/fb0") }
    open(paths, into: &backends) { [settings] path throws(Failure) in
      let framebuffer = try Framebuffer(path: path, settings: settings)
      return besideCard && framebuffer.isEmulated ? nil : framebuffer
    }
  }
}
