import Model
import System
import Wire

/// What one renderer has been told and has answered. The renderer is sent nothing new until it has
/// answered the last message, so a slow renderer only misses states.
///
/// A renderer that owes an answer is checked every 0.5 s. With a patience of 10 s, it counts as
/// stuck after 20 checks in a row at which its processor time has not grown, or after 120 checks
/// (60 s) even if it keeps computing.
struct Conversation {
  /// A time in which the renderer owes an answer. Its length is counted in checks and not read off
  /// the clock, so that a pause of the whole machine is not held against the renderer.
  private struct Silence {
    var nextCheck: Seconds
    var length: Seconds = 0
    /// The length of the last part of the silence, in which the renderer has not computed either.
    var idleLength: Seconds = 0
    /// The renderer's processor time at the last check, or nil before the first.
    var processorTime: Seconds?
  }

  /// The least time between two sendings. It is shorter than a frame of any display, and long
  /// enough that a flood of input costs the renderer little.
  private static let sendingInterval: Seconds = 0.008
  private static let pingInterval: Seconds = 2
  private static let checkInterval: Seconds = 0.5
  /// A renderer that keeps computing gets this many times the patience of one that does not.
  private static let allowanceForWork: Double = 6
  private static let patienceWhenLeaving: Seconds = 2.5

  let startedAt: Seconds
  /// The serial of the last snapshot that the renderer has reported as shown.
  private(set) var shownSerial = Session.noSerial
  /// How long the renderer may be both silent and idle before it counts as stuck.
  private let patience: Seconds
  private var sentSerial: Int64?
  private var sentFailures: RendererGoal.Failures?
  private var sentImage: File?
  private var sentArrivalTime: Seconds?
  private var sentAt = -Seconds.infinity
  /// The `release` or `finish` order that the renderer is carrying out, if any.
  private var orderUnderWay: Order?
  private var silence: Silence?

  init(at now: Seconds, patience: Seconds) {
    startedAt = now
    self.patience = patience
  }

  var owesAnswer: Bool { silence != nil }

  func isStuck(_ goal: RendererGoal) -> Bool {
    guard let silence else { return false }
    let idleLimit = goal.isLeaving ? Conversation.patienceWhenLeaving : patience
    let silenceLimit = patience * Conversation.allowanceForWork
    return silence.idleLength >= idleLimit || silence.length >= silenceLimit
  }

  /// Returns the time at which `advance` next has something to do, or infinity.
  func deadline(_ goal: RendererGoal) -> Seconds {
    if let silence { return silence.nextCheck }
    if needsSnapshot(goal) || needsOrder(goal) || needsHurry(goal) {
      return sentAt + Conversation.sendingInterval
    }
    // While the renderer has work to report on, it is asked now and then whether it still lives.
    let hasWorkToReport = orderUnderWay != nil || shownSerial != sentSerial
    guard hasWorkToReport else { return .infinity }
    return sentAt + (goal.isLeaving ? Conversation.checkInterval : Conversation.pingInterval)
  }

  mutating func advance(
    to now: Seconds, _ goal: RendererGoal, showing snapshot: Snapshot, actions: inout [Action]
  ) {
    guard now >= deadline(goal) else { return }
    if owesAnswer {
      checkSilentRenderer(at: now, actions: &actions)
    } else {
      send(goal, snapshot, at: now, actions: &actions)
    }
  }

  private mutating func checkSilentRenderer(at now: Seconds, actions: inout [Action]) {
    silence?.nextCheck = now + Conversation.checkInterval
    silence?.length += Conversation.checkInterval
    silence?.idleLength += Conversation.checkInterval
    actions.append(.measureRenderer)
  }

  /// Sends the parts of the goal that the renderer lacks. The first message is always a snapshot or
  /// a ping, because the renderer answers those at once.
  private mutating func send(
    _ goal: RendererGoal, _ snapshot: Snapshot, at now: Seconds, actions: inout [Action]
  ) {
    if needsSnapshot(goal) {
      let newImage = goal.image === sentImage ? nil : goal.image
      actions.append(.tellRenderer(.show(snapshot), image: newImage))
      sentSerial = goal.serial
      sentFailures = goal.failures
      sentImage = goal.image
      sentArrivalTime = nil
    } else {
      actions.append(.tellRenderer(.ping))
    }
    if needsHurry(goal), let time = goal.arrivalTime {
      actions.append(.tellRenderer(.hurry(within: max(0, time - now))))
      sentArrivalTime = time
    }
    if needsOrder(goal), let order = goal.order {
      actions.append(.tellRenderer(order))
      orderUnderWay = order
    }
    sentAt = now
    silence = Silence(nextCheck: now + Conversation.checkInterval)
  }

  mutating func receive(_ reply: Reply) {
    switch reply {
    case .received: silence = nil
    case .shown(let serial): shownSerial = serial
    case .released: orderUnderWay = nil
    case .displays, .finished, .switchedAway, .targets, .input: break
    }
  }

  /// Notes the renderer's total processor time. If that has grown, the renderer is not idle.
  mutating func note(processorTime: Seconds) {
    if let before = silence?.processorTime, processorTime > before { silence?.idleLength = 0 }
    silence?.processorTime = processorTime
  }

  /// Whether to send the goal's snapshot. Snapshots are held back during an order, because the
  /// order waits for the bar to rest, which it never would if values kept coming. A failure still
  /// gets through, since the picture that is left standing must not hide it.
  private func needsSnapshot(_ goal: RendererGoal) -> Bool {
    guard goal.serial != sentSerial else { return false }
    guard orderUnderWay != nil else { return true }
    return goal.failures != sentFailures
  }

  private func needsHurry(_ goal: RendererGoal) -> Bool {
    goal.arrivalTime != nil && goal.arrivalTime != sentArrivalTime
  }

  private func needsOrder(_ goal: RendererGoal) -> Bool {
    goal.order != nil && orderUnderWay == nil
  }
}
