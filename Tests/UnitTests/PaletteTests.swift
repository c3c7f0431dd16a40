import Graphics
import Rig
import Testing

@testable import Scene

@Suite struct PaletteTests {
  private func palette(_ pairs: String...) -> Palette {
    Palette(settings(pairs), isOnPicture: false)
  }

  private func distance(_ color: Color, _ wanted: UInt32) -> Int {
    [0, 8, 16].map { abs(Int(color.pixel >> $0 & 0xFF) - Int(wanted >> $0 & 0xFF)) }.max()!
  }

  /// The rule's results, worked out apart from the code: surface, track, soft, done and failed.
  @Test(arguments: [
    ("#FFFFFF", [0xEEEFEF, 0xDBDCDE, 0x5C5E67, 0x096F3F, 0xB42321] as [UInt32]),
    ("#F4ECDC", [0xE4DDCF, 0xD2CCC0, 0x545558, 0x0A603A, 0xA32221]),
    ("#0B2A5B", [0x1C3866, 0x2E4972, 0xB0BAC8, 0x42D78C, 0xFCA29C]),
    ("#00807A", [0x007771, 0x006D68, 0xF6FBFA, 0xECFBF4, 0xFFF8F8]),
  ])
  func coloursFollowFromTheGround(ground: String, wanted: [UInt32]) {
    let found = palette("background.color=" + ground)
    let distances = zip([found.surface, found.track, found.soft, found.done, found.failed], wanted)
      .map(distance)
    #expect(distances.allSatisfy { $0 <= 8 }, "\(distances)")
  }

  @Test(arguments: 0..<200) func allTextCanBeReadOnAnyGround(seed: Int) {
    var random = Seeded(seed)
    let found = palette(
      String(format: "background.color=#%06X", Int.random(in: 0..<1 << 24, using: &random)))
    for color in [found.text, found.soft, found.done, found.failed, found.warning] {
      #expect(min(color.contrast(on: found.ground), color.contrast(on: found.track)) >= 4.5)
    }
    #expect(found.ink.contrast(on: found.focus) >= 4.5)
  }

  @Test func aBrandsColourFillsTheBarAndAFaintOneIsOutlined() throws {
    // The bar spans x 200..<1080 and y 360..<376, and a point is two pixels.
    let red = try frame(
      "46", size: Size(1280, 800), ["background.color=white", "bar.color=#E2001A"])
    #expect(
      (210..<550).allSatisfy { red[$0, 360] == RGB(0xE2, 0, 0x1A) }
        && red[700, 368].distance(to: RGB(0xDB, 0xDC, 0xDE)) <= 1)
    let yellow = try frame(
      "46", size: Size(1280, 800), ["background.color=#F4ECDC", "bar.color=#FFC800"])
    #expect(yellow[300, 368] == RGB(0xFF, 0xC8, 0) && yellow[300, 361] == RGB(0x10, 0x14, 0x21))
  }

  @Test func aFocusIsNeverTheRedOfAFailure() {
    let red = palette("background.color=white", "bar.color=#E2001A")
    let blue = palette("background.color=white", "bar.color=#0040C0")
    #expect(red.focus == red.text && blue.focus == blue.accent)
  }
}
