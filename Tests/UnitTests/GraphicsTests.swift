import Foundation
import Testing

@testable import Graphics

@Suite struct GraphicsTests {
  @Test(arguments: Array(stride(from: 40, through: 160, by: 7)))
  func noLineOfChineseStartsWithPunctuation(width: Int) {
    let text = Array(String(repeating: "正在安装，请稍候。", count: 3).unicodeScalars)
    var breaker = LineBreaker(font: Font(FontSet([], weight: .regular), size: 16), width: width)
    let lines = breaker.lines(of: text[...], atMost: nil)
    #expect(lines.count > 1 && Array(lines.joined()) == text)
    #expect(lines.allSatisfy { $0.first != "，" && $0.first != "。" })
  }

  @Test func anUnchangedPictureMakesItsFrameLastLonger() throws {
    let pixels = try PixelBuffer(size: Size(4, 4), format: .bgr888)
    var film = AnimatedPNG(framesPerSecond: 30)
    for changed in [Rect(pixels.size), .empty, .empty, Rect(pixels.size)] {
      try film.add(pixels, changed: changed)
    }
    // In APNG, a frame's delay is a fraction of two 16-bit numbers, 20 bytes into its fcTL chunk.
    let file = Data(film.bytes)
    let delays = file.ranges(of: Data("fcTL".utf8)).map {
      Array(file[($0.upperBound + 20)...].prefix(4))
    }
    #expect(delays == [[0, 3, 0, 30], [0, 1, 0, 30]])
  }
}
