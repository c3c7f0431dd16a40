import Foundation
import Graphics
import Rig
import Scene
import Testing

@Suite struct AnimationTests {
  /// A logo of 100x100 whose second frame changes a square of 10x10. Each frame takes 0.1 s.
  private func logo(in box: ScratchFolder) throws -> String {
    let pixels = try PixelBuffer(size: Size(100, 100), format: .bgr888)
    var film = AnimatedPNG(framesPerSecond: 10)
    try film.add(pixels, changed: Rect(pixels.size))
    for y in 40..<50 { memset(pixels.address(x: 20, y: y), 255, 30) }
    try film.add(pixels, changed: Rect(x: 20, y: 40, width: 10, height: 10))
    try box.write("a.png", Data(film.bytes))
    return "logo.image=\(box.path)/a.png"
  }

  @Test func onlyWhatChangesIsDamagedAndTheSceneSaysWhen() throws {
    let box = try ScratchFolder()
    let own = settings([
      try logo(in: box), "bar.style=none", "logo.width=100px", "logo.x=50px", "logo.y=50px",
    ])
    let view = scene(Size(400, 400), own)
    let timeline = Timeline(settings: own, start: 0)
    func damage(at time: Double) -> Rect {
      view.advance(to: timeline.moment(at: time), of: timeline).bounds
    }
    _ = damage(at: 50)
    #expect(view.nextChange == 50.1 && damage(at: 50.05).isEmpty)
    #expect(damage(at: 50.11) == Rect(x: 20, y: 40, width: 10, height: 10))
    #expect(damage(at: 50.21) == Rect(x: 20, y: 40, width: 10, height: 10))
    // After a long pause the animation goes on from where it was.
    _ = damage(at: 9000)
    #expect(view.nextChange == 9000.1)
  }
}
