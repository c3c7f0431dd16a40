import System
import Wire

/// How a renderer's process came to its end.
package enum RendererEnd: Equatable {
  case exited(status: Int32)
  case killed(signal: Int32)
  case stopped
  case stuck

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
    /// There was no process or descriptor to be had.
    case unstartable(retryAt: Seconds, delay: Seconds)
    case running(Conversation)
    /// It has finished, and its process is about to go.
    case exiting(deadline: Seconds)
    /// It has finished, and stays until a successor shows something.
    case keepingPicture
    case givenUp
  }

  private static let mostRestarts = 5
  /// One that has lived this long has its restarts forgiven.
  private static let healthyLife: Seconds = 60
  private static let exitingTime: Seconds = 1
  private static let retryDelays: ClosedRange<Seconds> = 0.25...8

  private(set) var phase = Phase.absent
  private(set) var hasEverStarted = false
  /// Nil until a renderer has looked.
  private(set) var presence: DisplayReport.Presence?
  private(set) var statistics: String?
  private var console: ConsoleClaim?
  private var restarts = 0
  /// It doubles for each renderer that sticks, in case the board is only very slow.
  private var patience: Seconds = 10
  /// How long the last start was put off.
  private var retryDelay: Seconds = 0
  private var hasComplained = false

  /// There is a process that still draws, or is just giving the display back.
  var isActive: Bool {
    switch phase {
    case .running, .exiting: true
    case .absent, .unstartable, .keepingPicture, .givenUp: false
    }
  }

  var isKeepingPicture: Bool { if case .keepingPicture = phase { true } else { false } }
  var owesAnswer: Bool { conversation?.owesAnswer ?? false }
  var shownSerial: Int64 { conversation?.shownSerial ?? -1 }

  /// Whether there is a renderer, or is about to be one.
  func isExpected(isWanted: Bool) -> Bool {
    if case .absent = phase { return isWanted }
    return isActive
  }

  private var conversation: Conversation? {
    get { if case .running(let conversation) = phase { conversation } else { nil } }
    set { if let newValue { phase = .running(newValue) } }
  }

  /// When `advance` has something to do.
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

  mutating func advance(to now: Seconds, _ goal: RendererGoal, actions: inout [Action]) {
    guard now >= deadline(goal) else { return }
    switch phase {
    case .absent: start(at: now, afterDelay: 0, actions: &actions)
    case .unstartable(_, let delay): start(at: now, afterDelay: delay, actions: &actions)
    case .running(let conversation) where conversation.isStuck(goal):
      end(.stuck, at: now, goal, actions: &actions)
    case .running: conversation?.advance(to: now, goal, actions: &actions)
    case .exiting: end(.stuck, at: now, goal, actions: &actions)
    case .keepingPicture, .givenUp: break
    }
  }

  private mutating func start(at now: Seconds, afterDelay delay: Seconds, actions: inout [Action]) {
    actions.append(.startRenderer)
    phase = .running(Conversation(at: now, patience: patience))
    retryDelay = delay
    hasEverStarted = true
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
      presence = report.presence
      console = report.console
      // Displays may come and go all day, but another master is news the first time.
      if report.presence == .taken || (report.presence == .missing && !hasComplained) {
        actions.append(.warnOnce("no display: \(report.reason)"))
        hasComplained = true
      }
    case .finished(let figures, let keepsPicture):
      statistics = figures
      console = nil
      phase = keepsPicture ? .keepingPicture : .exiting(deadline: now + RendererLife.exitingTime)
    case .received, .shown, .released: break
    }
  }

  /// Has a renderer that keeps a picture up take it down.
  mutating func dismiss(at now: Seconds, actions: inout [Action]) {
    guard isKeepingPicture else { return }
    actions.append(.dismissRenderer)
    phase = .exiting(deadline: now + RendererLife.exitingTime)
  }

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
    restarts = now - conversation.startedAt > RendererLife.healthyLife ? 1 : restarts + 1
    if end == .stuck { patience = min(patience * 2, RendererLife.healthyLife) }
    // Another would most likely stick in the same place, and someone is waiting.
    let givesUp = restarts > RendererLife.mostRestarts || (end == .stuck && goal.isLeaving)
    phase = givesUp ? .givenUp : .absent
    if givesUp { presence = presence ?? .missing }
    let sequel =
      goal.wantsRenderer && !givesUp ? "starting another" : "going on without a picture"
    actions.append(.warn("the renderer \(end.text); \(sequel)"))
  }
}
