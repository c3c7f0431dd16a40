// The target that runs a theme's script.
import Graphics
import System

@testable import ThemeImport

/// Only an error may come of a bad script. Its one picture is the file that FUZZ_PICTURE names.
func runScript(_ bytes: [UInt8]) {
  let gallery = Gallery()
  let screen = Size(64, 48)
  let theatre = Theatre(screen: screen, gallery: gallery, budget: Budget(mostStepsAtOnce: 3000)) {
    $0.isEmpty ? nil : environment("FUZZ_PICTURE")
  }
  defer { theatre.close() }
  guard (try? theatre.start(bytes)) != nil,
    let early = try? theatre.play(seconds: 1, progress: 0.1),
    let late = try? theatre.play(seconds: 1, progress: 0.9)
  else { return }
  let performance = ProgressParts(early: early, late: late, on: screen, gallery: gallery)
    .performance
  let layers = Layers(performance.ticks, on: screen, gallery: gallery)
  let loop = Loop(in: layers.logo, ticksPerSecond: performance.ticksPerSecond, gallery: gallery)
  // A large picture would only slow the search down.
  let used = performance.ticks.joined().flatMap { gallery.lineage(of: $0.picture) }
  guard used.allSatisfy({ Rect(gallery.size(of: $0)).area < 10_000 }),
    let pictures = try? Pictures(layers, loop, of: performance, on: screen, gallery: gallery)
  else { return }
  precondition(Rect(screen).contains(pictures.artwork.placeOfText))
  if !pictures.logoBox.isEmpty { _ = try? pictures.logoFile() }
}
