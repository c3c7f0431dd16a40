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

  private enum Phase: Equatable {
    case active
    /// Another virtual terminal has the display.
    case suspended
    /// The card only keeps its picture up, and checks at this time whether that is still needed.
    case handedOver(nextCheck: Seconds)
  }

  /// How often a card that was handed over is asked whether the picture is still ours. The
  /// kernel has no event for that.
  private static let successorInterval: Seconds = 0.1
  /// How many bytes of events one read can take.
  private static let eventBufferSize = 1024

  private let device: CardDevice
  private let settings: Settings.Display
  private var screens: [Screen] = []
  private var eventBuffer = [UInt8](roomFor: Card.eventBufferSize)
  private var phase = Phase.active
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

  // MARK: Finding screens

  func rescan() {
    guard device.driver != nil else {
      isGone = true
      return
    }
    guard phase == .active else { return }
    let topology = Topology(of: device.file, probing: true)
    screens.removeAll { !revalidate($0, in: topology) }
    addScreens(in: topology, keepsActiveMode: false)
  }

  /// Has a screen set up again if its link has failed, and returns whether the screen can stay.
  private func revalidate(_ screen: Screen, in topology: Topology) -> Bool {
    let known = screen.route.connector
    guard let current = topology.connectors.first(where: { $0.id == known.id }) else {
      return false
    }
    if current.hasBadLink { screen.output.setUpAgain() }
    // Another preferred mode means that another monitor has been plugged in.
    let isSameMonitor = current.preferredMode == known.preferredMode
    let isUsable = topology.objection(to: current, settings: settings) == nil
    return isUsable && isSameMonitor && screen.output.failure == nil
  }

  /// Adds a screen for each usable connector that has none yet.
  private func addScreens(in topology: Topology, keepsActiveMode: Bool) {
    for connector in topology.connectors {
      let isUsable = topology.objection(to: connector, settings: settings) == nil
      let isInUse = screens.contains { $0.route.connector.id == connector.id }
      guard isUsable && !isInUse else { continue }
      if let route = topology.route(for: connector, avoiding: screens.map { $0.route }) {
        addScreen(on: route, keepsActiveMode: keepsActiveMode)
      } else {
        warnOnce("\(path) has no CRTC left for \(connector.name)")
      }
    }
  }

  private func addScreen(on route: Route, keepsActiveMode: Bool) {
    guard let plan = device.plan(route, settings: settings, keepsActiveMode: keepsActiveMode) else {
      return
    }
    let scanout = KernelScanout(
      card: device.file, route: route, mode: plan.mode, isAtomic: device.isAtomic)
    do {
      let output = try KMSOutput(scanout, plan.setup)
      screens.append(Screen(route: route, output: output))
    } catch {
      warnOnce(Failure("cannot get a buffer for \(route.connector.name)", error).message)
    }
  }

  // MARK: Giving the display up

  func setSuspended(_ isSuspended: Bool) {
    if case .handedOver = phase { return }
    if isSuspended {
      suspend()
    } else {
      resume()
    }
  }

  private func suspend() {
    phase = .suspended
    for screen in screens { screen.output.suspend() }
    device.dropMaster()
  }

  private func resume() {
    phase = .active
    guard device.becomeMaster() else {
      isGone = true
      return
    }
    for screen in screens { screen.output.setUpAgain() }
    rescan()
  }

  func handOver() {
    setSuspended(true)
    // Since Linux 6.8 this lets the picture outlive us, as long as the successor has the card open.
    for screen in screens {
      _ = shim_close_framebuffer(device.file.descriptor, screen.output.shownFramebuffer)
    }
    phase = .handedOver(nextCheck: 0)
  }

  /// Whether any screen still shows one of our buffers.
  private var isShowingOurPicture: Bool {
    screens.contains {
      $0.route.currentContent(on: device.file)?.framebuffer == $0.output.shownFramebuffer
    }
  }

  // MARK: The loop

  func prepare(_ turn: inout Turn) {
    turn.watch(device.file)
    if case .handedOver(let nextCheck) = phase { turn.wake(at: nextCheck) }
    for screen in screens {
      // A failed screen is to be dropped at once.
      turn.wake(at: screen.output.failure == nil ? screen.output.deadline : 0)
    }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(device.file) { readEvents() }
    for screen in screens { screen.output.handleDeadline(turn.now) }
    if screens.contains(where: { $0.output.failure != nil }) { dropFailedScreens() }
    if case .handedOver(let nextCheck) = phase, turn.now >= nextCheck {
      phase = .handedOver(nextCheck: turn.now + Card.successorInterval)
      isGone = !isShowingOurPicture
    }
  }

  private func dropFailedScreens() {
    revision += 1
    for screen in screens {
      guard let cause = screen.output.failure else { continue }
      // These two errors mean that the device has gone, or that we are no longer its master.
      if cause.code == ENODEV || cause.code == EACCES {
        isGone = true
      } else {
        warnOnce(Failure("cannot show on \(screen.output.name)", cause).message)
      }
    }
    screens.removeAll { $0.output.failure != nil }
  }

  private func readEvents() {
    switch device.file.read(into: &eventBuffer) {
    case .bytes(let count): handleFlipEvents(byteCount: count)
    case .nothingYet: break
    case .end: isGone = true
    }
  }

  /// Flip events are the only kind that we ask for, so all events in the buffer have one size.
  private func handleFlipEvents(byteCount: Int) {
    let size = MemoryLayout<drm_event_vblank>.size
    let microsecondsPerSecond = 1e6
    for offset in stride(from: 0, through: byteCount - size, by: size) {
      let event = eventBuffer.withUnsafeBytes {
        $0.loadUnaligned(fromByteOffset: offset, as: drm_event_vblank.self)
      }
      let time = Seconds(event.tv_sec) + Seconds(event.tv_usec) / microsecondsPerSecond
      let screen = screens.first { $0.route.crtc == event.crtc_id }
      screen?.output.commitFinished(at: time)
    }
  }
}
