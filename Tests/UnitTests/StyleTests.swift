import Foundation
import Graphics
import Rig
import Scene
import Testing

/// Only the bar, in the middle of a black screen, so that the red channel is the fill's coverage.
private let bare = [
  "theme.name=retro", "background.color=#000", "text.percent=no", "bar.color=#F00",
  "bar.track=#00F", "bar.x=50%",
  "bar.y=50%",
]

@Suite struct RetroTests {
  /// H = 100 pixels, so a tenth is 10. The bar spans x 100..<1100 and y 250..<350.
  private func retro(_ input: String, at time: Double? = nil, _ more: [String] = []) throws
    -> Picture
  {
    let place = [
      "theme.name=classic", "background.color=#000", "text.percent=no", "bar.width=1000px",
      "bar.thickness=100px", "bar.x=600px", "bar.y=300px",
    ]
    return try frame(input, size: Size(1200, 600), at: time, place + more)
  }

  private func mix(_ from: RGB, _ to: RGB, _ share: Double) -> RGB {
    func channel(_ a: Int, _ b: Int) -> Int { Int((Double(a) + Double(b - a) * share).rounded()) }
    return RGB(
      channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue))
  }

  private let white = RGB(255, 255, 255)
  private let black = RGB(0, 0, 0)

  private func fill(row: Int) -> RGB {
    let y = (Double(row) + 0.5) / 100
    return y < 0.5
      ? mix(RGB(0x4D, 0xC7, 0xFF), RGB(0, 0x7A, 0xFF), y * 2)
      : mix(RGB(0, 0x7A, 0xFF), RGB(0, 0x3D, 0x80), y * 2 - 1)
  }

  @Test func fillAndGlareHaveTheirGradientAndACrispHorizon() throws {
    let picture = try retro("60")
    for row in 10..<90 {
      let expected = row < 50 ? mix(fill(row: row), white, 0.3) : fill(row: row)
      #expect(picture[400, 250 + row].distance(to: expected) <= 2, "row \(row)")
    }
  }

  @Test func borderGoesFromGreyToWhiteAndShowsHalfItsWidth() throws {
    let picture = try retro("60")
    for row in Array(0..<10) + Array(90..<100) {
      #expect(
        picture[900, 250 + row].distance(
          to: mix(RGB(128, 128, 128), white, (Double(row) + 0.5) / 100)) <= 2, "row \(row)")
    }
    let box = try #require(picture.bounds(against: black))
    #expect(box.x == 100..<1100 && box.y == 250..<350)
    // The corner of radius 50 cuts the diagonal 14.6 pixels in.
    #expect(picture[113, 263] == black && picture[116, 266] != black)
  }

  @Test func shadowIsHalfBlackBlurredAndMovedDown() throws {
    let picture = try retro("0")
    for row in 10..<90 {
      func outside(_ depth: Double) -> Double { 0.5 * erfc(depth / 15 / 2.0.squareRoot()) }
      let depth = Double(row) + 0.5 - 10
      #expect(
        picture[600, 250 + row].distance(
          to: mix(white, black, 0.5 * (outside(depth) + outside(100 - depth)))) <= 2, "row \(row)")
    }
  }

  @Test func fillAndGlareEndWhereTheValueSays() throws {
    let picture = try retro("60")
    let empty = try retro("0")
    // The fill spans 110..<690, and the glare 125..<675.
    let filled = (0..<1200).filter { picture[$0, 300] != empty[$0, 300] }
    #expect(filled.first == 110 && filled.last == 689)
    let plain = try retro("60", ["retro.glare-color=none"])
    let glared = (0..<1200).filter { picture[$0, 275] != plain[$0, 275] }
    #expect(glared.first == 125 && glared.last == 674)
  }

  @Test func nearZeroTheFillIsABead() throws {
    let bead = try retro("4")
    let empty = try retro("0")
    // 20 pixels across.
    #expect(abs(Double(bead.differences(from: empty, tolerance: 60)) - .pi * 100) < 40)
    #expect(try retro("2") == empty)
  }

  @Test func shimmerCrossesInASecondAndAHalfAndRestsForThree() throws {
    let still = try retro("60")
    let halfway = try retro("60", at: 5.25, ["retro.shimmer-glow=0"])
    let quarter = try retro("60", at: 5.0625, ["retro.shimmer-glow=0"])
    // The shimmer's peak goes from half a glare width before the glare to half a width after it.
    #expect(halfway[400, 280].distance(to: mix(still[400, 280], white, 0.7 + 0.3 * 0.7)) <= 3)
    #expect(quarter[262, 280].distance(to: halfway[400, 280]) <= 2)
    #expect(halfway[400, 320] == still[400, 320] && halfway[800, 280] == still[800, 280])
    #expect(try retro("60", at: 5.25)[400, 310] != still[400, 310])
    #expect(try retro("60", at: 1.6) == still && retro("60", at: 4.49) == still)
  }
}

@Suite struct StyleTests {
  private func lit(_ style: String, _ value: String, _ more: [String] = []) throws -> Double {
    let width =
      style.hasSuffix("line") || style == "capsule" ? "bar.width=360px" : "bar.width=200px"
    return try frame(
      value, size: Size(400, 400),
      bare + [
        "bar.style=" + style, width, "bar.thickness=16px", "bar.rim=2px", "bar.gap=4px",
        "bar.inset=10px",
      ] + more
    ).totals.red
  }

  @Test(arguments: [0.1, 0.25, 0.5, 0.62, 0.9])
  func litAreaFollowsGeometry(p: Double) throws {
    let value = "\(p * 100)%"
    let disc = Double.pi * 64
    let segments = (12 * p).rounded(.down)
    let areas: [(String, Double)] = [
      ("capsule", disc + 16 * 344 * p), ("line", 16 * (368 * p - 8) + disc / 2),
      ("segmented-line", segments * 16 * (360 - 44) / 12),
      ("ring", 2 * .pi * 92 * 12 * p + .pi * 36),
      ("segmented-ring", 2 * .pi * 92 * 12 * segments / 24),
      ("donut", 2 * .pi * 82 * 16 * p + disc),
    ]
    for (style, area) in areas {
      #expect(abs(try lit(style, value) - area) < 10 + area * 0.01, "\(style)")
    }
    // The veil takes 0.4 of the tile, and the slice gives it back.
    #expect(abs(try lit("pie", value) - lit("pie", "0") - 0.4 * .pi * 8100 * p) < 25)
    let retro = try frame(
      value, size: Size(400, 400), bare + ["bar.width=360px", "bar.thickness=20px"])
    let empty = try frame(
      "0", size: Size(400, 400), bare + ["bar.width=360px", "bar.thickness=20px"])
    #expect(
      abs(Double(retro.differences(from: empty, tolerance: 100)) - (16 * (360 * p - 20) + disc))
        < 25)
  }

  @Test func theEnds() throws {
    #expect(abs(try lit("capsule", "0") - .pi * 64) < 3)
    #expect(try lit("line", "0") == 0 && lit("line", "100") == 360 * 16 && lit("ring", "0") == 0)
    #expect(abs(try lit("pie", "0") / lit("pie", "100") - 0.6) < 0.005)
  }

  @Test(arguments: ["ring", "donut", "segmented-ring", "pie"])
  func roundStylesRunClockwiseFromTwelve(style: String) throws {
    let picture = try frame(
      "25", size: Size(400, 400), bare + ["bar.style=" + style, "bar.width=200px"])
    let full = (0..<400 * 400).filter { picture[$0 % 400, $0 / 400].red > 250 }
    #expect(!full.isEmpty && full.allSatisfy { $0 % 400 > 194 && $0 / 400 < 206 })
  }

  @Test func segmentsLightWholeAtExactBoundaries() {
    for count in 1...100 {
      for lit in 0...count {
        let timeline = Timeline(settings: settingsOnce, start: 0)
        timeline.update(to: screen(after: "\(lit)/\(count)"), at: 0)
        #expect(timeline.restingMoment.bar.filled(of: count) == lit)
      }
    }
  }

  private let settingsOnce = settings()

  @Test(arguments: [
    ("29", 100, 29), ("28.99", 100, 28), ("57", 100, 57), ("30", 10, 3), ("29.9", 10, 2),
    ("100", 1, 1), ("99", 1, 0),
  ])
  func soManySegmentsAreDrawn(value: String, count: Int, lit: Int) throws {
    let line = try frame(
      value, size: Size(1000, 200),
      bare + ["bar.style=segmented-line", "bar.width=900px", "bar.segments=\(count)"])
    #expect((1..<1000).count { line[$0, 100].red > 128 && line[$0 - 1, 100].red <= 128 } == lit)
    let ring = try frame(
      value, size: Size(400, 400),
      bare + [
        "bar.style=segmented-ring", "bar.width=260px", "bar.thickness=12px",
        "bar.segments=\(count)",
      ])
    let middles = (0..<count).map { (Double($0) + 0.25) / Double(count) * 2 * .pi }
    #expect(
      middles.count { ring[Int(200 + 124 * sin($0)), Int(200 - 124 * cos($0))].red > 128 } == lit)
  }

  @Test(arguments: ["retro", "capsule", "line", "ring", "donut", "pie"])
  func aFiftiethOfAPercentShows(style: String) throws {
    let size = Size(1920, 1080)
    #expect(
      try frame("50.1", size: size, ["bar.style=" + style])
        != frame("50.12", size: size, ["bar.style=" + style]))
  }

  @Test(arguments: BarStyles.names) func outcomesDifferByMoreThanColour(style: String) throws {
    let grey = [
      "bar.style=" + style, "bar.color=#888", "bar.done-color=#888", "bar.failed-color=#888",
      "words.done=x", "words.failed=x",
    ]
    let looks = try ["100", "@done", "100\n@fail", "@busy", "0"].map {
      try frame($0, size: Size(320, 240), grey).bytes
    }
    #expect(Set(looks).count == 5)
  }

  @Test func aDarkGradientHasNoBands() throws {
    let means = try frame(
      "", size: Size(64, 512), ["bar.style=none", "background.color=#000, #080808"]
    ).blockMeans
    // Eight levels over 64 rows of blocks: each row is an eighth of a level above the last.
    for row in 0..<64 { #expect(abs(means[row * 24] - (Double(row) + 0.5) / 8) < 0.06) }
  }
}
