import Display
import Graphics
import Model
import Scene
import Settings
import System
import Wire

/// Joins the timeline to the outputs, each of which has its own scene and its own pace.
///
/// The presenter never waits, and has no clock but the one that it is given.
package final class Presenter {
  /// One state of the timeline, and the time when the bar will have reached that state's value.
  ///
  /// A milestone lets the renderer tell a waiting client that its state is on screen, even while
  /// later states keep the bar moving. Suppose that the bar takes 0.8 s to arrive:
  ///
  /// - At 1.0, a state of 40% becomes revision 7. Its milestone is revision 7 at 1.8.
  /// - At 1.5, a state of 60% becomes revision 8. Its milestone is revision 8 at 2.3.
  /// - A frame that shows revision 8 at the time 1.7 is too early for either milestone.
  /// - A frame that shows revision 8 at 1.8 reaches the first milestone, although the bar moves on.
  ///   The second is reached at 2.3.
  ///
  /// If the animation is cut short, both milestones are reached once the bar is shown at rest.
  package struct Milestone {
    let revision: Int
    let arrivalTime: Seconds
  }

  /// What a frame shows: one revision of the timeline, at one time.
  private struct Frame {
    /// This revision is below every real one, so a frame that has it must be drawn again.
    static let outdatedRevision = -1

    let time: Seconds
    var revision: Int
  }

  /// An output, with all that the presenter keeps for it.
  private final class Monitor {
    let output: any Output
    let scene: Scene
    /// The whole picture, upright.
    let bounds: Rect
    let isOneBit: Bool
    var pacer: Pacer
    var history = DamageHistory()
    /// The last frame that was drawn, or nil if the next frame must be drawn whole.
    var drawn: Frame?
    /// The last frame that is known to have reached the screen.
    var visible: Frame?
    /// The targets of the prompt in the visible frame, if that has one.
    var targets: TargetMap?

    init(_ output: any Output, _ settings: Settings, _ assets: Assets) {
      self.output = output
      bounds = Rect(output.rotation.rotate(output.size))
      isOneBit = output.isOneBit || settings.display.screen(named: output.name).format == .mono
      var screen = Scene.Surface(size: bounds.size, isOneBit: isOneBit, diagonal: output.diagonal)
      screen.rotation = output.rotation
      screen.usesSystemKeymap = !output.hasOwnKeymap
      scene = Scene(on: screen, settings: settings, assets: assets)
      pacer = Pacer(frameRate: settings.display.frameRate)
    }
  }

  package private(set) var statistics: Statistics
  /// The oldest milestone that a client may be waiting for. A screen that takes only still pictures
  /// gets a picture at this milestone, even if the bar never rests.
  var awaited: Milestone?
  private let settings: Settings
  private let assets: Assets
  private let clock: () -> Seconds
  private let timeline: Timeline
  private var screens: [Monitor] = []
  /// All screens share the painter, which is made when a frame needs it.
  private var painter: Painter?
  private var isBlank = false
  /// This is nil where frames cost nothing, as on a clock that a test moves.
  var courtesy: Courtesy?
  /// What the session is told of each screen.
  private(set) var descriptions: [DisplayReport.Screen] = []

  /// `start` is when the program started. `clock` is read only to measure how long a frame took.
  package init(settings: Settings, assets: Assets, start: Seconds, clock: @escaping () -> Seconds) {
    self.settings = settings
    self.assets = assets
    self.clock = clock
    timeline = Timeline(settings: settings, start: start)
    statistics = Statistics(start: start)
  }

  // MARK: What to show

  /// Sets the outputs to draw on. An output that is in use already keeps its scene and its pace.
  package func use(_ outputs: [any Output]) {
    guard !screens.elementsEqual(outputs, by: { $0.output === $1 }) else { return }
    screens.removeAll { screen in !outputs.contains { $0 === screen.output } }
    screens = outputs.map { output in
      screens.first { $0.output === output } ?? Monitor(output, settings, assets)
    }
    descriptions = screens.map {
      DisplayReport.Screen(
        name: $0.output.name, width: $0.bounds.width, height: $0.bounds.height,
        isOneBit: $0.isOneBit)
    }
    timeline.isOneBit = !screens.isEmpty && screens.allSatisfy { $0.isOneBit }
    if screens.isEmpty { painter = nil }
  }

  /// Makes `state` the one to show. The bar moves to its value, unless this is the first state or
  /// there is no screen.
  package func show(_ state: Screen, at now: Seconds) {
    // A frame on its way may already show a later time, and the bar must go on from there.
    var time = now
    for screen in screens where !screen.output.refresh.takesOnlyStills {
      time = max(time, screen.drawn?.time ?? now)
    }
    timeline.update(to: state, at: time, animated: timeline.revision > 0 && !screens.isEmpty)
  }

  /// Whether the picture is to be left standing. It then loses its shimmer and its note, and once
  /// the bar has arrived, nothing more is drawn.
  var isStopping = false {
    didSet {
      guard isStopping && !oldValue else { return }
      for screen in screens {
        screen.drawn?.revision = Frame.outdatedRevision
        screen.visible = nil
      }
    }
  }

  /// Makes all screens black for good.
  package func blank() {
    isBlank = true
    for screen in screens {
      screen.drawn = nil
      screen.visible = nil
    }
  }

  /// Cuts the animation short if it would end after `time`, and lifts a low frame rate's wait.
  func hurry(toArriveBy time: Seconds) {
    let isSlow = screens.contains { $0.pacer.isSlow }
    if timeline.arrivalTime > time || isSlow { timeline.arriveAtOnce() }
    for screen in screens where screen.pacer.isSlow { screen.pacer.skipWait() }
  }

  // MARK: What has been shown

  /// The milestone of the latest state.
  var latestMilestone: Milestone {
    Milestone(revision: timeline.revision, arrivalTime: timeline.arrivalTime)
  }

  /// Whether every screen that can be seen shows the milestone's state or a later one, and the bar
  /// has had the time to arrive.
  func hasShown(_ milestone: Milestone) -> Bool {
    screens.allSatisfy { $0.output.readiness == .away || hasShown(milestone, on: $0) }
  }

  private func hasShown(_ milestone: Milestone, on screen: Monitor) -> Bool {
    guard let frame = screen.visible else { return false }
    let arrivalTime = min(milestone.arrivalTime, timeline.arrivalTime)
    return frame.revision >= milestone.revision && frame.time >= arrivalTime
  }

  /// Whether every screen that can be seen shows the latest state, with the bar arrived.
  package var isSettled: Bool { hasShown(latestMilestone) }

  /// The targets of the prompt that can be seen. A touchscreen most likely lies on a built-in
  /// panel.
  var visibleTargets: TargetMap? {
    guard screens.contains(where: { $0.targets != nil }) else { return nil }
    let panel = screens.first { screen in
      ["DSI", "DPI", "LVDS", "eDP", "SPI"].contains { screen.output.name.starts(withText: $0) }
    }
    guard let touched = panel ?? screens.first, touched.output.readiness != .away else {
      return nil
    }
    var map = touched.targets
    // Every screen must have shown its last page.
    map?.pageCount = screens.compactMap { $0.targets?.pageCount }.max() ?? 1
    return map
  }

  /// Whether any output is still busy with the last frame that it was given.
  var hasFrameUnderWay: Bool { screens.contains { $0.output.readiness == .busy } }

  // MARK: When to draw

  /// When `draw` next has something to do.
  package func nextFrameTime() -> Seconds {
    screens.reduce(.infinity) { min($0, nextFrame(on: $1)) }
  }

  private func nextFrame(on screen: Monitor) -> Seconds {
    guard screen.output.readiness == .ready else { return .infinity }
    if isStopping && hasShown(latestMilestone, on: screen) { return .infinity }
    return max(nextChange(on: screen), screen.pacer.earliestStart)
  }

  /// When the screen next needs a frame, whatever its pace. Minus infinity means at once.
  private func nextChange(on screen: Monitor) -> Seconds {
    let takesOnlyStills = screen.output.refresh.takesOnlyStills
    guard let drawn = screen.drawn, drawn.revision == timeline.revision, !screen.output.wantsFrame
    else {
      // The screen lacks the latest state. One that takes only still pictures waits for the bar.
      guard takesOnlyStills else { return -.infinity }
      return min(timeline.arrivalTime, awaited?.arrivalTime ?? .infinity)
    }
    if takesOnlyStills || isBlank { return .infinity }
    let change = min(timeline.nextChange(after: drawn.time), screen.scene.nextChange)
    // A frame starts before the time that it shows, so a moving picture is due at once.
    return change <= drawn.time ? -.infinity : change
  }

  // MARK: Drawing

  /// Draws a frame on each screen that is due for one.
  package func draw(at now: Seconds) {
    for screen in screens {
      noteVisibleFrame(on: screen)
      if now >= nextFrame(on: screen) { draw(screen, at: now) }
      noteVisibleFrame(on: screen)
    }
  }

  /// An output that is ready and has not lost its picture is showing the last frame that was drawn.
  private func noteVisibleFrame(on screen: Monitor) {
    guard screen.output.readiness == .ready, !screen.output.wantsFrame else { return }
    screen.visible = screen.drawn
    screen.targets = screen.drawn == nil ? nil : screen.scene.targetMap()
  }

  @_optimize(speed)
  private func draw(_ screen: Monitor, at now: Seconds) {
    let refresh = screen.output.refresh
    let (time, missed) = screen.pacer.begin(at: now, refresh: refresh)
    var moment = refresh.takesOnlyStills ? timeline.restingMoment : timeline.moment(at: time)
    if isStopping {
      moment.bar.shimmerAge = nil
      moment.note = nil
    }
    let playsLogo = courtesy != nil && screen.scene.nextLogoFrame <= time
    // Once the frame is drawn, the kernel's work for it would look like another program's.
    if playsLogo && Processor.isWanted { courtesy?.noteWork(at: now) }
    let usedBefore = playsLogo ? Processor.ownTime : 0
    var damage = screen.scene.advance(to: moment, of: timeline)
    if screen.output.wantsFrame || screen.drawn == nil { damage = Damage(screen.bounds) }

    let comesToRest = refresh.takesOnlyStills || timeline.nextChange(after: time) > time
    if comesToRest { screen.pacer.rest() }
    // A still picture shows the bar as it will be when it has arrived.
    screen.drawn = Frame(
      time: refresh.takesOnlyStills ? .infinity : time, revision: timeline.revision)

    if !damage.isEmpty { paintAndPresent(damage, on: screen, at: now, missed: missed) }
    if playsLogo, let courtesy {
      // All screens together get one share.
      let cost = (Processor.ownTime - usedBefore) * Seconds(screens.count)
      screen.scene.restLogo(
        until: courtesy.nextFrame(after: now, cost: cost, isPreparing: screen.scene.isPreparingLogo)
      )
    }
  }

  @_optimize(speed)
  private func paintAndPresent(_ damage: Damage, on screen: Monitor, at now: Seconds, missed: Int) {
    let output = screen.output
    guard case (var pixels, let age)? = output.nextBuffer() else {
      screen.drawn = nil
      return
    }
    if screen.isOneBit { pixels.format.tones = .blackAndWhite }
    let stale = screen.history.repaint(damage, age: age, whole: screen.bounds)
    if isBlank {
      pixels.clear()
    } else {
      if painter == nil { painter = Painter(paper: settings.background.middleColor) }
      painter?.paint(stale, into: pixels, rotation: output.rotation) { screen.scene.draw(on: $0) }
    }
    let damageInBuffer = damage.map { output.rotation.rotate($0, within: screen.bounds.size) }
    output.present(damageInBuffer, at: now)
    statistics.addFrame(from: now, to: clock(), pixels: damage.area, missed: missed)
  }

  // MARK: Memory

  /// A count that grows with each state and each layout. Laying out, and FreeType above all, leaves
  /// much behind that is never needed again.
  var work: Int64 { screens.reduce(Int64(timeline.revision)) { $0 &+ Int64($1.scene.layouts) } }

  /// Gives free memory back, and the painter's, of which a small motion needs only a part again.
  func tidy() {
    painter = nil
    returnFreeMemory()
  }
}
