import CDRM
import Graphics
import Settings
import System

/// Makes the walk on a real card, and puts what has come of it in words.
struct ScreenChooser {
  struct Result {
    /// What has become of each connector.
    var verdicts: [Verdict] = []
    /// The framebuffer device that is to be used in place of the card.
    var standIn: Framebuffer?
  }

  private let device: CardDevice
  private let settings: Settings.Display
  private var topology: Topology
  private var walk = Walk()
  /// This becomes false once a monitor may have been swapped for one that wants another mode.
  private var keepsActiveMode = true

  init(_ device: CardDevice, settings: Settings.Display) {
    self.device = device
    self.settings = settings
    topology = Topology(of: device.file, probing: false)
  }

  /// Asks each screen anew, and forgets what was refused, since another monitor may be there.
  mutating func probe() {
    topology = Topology(of: device.file, probing: true)
    walk = Walk()
    keepsActiveMode = false
  }

  mutating func note(_ setback: Setback) {
    walk.setbacks.append(setback)
    topology = Topology(of: device.file, probing: false)
  }

  /// The connector with this ID, or nil if it has gone or should not be drawn on.
  func usableConnector(_ id: UInt32) -> Connector? {
    topology.connectors.first {
      $0.id == id && topology.objection(to: $0, settings: settings) == nil
    }
  }

  mutating func addScreens(to screens: inout [Card.Screen], allowsStandIn: Bool) -> Result {
    let offers: [Offer] = topology.connectors.compactMap { connector in
      let hasScreen = screens.contains { $0.connector.id == connector.id }
      guard !hasScreen, usableConnector(connector.id) != nil else { return nil }
      return device.offer(
        for: connector, in: topology, settings: settings, keepsActiveMode: keepsActiveMode)
    }
    var result = Result()
    var buffer: (format: ScanoutFormat, buffer: DumbBuffer)?
    var walk = self.walk
    walk.run(
      offers, taken: screens.map { $0.scanout.route },
      use: { candidate in
        do throws(Setback) {
          if let screen = try makeScreen(candidate, reusing: &buffer) { screens.append(screen) }
          return nil
        } catch {
          return error
        }
      },
      standIn: { offer in
        if allowsStandIn { result.standIn = openStandIn(for: offer) }
        return result.standIn != nil
      })
    self.walk = walk
    result.verdicts = topology.connectors.map { connector in
      verdict(
        on: connector, screen: screens.first { $0.connector.id == connector.id },
        standIn: result.standIn)
    }
    return result
  }

  /// Makes a buffer for the candidate, and asks the driver whether it would show it.
  ///
  /// After a refusal, the buffer is left in `spare`, because the next candidate can often use it.
  private func makeScreen(
    _ candidate: Candidate, reusing spare: inout (format: ScanoutFormat, buffer: DumbBuffer)?
  ) throws(Setback) -> Card.Screen? {
    guard let connector = usableConnector(candidate.route.connector) else { return nil }
    if spare?.format != candidate.format || spare?.buffer.pixels.size != candidate.mode.size {
      spare = nil
    }
    var stage = Setback.Stage.firstFrame
    do throws(Errno) {
      let scanout = try device.scanout(for: candidate)
      stage = .buffer
      let buffer = if let spare { spare.buffer } else { try scanout.makeBuffer(candidate.format) }
      spare = (candidate.format, buffer)
      stage = .firstFrame
      try scanout.test(buffer)
      spare = nil
      let setup = device.setup(for: candidate, on: connector, settings: settings)
      return Card.Screen(
        connector: connector, scanout: scanout, output: KMSOutput(scanout, setup, buffer: buffer))
    } catch {
      throw Setback(candidate, at: stage, error)
    }
  }

  private func openStandIn(for offer: Offer) -> Framebuffer? {
    guard let route = offer.routes.first, let connector = usableConnector(route.connector),
      let identity = FramebufferIdentity.emulated(by: device.name),
      !settings.rulesOut(identity.name)
    else { return nil }
    // Where it can, the kernel gives the console a half turn by turning the whole plane.
    let planeRotation = Properties(of: route.plane, on: device.file).value(of: .rotation) ?? 0
    let isPlaneTurned = planeRotation & UInt64(DRM_MODE_ROTATE_180) != 0
    let rotation = connector.rotation(settings: settings).followed(
      by: isPlaneTurned ? .half : .none)
    let screen = Framebuffer.Screen(name: connector.name, rotation: rotation, card: device.path)
    return try? Framebuffer(identity, as: screen, settings: settings)
  }

  private func verdict(on connector: Connector, screen: Card.Screen?, standIn: Framebuffer?)
    -> Verdict
  {
    var verdict = Verdict(device: device.path, connector: connector.name, .passedOver(""))
    let setbacks = walk.setbacks(ofConnector: connector.id)
    verdict.setback = setbacks.first?.text
    if let screen {
      let candidate = screen.scanout.candidate
      verdict.outcome = .used("\(candidate.text), rotated \(screen.output.rotation.rawValue)")
      // A CRTC that cannot show the mode is no news if another one can.
      let first = setbacks.first?.candidate
      let isAsGood =
        first?.mode == candidate.mode && first?.format == candidate.format
        && first?.calls == candidate.calls
      if isAsGood { verdict.setback = nil }
      verdict.isUntested = candidate.calls != .atomic
    } else if let objection = topology.objection(to: connector, settings: settings) {
      verdict.outcome = .passedOver(objection)
    } else if let standIn {
      verdict.outcome = .used("\(standIn.path), the console's buffer")
    } else {
      let hasFormat = topology.routes(to: connector).allSatisfy { !$0.formats.isEmpty }
      let lack = hasFormat ? "no CRTC is left for it" : "it has no pixel format that vitrine knows"
      verdict.outcome = .refused(verdict.setback ?? lack)
      verdict.setback = nil
    }
    return verdict
  }
}
