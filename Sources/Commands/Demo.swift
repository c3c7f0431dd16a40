import Graphics
import Input
import Model
import Renderer
import Scene
import Session
import Settings
import System

/// A sample update: each event, and how long after it the next one comes.
private var script: [(event: Event, pause: Seconds)] {
  func rise(_ values: [Double]) -> [(event: Event, pause: Seconds)] {
    values.map { (.progress(Position($0)), 0.35) }
  }
  return [(.busy("Checking for updates"), 1.8), (.message("Downloading"), 0)]
    + rise([0.06, 0.15, 0.22, 0.33, 0.41]) + [(.message("Writing the system image"), 0)]
    + rise([0.48, 0.57, 0.63, 0.72, 0.8, 0.86]) + [(.message("Verifying"), 0)] + rise([0.92, 0.97])
    + [(.done("The device will now restart"), 2.2)]
}

/// `vitrine demo`.
func demo(_ options: Options) throws(Failure) -> Int32 {
  var options = options
  var settings = options.settingsWithWarnings()
  if settings.title.text.isEmpty { settings.title.text = "Installing update" }
  if options.picturePath == nil {
    let mustShow = options.requiresDisplay
    options.requiresDisplay = true
    // A listener may be showing real work, so only one that the user names gets the demo.
    if options.fifo == nil { options.namedOutput = options.output }
    let program = try Program(options, settings, kind: .pipe)
    let outcome = program.run {
      program.add(Player(emit: program.addJob(.stream), whenOver: program.destination.endInput))
    }
    if let signal = program.interruption { Signals.die(of: signal) }
    if outcome == .finished { return 0 }
    if mustShow { return ExitStatus.noDisplay }
  }
  let path = options.picturePath ?? "vitrine-demo.png"
  try write(record(size: options.size ?? Size(800, 480), options, settings), to: path)
  if path != "-" {
    try output("Wrote the demo to \(path), an animated PNG that a browser plays.\n")
  }
  return 0
}

/// Emits the script's events, each at its time.
private final class Player: Watcher {
  private var rest = script[...]
  private var nextTime: Seconds = 0
  private let emit: Emit
  private let whenOver: () -> Void

  init(emit: @escaping Emit, whenOver: @escaping () -> Void) {
    self.emit = emit
    self.whenOver = whenOver
  }

  func prepare(_ turn: inout Turn) { turn.wake(at: nextTime) }

  func handle(_ turn: Turn) {
    guard turn.now >= nextTime else { return }
    guard let (event, pause) = rest.popFirst() else {
      nextTime = .infinity
      return whenOver()
    }
    emit(event)
    nextTime = turn.now + pause
  }
}

private func record(size: Size, _ options: Options, _ settings: Settings) throws(Failure) -> [UInt8]
{
  let rate: UInt16 = 30
  let picture = try Offscreen(
    size: size, settings: settings, assets: Assets(settings) { warnOnce("\($0): \($1)") })
  let timeline = Timeline(settings: settings, start: 0)
  var state = ProgressState(settings, options)
  var film = AnimatedPNG(framesPerSecond: rate)
  var frame = 0.0
  var time = 0.0
  for (event, pause) in script {
    state.apply(event)
    timeline.update(to: state, at: time)
    time += pause
    while frame / Double(rate) < time {
      try film.add(
        picture.pixels,
        changed: picture.paint(timeline.moment(at: frame / Double(rate)), of: timeline))
      frame += 1
    }
  }
  return film.bytes
}
