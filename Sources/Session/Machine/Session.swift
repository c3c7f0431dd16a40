import Model
import System
import Wire

/// The life of a vitrine that has the display, as a state machine with no I/O and no clock.
///
/// Its owner tells it what happened, calls `advance`, and performs the actions that it returns.
/// `advance` must be called again by `deadline`. docs/architecture.md draws the phases.
package struct Session {
  package enum Phase: Equatable {
    case open
    /// The input is over, and the last state is on its way to the screen.
    case settling(serial: Int64, until: Seconds)
    /// `spareTime` is what settling has left of the time allowed for leaving.
    case holding(until: Seconds, spareTime: Seconds)
    /// The renderer is giving the display back.
    case finishing(ExitPolicy, until: Seconds)
    case ended
  }

  /// `@release` with no connector.
  package enum Handover: Equatable {
    case none
    case underWay(serial: Int64, arrivalTime: Seconds)
    case done
  }

  /// `@release CONNECTOR`.
  struct Release {
    let connector: String
    let sender: JobID?
    let serial: Int64
    let arrivalTime: Seconds
  }

  package internal(set) var phase = Phase.open
  package internal(set) var handover = Handover.none
  let plan: SessionPlan
  var board: JobBoard
  var renderer = RendererLife()
  var clients = Clients()
  var onDemand: OnDemand?
  /// Grows with each change of the state and each order, which puts them in one sequence.
  var serial: Int64 = 0
  var quitSerial: Int64?
  /// A signal has asked vitrine to stop.
  var isInterrupted = false
  var releases: [Release] = []
  var releasedDevices: [String] = []
  /// When the bar must have arrived because the session is ending.
  var arrivalTime: Seconds?
  var actions: [Action] = []
  /// The time of the newest update so far.
  var latestTime: Seconds
  /// Something has happened since the last `advance`.
  var hasNews = true

  package init(_ plan: SessionPlan, initial: ProgressState, at now: Seconds) {
    self.plan = plan
    board = JobBoard(initial, at: now)
    latestTime = now
    if plan.isOnDemand { onDemand = OnDemand(&board) }
  }

  package var state: ProgressState { board.state }
  package var hasQuit: Bool { quitSerial != nil }
  package var statistics: String? { renderer.statistics }

  /// Nil while that is not known yet. A session that wants no display lacks none.
  package var lacksDisplay: Bool? {
    if let presence = renderer.presence { return presence != .present }
    return isRendererExpected ? nil : false
  }

  // MARK: What the renderer does

  package mutating func receive(_ reply: Reply, at now: Seconds) {
    hasNews = true
    renderer.receive(reply, at: now, actions: &actions)
    guard case .released(let devices) = reply, !releases.isEmpty else { return }
    let release = releases.removeFirst()
    if devices.isEmpty { refuse(release) }
    releasedDevices += devices
    serial += 1
  }

  package mutating func rendererEnded(_ end: RendererEnd, at now: Seconds) {
    hasNews = true
    renderer.end(end, at: now, goal, actions: &actions)
  }

  package mutating func rendererFailedToStart(_ failure: Failure, at now: Seconds) {
    hasNews = true
    renderer.noteFailedStart(failure, at: now, actions: &actions)
  }

  package mutating func rendererHasUsed(processorTime: Seconds) {
    renderer.note(processorTime: processorTime)
  }

  // MARK: Time

  /// When `advance` must be called next.
  package var deadline: Seconds {
    if hasNews { return -.infinity }
    guard phase != .ended else { return .infinity }
    return min(phaseDeadline, board.deadline, onDemand?.deadline ?? .infinity, rendererDeadline)
  }

  package mutating func advance(to now: Seconds) -> [Action] {
    hasNews = false
    if board.advance(to: now) {
      serial += 1
      clients.extendWaits(to: serial)
    }
    advanceOnDemand(to: now)
    advanceReleases()
    advancePhase(to: now)
    if phase != .ended && now >= rendererDeadline {
      renderer.advance(to: now, goal, actions: &actions)
      // Its start or end can change any of the above.
      hasNews = true
    }
    var answered = clients
    var all = actions
    answered.answer(facts: board.facts, actions: &all, isComplete: isComplete)
    clients = answered
    actions = []
    return all
  }

  private mutating func advanceOnDemand(to now: Seconds) {
    guard var advanced = onDemand, phase == .open, handover == .none else {
      // The last picture is now the ending's business.
      onDemand = onDemand?.isIdle == true ? onDemand : nil
      return
    }
    var changed = board
    if advanced.advance(&changed, to: now, serial: serial, plan: plan, isShown: isShown) {
      board = changed
      serial += 1
    }
    onDemand = advanced
  }

  private mutating func advanceReleases() {
    guard !isRendererExpected else { return }
    if handover == .none { for release in releases { refuse(release) } }
    releases = []
    if handover != .none { handover = .done }
  }

  private mutating func refuse(_ release: Release) {
    let refusal = Refusal(.unknownScreen, "no screen in use is called '\(release.connector)'")
    // Its sender may have left while it waited.
    refuse(refusal, to: release.sender.flatMap { clients.contains($0) ? $0 : nil })
  }

  mutating func refuse(_ refusal: Refusal, to sender: JobID?) {
    actions.append(.warnOnce(refusal.text))
    if let sender { clients.refuse(sender, refusal) }
  }

  // MARK: What is wanted of the renderer

  /// A resident vitrine is hidden nearly all its life, and one process is half the memory.
  private var isDormant: Bool { plan.isOnDemand && board.state.isHidden }

  private var wantsRenderer: Bool {
    switch phase {
    case .finishing, .ended: false
    // After `@release`, a new renderer would take the display from the successor.
    case .open, .settling, .holding: !isDormant && (handover == .none || !renderer.hasEverStarted)
    }
  }

  var isRendererExpected: Bool { renderer.isExpected(isWanted: wantsRenderer) }
  private var rendererDeadline: Seconds { renderer.deadline(goal) }

  var goal: RendererGoal {
    var order: Order?
    var arrival = arrivalTime
    if let release = releases.first {
      order = .release(connector: release.connector)
      arrival = min(arrival ?? .infinity, release.arrivalTime)
    } else if case .underWay(_, let time) = handover {
      order = .finish(.keep)
      arrival = min(arrival ?? .infinity, time)
    } else if case .finishing(let policy, _) = phase {
      order = .finish(policy)
    } else if isDormant {
      order = .finish(.restore)
    }
    return RendererGoal(
      snapshot: Snapshot(serial: serial, state: board.state, releasedDevices: releasedDevices),
      image: board.image, wantsRenderer: wantsRenderer, arrivalTime: arrival, order: order,
      isLeaving: phase != .open || handover != .none)
  }

  /// Whether this state or a later one is on screen, or no picture is to come.
  func isShown(_ awaited: Int64) -> Bool { renderer.shownSerial >= awaited || !isRendererExpected }

  /// Whether all states and orders up to this serial have had their effect. Later ones do not
  /// count, so other clients cannot prolong a wait.
  private func isComplete(_ awaited: Int64) -> Bool {
    if phase == .ended { return true }
    if let quitSerial, quitSerial <= awaited { return false }
    if case .underWay(let asked, _) = handover, asked <= awaited { return false }
    if let release = releases.first, release.serial <= awaited { return false }
    return isShown(awaited) && board.deadline == .infinity
  }
}
