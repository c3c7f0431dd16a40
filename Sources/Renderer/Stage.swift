import Display
import Graphics
import ProgressModel
import Scene
import Settings
import System

/// Joins the timeline to the outputs, each with its own scene and pace. It neither waits nor
/// reads a clock of its own.
package final class Stage {
  private final class Screen {
    let output: any Output
    let scene: Scene
    let frame: Rect
    var pacer: Pacer
    var history = DamageHistory()
    /// The time and state of its last frame.
    var shown: (time: Seconds, revision: Int)?
    /// The last state that has reached the glass with the bar at rest.
    var settledRevision: Int?
    /// When memory was last given back, and the scene's count of layouts then.
    var tidied = (time: -Seconds.infinity, layouts: 0)

    init(_ output: any Output, _ settings: Settings, _ assets: Assets) {
      self.output = output
      frame = Rect(output.rotation.turn(output.size))
      scene = Scene(size: frame.size, settings: settings, assets: assets)
      pacer = Pacer(frameRate: settings.display.frameRate)
    }
  }

  package private(set) var statistics: Statistics
  private let settings: Settings
  private let assets: Assets
  private let clock: () -> Seconds
  private let timeline: Timeline
  private var screens: [Screen] = []
  private var painter: Painter?
  private var isBlank = false

  /// `start` is when the program started.
  package init(settings: Settings, assets: Assets, start: Seconds, clock: @escaping () -> Seconds) {
    (self.settings, self.assets, self.clock) = (settings, assets, clock)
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
    let time = screens.reduce(now) { max($0, $1.shown?.time ?? now) }
    timeline.update(to: state, at: time, animated: timeline.revision > 0 && !screens.isEmpty)
  }

  /// The picture is to be left standing: it loses its gleam, and then nothing more is drawn.
  var isStopping = false {
    didSet {
      guard isStopping && !oldValue else { return }
      for screen in screens {
        screen.shown?.revision = -1
        screen.settledRevision = nil
      }
    }
  }

  /// From now on, all screens are black.
  package func blank() {
    isBlank = true
    for screen in screens { (screen.shown, screen.settledRevision) = (nil, nil) }
  }

  /// Whether every screen that can be seen shows the last state, with the bar arrived.
  package var isSettled: Bool {
    screens.allSatisfy { $0.output.readiness == .away || $0.settledRevision == timeline.revision }
  }

  var hasFrameUnderWay: Bool { screens.contains { $0.output.readiness == .busy } }

  /// When `draw` next has something to do.
  package func nextFrame() -> Seconds {
    screens.reduce(.infinity) { min($0, due($1)) }
  }

  private func due(_ screen: Screen) -> Seconds {
    guard screen.output.readiness == .ready,
      !isStopping || screen.settledRevision != timeline.revision
    else { return .infinity }
    var change = -Seconds.infinity
    if let shown = screen.shown, shown.revision == timeline.revision, !screen.output.wantsFrame {
      change =
        screen.output.refresh.isStill || isBlank
        ? .infinity : timeline.nextChange(after: shown.time)
      // The frame that shows a time starts before that time.
      if change <= shown.time { change = -.infinity }
    } else if screen.output.refresh.isStill {
      change = timeline.restTime
    }
    return max(change, screen.pacer.earliest)
  }

  package func draw(at now: Seconds) {
    for screen in screens {
      noteSettling(screen)
      if now >= due(screen) { draw(screen, at: now) }
      noteSettling(screen)
    }
  }

  private func noteSettling(_ screen: Screen) {
    guard let shown = screen.shown, shown.time >= timeline.restTime,
      screen.output.readiness == .ready, !screen.output.wantsFrame
    else { return }
    screen.settledRevision = shown.revision
  }

  @_optimize(speed)
  private func draw(_ screen: Screen, at now: Seconds) {
    let (output, refresh) = (screen.output, screen.output.refresh)
    let (time, missed) = screen.pacer.begin(at: now, refresh: refresh)
    var moment = refresh.isStill ? timeline.restingMoment : timeline.moment(at: time)
    if isStopping { (moment.bar.gleamAge, moment.note) = (nil, nil) }
    var damage = screen.scene.advance(to: moment, of: timeline)
    let comesToRest = refresh.isStill || timeline.nextChange(after: time) > time
    if comesToRest { screen.pacer.rest() }
    defer { if comesToRest || now >= screen.tidied.time + 1 { tidy(screen, at: now) } }
    if output.wantsFrame || screen.shown == nil { damage = Damage(screen.frame) }
    screen.shown = (time, timeline.revision)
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
    output.present(damage.map { output.rotation.turn($0, within: screen.frame.size) }, at: now)
    statistics.addFrame(from: now, to: clock(), pixels: damage.area, missed: missed)
  }

  /// Laying out, and FreeType above all, leaves much behind that is never needed again.
  private func tidy(_ screen: Screen, at now: Seconds) {
    guard screen.tidied.layouts != screen.scene.layouts else { return }
    screen.tidied = (now, screen.scene.layouts)
    returnFreeMemory()
  }
}
