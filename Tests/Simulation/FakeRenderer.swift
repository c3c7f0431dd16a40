/// A renderer that follows the protocol, on two screens. It can be slow, or stick.
final class FakeRenderer: Actor {
  static let animation: Seconds = 0.8
  static let connectors = ["A", "B"]

  /// What is on its screens.
  private(set) var picture: ProgressState?
  private(set) var holdsConsole = false
  private(set) var isStuck = false
  /// It computes, and answers nothing, until then.
  private(set) var busyUntil: Seconds = 0
  private(set) var end: RendererEnd?
  var replies: [[UInt8]] = []

  private unowned let host: Host
  private let stage: Stage
  private var orders: [[UInt8]] = []
  private var readAt = Seconds.infinity
  private var unshown: [(snapshot: Snapshot, at: Seconds)] = []
  private var waiting: Order?
  private var devices: [String]?
  private var hasFinished = false

  init(for host: Host, on stage: Stage) {
    self.host = host
    self.stage = stage
  }

  var processorTime: Seconds { isStuck ? 0 : min(stage.now, busyUntil) }

  var wakeTime: Seconds {
    guard !isStuck && !hasFinished && end == nil else { return .infinity }
    return max(busyUntil, min(readAt, unshown.first?.at ?? .infinity))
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
    while let first = unshown.first, first.at <= stage.now, !hasFinished {
      picture = first.snapshot.state
      reply(.shown(serial: first.snapshot.serial))
      unshown.removeFirst()
    }
    guard unshown.isEmpty, !hasFinished, let order = waiting else { return }
    waiting = nil
    guard case .release(let connector) = order else { return finish(keepsPicture: true) }
    reply(.released(devices: devices?.filter { $0 == connector } ?? []))
    devices?.removeAll { $0 == connector }
  }

  private func obey(_ order: Order) {
    switch order {
    case .ping: reply(.received)
    case .show(let snapshot):
      reply(.received)
      if devices == nil { open(apartFrom: snapshot.releasedDevices) }
      let rest = stage.now + (picture == nil ? 0 : stage.number(0...FakeRenderer.animation))
      if unshown.count == 2 { unshown.removeLast() }
      unshown.append((snapshot, rest))
    case .hurry(let time): unshown = unshown.map { ($0.snapshot, min($0.at, stage.now + time)) }
    case .finish(.restore): finish(keepsPicture: false)
    case .finish, .release: waiting = order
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
    host.lastPicture = picture
    reply(.finished(statistics: "", keepsPicture: keepsPicture))
    if !keepsPicture { exit(.exited(status: 0)) }
  }

  private func reply(_ reply: Reply) {
    replies.append(reply.bytes)
    host.notify()
  }
}
