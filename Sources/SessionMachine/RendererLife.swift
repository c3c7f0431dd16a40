import Model
import System
import Wire

/// How a renderer's process came to its end.
package enum RendererEnd: Equatable {
  case exited(status: Int32)
  case killed(signal: Int32)
  /// A signal such as SIGSTOP has stopped the process.
  case stopped
  /// The process has not answered or exited in time.
  case stuck

  /// The words that follow "the renderer" in a warning.
  fileprivate var text: String {
    switch self {
    case .exited(let status): "exited with status \(status)"
    case .killed(let signal): "died of signal \(signal)"
    case .stopped: "was stopped"
    case .stuck: "is stuck"
    }
  }
}

/// Starts a renderer when one is wanted, and replaces it if it dies or sticks.
struct RendererLife {
  enum Phase {
    case absent
    /// The last start failed for lack of a process or a descriptor. `delay` is the length of the
    /// wait that ends at `retryAt`.
    case unstartable(retryAt: Seconds, delay: Seconds)
    case running(Conversation)
    /// The renderer has finished, and its process must exit by the deadline.
    case exiting(deadline: Seconds)
    /// The renderer has finished, and its process stays until a successor shows something.
    case keepingPicture
    /// No more renderers are started, and the job goes on without a picture.
    case givenUp
  }

  private static let mostRestarts = 5
  /// When a renderer has lived this long, the restarts before it no longer count.
  private static let healthyLife: Seconds = 60
  /// How long a renderer that has finished may take to exit.
  private static let exitingTime: Seconds = 1
  private static let firstPatience: Seconds = 10
  private static let mostPatience: Seconds = 60
  private static let retryDelays: ClosedRange<Seconds> = 0.25...8

  private(set) var phase = Phase.absent
  private(set) var hasEverStarted = false
  /// Whether there is a display. This is nil until a renderer has looked, or none could be run.
  private(set) var presence: DisplayReport.Presence?
  /// The screens that the last renderer has reported.
  private(set) var screens: [DisplayReport.Screen] = []
  /// The statistics of the last renderer that finished, if one has.
  private(set) var statistics: String?
  /// What must be undone on the console if the renderer dies.
  private(set) var console: ConsoleClaim?
  private(set) var hasOwnScreen = false
  /// Whether the present renderer has finished looking for screens.
  private(set) var hasReported = false
  /// Whether the first absence of a display is still to be warned of.
  var warnsOfNoDisplay = true
  private var restarts = 0
  /// How long a renderer may be silent and idle. This doubles for each renderer that sticks, in
  /// case the machine is only very slow.
  private var patience = RendererLife.firstPatience
  /// How long the last start was put off.
  private var retryDelay: Seconds = 0

  /// Whether there is a process that still draws, or is just giving the display back.
  var isActive: Bool {
    switch phase {
    case .running, .exiting: true
    case .absent, .unstartable, .keepingPicture, .givenUp: false
    }
  }

  var isKeepingPicture: Bool {
    if case .keepingPicture = phase { true } else { false }
  }

  var owesAnswer: Bool { conversation?.owesAnswer ?? false }

  /// The serial of the last snapshot that the running renderer has shown.
  var shownSerial: Int64 { conversation?.shownSerial ?? Session.noSerial }

  /// Whether there is a renderer, or is about to be one.
  func isExpected(isWanted: Bool) -> Bool {
    if case .absent = phase { return isWanted }
    return isActive
  }

  /// The conversation, or nil if no renderer is running. Assigning nil does nothing.
  private var conversation: Conversation? {
    get { if case .running(let conversation) = phase { conversation } else { nil } }
    set { if let newValue { phase = .running(newValue) } }
  }

  /// Returns the time at which `advance` next has something to do, or infinity.
  func deadline(_ goal: RendererGoal) -> Seconds {
    switch phase {
    case .absent: goal.wantsRenderer ? -.infinity : .infinity
    case .unstartable(let retryAt, _): goal.wantsRenderer ? retryAt : .infinity
    case .running(let conversation):
      conversation.isStuck(goal) ? -.infinity : conversation.deadline(goal)
    case .exiting(let deadline): deadline
    case .keepingPicture, .givenUp: .infinity
    }
  }

  mutating func advance(
    to now: Seconds, _ goal: RendererGoal, showing snapshot: Snapshot, actions: inout [Action]
  ) {
    guard now >= deadline(goal) else { return }
    switch phase {
    case .absent: start(at: now, afterDelay: 0, actions: &actions)
    case .unstartable(_, let delay): start(at: now, afterDelay: delay, actions: &actions)
    case .running(let conversation) where conversation.isStuck(goal):
      end(.stuck, at: now, goal, actions: &actions)
    case .running: conversation?.advance(to: now, goal, showing: snapshot, actions: &actions)
    case .exiting: end(.stuck, at: now, goal, actions: &actions)
    case .keepingPicture, .givenUp: break
    }
  }

  private mutating func start(at now: Seconds, afterDelay delay: Seconds, actions: inout [Action]) {
    actions.append(.startRenderer)
    phase = .running(Conversation(at: now, patience: patience))
    retryDelay = delay
    hasEverStarted = true
    hasReported = false
  }

  mutating func noteFailedStart(_ failure: Failure, at now: Seconds, actions: inout [Action]) {
    let delay = (retryDelay * 2).clamped(to: RendererLife.retryDelays)
    phase = .unstartable(retryAt: now + delay, delay: delay)
    presence = presence ?? .missing
    actions.append(.warnOnce(failure.message))
  }

  mutating func note(processorTime: Seconds) { conversation?.note(processorTime: processorTime) }

  mutating func receive(_ reply: Reply, at now: Seconds, actions: inout [Action]) {
    guard conversation != nil else { return }
    conversation?.receive(reply)
    switch reply {
    case .displays(let report):
      if report.presence != .trying { presence = report.presence }
      console = report.console
      screens = report.screens
      hasOwnScreen = report.hasOwnScreen
      hasReported = report.hasLooked && report.presence != .trying
      // Displays may come and go all day, so only the first absence gets a warning. Another DRM
      // master or a refusal is worth a warning even after that.
      let isFirstAbsence = report.presence == .missing && warnsOfNoDisplay
      if report.presence == .taken || report.presence == .refused || isFirstAbsence {
        actions.append(.warnOnce("no display: \(report.reason)"))
        warnsOfNoDisplay = false
      }
    case .finished(let figures, let keepsPicture):
      statistics = figures
      console = nil
      phase = keepsPicture ? .keepingPicture : .exiting(deadline: now + RendererLife.exitingTime)
    case .received, .shown, .released, .switchedAway, .targets, .input: break
    }
  }

  /// Asks a renderer that is keeping a picture up to take it down and exit.
  mutating func dismiss(at now: Seconds, actions: inout [Action]) {
    guard isKeepingPicture else { return }
    actions.append(.dismissRenderer)
    phase = .exiting(deadline: now + RendererLife.exitingTime)
  }

  /// Deals with the end of a renderer. If the renderer had not finished, this restores the console
  /// and decides whether another may be started.
  mutating func end(
    _ end: RendererEnd, at now: Seconds, _ goal: RendererGoal, actions: inout [Action]
  ) {
    if end == .stuck || end == .stopped { actions.append(.killRenderer) }
    guard let conversation else {
      phase = .absent
      return
    }
    if let console { actions.append(.restoreConsole(console)) }
    console = nil
    let wasHealthy = now - conversation.startedAt > RendererLife.healthyLife
    restarts = wasHealthy ? 1 : restarts + 1
    if end == .stuck { patience = min(patience * 2, RendererLife.mostPatience) }
    // Another renderer would most likely stick in the same place, and someone is waiting.
    let isStuckWhileLeaving = end == .stuck && goal.isLeaving
    let givesUp = restarts > RendererLife.mostRestarts || isStuckWhileLeaving
    phase = givesUp ? .givenUp : .absent
    if givesUp { presence = presence ?? .missing }
    let sequel =
      goal.wantsRenderer && !givesUp ? "starting another" : "going on without a picture"
    actions.append(.warn("the renderer \(end.text); \(sequel)"))
  }
}
