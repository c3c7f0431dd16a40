import CSystem
import Display
import Input
import ProgressModel
import Renderer
import Settings
import System

/// What showing has in common, whatever is shown: a destination, a loop, and signals.
final class Session {
  let destination: any Destination
  let loop = MainLoop()
  /// Nil when feeding a listener.
  let presenter: Presenter?
  /// Gets the signals that would otherwise stop us. False leaves one to us after all.
  var passOn: (Signals.Received) -> Bool = { _ in false }

  private let options: Options
  private let wantsOtherLines: Bool
  private let signals: Signals

  init(_ options: Options, _ settings: Settings, catching more: [Int32] = []) throws(Failure) {
    self.options = options
    let always =
      [SIGCHLD, SIGINT] + (options.forks ? [] : [Console.leaveSignal, Console.returnSignal])
    signals = try attempt(
      "catch signals", Signals(catching: [SIGTERM, SIGHUP] + more, always: always))
    let mayForward = !options.listens && options.namedOutput == nil
    if mayForward, let forwarder = Forwarder(ListenerAddress.find(fifo: options.fifo)) {
      (destination, presenter, wantsOtherLines) = (forwarder, nil, true)
    } else {
      let presenter = Presenter(options, settings)
      (destination, self.presenter, wantsOtherLines) = (presenter, presenter, settings.logLines > 0)
    }
    loop.watchers = [RootFollower(), SignalWatcher(signals) { self.receive($0) }, destination]
  }

  private func receive(_ signal: Signals.Received) {
    // A shell shields its background jobs from Ctrl-C. A `kill -INT` is meant, though.
    if signal.isFromTerminal && Signals.wasIgnoredAtStart(signal.number) && signal.number == SIGINT
    {
      return
    }
    if signal.number == Console.leaveSignal || signal.number == Console.returnSignal,
      let inline = presenter?.renderer?.inline
    {
      inline.receive(signal: signal.number)
    } else if signal.number != SIGCHLD && !passOn(signal) {
      loop.interruption = signal.number
    }
  }

  /// Takes the signals that came while the loop was not running.
  func isInterrupted() -> Bool {
    while let signal = signals.next() { receive(signal) }
    return loop.interruption != nil
  }

  func makeDecoder(isFIFO: Bool) -> Decoder {
    options.makeDecoder(isFIFO: isFIFO, reportsOtherLines: wantsOtherLines)
  }

  func emit(_ event: Event) { destination.receive(event.withAbsolutePath) }

  /// Tells a listener what our flags say. Our own state starts with that.
  func forwardFlags() {
    guard presenter == nil else { return }
    if let title = options.title { emit(.title(title.displayable())) }
    if let span = options.span { emit(.enter(span)) }
    if let message = options.message { emit(.message(message.displayable())) }
  }

  /// Sources act before the destination, so that it sees their events in the same turn.
  func add(_ source: any Watcher) { loop.watchers.insert(source, at: loop.watchers.count - 1) }
  func remove(_ source: any Watcher) { loop.watchers.removeAll { $0 === source } }

  /// False where `--require-display` is not met.
  func startShowing() -> Bool {
    presenter?.startRenderer()
    guard options.requiresDisplay, let renderer = presenter?.renderer else { return true }
    loop.run { renderer.hasDisplay != nil }
    guard renderer.hasDisplay == false else { return true }
    presenter?.listener?.withdraw()
    renderer.finish(.restore)
    loop.run(for: 1) { !renderer.isAlive }
    return false
  }
}

extension Event {
  /// The renderer and a listener have working folders of their own.
  var withAbsolutePath: Event {
    if case .image(let path) = self { .image(path: Path.absolute(path)) } else { self }
  }
}
