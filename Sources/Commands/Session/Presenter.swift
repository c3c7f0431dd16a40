import Input
import ProgressModel
import Renderer
import Settings
import System

/// Owns the state, and has a renderer show it.
final class Presenter: Destination {
  private(set) var state: ProgressState
  private(set) var wantsToQuit = false
  private(set) var renderer: RendererProcess?
  /// Its clients are told when their lines have had their effect.
  var listener: Listener?

  private let options: Options
  private let settings: Settings
  private var onDemand: OnDemand?
  private var isReleased = false, isConcluding = false
  /// The renderer was told to finish, because nothing is shown.
  private var isRetiring = false
  private var statistics: String?
  private var problem = ""

  init(_ options: Options, _ settings: Settings) {
    (self.options, self.settings) = (options, settings)
    state = ProgressState(settings, options)
    if options.isOnDemand { onDemand = OnDemand(&state) }
  }

  /// A resident vitrine is hidden nearly all its life, and one process is half the memory.
  private var needsNoRenderer: Bool { onDemand != nil && state.isHidden }

  /// What came before this is not animated.
  func startRenderer() {
    guard !needsNoRenderer else { return }
    var configuration = Renderer.Configuration(
      settings: settings, output: options.output, start: options.start)
    configuration.isResident = options.listens || !options.sources.isEmpty
    renderer = RendererProcess(configuration, forks: options.forks) { self.state }
    if isReleased { renderer?.release(connector: "") }
  }

  func receive(_ event: Event) {
    switch event {
    case .quit: wantsToQuit = true
    case .release(let connector):
      if connector.isEmpty {
        isReleased = true
        listener?.withdraw()
      }
      renderer?.release(connector: connector)
    case .log where settings.logLines == 0: break
    default:
      onDemand?.prepare(&state, for: event)
      if let objection = state.apply(event) {
        problem = objection
        warnOnce(objection)
      }
      renderer?.stateChanged()
    }
  }

  private var hold: Seconds {
    state.status == .failed ? options.holdFailed ?? options.hold : options.hold
  }

  var isReplaced: Bool { isReleased && renderer?.isAlive != true }

  func prepare(_ turn: inout Turn) {
    renderer?.prepare(&turn)
    turn.wake(at: onDemand?.idleAt ?? .infinity)
  }

  func handle(_ turn: Turn) {
    renderer?.handle(turn)
    if onDemand != nil { comeAndGo(at: turn.now) }
    let isSettled = (!isRetiring || isConcluding) && renderer?.isSettled ?? true
    // A release is done only when the renderer has let go, and a quit only at the end.
    let isLeaving = wantsToQuit || (isReleased && renderer?.hasFinished == false)
    confirm(shown: isSettled && !isLeaving)
  }

  private func comeAndGo(at now: Seconds) {
    let (isShown, hold) = (!isRetiring && renderer?.isSettled ?? state.isHidden, hold)
    if onDemand?.advance(&state, to: now, isShown: isShown, hold: hold) == true {
      renderer?.stateChanged()
    }
    guard !isReleased && !isConcluding else { return }
    if needsNoRenderer && !isRetiring, let renderer {
      renderer.finish(.restore)
      isRetiring = true
    }
    if isRetiring && renderer?.isAlive != true {
      statistics = renderer?.statistics
      (renderer, isRetiring) = (nil, false)
    }
    if renderer == nil { startRenderer() }
  }

  private func confirm(shown: Bool) {
    let text = problem.isEmpty ? renderer?.problem ?? "" : problem
    guard listener?.confirm(shown: shown, problem: text) == true || shown else { return }
    problem = ""
    renderer?.problem = ""
  }

  func conclude(in loop: MainLoop) {
    listener?.withdraw()
    if let renderer { finish(renderer, in: loop) }
    confirm(shown: true)
    if options.printsStatistics {
      let line = renderer?.statistics ?? statistics ?? Statistics(start: 0).json
      try? File.standardError.write(all: Array((line + "\n").utf8))
    }
  }

  private func finish(_ renderer: RendererProcess, in loop: MainLoop) {
    isConcluding = true
    loop.run { renderer.isSettled }
    if !(wantsToQuit && (options.listens || hold.isInfinite)) && onDemand?.isIdle != true
      && !isReleased
    {
      loop.run(for: hold) { false }
    }
    renderer.finish(options.exitPolicy)
    loop.run(for: 2, isInterruptible: false) { renderer.hasFinished }
    // Asked to stop after a hand-over, we take the picture down too.
    let isDismissed = isReleased && loop.interruption != nil && options.exitPolicy == .restore
    if isDismissed { renderer.dismiss() }
    if !renderer.lingers || isDismissed {
      loop.run(for: 1, isInterruptible: false) { !renderer.isAlive }
    }
    renderer.abandon()
  }
}
