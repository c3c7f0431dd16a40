import CSystem
import Display
import Model
import Scene
import Settings
import System
import Wire

/// The drawing side of vitrine. It takes the session's orders from a socket, shows each state on
/// whatever displays there are, and reports back what is on screen.
package final class Renderer: Watcher {
  /// All that a renderer must know before its first order.
  package struct Configuration {
    package let settings: Settings
    package let output: OutputChoice
    /// When the program started.
    package let start: Seconds
    /// Whether the renderer may outlive the mounts that its fonts and images are on.
    package var isResident = false
    /// The virtual terminals on which the caller reads keys.
    package var callersTerminals: [Int] = []
    /// The virtual terminals on which someone may have typed the command, and waits for a prompt.
    package var typedOnTerminals: [Int] = []

    package init(settings: Settings, output: OutputChoice, start: Seconds) {
      self.settings = settings
      self.output = output
      self.start = start
    }
  }

  private enum Phase {
    /// No state has come yet, so no display has been opened.
    case awaitingState
    case showing
    /// A `release` or `finish` order waits for the picture to settle, but not past `until`.
    case stopping(Order, until: Seconds)
    /// The renderer has finished, and has left the picture up for a successor.
    case handedOver
    /// The renderer has finished, and leaves the picture up until a successor comes or this time.
    case lingering(until: Seconds)
    /// The renderer has finished, and has given the displays back.
    case closed
  }

  /// A state for which the session has not had the reply `shown` yet.
  private struct PendingState {
    let serial: Int64
    let milestone: Presenter.Milestone
  }

  /// The facts about the displays that the session is told whenever they change.
  private struct DisplayFacts: Equatable {
    let console: ConsoleClaim?
    let presence: DisplayReport.Presence
    let screens: [DisplayReport.Screen]
    let hasLooked: Bool
  }

  /// How long an order waits for its last frame, once the bar has arrived.
  private static let lastFrameTimeout: Seconds = 1.5
  /// How long the picture of a failure stays after `finish(.linger)`.
  private static let lingeringTime: Seconds = 10

  private var phase = Phase.awaitingState
  /// The socket to the session, or nil once the renderer has finished.
  private var link: File?
  /// Whether the session has hung up without an order to finish.
  private(set) var isAbandoned = false
  private let displays: Displays
  private let assets: Assets
  private let presenter: Presenter
  private var packet = [UInt8](roomFor: Limits.snapshotBytes)
  /// The oldest pending state is kept beside the newest, so that a steady stream of states cannot
  /// put off the reply `shown` for ever.
  private var oldestPending: PendingState?
  private var newestPending: PendingState?
  private var reportedFacts: DisplayFacts?
  private var tidying = Tidying()
  private var lastStateAt: Seconds = 0
  private var isHidden = false
  private var needsOwnKeyboard = false
  /// What the session was last told of the prompt that can be seen.
  private var reportedTargets: TargetMap?
  private let listensForEscape: Bool
  private let typedOnTerminals: [Int]
  /// The prompt for which the displays were last told to listen, and how many screens there were.
  private var listening: (prompt: Int64?, screens: Int) = (nil, 0)

  init(_ configuration: Configuration, link: File) {
    let settings = configuration.settings
    self.link = link
    typedOnTerminals = configuration.typedOnTerminals
    listensForEscape = settings.input.escapeShowsLog
    displays = Displays(
      choice: configuration.output, settings: settings.display,
      callersTerminals: configuration.callersTerminals)
    assets = Assets(settings, isResident: configuration.isResident) { key, problem in
      warnOnce("\(key): \(problem)")
    }
    presenter = Presenter(
      settings: settings, assets: assets, start: configuration.start, clock: monotonicTime)
    presenter.courtesy = Courtesy()
  }

  var hasSession: Bool { link != nil }

  /// Whether the renderer has finished and no picture depends on it, so that its process can exit.
  var isFinished: Bool { link == nil && !displays.isKeepingPicture }

  /// Takes down a picture that the renderer was only keeping up for a successor.
  ///
  /// Until the renderer has finished, this does nothing, because the session decides when it ends.
  func dismiss() {
    if link == nil { closeDisplays() }
  }

  /// Acts on `Console.leaveSignal` or `Console.returnSignal`.
  func switchTerminal(signal: Int32) {
    displays.switchTerminal(signal: signal)
    if displays.isSwitchedAway { reply(.switchedAway) }
  }

  // MARK: The loop

  package func prepare(_ turn: inout Turn) {
    turn.watch(link)
    displays.prepare(&turn)
    turn.wake(at: min(presenter.nextFrameTime(), tidying.deadline))
    if case .stopping(_, let until) = phase { turn.wake(at: until) }
    if case .lingering(let until) = phase { turn.wake(at: until) }
  }

  package func handle(_ turn: Turn) {
    defer {
      let arrivalTime = presenter.latestMilestone.arrivalTime
      if tidying.isDue(
        after: presenter.work, heardAt: lastStateAt, busyUntil: arrivalTime, at: turn.now)
      {
        presenter.tidy()
      }
    }
    displays.handle(turn)
    if turn.isReady(link) { readOrders(at: turn.now) }
    switch phase {
    case .awaitingState, .handedOver, .closed: return
    case .lingering(let until):
      if turn.now >= until { dismiss() }
      return
    case .showing, .stopping: break
    }
    displays.setOwnKeyboard(needsOwnKeyboard)
    // The session must know of the console before drawing can crash, and of the screens after it.
    if reportedFacts == nil || displays.consoleClaim != reportedFacts?.console { reportDisplays() }
    presenter.use(displays.outputs)
    presenter.draw(at: turn.now)
    displays.noteFramesDrawn()
    reportDisplays()
    let isTrying = displays.presence == .trying
    if !isTrying {
      reportTargets()
      reportShown()
    }
    guard case .stopping(let order, let until) = phase else { return }
    let isLastFrameUp = presenter.isSettled && !presenter.hasFrameUnderWay && !isTrying
    if isLastFrameUp || turn.now >= until { stop(for: order) }
  }

  // MARK: Orders

  private func readOrders(at now: Seconds) {
    while let link {
      switch link.receivePacket(into: &packet) {
      case .nothingYet: return
      case .hungUp:
        isAbandoned = true
        finish(keepingPicture: false)
      case .packet(let bytes, let image):
        if let order = Order(bytes) { obey(order, image: image, at: now) }
      }
    }
  }

  private func obey(_ order: Order, image: File?, at now: Seconds) {
    switch order {
    case .ping:
      reply(.received)
    case .show(let snapshot):
      reply(.received)
      show(snapshot, image: image, at: now)
    case .hurry(let time):
      presenter.hurry(toArriveBy: now + time)
    case .finish(.restore):
      finish(keepingPicture: false)
    case .finish(.linger) where !displays.canLinger(avoiding: typedOnTerminals):
      finish(keepingPicture: false)
    case .finish, .release:
      if order == .finish(.blank) { presenter.blank() }
      presenter.isStopping = true
      let arrivalTime = max(now, presenter.latestMilestone.arrivalTime)
      phase = .stopping(order, until: arrivalTime + Renderer.lastFrameTimeout)
    }
  }

  private func show(_ snapshot: Snapshot, image: File?, at now: Seconds) {
    if case .awaitingState = phase { phase = .showing }
    let state = snapshot.screen
    // Only a new picture comes with a file. A path without a file names the picture in use.
    if image != nil || state.labels[.image].isEmpty {
      assets.usePicture(image, name: state.labels[.image])
    }
    presenter.show(state, at: now)
    lastStateAt = now
    isHidden = state.isHidden
    needsOwnKeyboard = snapshot.needsOwnKeyboard
    Console.isAsking = state.overlay?.prompt != nil

    newestPending = PendingState(serial: snapshot.serial, milestone: presenter.latestMilestone)
    if oldestPending == nil { oldestPending = newestPending }
    presenter.awaited = oldestPending?.milestone

    displays.neverOpen(snapshot.releasedDevices)
    if state.isHidden {
      closeDisplays()
    } else {
      displays.open()
    }
  }

  // MARK: Stopping

  private func closeDisplays() {
    let hadScreens = !displays.outputs.isEmpty
    displays.close()
    presenter.use([])
    if hadScreens { returnFreeMemory() }
  }

  /// Carries out the `release` or `finish` order that was waiting for the picture to settle.
  private func stop(for order: Order) {
    if case .release(let connector) = order {
      release(connector: connector)
    } else if order == .finish(.linger) {
      displays.linger { presenter.use([]) }
      finish(keepingPicture: true)
      phase = .lingering(until: monotonicTime() + Renderer.lingeringTime)
    } else {
      finish(keepingPicture: true)
    }
  }

  /// Hands over the card of one connector, and goes on showing on the others.
  private func release(connector: String) {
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
      closeDisplays()
    }
    displays.listen(nil)
    phase = keepingPicture ? .handedOver : .closed
    reply(.finished(statistics: presenter.statistics.json, keepsPicture: displays.isKeepingPicture))
    // Whoever reads our stderr to its end must not have to wait as long as the picture stays.
    if displays.isKeepingPicture { Descriptors.redirectToNull([STDERR_FILENO]) }
    link = nil
  }

  // MARK: Replies

  /// Tells the session if a pending state has reached the screen.
  private func reportShown() {
    let candidate = presenter.isSettled ? newestPending : oldestPending
    guard let shown = candidate, presenter.hasShown(shown.milestone) else { return }
    reply(.shown(serial: shown.serial))
    if shown.serial == newestPending?.serial { newestPending = nil }
    oldestPending = newestPending
    presenter.awaited = oldestPending?.milestone
  }

  /// Tells the session where the targets of a visible prompt lie. Only from then on does a
  /// compositor's input count for that prompt.
  private func reportTargets() {
    let targets = presenter.visibleTargets
    if targets != reportedTargets { reply(.targets(targets)) }
    reportedTargets = targets
    let wanted = (prompt: targets?.prompt, screens: displays.outputs.count)
    guard wanted != listening else { return }
    listening = wanted
    let wantsInput = wanted.prompt != nil || listensForEscape
    displays.listen(
      wantsInput
        ? { [link] in _ = try? link?.send(packet: Reply.input($0, prompt: wanted.prompt).bytes) }
        : nil)
  }

  /// Tells the session about the displays and the console, if anything about them has changed.
  private func reportDisplays() {
    let facts = DisplayFacts(
      console: displays.consoleClaim, presence: displays.presence, screens: presenter.descriptions,
      hasLooked: !isHidden && presenter.descriptions.count == displays.outputs.count)
    guard facts != reportedFacts else { return }
    reportedFacts = facts
    let reason = facts.presence == .present ? "" : displays.reasonForNoScreen
    var report = DisplayReport(facts.presence, reason: reason, console: facts.console)
    report.screens = facts.screens
    report.hasOwnScreen = displays.hasOwnScreen
    report.hasLooked = facts.hasLooked
    reply(.displays(report))
  }

  private func reply(_ reply: Reply) { _ = try? link?.send(packet: reply.bytes) }
}
