import Graphics
import Model
import Renderer
import Rig
import Settings
import Testing

@testable import Scene

/// How a screen with much to say changes over time, and how it treats artwork.
@Suite struct GrowingTests {
  private let size = Size(800, 480)

  private func parts(_ state: Screen, _ pairs: [String] = [], at time: Double = 1) -> [Part] {
    let own = settings(pairs)
    let timeline = Timeline(settings: own, start: 0)
    timeline.update(to: state, at: 0, animated: false)
    let view = scene(size, own)
    _ = view.advance(to: timeline.moment(at: time), of: timeline)
    return view.parts
  }

  private func texts(_ parts: [Part]) -> [String] {
    parts.compactMap {
      if case .text(let text, _) = $0.kind {
        text.shown.trimmingCharacters(in: .newlines)
      } else {
        nil
      }
    }
  }

  @Test func twelveRowsAreAllShownAndTheHorizonNeverSinksDuringWork() {
    let own = settings(["footer.warning=Keep on"])
    let timeline = Timeline(settings: own, start: 0)
    let view = scene(size, own)
    var board = Board()
    var rows: [Int] = []
    for (index, line)
      in ((1...12).map { "@plan r\($0)" } + [
        "# " + String(repeating: "word ", count: 20), "# Short", "@reset",
      ]).enumerated()
    {
      board.take(events(line))
      timeline.update(to: Screen(board), at: Double(index))
      _ = view.advance(to: timeline.restingMoment, of: timeline)
      rows.append(view.parts.first { $0.role == .bar }!.frame.centerY)
      if index == 11 { #expect(texts(view.parts).count { $0.hasPrefix("r") } == 12) }
    }
    #expect(
      Array(rows.dropLast()) == rows.dropLast().sorted(by: >) && rows[11] < rows[0]
        && rows.last == rows[0])
  }

  private func asking(_ detail: String, after lines: String = "") -> [Part] {
    var state = screen(after: lines)
    var question = Question(.secret(Question.Field(), isSilent: false), "Erase?")
    question.detail = detail
    state.overlay = .prompt(Prompt(number: 1, question))
    return parts(state)
  }

  @Test func aWideTableKeepsItsColumnsAndItsEmptyCells() {
    let all = asking(
      "/dev/nvme0n1p2\t420 GB\text4\tcustomer-data-2024-kept\tfull\n/dev/sda\t1 GB\tswap\t\tempty")
    let lefts = all.filter { [["full"], ["empty"]].contains(texts([$0])) }.map { $0.frame.x }
    #expect(lefts.count == 2 && lefts[0] == lefts[1])
  }

  @Test func aDocumentIsWrappedAnewAndAListIsNot() {
    let line = "one two three four five six seven eight nine ten eleven twelve thirteen\n"
    let paragraph = line + line + "The end.\n\n"
    #expect(texts(asking(paragraph)).contains("The end."))
    let document = texts(asking(String(repeating: paragraph, count: 9)))
    #expect(!document.contains("The end.") && document.contains { $0.contains("thirteen one") })
  }

  @Test(arguments: ["", "Hello"]) func aLaterMessageMovesNoAnswer(first: String) {
    let own = settings([])
    let timeline = Timeline(settings: own, start: 0)
    let view = scene(size, own)
    let choices = Choices(["Retry", "Skip", "Abort", "Other"].map(Choice.init))
    let maps = [first, String(repeating: "word ", count: 40), "", "Short"].map { message in
      var state = screen(after: "# " + message)
      state.overlay = .prompt(Prompt(number: 1, Question(.choice(choices), "What now?")))
      timeline.update(to: state, at: 0)
      _ = view.advance(to: timeline.restingMoment, of: timeline)
      return view.targetMap()
    }
    #expect(maps[0]?.targets.count == 4 && maps.allSatisfy { $0 == maps[0] })
    #expect(first.isEmpty || texts(view.parts).contains("Short"))
  }

  @Test func theLongestCodeIsLarge() {
    let heights = asking("", after: "# WDJB-MJHT-42").filter { texts([$0]) == ["WDJB-MJHT-42"] }
    #expect(heights.first?.frame.height ?? 0 > 30)
  }

  @Test func aLogoInTheTraysCornerIsDrawnAfterTheTray() throws {
    let box = try Sandbox()
    try box.sh("convert -size 30x20 xc:yellow a.png")
    let all = parts(
      screen(after: "40\n@info A: b"),
      ["logo.image=\(box.path)/a.png", "logo.x=88%", "logo.y=92%", "logo.width=30"])
    let tray = try #require(all.firstIndex { $0.role == .tray })
    #expect(try tray < #require(all.firstIndex { $0.role == .logo }))
  }

  @Test func aSkippedRowIsNotCountedAsDone() {
    let rows = (1...60).map { "@task r\($0)\n" + ($0 <= 10 ? "@done\n" : "@skip\n") }.joined()
    #expect(texts(parts(screen(after: rows + "@task z\n5"))).contains("10 steps done"))
  }

  @Test func aFullStopOfOneBitHasInkAtEverySize() throws {
    for size in 7...14 {
      let pairs = ["display.format=mono", "message.size=\(size)px"]
      let stop = try frame("5\n# .", size: Size(128, 64), pairs)
      let none = try frame("5", size: Size(128, 64), pairs)
      #expect(stop.bytes != none.bytes, "\(size)")
    }
  }

  @Test func severalFailuresAreCountedAndAValueIsNoHeadline() {
    let rows = (1...12).map {
      "@task r\($0)\n" + ($0 % 2 == 0 && $0 < 12 ? "@fail 3.1 V\n" : "@done\n")
    }.joined()
    #expect(texts(parts(screen(after: rows)).filter { $0.role == .title }) == ["5 of 12 failed"])
    let one = parts(screen(after: "@task a Rail\n@fail 3.1 V"))
    #expect(texts(one) == ["1 of 1 failed", "Rail", "3.1 V"])
  }

  @Test(arguments: [("@done", "PASS"), ("@skip", "PARTIAL"), ("", "PARTIAL"), ("@fail", "FAIL")])
  func theVerdictFollowsTheRows(line: String, verdict: String) {
    let input = "@task a\n@done\n@task b\n\(line)\n@task\n@done"
    #expect(
      texts(parts(screen(after: input), ["layout.outcome=results"]).filter { $0.role == .caption })
        == [verdict])
  }

  @Test func onlyAScreenWithPagesWakesToTurnThem() {
    for (count, wanted) in [(3, Double.infinity), (40, 8)] {
      let timeline = Timeline(settings: settings(), start: 0)
      timeline.update(
        to: screen(after: (0..<count).map { "@task r\($0)\n@fail\n" }.joined()), at: 0)
      let view = scene(size, settings())
      _ = view.advance(to: timeline.moment(at: 1), of: timeline)
      #expect(min(view.nextChange, timeline.nextChange(after: 1)) == wanted)
    }
  }

  @Test func eachKeyOfALongPassphraseChangesThePicture() {
    let fields = (40...44).map { length in
      var state = Screen()
      var prompt = Prompt(number: 1, Question(.secret(Question.Field(), isSilent: false), "Unlock"))
      prompt.length = length
      state.overlay = .prompt(prompt)
      return parts(state).map { $0.frame }
    }
    #expect(zip(fields, fields.dropFirst()).allSatisfy { $0 != $1 })
  }

  /// The artwork is yellow. Only one that fills the screen may lose any of itself.
  @Test(arguments: [
    ("logo.image=a.png logo.y=50% logo.width=300px", 300 * 200),
    ("logo.image=a.png logo.y=78% logo.width=150px", 150 * 100),
    ("background.image=a.png background.fit=center background.scrim=0", 300 * 200),
  ])
  func nothingIsDrawnOnArtwork(pairs: String, area: Int) throws {
    let box = try Sandbox()
    try box.sh("convert -size 300x200 xc:yellow a.png")
    let own = pairs.replacing("a.png", with: box.path + "/a.png").split(separator: " ").map(
      String.init)
    for input in ["@busy", "@title Updating\n42% Unpacking", "@fail No room\n@info Serial: 7"] {
      #expect(try frame(input, size: size, own).count(of: RGB(255, 255, 0)) == area, "\(input)")
    }
  }

  @Test func aPictureThatFillsTheScreenGetsABand() throws {
    let box = try Sandbox()
    try box.sh("convert -size 800x480 xc:yellow a.png")
    let picture = try frame(
      "@title Updating\n42%", size: size,
      ["background.image=\(box.path)/a.png", "background.artwork=yes"])
    let rows = (0..<480).prefix { picture[0, $0] == RGB(255, 255, 0) }.count
    #expect(
      rows > 240 && picture.count(of: RGB(255, 255, 0)) == 800 * rows
        && picture[0, 479] == RGB(8, 12, 16))
  }

  @Test(arguments: 0..<4) func damageEqualsAFullRepaint(seed: Int) throws {
    let box = try Sandbox()
    try box.sh("convert -size 90x60 gradient:red-blue a.png")
    var random = Seeded(seed)
    let own = settings(
      ["bar.color=#303840"]
        + [
          ["logo.image=\(box.path)/a.png", "layout.outcome=results"],
          ["background.image=\(box.path)/a.png", "background.artwork=yes"],
        ][seed % 2])
    let timeline = Timeline(settings: own, start: 0)
    let live = try Offscreen(size: Size(480, 320), settings: own, assets: assets(own))
    var board = Board()
    for step in 0..<40 {
      let row = "@task r\(Int.random(in: 0..<30, using: &random))\n"
      let lines = [
        row + "@done 5 V", row + "@fail 3 V", row + "@skip", row + "40", "@task\n@done Over",
        "@reset", "@task\n\(step)%",
        "@notice Closed", "@qr x", "@task\n# " + String(repeating: "word ", count: step),
      ]
      board.take(events(lines.randomElement(using: &random)!))
      var state = Screen(board)
      if step % 7 == 6 {
        state.overlay = .prompt(
          Prompt(number: Int64(step), Question(.text(Question.Field(), preset: nil), "Name")))
      }
      timeline.update(to: state, at: Double(step) * 9)
      for delay in [0.1, 0.5, 2] {
        live.paint(timeline.moment(at: Double(step) * 9 + delay), of: timeline)
        let found = Picture(live.pixels)
        live.repaint()
        #expect(found.differences(from: Picture(live.pixels)) == 0, "step \(step)")
      }
    }
  }
}
