import CSystem
import Display
import ProgressModel
import Scene
import Settings
import System

/// The drawing side: it takes orders from a socket, and shows them on whatever displays there are.
package final class Renderer: Watcher {
  package struct Configuration {
    package var settings: Settings
    package var output: OutputChoice
    package var start: Seconds
    /// It may outlive the mounts that its files are on.
    package var isResident = false

    package init(settings: Settings, output: OutputChoice, start: Seconds) {
      (self.settings, self.output, self.start) = (settings, output, start)
    }
  }

  private var link: File?
  private let displays: Displays
  private let stage: Stage
  private var packet = [UInt8](roomFor: Limits.packet)
  private var unshownSerial: Int64?
  /// Orders that wait for the picture to settle.
  private var waiting: [Order] = []
  private var reported: (console: Int?, lacksDisplay: Bool)?
  private var hasState = false
  private var isHandedOver = false

  package init(_ configuration: Configuration, link: File) {
    let settings = configuration.settings
    self.link = link
    displays = Displays(choice: configuration.output, settings: settings.display)
    let assets = Assets(settings, isResident: configuration.isResident && !Boot.isInInitramfs) {
      warnOnce("\($0): \($1)")
    }
    stage = Stage(
      settings: settings, assets: assets, start: configuration.start, clock: monotonicTime)
  }

  package var isFinished: Bool { link == nil && !displays.isKeepingPicture }

  /// The whole life of a renderer process.
  package static func run(_ configuration: Configuration, link: File) -> Int32 {
    // A terminal's signals are for the parent, which ends us in good order.
    Signals.ignore([SIGINT, SIGQUIT, SIGHUP, SIGTSTP, SIGTTOU])
    let signals = try? Signals(
      catching: [], always: [SIGTERM, Console.leaveSignal, Console.returnSignal])
    let renderer = Renderer(configuration, link: link)
    let watchers: [any Watcher] = [
      RootFollower(), SignalWatcher(signals) { renderer.receive(signal: $0.number) }, renderer,
    ]
    var turn = Turn()
    while !renderer.isFinished { turn.run(watchers) }
    return 0
  }

  package func receive(signal: Int32) {
    guard signal == SIGTERM else { return displays.switchTerminal(signal: signal) }
    // A service manager signals both processes, and the parent knows what should stay on screen.
    if link == nil { close() }
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(link)
    displays.prepare(&turn)
    turn.wake(at: stage.nextFrame())
  }

  package func handle(_ turn: Turn) {
    displays.handle(turn)
    if turn.isReady(link) { readOrders(at: turn.now) }
    guard hasState || !waiting.isEmpty else { return }
    reportDisplays()
    stage.use(displays.outputs)
    stage.isStopping = !waiting.isEmpty
    defer { stage.isStopping = !waiting.isEmpty }
    stage.draw(at: turn.now)
    guard stage.isSettled else { return }
    if let serial = unshownSerial { reply(Reply(.shown, number: serial)) }
    unshownSerial = nil
    while !waiting.isEmpty && !stage.hasFrameUnderWay { carryOut(waiting.removeFirst()) }
  }

  private func readOrders(at now: Seconds) {
    while let result = link?.read(into: &packet), result != .nothingYet {
      guard case .bytes(let count) = result else {
        if !isHandedOver { close() }
        link = nil
        return
      }
      switch Order(packet[..<count]) {
      case .show(let state, let serial): show(state, serial: serial, at: now)
      case .finish(.restore): finish()
      case .finish(let policy):
        if policy == .blank { stage.blank() }
        waiting.append(.finish(policy))
      case .release(let connector): waiting.append(.release(connector: connector))
      case nil: break
      }
    }
  }

  private func show(_ state: ProgressState, serial: Int64, at now: Seconds) {
    reply(Reply(.received, number: serial))
    (unshownSerial, hasState) = (serial, true)
    stage.show(state, at: now)
    guard !isHandedOver else { return }
    if state.isHidden { close() } else { displays.open() }
  }

  private func close() {
    let hadScreens = !displays.outputs.isEmpty
    displays.close()
    stage.use([])
    if hadScreens { returnFreeMemory() }
  }

  private func carryOut(_ order: Order) {
    var connector: String?
    if case .release(let name) = order, !name.isEmpty { connector = name }
    let isKnown = displays.handOver(connector: connector)
    isHandedOver = isHandedOver || connector == nil
    stage.use(displays.outputs)
    reportDisplays()
    guard case .release = order else { return finish() }
    reply(Reply(.released, text: isKnown ? "" : "no screen in use is called '\(connector ?? "")'"))
    if isHandedOver { finish() }
  }

  private func finish() {
    if !isHandedOver { close() }
    reportDisplays()
    reply(Reply(.finished, number: displays.isKeepingPicture ? 1 : 0, text: stage.statistics.json))
    // Whoever reads our stderr must not wait for as long as the picture stays.
    if displays.isKeepingPicture { Descriptors.silence([2]) }
    (link, waiting) = (nil, [])
  }

  private func reportDisplays() {
    let now = (console: displays.consoleNumber, lacksDisplay: displays.lacksScreen)
    guard reported.map({ $0 != now }) ?? true else { return }
    reported = now
    reply(
      Reply(
        .displays, number: Int64(now.console ?? 0), text: now.lacksDisplay ? displays.complaint : ""
      ))
  }

  private func reply(_ reply: Reply) { _ = try? link?.write(some: reply.bytes[...]) }
}
