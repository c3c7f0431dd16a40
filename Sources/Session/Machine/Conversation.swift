import Model
import System
import Wire

/// What a session wants of its renderer at present. It is a state and not a list of steps, so a
/// renderer that replaces another needs no special care.
struct RendererGoal {
  let snapshot: Snapshot
  let image: File?
  /// A renderer should be started if there is none.
  let wantsRenderer: Bool
  /// When the bar must have arrived, if there is a hurry.
  let arrivalTime: Seconds?
  /// The next `release` or `finish`.
  let order: Order?
  /// Someone waits for vitrine to go or to hand over.
  let isLeaving: Bool
}

/// What one renderer has been told and has answered. It is sent nothing new until it has answered
/// the last message, so a slow renderer only misses states.
struct Conversation {
  /// A time in which the renderer owes an answer. It is counted in looks and not read off the
  /// clock, so that a pause of the whole machine is not held against the renderer.
  private struct Silence {
    var nextLook: Seconds
    var length: Seconds = 0
    /// The last part of it, in which the renderer has not computed either.
    var idleLength: Seconds = 0
    var processorTime: Seconds?
  }

  /// Faster than any display, and slow enough that a flood of input costs the renderer little.
  private static let sendingInterval: Seconds = 0.008
  private static let pingInterval: Seconds = 2
  private static let lookInterval: Seconds = 0.5
  /// A renderer that keeps computing gets this many times the patience of one that does not.
  private static let allowanceForWork: Double = 6
  private static let patienceWhenLeaving: Seconds = 2.5

  let startedAt: Seconds
  private(set) var shownSerial: Int64 = -1
  private let patience: Seconds
  private var sent: Snapshot?
  private var sentImage: File?
  private var sentArrivalTime: Seconds?
  private var sentAt = -Seconds.infinity
  private var orderUnderWay: Order?
  private var silence: Silence?

  init(at now: Seconds, patience: Seconds) {
    startedAt = now
    self.patience = patience
  }

  var owesAnswer: Bool { silence != nil }

  func isStuck(_ goal: RendererGoal) -> Bool {
    guard let silence else { return false }
    return silence.idleLength >= (goal.isLeaving ? Conversation.patienceWhenLeaving : patience)
      || silence.length >= patience * Conversation.allowanceForWork
  }

  /// When `advance` has something to do.
  func deadline(_ goal: RendererGoal) -> Seconds {
    if let silence { return silence.nextLook }
    if needsSnapshot(goal) || needsOrder(goal) || needsHurry(goal) {
      return sentAt + Conversation.sendingInterval
    }
    // While it has work to report on, it is asked now and then whether it still lives.
    guard orderUnderWay != nil || shownSerial != sent?.serial else { return .infinity }
    return sentAt + (goal.isLeaving ? Conversation.lookInterval : Conversation.pingInterval)
  }

  mutating func advance(to now: Seconds, _ goal: RendererGoal, actions: inout [Action]) {
    guard now >= deadline(goal) else { return }
    guard silence == nil else {
      silence?.nextLook = now + Conversation.lookInterval
      silence?.length += Conversation.lookInterval
      silence?.idleLength += Conversation.lookInterval
      return actions.append(.measureRenderer)
    }
    if needsSnapshot(goal) {
      let newImage = goal.image === sentImage ? nil : goal.image
      actions.append(.tellRenderer(.show(goal.snapshot), image: newImage))
      sent = goal.snapshot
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
    silence = Silence(nextLook: now + Conversation.lookInterval)
  }

  mutating func receive(_ reply: Reply) {
    switch reply {
    case .received: silence = nil
    case .shown(let serial): shownSerial = serial
    case .released: orderUnderWay = nil
    case .displays, .finished: break
    }
  }

  mutating func note(processorTime: Seconds) {
    if let before = silence?.processorTime, processorTime > before { silence?.idleLength = 0 }
    silence?.processorTime = processorTime
  }

  /// An order waits for the bar to rest, which it never would if values kept coming. A failure
  /// still gets through, since the picture that is left standing must not hide it.
  private func needsSnapshot(_ goal: RendererGoal) -> Bool {
    guard goal.snapshot.serial != sent?.serial else { return false }
    return orderUnderWay == nil
      || (goal.snapshot.state.status == .failed && sent?.state.status != .failed)
  }

  private func needsHurry(_ goal: RendererGoal) -> Bool {
    goal.arrivalTime != nil && goal.arrivalTime != sentArrivalTime
  }

  private func needsOrder(_ goal: RendererGoal) -> Bool {
    goal.order != nil && orderUnderWay == nil
  }
}
