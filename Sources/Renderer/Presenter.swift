import Display
import Graphics
import Model
import Scene
import Settings
import System

/// Joins the timeline to the outputs, each with its own scene and pace. It neither waits nor
/// reads a clock of its own.
package final class Presenter {
  /// One state of the timeline, and when the bar will have reached its value.
  package struct Milestone {
    let revision: Int
    let restTime: Seconds
  }

  /// A frame: the time that it shows, and the state.
  private typealias Frame = (time: Seconds, revision: Int)

  private final class Screen {
    let output: any Output
    let scene: Scene
    let frame: Rect
    var pacer: Pacer
    var history = DamageHistory()
    /// Its last frame.
    var shown: Frame?
    /// The last one that has reached the glass.
    var arrived: Frame?
    /// When memory was last given back, and the scene's count of layouts then.
    var tidied = (time: -Seconds.infinity, layouts: 0)

    init(_ output: any Output, _ settings: Settings, _ assets: Assets) {
      self.output = output
      frame = Rect(output.rotation.rotate(output.size))
      scene = Scene(size: frame.size, settings: settings, assets: assets)
      pacer = Pacer(frameRate: settings.display.frameRate)
    }
  }

  package private(set) var statistics: Statistics
  /// A screen that takes only still pictures gets one for this milestone, even if the bar never rests.
  var awaited: Milestone?
  private let settings: Settings
  private let assets: Assets
  private let clock: () -> Seconds
  private let timeline: Timeline
  private var screens: [Screen] = []
  private var painter: Painter?
  private var isBlank = false

  /// `start` is when the program started.
  package init(settings: Settings, assets: Assets, start: Seconds, clock: @escaping () -> Seconds) {
    self.settings = settings
    self.assets = assets
    self.clock = clock
    timeline = Timeline(settings: settings, start: start)
    statistics = Statistics(start: start)
  }

  package func use(_ outputs: [any Output]) {
    guard !screens.elementsEqual(outputs, by: { $0.output === $1 }) else { return }
    screens.removeAll { screen in !outputs.contains { $0 === screen.output } }
    screens = outputs.map { output in
      screens.first { $0.output === output } ?? Screen(output, settings, assets)
    }
    painter = screens.isEmpty ? nil : painter ?? Painter()
  }

  package func show(_ state: ProgressState, at now: Seconds) {
    // A frame on its way may already show a later time, and the bar must go on from there.
    let moving = screens.lazy.filter { !$0.output.refresh.isStill }
    let time = moving.reduce(now) { max($0, $1.shown?.time ?? now) }
    timeline.update(to: state, at: time, animated: timeline.revision > 0 && !screens.isEmpty)
  }

  /// The picture is to be left standing: it loses its shimmer, and then nothing more is drawn.
  var isStopping = false {
    didSet {
      guard isStopping && !oldValue else { return }
      for screen in screens {
        screen.shown?.revision = -1
        screen.arrived = nil
      }
    }
  }

  /// From now on, all screens are black.
  package func blank() {
    isBlank = true
    for screen in screens {
      screen.shown = nil
      screen.arrived = nil
    }
  }

  /// Cuts the animation short if it would end later, and lifts a low frame rate's wait.
  func hurry(toArriveBy time: Seconds) {
    let isSlow = screens.contains { $0.pacer.isSlow }
    if timeline.restTime > time || isSlow { timeline.arriveAtOnce() }
    for screen in screens where screen.pacer.isSlow { screen.pacer.skipWait() }
  }

  /// That of the last state.
  var milestone: Milestone { Milestone(revision: timeline.revision, restTime: timeline.restTime) }

  /// Whether every screen that can be seen shows that state or a later one, and the bar has had
  /// the time to arrive.
  func hasShown(_ milestone: Milestone) -> Bool {
    screens.allSatisfy { $0.output.readiness == .away || hasShown(milestone, on: $0) }
  }

  private func hasShown(_ milestone: Milestone, on screen: Screen) -> Bool {
    guard let frame = screen.arrived else { return false }
    return frame.revision >= milestone.revision
      && frame.time >= min(milestone.restTime, timeline.restTime)
  }

  /// Whether every screen that can be seen shows the last state, with the bar arrived.
  package var isSettled: Bool { hasShown(milestone) }

  var hasFrameUnderWay: Bool { screens.contains { $0.output.readiness == .busy } }

  /// When `draw` next has something to do.
  package func nextFrame() -> Seconds {
    screens.reduce(.infinity) { min($0, due($1)) }
  }

  private func due(_ screen: Screen) -> Seconds {
    guard screen.output.readiness == .ready, !isStopping || !hasShown(milestone, on: screen) else {
      return .infinity
    }
    var change = -Seconds.infinity
    if let shown = screen.shown, shown.revision == timeline.revision, !screen.output.wantsFrame {
      if screen.output.refresh.isStill || isBlank { return .infinity }
      change = timeline.nextChange(after: shown.time)
      // The frame that shows a time starts before that time.
      if change <= shown.time { change = -.infinity }
    } else if screen.output.refresh.isStill {
      change = min(timeline.restTime, awaited?.restTime ?? .infinity)
    }
    return max(change, screen.pacer.earliest)
  }

  package func draw(at now: Seconds) {
    for screen in screens {
      noteArrival(screen)
      if now >= due(screen) { draw(screen, at: now) }
      noteArrival(screen)
    }
  }

  private func noteArrival(_ screen: Screen) {
    guard screen.output.readiness == .ready, !screen.output.wantsFrame else { return }
    screen.arrived = screen.shown
  }

  @_optimize(speed)
  private func draw(_ screen: Screen, at now: Seconds) {
    let output = screen.output
    let refresh = screen.output.refresh
    let (time, missed) = screen.pacer.begin(at: now, refresh: refresh)
    var moment = refresh.isStill ? timeline.restingMoment : timeline.moment(at: time)
    if isStopping {
      moment.bar.shimmerAge = nil
      moment.note = nil
    }
    var damage = screen.scene.advance(to: moment, of: timeline)
    let comesToRest = refresh.isStill || timeline.nextChange(after: time) > time
    if comesToRest { screen.pacer.rest() }
    defer { if comesToRest || now >= screen.tidied.time + 1 { tidy(screen, at: now) } }
    if output.wantsFrame || screen.shown == nil { damage = Damage(screen.frame) }
    // A still picture shows the bar as it will be when it has arrived.
    screen.shown = (refresh.isStill ? .infinity : time, timeline.revision)
    guard !damage.isEmpty else { return }
    guard let (pixels, age) = output.nextBuffer() else {
      screen.shown = nil
      return
    }

    let repaint = screen.history.repaint(damage, age: age, whole: screen.frame)
    if isBlank {
      pixels.clear()
    } else {
      painter?.paint(repaint, into: pixels, rotation: output.rotation) { screen.scene.draw(on: $0) }
    }
    output.present(damage.map { output.rotation.rotate($0, within: screen.frame.size) }, at: now)
    statistics.addFrame(from: now, to: clock(), pixels: damage.area, missed: missed)
  }

  /// Laying out, and FreeType above all, leaves much behind that is never needed again.
  private func tidy(_ screen: Screen, at now: Seconds) {
    guard screen.tidied.layouts != screen.scene.layouts else { return }
    screen.tidied = (now, screen.scene.layouts)
    returnFreeMemory()
  }
}
