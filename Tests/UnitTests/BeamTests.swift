import Foundation
import Graphics
import Model
import Rig
import Scene
import Settings
import Testing

private let ground = RGB(0x08, 0x0C, 0x10)
private let track = RGB(0x29, 0x30, 0x39)
private let accent = RGB(0x63, 0xAA, 0xFF)
private let done = RGB(0x42, 0xD7, 0x8C)
private let failed = RGB(0xFF, 0x75, 0x6B)

/// A point is two pixels on this screen, so the bar spans x 200..<1080 and y 360..<376.
private let size = Size(1280, 800)

private final class Show {
  let timeline: Timeline
  let view: Scene
  private var board = Board()

  init(_ pairs: [String] = [], size: Size = size) {
    let own = settings(pairs)
    timeline = Timeline(settings: own, start: 0)
    view = scene(size, own)
  }

  func say(_ input: String, at time: Double) {
    board.take(events(input))
    timeline.update(to: Screen(board), at: time)
  }

  @discardableResult func look(at time: Double) -> Damage {
    view.advance(to: timeline.moment(at: time), of: timeline)
  }

  func part(_ role: Part.Role) -> Part? { view.parts.first { $0.role == role } }
}

@Suite struct BeamTests {
  @Test func theBarHasItsPlaceAndItsColours() throws {
    let picture = try frame("75", size: size, ["text.percent=no"])
    let box = try #require(picture.bounds(against: ground))
    #expect(box.x == 200..<1080 && box.y == 360..<376)
    #expect(picture[660, 368] == accent && picture[870, 368] == track)
    #expect(picture[210, 368].distance(to: RGB(0x63, 0x72, 0xFF)) <= 2)
    // Half way along the tip's 128 pixels, its opacity is a quarter.
    #expect(picture[796, 368].distance(to: RGB(132, 189, 255)) <= 2)
  }

  @Test func rightToLeftMirrorsTheBarAndArabicWordsChooseIt() throws {
    let plain = try frame("30", size: size, ["text.percent=no"])
    for setting in ["layout.direction=rtl", "words.done=تم"] {
      let mirrored = try frame("30", size: size, ["text.percent=no", setting])
      #expect((0..<1280).allSatisfy { plain[$0, 368].distance(to: mirrored[1279 - $0, 368]) <= 1 })
    }
  }

  @Test func aSealIsADiscOrADiamondOnAThinLineThatKeepsItsValue() throws {
    let success = try frame("@done", size: size)
    let failure = try frame("25\n@fail", size: size)
    #expect((340..<396).filter { success[300, $0] != ground } == [366, 367, 368, 369])
    #expect(success[590, 368] == ground && success[666, 394] == done)
    #expect(failure[666, 394] == ground && failure[670, 368] == failed)
    #expect(failure[415, 368] == failed && failure[425, 368] == track)
  }

  @Test func nothingMovesAsTextComesAndGoes() throws {
    let box = try ScratchFolder()
    try box.write("logo.png", Data(frame("", size: Size(50, 50)).png()))
    // This takes three lines as a message, and two as a title.
    let long = String(repeating: "word ", count: 20)
    for input in [
      "", "@title \(long)", "5% \(long)", "@info a: b\n@qr x\n5", "@done \(long)", "@fail \(long)",
    ] {
      let show = Show(["logo.image=\(box.path)/logo.png", "footer.warning=Wait"])
      show.say(input, at: 0)
      show.look(at: 5)
      // The horizon is at 54% of 800. The logo is 64 points high, with its centre 118 above that.
      #expect(show.part(.logo)?.frame == Rect(x: 576, y: 132, width: 128, height: 128), "\(input)")
      #expect(show.part(.bar)?.frame.centerY == 432, "\(input)")
    }
  }

  @Test func aLogoWhoseFileHasGoneStaysWhenItMustShrink() throws {
    let box = try ScratchFolder()
    try box.write("logo.png", Data(frame("", size: Size(50, 50)).png()))
    let show = Show(["logo.image=\(box.path)/logo.png"])
    show.say("5", at: 0)
    show.look(at: 1)
    let first = try #require(show.part(.logo)).frame.size
    try FileManager.default.removeItem(atPath: box.path + "/logo.png")
    show.say((1...12).map { "@plan r\($0)" }.joined(separator: "\n"), at: 2)
    show.look(at: 3)
    #expect(try #require(show.part(.logo)).frame.height < first.height)
  }

  @Test func aNewMessageSetsAndDamagesOnlyItself() throws {
    let show = Show(["footer.text=Acme"])
    show.say("@title A\n@info a: b\n@qr x\n@step 1/2\n50% One", at: 0)
    show.look(at: 2)
    let old = try #require(show.part(.message)).ink
    let textsSet = show.view.textsSet
    show.say("# Another", at: 2)
    let damage = [2, 2.05, 2.1, 2.2, 2.3].reduce(Rect.empty) { $0.union(show.look(at: $1).bounds) }
    #expect(damage == old.union(try #require(show.part(.message)).ink))
    #expect(show.view.textsSet == textsSet + 1)
  }

  @Test(arguments: [2, 10, 256], ["layout.direction=ltr", "layout.direction=rtl"])
  func aRowsProgressNeedsNoLayoutAndLooksAsInANewOne(count: Int, direction: String) {
    let plan = (1...count).map { "@plan r\($0)\n" }.joined() + "@task r2\n"
    let show = Show([direction])
    show.say(plan + "1% First", at: 0)
    show.look(at: 2)
    let layouts = show.view.layouts
    for (time, line) in ["9", "50% Second", "# Third", "99"].enumerated() {
      show.say(line, at: 3 + Double(time))
      #expect(!show.look(at: 3.9 + Double(time)).bounds.isEmpty)
    }
    #expect(show.view.layouts == layouts)
    let fresh = Show([direction])
    fresh.say(plan + "99% Third", at: 0)
    fresh.look(at: 2)
    #expect(show.view.parts.map(\.ink) == fresh.view.parts.map(\.ink))
  }

  @Test func wordsFadeUnlessTheyChangeQuicklyOrTellOfAFailure() {
    let show = Show()
    for (input, time, fades) in [
      ("5% a", 1, true), ("# b", 1.4, false), ("# c", 2, true), ("@fail d", 3, false),
    ] {
      show.say(input, at: time)
      #expect((show.timeline.moment(at: time + 0.1).textFade != nil) == fades, "\(input)")
    }
  }

  @Test(arguments: [("@done", 0.84), ("@fail", 0.32), ("60", 0.8)])
  func eachChangeTakesItsTimeAndThenNothingWakes(input: String, duration: Double) {
    let show = Show(["bar.stall-time=0"])
    show.say("50", at: 0)
    show.say(input, at: 10)
    #expect(abs(show.timeline.arrivalTime - 10 - duration) < 1e-9)
    #expect(show.timeline.nextChange(after: 10 + duration + 0.001) == .infinity)
  }

  @Test(arguments: [
    ([], 30), (["display.format=mono"], 3), (["display.fps=5"], 3), (["bar.shimmer=no"], 0),
  ])
  func theSpinnerWakesAtItsOwnRateAndDamagesOnlyItself(pairs: [String], rate: Int) {
    let show = Show(pairs, size: Size(800, 480))
    var time = 3.001
    var frames = 0
    show.look(at: time)
    while show.timeline.nextChange(after: time) <= 4.001 {
      time = show.timeline.nextChange(after: time)
      frames += 1
      #expect(show.look(at: time).area == 38 * 38)
    }
    #expect(frames == rate)
  }

  @Test(arguments: [
    ["footer.y=95%"], ["title.y=80%"], ["title.y=15%"], ["percent.size=120"],
    ["footer.y=93%", "theme.name=retro"],
  ])
  func whatIsPlacedOrSizedCoversNothing(pairs: [String]) throws {
    let show = Show(["footer.text=Acme"] + pairs, size: Size(800, 480))
    show.say(
      "@title A\n@info a: 1\n@info b: 2\n@info c: 3\n@info d: 4\n42% Writing the image", at: 0)
    show.look(at: 5)
    let parts = show.view.parts
    #expect(parts.allSatisfy { part in !parts.contains { $0.overlaps(part) } })
    #expect(try #require(show.part(.title)).frame.y < #require(show.part(.bar)).frame.y)
  }

  @Test(arguments: [(128, 128), (128, 64)]) func aLongQRCodeKeepsAPixelForEachModule(
    width: Int, height: Int
  ) throws {
    let show = Show(size: Size(width, height))
    show.say("42% x\n@qr " + String(repeating: "x", count: 200), at: 0)
    show.look(at: 5)
    // 200 bytes need version 9, which has 53 modules and a border of 4.
    let code = try #require(show.part(.picture)).frame
    #expect(code.width == 61 && Rect(Size(width, height)).contains(code))
  }

  @Test func theSpinnerWaitsBeforeItShows() throws {
    let empty = ["words.starting="]
    #expect(try frame("", size: size, at: 0.29, empty).bounds(against: ground) == nil)
    #expect(try frame("", size: size, at: 0.6, empty).bounds(against: ground)?.x == 608..<672)
  }

  @Test func theWarningShowsOnlyDuringWorkAndTheFooterAlways() throws {
    for (input, isAtWork) in [("", true), ("5", true), ("@done", false), ("@fail", false)] {
      let plain = try frame(input, size: Size(400, 240))
      #expect(
        try (frame(input, size: Size(400, 240), ["footer.warning=Wait"]) != plain) == isAtWork)
      #expect(try frame(input, size: Size(400, 240), ["footer.text=Acme"]) != plain)
    }
  }

  @Test(arguments: [(800, 480, 16), (480, 800, 16), (240, 240, 4), (128, 64, 4)])
  func theFactsShowInEveryState(width: Int, height: Int, count: Int) {
    for ending in ["", "5", "@done", "@fail No"] {
      let show = Show(size: Size(width, height))
      show.say((1...count).map { "@info N\($0): \($0)\n" }.joined() + ending, at: 0)
      show.look(at: 5)
      let facts = show.view.parts.filter {
        $0.role == .fact && Rect(Size(width, height)).contains($0.ink)
      }
      #expect(facts.count == 2 * count, "\(ending)")
    }
  }

  @Test(arguments: [
    "", "@title A title\n@step 2/3\n40% Some words", "@info a: b\n@qr x\n@fail No room",
  ])
  func aRoundScreenHasNothingInItsCorners(input: String) throws {
    let picture = try frame(
      input, size: Size(240, 240), ["display.shape=round", "footer.text=Acme Kiosk"])
    let outside = (0..<240 * 240).filter {
      hypot(Double($0 % 240) - 119.5, Double($0 / 240) - 119.5) > 118
    }
    #expect(outside.allSatisfy { picture[$0 % 240, $0 / 240] == ground })
  }

  @Test func oneBitIsBlackAndWhiteWithAnOutlinedBar() throws {
    let picture = try frame("@title A\n50% b", size: Size(128, 64), ["display.format=mono"])
    #expect(Set(picture.bytes) == [0, 255])
    #expect((16..<34).filter { picture[100, $0].red > 0 } == [22, 28])
    #expect((0..<128).filter { picture[$0, 25].red > 0 } == [2] + Array(4..<64) + [125])
  }

  @Test func aScrimIsJustEnoughForTheLesserText() throws {
    let box = try ScratchFolder()
    try box.write(
      "white.png",
      Data(frame("", size: Size(8, 8), ["bar.style=none", "background.color=#FFF"]).png()))
    let image = "background.image=\(box.path)/white.png"
    // #D6DBE7 has a luminance of 0.707, so 4.5:1 needs a ground of at most 0.118, which is level
    // 96.
    #expect((88...96).contains(try frame("", size: Size(800, 480), [image])[5, 5].green))
    #expect(try frame("", size: Size(800, 480), [image, "layout.align=start"])[799, 5].green > 250)
    #expect(try frame("", size: Size(800, 480), [image, "theme.name=retro"])[5, 5].green == 255)
  }

  @Test(arguments: [("ring", 420), ("ring", 480), ("pie", 400), ("beam", 470), ("line", 480)])
  func aSizeThatIsSetIsObeyed(style: String, width: Int) {
    let show = Show(
      ["bar.style=" + style, "bar.width=\(width)px", "footer.text=Acme"], size: Size(480, 480))
    show.say("@title Updating\n50% Writing", at: 0)
    show.look(at: 5)
    #expect(show.part(.bar)?.frame.width == width)
    if style != "pie" { #expect(show.part(.title) != nil && show.part(.message) != nil) }
  }
}
