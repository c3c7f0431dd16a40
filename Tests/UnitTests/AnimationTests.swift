import Foundation
import Graphics
import Renderer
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

  /// Noise cannot be packed, so a frame takes at least 3 MiB, and four do not fit into the budget of 12.
  @Test(arguments: [2, 5], [true, false])
  func everyRoundIsRightWhetherOrNotItsFramesFit(count: Int, isFolder: Bool) throws {
    let box = try ScratchFolder()
    let whole = Rect(Size(1024, 1024))
    var film = AnimatedPNG(framesPerSecond: 10)
    var seed: [UInt16] = [1, 2, 3]
    let frames = try (0..<count).map { index in
      let image = Image(size: whole.size)
      for pixel in 0..<whole.area {
        image.pixels(row: 0)[pixel] = UInt32(nrand48(&seed) >> 7) | 0xFF00_0000
      }
      let file = try image.png(of: whole)
      if isFolder { try box.write("\(index).png", Data(file)) }
      try film.add(whole, ticks: 1) { _ in file }
      return image
    }
    if !isFolder { try box.write("0.png", Data(film.bytes)) }
    let animation = try #require(try Animation(path: box.path + (isFolder ? "" : "/0.png")))
    for index in 0..<count { try box.write("\(index).png", "no picture") }
    let image = frames[0].part(whole)
    for index in 0..<3 * count {
      _ = try animation.step(in: image)
      #expect(
        memcmp(image.pixels(row: 0), frames[index % count].pixels(row: 0), 4 * whole.area) == 0)
    }
    #expect(!animation.isPreparing)
  }

  @Test func theLogoTakesLessOfTheProcessorWhileThatIsWanted() {
    var courtesy = Courtesy()
    func share(at time: Double, isPreparing: Bool) -> Double {
      0.01 / (courtesy.nextFrame(after: time, cost: 0.01, isPreparing: isPreparing) - time)
    }
    #expect(share(at: 1, isPreparing: true) >= 1 && share(at: 1, isPreparing: false) <= 0.1)
    courtesy.noteWork(at: 2)
    #expect(share(at: 2, isPreparing: true) <= 0.05 && share(at: 2, isPreparing: false) <= 0.05)
    #expect(share(at: 9, isPreparing: false) > 0.05)
  }

  @Test func aKeptFrameDamagesOnlyWhatDiffersFromTheLast() throws {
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
    let image = try PictureFile(path: box.path + "/0.png").image(scaledTo: whole.size)
    _ = try animation.step(in: image)
    for step in 1...3 * squares.count {
      let shown = step % squares.count
      let old = squares[(step - 1) % squares.count]
      let new = squares[shown]
      let changed = try #require(try animation.step(in: image)).changed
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
