import Display
import Graphics
import Input
import Model
import Renderer
import System
import Wire

/// Performs a `Session`'s actions, and tells the session what happens. All decisions are the
/// session's.
package final class Supervisor: Destination {
  package var listener: Listener?
  private var session: Session
  private let configuration: Renderer.Configuration
  private let root: RootFollower
  private var renderer: RendererProcess?
  private var photographer: Photographer?
  /// The ID of the newest job of this process. These IDs count down from 0, and those of the
  /// listener's clients count up, so the two never meet.
  private var lastJob = JobID(0)
  /// The cached value of `now`, or nil if this turn of the loop has not needed the time yet.
  private var timeOfTurn: Seconds?

  package init(_ session: Session, renderer: Renderer.Configuration, root: RootFollower) {
    self.session = session
    configuration = renderer
    self.root = root
    Renderer.keepFilesOfInitramfs(for: renderer.settings)
  }

  package var state: ProgressState { session.state }
  package var hasQuit: Bool { session.hasQuit }
  package var lacksDisplay: Bool? { session.lacksDisplay }
  package var hasEnded: Bool { session.phase == .ended }
  package var hasHandedOver: Bool { session.handover != .none }
  package var statistics: String { session.statistics ?? Statistics(start: 0).json }
  package var inlineRenderer: Renderer? { renderer?.inline }

  /// The time, which is read once in each turn. A flood of input would otherwise read the clock for
  /// each line.
  private var now: Seconds {
    let time = timeOfTurn ?? monotonicTime()
    timeOfTurn = time
    return time
  }

  package func addJob(_ role: Identity.Role) -> JobID {
    lastJob = JobID(lastJob.number - 1)
    session.addOwnJob(lastJob, role: role)
    return lastJob
  }

  package func receive(_ event: Event, image: File?, from job: JobID) {
    receive(Envelope(.event(event, image: image), from: job, .notBefore(now)))
  }

  package func receive(_ envelope: Envelope) { session.receive(envelope, at: now) }
  package func start() { advance() }
  package func endInput() { session.endInput(at: monotonicTime()) }
  package func interrupt() { session.interrupt(at: monotonicTime()) }
  package func cancel() { session.cancel(at: monotonicTime()) }

  package func prepare(_ turn: inout Turn) {
    timeOfTurn = nil
    if renderer?.hasHungUp == false { turn.watch(renderer?.link) }
    renderer?.inline?.prepare(&turn)
    turn.wake(at: min(session.deadline, photographer?.deadline ?? .infinity))
  }

  package func handle(_ turn: Turn) {
    if let renderer { listen(to: renderer, in: turn) }
    photographer?.advance(to: turn.now)
    advance()
  }

  /// Tells the session of the renderer's replies, and of its end.
  private func listen(to renderer: RendererProcess, in turn: Turn) {
    renderer.inline?.handle(turn)
    let end = renderer.checkForEnd()
    // The session must get a renderer's last replies before it hears of the renderer's end.
    if end != nil || turn.isReady(renderer.link) {
      while let reply = renderer.nextReply() { session.receive(reply, at: turn.now) }
    }
    guard let end else { return }
    // A stopped process still exists, and is kept until the session has it killed.
    if end != .stopped { self.renderer = nil }
    session.rendererEnded(end, at: turn.now)
  }

  /// Advances the session until it has nothing more to do at present.
  private func advance() {
    let time = monotonicTime()
    while session.deadline <= time {
      for action in session.advance(to: time) { perform(action, at: time) }
    }
  }

  private func photograph(for client: JobID, size wanted: Size, at time: Seconds) {
    guard let socket = listener?.socket(of: client) else { return }
    let first = session.screens.first
    let ownSize = first.map { Size($0.width, $0.height) } ?? Photographer.usualSize
    let size = wanted == Size(0, 0) ? ownSize : wanted
    let screen = DisplayReport.Screen(
      name: "", width: size.width, height: size.height, isOneBit: first?.isOneBit ?? false)
    if photographer == nil { photographer = Photographer(configuration.settings) }
    photographer?.take(
      Photographer.Order(
        client: socket, screen: screen, state: session.state, image: session.image), at: time)
  }

  private func perform(_ action: Action, at time: Seconds) {
    switch action {
    case .startRenderer:
      do {
        renderer = try RendererProcess(configuration, root: root)
      } catch {
        session.rendererFailedToStart(Failure("cannot start the renderer", error), at: time)
      }
    case .tellRenderer(let order, let image): renderer?.tell(order, image: image)
    case .measureRenderer:
      if let used = renderer?.processorTime { session.rendererHasUsed(processorTime: used) }
    case .killRenderer:
      renderer?.kill()
      renderer = nil
    case .dismissRenderer: renderer?.dismiss()
    case .restoreConsole(let claim): Console(claim)?.restore()
    case .stopListening: listener?.removeFiles()
    case .respond(let client, let response): listener?.respond(to: client, response)
    case .photograph(let client, let width, let height):
      photograph(for: client, size: Size(width, height), at: time)
    case .warn(let text): warn(text)
    case .warnOnce(let text): warnOnce(text)
    }
  }
}
