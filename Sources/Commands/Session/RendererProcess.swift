import CSystem
import Display
import ProgressModel
import Renderer
import System

/// Starts the renderer, keeps it up to date, and replaces it if it dies or sticks. Nothing here
/// ever waits for it.
final class RendererProcess: Watcher {
  /// Long enough to scale a large image on a slow board.
  private static let patience: Seconds = 10
  private static let mostRestarts = 5
  /// One that has lived this long has its restarts forgiven.
  private static let healthyLife: Seconds = 60
  /// Faster than any display, and slow enough that a flood of input costs the renderer little.
  private static let sendingInterval: Seconds = 0.008

  private let configuration: Renderer.Configuration
  private let state: () -> ProgressState
  private var child: Child?
  /// With `--no-fork`, it runs in this process's loop.
  private(set) var inline: Renderer?
  private var link: File?
  private var killed: [Child] = []
  private var packet = [UInt8](roomFor: 2048)
  private var (restarts, startedAt) = (0, 0.0)

  private var isStale = true
  private var (sentSerial, shownSerial, sentAt): (Int64, Int64, Seconds) = (0, 0, -.infinity)
  private var isAcknowledged = true
  /// They follow the newest state.
  private var orders: [Order] = []
  private var (pendingReleases, isFinishing) = (0, false)
  private var consoleNumber = 0
  private var hasComplained = false

  /// Nil until the renderer has looked.
  private(set) var hasDisplay: Bool?
  private(set) var statistics: String?
  /// It finished, but stays to keep the picture up.
  private(set) var lingers = false
  /// What an order could not do, until it is taken.
  var problem = ""

  init(_ configuration: Renderer.Configuration, forks: Bool, state: @escaping () -> ProgressState) {
    (self.configuration, self.state) = (configuration, state)
    start(forks: forks)
  }

  /// It takes no more orders: it finished, handed over, or was given up on.
  var hasFinished: Bool { link == nil }
  /// It may still be there after that, to keep a picture up.
  var isAlive: Bool { child != nil || inline?.isFinished == false }
  var isReleasing: Bool { pendingReleases > 0 && !hasFinished }
  /// The newest state is on screen and at rest, or never will be.
  var isSettled: Bool { hasFinished || (!isStale && shownSerial == sentSerial && !isReleasing) }

  func stateChanged() { isStale = true }

  func release(connector: String) {
    // The last place is kept for the release of everything, which makes any other needless.
    guard orders.count < (connector.isEmpty ? 17 : 16) else {
      return warnOnce("more than 16 @release lines came at once; the later ones are dropped")
    }
    pendingReleases += 1
    orders.append(.release(connector: connector))
  }

  func finish(_ policy: ExitPolicy) {
    isFinishing = true
    orders.append(.finish(policy))
  }

  /// Ends one that is only keeping a picture up.
  func dismiss() { child?.send(signal: SIGTERM) }

  /// Kills one that has not finished in time.
  func abandon() { if link != nil { replace("is stuck", isAlive: true) } }

  private func start(forks: Bool) {
    do {
      let (ours, theirs) = try Socket.pair()
      if forks {
        // What start-up left in the heap would otherwise count in both processes.
        returnFreeMemory()
        child = try Child.fork {
          Descriptors.silence([0, 1])
          Descriptors.closeAll(except: [theirs])
          return Renderer.run(configuration, link: theirs)
        }
      } else {
        inline = Renderer(configuration, link: theirs)
      }
      (link, startedAt, isStale, isAcknowledged) = (ours, monotonicTime(), true, true)
    } catch {
      warn(Failure("cannot start the renderer", error).message)
      hasDisplay = false
    }
  }

  /// While an answer is due, the renderer is asked again now and then, to see that it lives.
  private var nextSending: Seconds {
    guard link != nil, isAcknowledged else { return .infinity }
    if isStale || !orders.isEmpty { return sentAt + RendererProcess.sendingInterval }
    return isSettled && !isFinishing ? .infinity : sentAt + 2
  }

  func prepare(_ turn: inout Turn) {
    if nextSending < .infinity && monotonicTime() >= nextSending { send() }
    turn.watch(link)
    turn.wake(at: link != nil && !isAcknowledged ? sentAt + RendererProcess.patience : nextSending)
    inline?.prepare(&turn)
  }

  private func send() {
    sentSerial += 1
    for order in [.show(state(), serial: sentSerial)] + orders {
      _ = try? link?.write(some: order.bytes[...])
    }
    (isStale, isAcknowledged, sentAt, orders) = (false, false, monotonicTime(), [])
  }

  func handle(_ turn: Turn) {
    inline?.handle(turn)
    killed.removeAll { $0.change().map { $0 != .stopped } ?? false }
    let change = child?.change()
    if change != nil || turn.isReady(link) { readReplies() }
    switch change {
    case nil:
      if link != nil && !isAcknowledged && turn.now >= sentAt + RendererProcess.patience {
        replace("is stuck", isAlive: true)
      }
    case .stopped: replace("was stopped", isAlive: true)
    case .killed(let signal): replace("died of signal \(signal)", isAlive: false)
    case .exited(let status): replace("exited with status \(status)", isAlive: false)
    }
  }

  private func readReplies() {
    while case .bytes(let count) = link?.read(into: &packet), let reply = Reply(packet[..<count]) {
      switch reply.kind {
      case .received: isAcknowledged = true
      case .shown: shownSerial = reply.number
      case .displays:
        consoleNumber = Int(clamping: reply.number)
        // Displays may come and go all day, but another master is news the first time.
        if !reply.text.isEmpty && (!hasComplained || reply.text.cut(at: "DRM master") != nil) {
          warnOnce("no display: \(reply.text)")
          hasComplained = true
        }
        hasDisplay = reply.text.isEmpty
      case .released:
        pendingReleases -= 1
        problem = reply.text
        if !problem.isEmpty { warn(problem) }
      case .finished: (statistics, link, lingers) = (reply.text, nil, reply.number == 1)
      }
    }
  }

  private func replace(_ cause: String, isAlive: Bool) {
    if isAlive, let child {
      child.send(signal: SIGKILL)
      killed.append(child)
    }
    child = nil
    guard link != nil else { return }
    link = nil
    if consoleNumber > 0 { Console(number: consoleNumber)?.restore() }
    consoleNumber = 0
    restarts = monotonicTime() - startedAt > RendererProcess.healthyLife ? 1 : restarts + 1
    // After a release was asked for, a new renderer would take the display from the successor.
    let triesAgain =
      restarts <= RendererProcess.mostRestarts && !isFinishing && pendingReleases == 0
    warn(
      "the renderer \(cause); " + (triesAgain ? "starting another" : "going on without a picture"))
    if triesAgain { start(forks: true) } else { hasDisplay = hasDisplay ?? false }
  }
}
