import CSystem
import Model
import SessionMachine
import System
import Wire

/// A renderer that follows the protocol, on two screens. It can be made to be slow, to stick or to
/// die.
final class FakeRenderer: Actor {
  /// A snapshot that the bar is still moving towards.
  private struct Animation {
    let snapshot: Snapshot
    var endsAt: Seconds
  }

  /// The longest time that the bar takes to reach a new value.
  static let longestAnimation: Seconds = 0.8
  /// With this many snapshots waiting to be shown, a new one replaces the last.
  private static let mostAnimations = 2
  /// The names of the screens, each of which also serves as the name of its device.
  static let connectors = ["A", "B"]

  /// What is on the screens, or nil before the first frame.
  private(set) var picture: Screen?
  private(set) var holdsConsole = false
  private(set) var isStuck = false
  /// Until this time the renderer computes, and answers nothing.
  private(set) var busyUntil: Seconds = 0
  private(set) var end: RendererEnd?
  /// The packets that the host has not read yet.
  var replies: [[UInt8]] = []

  private unowned let host: Host
  private let stage: Stage
  /// The packets that the renderer has not read yet.
  private var orders: [[UInt8]] = []
  private var readAt = Seconds.infinity
  private var animations: [Animation] = []
  /// A `release` or `finish` that waits for the bar to rest.
  private var waitingOrder: Order?
  /// The devices that are open, or nil before the first snapshot.
  private var devices: [String]?
  private var hasFinished = false

  init(for host: Host, on stage: Stage) {
    self.host = host
    self.stage = stage
  }

  /// A number that grows only while the renderer is computing.
  var processorTime: Seconds { isStuck ? 0 : min(stage.now, busyUntil) }

  var wakeTime: Seconds {
    guard !isStuck && !hasFinished && end == nil else { return .infinity }
    return max(busyUntil, min(readAt, animations.first?.endsAt ?? .infinity))
  }

  func post(_ order: Order) {
    orders.append(order.bytes)
    readAt = min(readAt, stage.soon())
  }

  func stick() { isStuck = true }
  func work(for duration: Seconds) { busyUntil = stage.now + duration }

  func exit(_ how: RendererEnd) {
    end = end ?? how
    host.notify()
  }

  func wake() {
    readAt = .infinity
    for bytes in orders where !hasFinished { obey(Order(bytes[...])!) }
    orders = []
    while let first = animations.first, first.endsAt <= stage.now, !hasFinished {
      picture = first.snapshot.screen
      reply(.shown(serial: first.snapshot.serial))
      animations.removeFirst()
    }
    guard animations.isEmpty, !hasFinished, let order = waitingOrder else { return }
    waitingOrder = nil
    guard case .release(let connector) = order else {
      finish(keepsPicture: true)
      return
    }
    reply(.released(devices: devices?.filter { $0 == connector } ?? []))
    devices?.removeAll { $0 == connector }
  }

  private func obey(_ order: Order) {
    switch order {
    case .ping: reply(.received)
    case .show(let snapshot):
      reply(.received)
      if devices == nil { open(apartFrom: snapshot.releasedDevices) }
      let duration = picture == nil ? 0 : stage.number(0...FakeRenderer.longestAnimation)
      if animations.count == FakeRenderer.mostAnimations { animations.removeLast() }
      animations.append(Animation(snapshot: snapshot, endsAt: stage.now + duration))
    case .hurry(let limit):
      for index in animations.indices {
        animations[index].endsAt = min(animations[index].endsAt, stage.now + limit)
      }
    case .finish(.restore): finish(keepsPicture: false)
    case .finish, .release: waitingOrder = order
    }
  }

  private func open(apartFrom released: [String]) {
    let opened = FakeRenderer.connectors.filter { !released.contains($0) }
    stage.require(.releasedStaysReleased, !opened.contains(where: host.handedOver.contains))
    devices = opened
    holdsConsole = true
    reply(.displays(DisplayReport(.present, console: ConsoleClaim(number: 1))))
  }

  private func finish(keepsPicture: Bool) {
    hasFinished = true
    holdsConsole = false
    host.lastPicture = picture.map { ($0, stage.now) }
    reply(.finished(statistics: "", keepsPicture: keepsPicture))
    if !keepsPicture { exit(.exited(status: 0)) }
  }

  private func reply(_ reply: Reply) {
    replies.append(reply.bytes)
    host.notify()
  }
}

extension FakeRenderer {
  /// How long a stuck renderer may hold others up. The session's patience is at most 60 s.
  private static let delayFromSticking: Seconds = 70
  /// How long it may take to replace a renderer that has died or has been stopped.
  private static let delayFromDeath: Seconds = 0.1

  /// Makes one thing go wrong with this renderer, and returns for how long that may hold others up.
  func injectFault() -> Seconds {
    // A death is twice as likely as each of the other faults.
    switch stage.count(0...4) {
    case 0, 1:
      stage.trace("the renderer dies")
      exit(.killed(signal: SIGKILL))
      return FakeRenderer.delayFromDeath
    case 2:
      stage.trace("the renderer is stopped")
      stick()
      exit(.stopped)
      return FakeRenderer.delayFromDeath
    case 3:
      stage.trace("the renderer sticks")
      stick()
      return FakeRenderer.delayFromSticking
    default:
      stage.trace("the renderer is slow")
      work(for: stage.number(1...15))
      return busyUntil - stage.now
    }
  }
}
