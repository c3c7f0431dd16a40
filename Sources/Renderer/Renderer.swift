import CSystem
import Display
import Model
import Scene
import Settings
import System
import Wire

/// The drawing side: it takes orders from a socket, and shows them on whatever displays there are.
package final class Renderer: Watcher {
  package struct Configuration {
    package let settings: Settings
    package let output: OutputChoice
    package let start: Seconds
    /// It may outlive the mounts that its files are on.
    package var isResident = false
    package var forks = true
    /// The virtual terminals on which the caller reads keys.
    package var callersTerminals: [Int] = []

    package init(settings: Settings, output: OutputChoice, start: Seconds) {
      self.settings = settings
      self.output = output
      self.start = start
    }
  }

  private enum Phase {
    case awaitingState
    case showing
    /// A `release` or `finish` waits for the picture to settle, but not past `until`.
    case stopping(Order, until: Seconds)
    /// It has finished, with the picture left up for a successor.
    case handedOver
    case closed
  }

  /// A state that the session has not been told is on screen.
  private struct Unshown {
    let serial: Int64
    let milestone: Presenter.Milestone
  }

  /// How long an order waits for its last frame, once the bar has arrived.
  private static let lastFrameTime: Seconds = 1.5

  private var phase = Phase.awaitingState
  private var link: File?
  private let displays: Displays
  private let assets: Assets
  private let presenter: Presenter
  private var packet = [UInt8](roomFor: Limits.packet)
  /// The oldest is kept beside the newest, so that a stream of states cannot put a report off.
  private var oldest: Unshown?
  private var newest: Unshown?
  private var reported: (console: ConsoleClaim?, presence: DisplayReport.Presence)?

  package init(_ configuration: Configuration, link: File) {
    let settings = configuration.settings
    self.link = link
    displays = Displays(
      choice: configuration.output, settings: settings.display,
      callersTerminals: configuration.callersTerminals)
    assets = Assets(settings, isResident: configuration.isResident) { warnOnce("\($0): \($1)") }
    presenter = Presenter(
      settings: settings, assets: assets, start: configuration.start, clock: monotonicTime)
  }

  package var isFinished: Bool { link == nil && !displays.isKeepingPicture }

  /// Takes down a picture that it was only keeping up. Before that, its session decides.
  package func dismiss() { if link == nil { close() } }

  /// For the two signals of `Console`.
  package func switchTerminal(signal: Int32) { displays.switchTerminal(signal: signal) }

  package func prepare(_ turn: inout Turn) {
    turn.watch(link)
    displays.prepare(&turn)
    turn.wake(at: presenter.nextFrame())
    if case .stopping(_, let until) = phase { turn.wake(at: until) }
  }

  package func handle(_ turn: Turn) {
    displays.handle(turn)
    if turn.isReady(link) { readOrders(at: turn.now) }
    switch phase {
    case .awaitingState, .handedOver, .closed: return
    case .showing, .stopping: break
    }
    reportDisplays()
    presenter.use(displays.outputs)
    presenter.draw(at: turn.now)
    reportShown()
    guard case .stopping(let order, let until) = phase else { return }
    if (presenter.isSettled && !presenter.hasFrameUnderWay) || turn.now >= until { carryOut(order) }
  }

  private func readOrders(at now: Seconds) {
    while let link {
      switch link.receivePacket(into: &packet) {
      case .nothingYet: return
      case .hungUp: finish(keepingPicture: false)
      case .packet(let bytes, let image):
        if let order = Order(bytes) { obey(order, image: image, at: now) }
      }
    }
  }

  private func obey(_ order: Order, image: File?, at now: Seconds) {
    switch order {
    case .ping: reply(.received)
    case .show(let snapshot):
      reply(.received)
      show(snapshot, image: image, at: now)
    case .hurry(let time): presenter.hurry(toArriveBy: now + time)
    case .finish(.restore): finish(keepingPicture: false)
    case .finish, .release:
      if order == .finish(.blank) { presenter.blank() }
      presenter.isStopping = true
      phase = .stopping(
        order, until: max(now, presenter.milestone.restTime) + Renderer.lastFrameTime)
    }
  }

  private func show(_ snapshot: Snapshot, image: File?, at now: Seconds) {
    if case .awaitingState = phase { phase = .showing }
    let state = snapshot.state
    if image != nil || state.imagePath.isEmpty { assets.usePicture(image, name: state.imagePath) }
    presenter.show(state, at: now)
    newest = Unshown(serial: snapshot.serial, milestone: presenter.milestone)
    oldest = oldest ?? newest
    presenter.awaited = oldest?.milestone
    displays.neverOpen(snapshot.releasedDevices)
    if state.isHidden { close() } else { displays.open() }
  }

  private func reportShown() {
    guard let shown = presenter.isSettled ? newest : oldest, presenter.hasShown(shown.milestone)
    else { return }
    reply(.shown(serial: shown.serial))
    if shown.serial == newest?.serial { newest = nil }
    oldest = newest
    presenter.awaited = oldest?.milestone
  }

  private func close() {
    let hadScreens = !displays.outputs.isEmpty
    displays.close()
    presenter.use([])
    if hadScreens { returnFreeMemory() }
  }

  private func carryOut(_ order: Order) {
    guard case .release(let connector) = order else { return finish(keepingPicture: true) }
    let devices = displays.handOver(connector: connector)
    phase = .showing
    presenter.isStopping = false
    presenter.use(displays.outputs)
    reportDisplays()
    reply(.released(devices: devices))
  }

  private func finish(keepingPicture: Bool) {
    if keepingPicture {
      _ = displays.handOver(connector: nil)
      presenter.use([])
    } else {
      close()
    }
    phase = keepingPicture ? .handedOver : .closed
    reply(.finished(statistics: presenter.statistics.json, keepsPicture: displays.isKeepingPicture))
    // Whoever reads our stderr must not wait for as long as the picture stays.
    if displays.isKeepingPicture { Descriptors.silence([STDERR_FILENO]) }
    link = nil
  }

  private func reportDisplays() {
    let present = (console: displays.consoleClaim, presence: displays.presence)
    guard reported.map({ $0 != present }) ?? true else { return }
    reported = present
    let reason = present.presence == .present ? "" : displays.complaint
    reply(.displays(DisplayReport(present.presence, reason: reason, console: present.console)))
  }

  private func reply(_ reply: Reply) { _ = try? link?.send(packet: reply.bytes) }
}
