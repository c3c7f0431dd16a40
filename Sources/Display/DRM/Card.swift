import CDRM
import CSystem
import Graphics
import Settings
import System

/// A card that this process is master of, and an output for each of its screens.
final class Card: Backend {
  struct Screen {
    let connector: Connector
    let scanout: any KernelScanout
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
  private var chooser: ScreenChooser
  private var screens: [Screen] = []
  private var eventBuffer = [UInt8](roomFor: Card.eventBufferSize)
  private var phase = Phase.active
  /// After a hand-over, this waits for a successor that draws through fbdev.
  private var fbdevSuccessor: FbdevSuccessor?
  private(set) var wantsSearch = false
  private(set) var isGone = false

  init(_ device: CardDevice, settings: Settings.Display) {
    self.device = device
    chooser = ScreenChooser(device, settings: settings)
  }

  var kind: BackendKind { .card }
  var asCard: Card? { self }
  var path: String { device.path }
  var outputs: [any Output] { screens.map { $0.output } }

  var isTrying: Bool {
    phase == .active
      && screens.contains { !$0.output.hasBeenEnabled || $0.output.failure != nil }
  }

  // MARK: Finding screens

  /// Adds a screen for each usable connector that has none yet, and tells what has become of each.
  func addScreens(allowsStandIn: Bool) -> ScreenChooser.Result {
    wantsSearch = false
    let result = chooser.addScreens(to: &screens, allowsStandIn: allowsStandIn)
    guard device.driver == nil else { return result }
    // A driver that is being removed refuses everything, and that is not worth a warning.
    isGone = true
    dropScreens { _ in true }
    return ScreenChooser.Result()
  }

  func rescan() {
    guard device.driver != nil else {
      isGone = true
      return
    }
    guard phase == .active else { return }
    chooser.probe()
    dropScreens { !revalidate($0) }
  }

  /// Has a screen set up again if its link has failed, and returns whether the screen can stay.
  private func revalidate(_ screen: Screen) -> Bool {
    guard let current = chooser.usableConnector(screen.connector.id) else { return false }
    if current.hasBadLink { screen.output.setUpAgain() }
    // Another preferred mode means that another monitor has been plugged in.
    return current.preferredMode == screen.connector.preferredMode
  }

  private func dropScreens(where isToGo: (Screen) -> Bool) {
    screens.removeAll { screen in
      guard isToGo(screen) else { return false }
      screen.output.close()
      return true
    }
  }

  private func dropFailedScreens() {
    for screen in screens {
      guard let (stage, cause) = screen.output.failure else { continue }
      // These two errors mean that the device has gone, or that we are no longer its master.
      if cause.code == ENODEV || cause.code == EACCES {
        isGone = true
      } else {
        chooser.note(Setback(screen.scanout.candidate, at: stage, cause))
        wantsSearch = true
      }
    }
    dropScreens { $0.output.failure != nil }
  }

  // MARK: Giving the display up

  func makeWayForConsole() {
    guard phase == .active, device.quirk == .setsFormatOnlyAtPowerOn,
      let consoleDepth = FramebufferIdentity.emulated(by: device.name)?.bitsPerPixel
    else { return }
    for screen in screens where screen.scanout.candidate.format.pixels.bytes * 8 != consoleDepth {
      screen.scanout.powerOff()
    }
  }

  func setSuspended(_ isSuspended: Bool) {
    if phase == .active && isSuspended { suspend() }
    if phase == .suspended && !isSuspended { resume() }
  }

  private func suspend() {
    phase = .suspended
    for screen in screens { screen.output.suspend() }
    guard !device.dropMaster() else { return }
    // Closing the card is the only other way to let a successor in, and it cannot wait until the
    // last reference to the file has gone.
    dropScreens { _ in true }
    Descriptors.redirectToNull([device.file.descriptor])
    isGone = true
  }

  private func resume() {
    phase = .active
    guard device.becomeMaster() else {
      isGone = true
      return
    }
    for screen in screens { screen.output.setUpAgain() }
  }

  func handOver() {
    setSuspended(true)
    // Since Linux 6.8 this lets the picture outlive us, as long as the successor has the card open.
    for screen in screens {
      _ = shim_close_framebuffer(device.file.descriptor, screen.output.shownFramebuffer)
    }
    phase = .handedOver(nextCheck: 0)
    fbdevSuccessor = FramebufferIdentity.emulated(by: device.name).flatMap {
      FbdevSuccessor(path: $0.path)
    }
  }

  /// Whether any screen still shows one of our buffers.
  private var isShowingOurPicture: Bool {
    screens.contains { screen in
      let content = CRTCContent(of: screen.scanout.route.crtc, on: device.file)
      return content?.framebuffer == screen.output.shownFramebuffer
    }
  }

  // MARK: The loop

  func prepare(_ turn: inout Turn) {
    turn.watch(device.file, for: .frame)
    if case .handedOver(let nextCheck) = phase { turn.wake(at: nextCheck) }
    for screen in screens {
      // A failed screen is to be dropped at once.
      turn.wake(at: screen.output.failure == nil ? screen.output.deadline : 0)
    }
  }

  func handle(_ turn: Turn) {
    if turn.isReady(device.file, for: .frame) { readEvents() }
    for screen in screens { screen.output.handleDeadline(turn.now) }
    if screens.contains(where: { $0.output.failure != nil }) { dropFailedScreens() }
    if case .handedOver(let nextCheck) = phase, turn.now >= nextCheck {
      phase = .handedOver(nextCheck: turn.now + Card.successorInterval)
      fbdevSuccessor?.check()
      isGone = !isShowingOurPicture
    }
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
      let screen = screens.first { $0.scanout.route.crtc == event.user_data }
      screen?.output.commitFinished(at: time)
    }
  }
}
