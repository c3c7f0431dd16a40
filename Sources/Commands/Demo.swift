import Graphics
import Model
import Renderer
import Scene
import Session
import SessionMachine
import Settings
import System

/// Runs `vitrine demo`, which plays a sample update on the display.
///
/// With `-o`, or if there is no display, the demo is recorded as an animated PNG instead.
func demo(_ options: Options) throws(Failure) -> Int32 {
  var settings = options.look.settingsWithWarnings()
  if settings.title.text.isEmpty { settings.title.text = settings.words.ofDemo[0] }
  if settings.warning.isEmpty && settings.footer.text.isEmpty {
    settings.warning = settings.words[.keepOn]
  }
  if options.picture.wantsTestPattern { settings = testPatternSettings(display: settings.display) }

  if options.picture.path == nil {
    let outcome = try play(options, settings)
    if outcome == .finished { return ExitStatus.success }
    if options.output.requiresDisplay { return ExitStatus.noDisplay }
  }

  let path = options.picture.path ?? "vitrine-demo.png"
  let defaultSize = Size(800, 480)
  try write(record(size: options.output.size ?? defaultSize, options, settings), to: path)
  if path != standardOutputPath {
    try output("Wrote the demo to \(path), an animated PNG that a browser plays.\n")
  }
  return ExitStatus.success
}

/// The default settings with the test pattern, so that no theme can hold its line still.
private func testPatternSettings(display: Settings.Display) -> Settings {
  let timeForOneCrossing: Seconds = 2.5
  var settings = KeyTable(styles: BarStyles.names).defaults
  settings.display = display
  settings.showsTestPattern = true
  settings.background.colors = [0xFF00_0000]
  // The line follows the runner of the busy look.
  settings.bar.style = "line"
  settings.bar.busyMoves = true
  settings.bar.busyPeriod = timeForOneCrossing
  return settings
}

/// Plays the script on a display, if there is one.
private func play(_ options: Options, _ settings: Settings) throws(Failure) -> Program.Outcome {
  var options = options
  options.output.requiresDisplay = true
  // A listener may be showing real work, so only one that the user names gets the demo. With a
  // named output, the program looks for no listener.
  if options.place.fifo == nil || options.picture.wantsTestPattern {
    options.output.named = options.output.choice
  }
  let program = try Program(options, settings, kind: .pipe)
  let outcome = program.run {
    program.add(
      DemoPlayer(
        Cue.script(for: settings), emit: program.addStream(),
        whenOver: program.destination.endInput))
  }
  if let signal = program.interruption { Signals.die(of: signal) }
  // A recording may follow, which has no loop that would take these signals.
  Signals.unblock(Program.stopSignals)
  return outcome
}

/// Draws every frame of the script, and returns the bytes of an animated PNG.
private func record(size: Size, _ options: Options, _ settings: Settings) throws(Failure) -> [UInt8]
{
  let framesPerSecond: UInt16 = 30
  let assets = Assets(settings) { key, problem in warnOnce("\(key): \(problem)") }
  let picture = try Offscreen(size: size, settings: settings, assets: assets)
  let timeline = Timeline(settings: settings, start: 0)
  var board = Board(ProgressState(settings, options))
  var film = AnimatedPNG(framesPerSecond: framesPerSecond)
  var frameCount = 0.0
  var frameTime: Seconds = 0
  var cueTime: Seconds = 0
  for cue in Cue.script(for: settings) {
    board.state.apply(cue.event, at: cueTime)
    board.measure(at: cueTime)
    timeline.update(to: Screen(board), at: cueTime)
    cueTime += cue.pause
    while frameTime < cueTime {
      let changed = picture.paint(timeline.moment(at: frameTime), of: timeline)
      try film.add(picture.pixels, changed: changed)
      frameCount += 1
      frameTime = frameCount / Double(framesPerSecond)
    }
  }
  return film.bytes
}
