import Graphics
import ProgressModel
import Renderer
import Scene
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
    let session = try Session(options, settings)
    if session.startShowing() { return play(in: session) }
    if mustShow { return ExitStatus.noDisplay }
  }
  let path = options.picturePath ?? "vitrine-demo.png"
  try write(record(size: options.size ?? Size(800, 480), options, settings), to: path)
  if path != "-" {
    try output("Wrote the demo to \(path), an animated PNG that a browser plays.\n")
  }
  return 0
}

private func play(in session: Session) -> Int32 {
  for (event, pause) in script {
    session.emit(event)
    session.loop.run(for: pause) { false }
  }
  session.destination.conclude(in: session.loop)
  if let signal = session.loop.interruption { Signals.die(of: signal) }
  return 0
}

private func record(size: Size, _ options: Options, _ settings: Settings) throws(Failure) -> [UInt8]
{
  let rate: UInt16 = 30
  let picture = try Offscreen(
    size: size, settings: settings, assets: Assets(settings) { warnOnce("\($0): \($1)") })
  let timeline = Timeline(settings: settings, start: 0)
  var state = ProgressState(settings, options)
  var (film, frame, time) = (AnimatedPNG(framesPerSecond: rate), 0.0, 0.0)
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
