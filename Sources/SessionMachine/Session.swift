import Model
import PromptMachine
import System
import Wire

/// The life of a vitrine that has the display, as a state machine with no I/O and no clock.
///
/// The owner tells the session what happened, calls `advance`, and performs the actions that come
/// back. `advance` must be called again by `deadline`. docs/architecture.md describes the phases.
///
/// A session is large. As a struct it would have all its parts retained to read one, and as a
/// `~Copyable` one it takes the compiler half a minute to check.
package final class Session {
  package enum Phase: Equatable {
    /// The session takes input.
    case open
    /// The input is over, and the last state is on its way to the screen.
    case settling(serial: Int64, until: Seconds)
    /// The last state stays on screen for the hold. `spareTime` is the part of its allowance that
    /// settling did not use.
    case holding(until: Seconds, spareTime: Seconds)
    /// The renderer is giving the display back.
    case finishing(ExitPolicy, until: Seconds)
    case ended
  }

  /// How far a `@release` with no connector has come. It hands all screens to a successor.
  package enum Handover: Equatable {
    case none
    /// The order has this serial, and the bar must have arrived by `arrivalTime`.
    case underWay(serial: Int64, arrivalTime: Seconds)
    case done
  }

  /// A `@release CONNECTOR` that the renderer has not answered yet.
  struct Release {
    let connector: String
    /// This is nil once the sender has left.
    var sender: JobID?
    let serial: Int64
    let arrivalTime: Seconds
  }

  /// A number below every real serial, which stands for "nothing yet".
  static let noSerial: Int64 = -1

  package internal(set) var phase = Phase.open
  package internal(set) var handover = Handover.none
  let plan: SessionPlan
  /// The owner may save the board and collect its milestones, but all events go through `receive`.
  package var board: Board
  var renderer = RendererLife()
  var clients = Clients()
  var watchers = Watchers()
  /// The owner tells this what happens on terminals and devices, but all questions go through `receive`.
  package var prompts = PromptQueue()
  /// What the renderer needed to know of the prompts when the serial was last brought up to date.
  var promptView = PromptView()
  var logPage = LogPage()
  /// Whether someone waits for a key that is pressed outside a prompt.
  package var hasKeyWatcher = false {
    didSet { if hasKeyWatcher != oldValue { hasNews = true } }
  }
  var isUpdate = false
  /// Whether the hand-over came from `deactivate`, so that the session outlives it.
  var isDeactivated = false
  var onDemand: OnDemand?
  /// A number that grows with each change of the state and with each order, which puts them in one
  /// sequence.
  package internal(set) var serial: Int64 = 0
  /// The serial of the first `@quit`, or nil if there has been none.
  var quitSerial: Int64?
  /// Whether a signal has asked vitrine to stop.
  var isInterrupted = false
  /// Whether the state has been left for a successor.
  var leavesState = false
  /// The releases that are waiting, with the oldest first.
  var releases: [Release] = []
  /// The devices that were handed over, which no renderer may open again.
  var releasedDevices: [String] = []
  /// The time by which the bar must have arrived because the session is ending, if there is one.
  var arrivalTime: Seconds?
  /// The actions that the next `advance` will return.
  var actions: [Action] = []
  /// The time of the newest update so far.
  var latestTime: Seconds = 0
  /// The board's revision when the time left was last worked out.
  private var measuredRevision: Int64 = 0
  /// Whether something has happened since the last `advance`.
  var hasNews = true

  package init(_ plan: SessionPlan, initial: ProgressState) {
    self.plan = plan
    board = Board(initial)
    renderer.warnsOfNoDisplay = plan.kind != .question
    if plan.isOnDemand { onDemand = OnDemand(&board) }
  }

  /// The screens that are being drawn on.
  package var screens: [DisplayReport.Screen] { renderer.isActive ? renderer.screens : [] }
  package var hasOwnScreen: Bool { renderer.isActive && renderer.hasOwnScreen }
  /// The virtual terminal that the renderer has taken, if any.
  package var console: ConsoleClaim? { renderer.console }
  package var hasQuit: Bool { quitSerial != nil }
  package var statistics: String? { renderer.statistics }

  /// Whether a display is wanted and there is none, or nil while that is not known yet.
  package var lacksDisplay: Bool? {
    if let presence = renderer.presence { return presence != .present }
    return isRendererExpected ? nil : false
  }

  /// Whether the input is over, with no successor to go on with the work.
  package var isEndingForGood: Bool { phase != .open && !leavesState }

  /// Clears the screen, and has `restore` put an earlier job on it.
  package func resume(_ restore: (inout ProgressState) -> Void) {
    let timekeeper = board.timekeeper
    board.startAfresh()
    _ = board.takeMilestones()
    board.timekeeper = timekeeper
    restore(&board.state)
    if plan.isOnDemand { onDemand = OnDemand(&board) }
    hasNews = true
    serial += 1
  }

  package func follow(_ timing: Timing) {
    board.timekeeper?.follow(timing)
    hasNews = true
    serial += 1
  }

  /// A boot has succeeded when the display is handed on.
  package func endBoot(at now: Seconds) {
    guard board.timekeeper?.job == .boot, !isUpdate else { return }
    board.timekeeper?.finish(at: now)
  }

  package func note(_ machine: Machine) {
    guard board.note(machine) else { return }
    hasNews = true
    serial += 1
  }

  // MARK: What the renderer does

  package func receive(_ reply: Reply, at now: Seconds) {
    hasNews = true
    renderer.receive(reply, at: now, actions: &actions)
    if case .targets(let map) = reply { prompts.note(map) }
    if case .input(let input, let prompt) = reply {
      prompts.take(input, from: .screenDevices, isStale: prompt != prompts.open?.number, at: now)
    }
    if reply == .switchedAway && plan.endsAtTerminalSwitch { endInput(at: now) }
    guard case .released(let devices) = reply, !releases.isEmpty else { return }
    let release = releases.removeFirst()
    if devices.isEmpty { refuse(release) }
    releasedDevices += devices
    serial += 1
  }

  package func rendererEnded(_ end: RendererEnd, at now: Seconds) {
    hasNews = true
    renderer.end(end, at: now, goal, actions: &actions)
    prompts.note(nil)
  }

  package func rendererFailedToStart(_ failure: Failure, at now: Seconds) {
    hasNews = true
    renderer.noteFailedStart(failure, at: now, actions: &actions)
  }

  package func rendererHasUsed(processorTime: Seconds) {
    renderer.note(processorTime: processorTime)
  }

  // MARK: Time

  /// The time by which `advance` must be called next. Minus infinity means at once.
  package var deadline: Seconds {
    if hasNews { return -.infinity }
    guard phase != .ended else { return .infinity }
    // With more than three arguments, `min` would allocate in every turn of the loop.
    let ofParts = min(prompts.deadline, onDemand?.deadline ?? .infinity)
    return min(phaseDeadline, rendererDeadline, ofParts)
  }

  /// Does all that is due at `now`, and returns the actions for the owner to perform.
  @_optimize(speed)
  package func advance(to now: Seconds) -> [Action] {
    hasNews = false
    advanceOnDemand(to: now)
    if measuredRevision != board.revision { board.measure(at: now) }
    measuredRevision = board.revision
    advancePrompts(to: now)
    board.timekeeper?.note(isAsking: prompts.open != nil, at: now)
    advanceReleases()
    advancePhase(to: now)
    if phase != .ended && now >= rendererDeadline {
      var shown = screen
      if prompts.isWithheld { shown.overlay = nil }
      var snapshot = Snapshot(serial: serial, screen: shown, releasedDevices: releasedDevices)
      snapshot.needsOwnKeyboard = prompts.wantsOwnTerminal
      renderer.advance(to: now, goal, showing: snapshot, actions: &actions)
      // A renderer's start or end can change the result of any step above.
      hasNews = true
    }
    if phase == .ended { watchers.askForAll() }
    if watchers.isAnyAsking {
      let view = Watchers.View(
        screen: Screen(board), outputs: screens.map { $0.name }, question: prompts.live?.question)
      watchers.answer(view, at: now, actions: &actions)
    }
    clients.answer(completedSerial: completedSerial, actions: &actions)
    let dueActions = actions
    actions = []
    return dueActions
  }

  private func advanceOnDemand(to now: Seconds) {
    guard plan.isOnDemand else { return }
    guard phase == .open && handover == .none else {
      // From here on, the ending or the hand-over decides what becomes of the last picture. An idle
      // machine is kept, because it tells the ending that there is nothing to hold.
      if onDemand?.isIdle == false { onDemand = nil }
      return
    }
    let shown = shownSerial
    let hasChanged = onDemand?.advance(
      &board, to: now, serial: serial, shownSerial: shown, plan: plan)
    if hasChanged == true { serial += 1 }
  }

  /// Settles the waiting releases and the hand-over when there is no renderer to carry them out.
  private func advanceReleases() {
    guard !releases.isEmpty || handover != .none, !isRendererExpected else { return }
    if handover == .none {
      for release in releases { refuse(release) }
    } else {
      handover = .done
    }
    releases = []
  }

  private func refuse(_ release: Release) {
    refuse("no screen in use is called '\(release.connector)'", to: release.sender)
  }

  /// Warns of a refusal, and keeps it for the sender's next confirmation.
  package func refuse(_ refusal: String, to sender: JobID?) {
    // A client of a `run` shares that run's stderr, and would give the same warning again.
    let isOfClient = sender.map { $0.isOfConnection } ?? false
    if !isOfClient || plan.kind != .command { actions.append(.warnOnce(refusal)) }
    if isOfClient, let sender { clients.refuse(sender, refusal) }
  }

  // MARK: What is wanted of the renderer

  /// Whether `--on-demand` has nothing to show, so that no renderer is wanted. A resident vitrine
  /// is hidden nearly all its life, and with one process it needs half the memory.
  private var isDormant: Bool { plan.isOnDemand && board.isHidden && prompts.open == nil }

  private var wantsRenderer: Bool {
    switch phase {
    case .finishing, .ended: false
    // After `@release`, a new renderer would take the display from the successor.
    case .open, .settling, .holding: !isDormant && (handover == .none || !renderer.hasEverStarted)
    }
  }

  /// Whether there is a renderer, or is about to be one.
  var isRendererExpected: Bool { renderer.isExpected(isWanted: wantsRenderer) }

  private var rendererDeadline: Seconds { renderer.deadline(goal) }

  /// What the renderer should show and do at present.
  var goal: RendererGoal {
    var order: Order?
    var arrival = arrivalTime
    if prompts.isDraining {
      // The console stays ours until the rest of a passphrase has been thrown away.
    } else if let release = releases.first {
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
      serial: serial, failures: RendererGoal.Failures(&board),
      image: board.image, wantsRenderer: wantsRenderer, arrivalTime: arrival, order: order,
      isLeaving: phase != .open || handover != .none)
  }

  // MARK: What has had its effect

  /// The serial up to which every state, or a later one, is on screen. If no picture is to come,
  /// every serial counts as shown.
  private var shownSerial: Int64 { isRendererExpected ? renderer.shownSerial : .max }

  /// Whether this state or a later one is on screen, or no picture is to come.
  func isShown(_ awaited: Int64) -> Bool { awaited <= shownSerial }

  /// The serial up to which all states and orders have had their effect. A client waits only for
  /// its own serial to be reached, so other clients cannot prolong its wait.
  var completedSerial: Int64 {
    if phase == .ended { return .max }
    var completed = shownSerial
    // An order that is still being carried out holds up its own serial and all later ones.
    if let quitSerial { completed = min(completed, quitSerial - 1) }
    if case .underWay(let asked, _) = handover { completed = min(completed, asked - 1) }
    if let release = releases.first { completed = min(completed, release.serial - 1) }
    return completed
  }
}
