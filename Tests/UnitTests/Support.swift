import Formats
import Foundation
import Graphics
import Model
import Renderer
import Rig
import Scene
import Settings
import System
import Testing
import Wire

func load(file: String? = nil, kernel: String = "", _ pairs: [String] = []) -> SettingsLoader {
  let flags = pairs.map { $0.cut(at: "=")! }.map {
    Assignment(key: $0.before, value: $0.after, origin: "--set")
  }
  return SettingsLoader(
    KeyTable(styles: BarStyles.names), file: file ?? "/dev/null", kernelCommandLine: kernel,
    flags: flags)
}

func settings(_ pairs: [String] = []) -> Settings {
  let loader = load(pairs)
  #expect(loader.problems == [])
  return loader.settings
}

func assets(_ settings: Settings) -> Assets {
  let assets = Assets(settings) { Issue.record("\($0): \($1)") }
  // A warning is written under a timer's signal, which another test's thread could get.
  assets.warnsOfMissingGlyph = false
  return assets
}

/// The events of a stream that arrives in these pieces.
func events(
  _ pieces: [ArraySlice<UInt8>], format: Format = .auto, total: Double? = nil, others: Bool = false
) -> [Event] {
  var decoder = Decoder(format: format, total: total, reportsOtherLines: others)
  var found = [Event]()
  for piece in pieces { decoder.feed(piece) { found.append($0) } }
  decoder.endInput { found.append($0) }
  return found
}

func events(_ text: String, format: Format = .auto, total: Double? = nil) -> [Event] {
  events([Array(text.utf8)[...]], format: format, total: total)
}

extension Board {
  init() { self.init(ProgressState()) }

  /// Applies events as one stream's.
  mutating func take(_ events: [Event], from job: JobID = JobID(-1), at time: Seconds = 0) {
    for line in events {
      if let event = route(line, from: job) { apply(Update(event, at: time), from: job) }
    }
  }
}

func screen(after events: [Event]) -> Screen {
  var board = Board()
  board.take(events)
  return Screen(board)
}

func screen(after text: String, total: Double? = nil) -> Screen {
  screen(after: events(text, total: total))
}

func work(after text: String, total: Double? = nil) -> Work {
  screen(after: text, total: total).work
}

extension Request {
  init?(_ bytes: some Collection<UInt8>, isFromFeeder: Bool = false) {
    var wire = WireReader(Array(bytes)[...])
    try? self.init(from: &wire, isFromFeeder: isFromFeeder)
  }
}

func scene(_ size: Size, _ settings: Settings, _ shared: Assets? = nil) -> Scene {
  let screen = Scene.Surface(size: size, isOneBit: settings.display.all.format == .mono)
  return Scene(on: screen, settings: settings, assets: shared ?? assets(settings))
}

extension [Event] {
  var positions: [Position] {
    compactMap { if case .progress(let position) = $0.change { position } else { nil } }
  }
}

typealias Picture = Rig.Picture

extension Picture {
  init(_ pixels: PixelBuffer) {
    self.init(
      width: pixels.size.width, height: pixels.size.height, bytes: Array(pixels.memory.bytes))
  }

  func png() throws -> [UInt8] {
    let pixels = try PixelBuffer(size: Size(width, height), format: .bgr888)
    pixels.memory.start.copyMemory(from: bytes, byteCount: bytes.count)
    return try pixels.png()
  }
}

func frame(_ input: String, size: Size, at time: Seconds? = nil, _ pairs: [String] = []) throws
  -> Picture
{
  let settings = settings(pairs)
  let timeline = Timeline(settings: settings, start: 0)
  timeline.update(to: screen(after: input), at: 0)
  let picture = try Offscreen(size: size, settings: settings, assets: assets(settings))
  picture.paint(time.map { timeline.moment(at: $0) } ?? timeline.restingMoment, of: timeline)
  return Picture(picture.pixels)
}
