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

  /// Two frames of 362x362 are the most that fit into 1 MiB.
  @Test(arguments: [(362, true), (363, false)])
  func onlyASmallFoldersFramesAreKept(side: Int, isKept: Bool) throws {
    let box = try ScratchFolder()
    let pixels = try PixelBuffer(size: Size(1, 1), format: .bgr888)
    for (name, level) in [("1.png", Int32(0)), ("2.png", 255)] {
      memset(pixels.address(x: 0, y: 0), level, 3)
      var film = AnimatedPNG(framesPerSecond: 10)
      try film.add(pixels, changed: Rect(pixels.size))
      try box.write(name, Data(film.bytes))
    }
    let animation = try #require(try Animation(path: box.path))
    let image = Image(size: Size(side, side))
    func nextColor() throws -> UInt32 {
      _ = try animation.step()
      _ = try animation.update(image)
      return image.pixels(row: 0)[0]
    }
    let firstRound = try [nextColor(), nextColor()]
    #expect(firstRound == [0xFF00_0000, 0xFFFF_FFFF])
    try box.write("2.png", "no picture")
    #expect((try? [nextColor(), nextColor()]) == (isKept ? firstRound : nil))
  }

  /// Six whole frames of 400x400 would not fit into 1 MiB.
  @Test func aLargeLogoIsKeptIfOnlyASmallPartMoves() throws {
    let box = try ScratchFolder()
    let whole = Rect(Size(400, 400))
    let squares = [
      Rect.empty, Rect(x: 20, y: 20, width: 30, height: 30),
      Rect(x: 30, y: 30, width: 10, height: 10), Rect(x: 30, y: 30, width: 10, height: 10),
      Rect(x: 390, y: 0, width: 10, height: 400), Rect(x: 0, y: 395, width: 5, height: 5),
    ]
    for (index, square) in squares.enumerated() {
      let pixels = try PixelBuffer(size: whole.size, format: .bgr888)
      for y in square.y..<square.bottom {
        memset(pixels.address(x: square.x, y: y), 255, 3 * square.width)
      }
      var film = AnimatedPNG(framesPerSecond: 10)
      try film.add(pixels, changed: whole)
      try box.write("\(index).png", Data(film.bytes))
    }
    let animation = try #require(try Animation(path: box.path))
    let image = Image(size: whole.size)
    for _ in squares {
      _ = try animation.step()
      _ = try animation.update(image)
    }
    for index in squares.indices { try box.write("\(index).png", "no picture") }

    var shown = squares.count - 1
    for steps in [1, 1, 1, 1, 1, 1, 2, 3, 3, 2, 2] {
      for _ in 0..<steps { _ = try animation.step() }
      let old = squares[shown]
      shown = (shown + steps) % squares.count
      let new = squares[shown]
      let changed = try animation.update(image)
      #expect(old == new ? changed.isEmpty : changed == old.union(new))
      let isRight = (0..<whole.area).allSatisfy { index in
        let (y, x) = index.quotientAndRemainder(dividingBy: whole.width)
        let isWhite = new.contains(Rect(Size(1, 1), x: x, y: y))
        return image.pixels(row: y)[x] == (isWhite ? 0xFFFF_FFFF : 0xFF00_0000)
      }
      #expect(isRight, "frame \(shown)")
    }
  }
}
