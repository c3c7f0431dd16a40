import CDRM
import CSystem
import Graphics
import Settings
import System

/// A card that this process is master of, and an output for each of its screens.
final class Card: Backend {
  private struct Screen {
    let route: Route
    let output: KMSOutput
  }

  /// How often a card that was handed over is asked whether the picture is still ours. The
  /// kernel has no event for that.
  private static let successorInterval: Seconds = 0.1

  private let device: CardDevice
  private let settings: Settings.Display
  private var screens: [Screen] = []
  private var events = [UInt8](roomFor: 1024)
  private var isSuspended = false
  private var nextSuccessorCheck: Seconds?
  private(set) var revision = 0
  private(set) var isGone = false

  init(_ device: CardDevice, settings: Settings.Display) {
    self.device = device
    self.settings = settings
    addScreens(in: Topology(of: device.file, probing: false), keepsActiveMode: true)
  }

  var kind: BackendKind { .card }
  var path: String { device.path }
  var outputs: [any Output] { screens.map { $0.output } }

  func rescan() {
    guard device.driver != nil else {
      isGone = true
      return
    }
    guard !isSuspended, nextSuccessorCheck == nil else { return }
    let topology = Topology(of: device.file, probing: true)
    screens.removeAll { screen in
      guard let now = topology.connectors.first(where: { $0.id == screen.route.connector.id })
      else { return true }
      if now.properties.value("link-status") == 1 { screen.output.setUpAgain() }
      // Another preferred mode means another monitor.
      return topology.objection(to: now, settings: settings) != nil || screen.output.failure != nil
        || now.preferredMode != screen.route.connector.preferredMode
    }
    addScreens(in: topology, keepsActiveMode: false)
  }

  private func addScreens(in topology: Topology, keepsActiveMode: Bool) {
    for connector in topology.connectors
    where topology.objection(to: connector, settings: settings) == nil
      && !screens.contains(where: { $0.route.connector.id == connector.id })
    {
      guard let route = topology.route(for: connector, avoiding: screens.map { $0.route }) else {
        warnOnce("\(path) has no CRTC left for \(connector.name)")
        continue
      }
      do {
        if let output = try makeOutput(route, keepsActiveMode: keepsActiveMode) {
          screens.append(Screen(route: route, output: output))
        }
      } catch {
        warnOnce(Failure("cannot get a buffer for \(connector.name)", error).message)
      }
    }
  }

  private func makeOutput(_ route: Route, keepsActiveMode: Bool) throws(Errno) -> KMSOutput? {
    guard
      let (mode, setup) = device.plan(route, settings: settings, keepsActiveMode: keepsActiveMode)
    else { return nil }
    return try KMSOutput(
      KernelScanout(card: device.file, route: route, mode: mode, isAtomic: device.isAtomic), setup)
  }

  func setSuspended(_ isSuspended: Bool) {
    guard nextSuccessorCheck == nil else { return }
    self.isSuspended = isSuspended
    if isSuspended {
      for screen in screens { screen.output.suspend() }
      device.dropMaster()
    } else if device.becomeMaster() {
      for screen in screens { screen.output.setUpAgain() }
      rescan()
    } else {
      isGone = true
    }
  }

  func handOver() {
    setSuspended(true)
    // Since Linux 6.8 this lets the picture outlive us, as long as the successor has the card open.
    for screen in screens {
      _ = shim_close_framebuffer(device.file.descriptor, screen.output.shownFramebuffer)
    }
    nextSuccessorCheck = 0
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(device.file)
    turn.wake(at: nextSuccessorCheck ?? .infinity)
    for screen in screens {
      turn.wake(at: screen.output.failure == nil ? screen.output.deadline : 0)
    }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(device.file) { readEvents() }
    for screen in screens { screen.output.checkTime(turn.now) }
    if screens.contains(where: { $0.output.failure != nil }) { dropFailedScreens() }
    if let due = nextSuccessorCheck, turn.now >= due {
      nextSuccessorCheck = turn.now + Card.successorInterval
      isGone = !screens.contains {
        $0.route.current(on: device.file)?.framebuffer == $0.output.shownFramebuffer
      }
    }
  }

  private func dropFailedScreens() {
    revision += 1
    screens.removeAll { screen in
      guard let cause = screen.output.failure else { return false }
      if cause.code == ENODEV || cause.code == EACCES {
        isGone = true
      } else {
        warnOnce(Failure("cannot show on \(screen.output.name)", cause).message)
      }
      return true
    }
  }

  private func readEvents() {
    let result = device.file.read(into: &events)
    guard case .bytes(let count) = result else {
      isGone = isGone || result == .end
      return
    }
    // Flip events are the only kind that we ask for.
    let size = MemoryLayout<drm_event_vblank>.size
    for offset in stride(from: 0, through: count - size, by: size) {
      let event = events.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: drm_event_vblank.self)
      }
      screens.first { $0.route.crtc == event.crtc_id }?.output
        .commitFinished(at: Seconds(event.tv_sec) + Seconds(event.tv_usec) / 1e6)
    }
  }
}
