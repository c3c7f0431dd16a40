import Formats
import Graphics
import Model
import Rig
import Scene
import Testing
import Wire

@Suite struct ChecklistTests {
  private func statuses(after input: String) -> String {
    let shown = screen(after: input)
    return ([shown.status.name] + shown.tasks.rows.map { $0.status.rawValue }).joined(
      separator: " ")
  }

  @Test func theBarIsTheWeightedMeanWhereDoneAndSkippedCountInFull() {
    let input =
      "@plan a:2\n@plan b\n@plan c:4\n@plan d\n@task a\n@done\n@task b\n@skip\n@task c\n25"
    #expect(work(after: input).overall == 0.5)
  }

  @Test(arguments: [
    ("@plan a\n@task b", "busy waiting busy"),
    ("@task a\n@done", "running done"),
    ("@task a\n@done\n@task\n@done", "done done"),
    ("@task a\n@fail\n@task b\n10", "failed failed running"),
    ("@task a\n@fail\n100", "failed failed"),
    ("@task a\n@fail\n@task a\n10", "running running"),
    ("@task a\n@fail\n@skip", "running skipped"),
    ("@task a\n@fail\n@task\n@done", "failed failed"),
    ("@task a\n@fail\n@reset\n10", "running"),
    ("@task a\n@fail\n@skip\n50", "running running"),
    ("@task a\n@task b:3\n@done", "busy busy"),
    ("@task a\n@task b:3\n@fail", "failed busy"),
  ])
  func rowsAndTheWholeFollowTheLines(input: String, wanted: String) {
    #expect(statuses(after: input) == wanted)
  }

  @Test(arguments: [
    "@PLAN a:2.5 Write it", "@plan a :2.5 Write it", "  @plan\ta:2,5   Write it ",
    "@plan\u{A0}a: 2.5\u{A0}Write it\r\n",
  ])
  func aPlanMayBeTypedLoosely(line: String) {
    #expect(events(line) == [.plan(id: "a", weight: 2.5, name: "Write it")])
  }

  @Test(arguments: ["@plan", "@plan a:x", "@plan a:-1", "@plan :3"])
  func aMistakenLineAddsNoRow(line: String) {
    var decoder = Decoder(format: .lines) { _ in }
    var count = 0
    decoder.feed(Array((line + "\n").utf8)[...]) { _ in count += 1 }
    #expect(count == 0)
  }

  @Test func row257IsRefusedAndTheOthersGoOn() {
    var board = Board()
    board.take(events((1...256).map { "@plan r\($0)" }.joined(separator: "\n")))
    func apply(_ event: Event) -> String? { board.apply(Update(event, at: 0), from: JobID(1)) }
    #expect(apply(.begin(id: "x", name: nil))?.contains("256 rows") == true)
    #expect(apply(.row(id: "r256", .done, nil)) == nil && board.state.tasks.rows.count == 256)
    #expect(apply(.row(id: "x", .fail, nil)) != nil && Screen(board).status == .failed)
  }

  @Test func aFailedRowIsAMarkWhileOthersRunAndThenTheFailureOfTheWhole() {
    let input = "@task a\n@fail No answer\n@task b\n10\n"
    #expect(work(after: input).status == .running && screen(after: input).status == .failed)
    let ended = work(after: input + "@done")
    #expect(ended.status == .failed && ended.fault.cause == "No answer")
  }

  @Test(arguments: 0..<100) func foldingKeepsUrgentRowsAndCountsAllOthers(seed: Int) {
    var random = Seeded(seed)
    let count = Int.random(in: 1...40, using: &random)
    let limit = Int.random(in: 2...8, using: &random)
    let fates = ["@plan #", "@plan #", "@task #\n@done", "@task #\n@skip", "@task #\n@done"]
    var lines = (0..<count).map {
      fates.randomElement(using: &random)!.replacing("#", with: "\($0)")
    }
    let urgent = (0..<count).shuffled(using: &random).prefix(
      Int.random(in: 0..<limit, using: &random))
    lines += urgent.map { "@task \($0)\n" + (Bool.random(using: &random) ? "@fail" : "5") }
    let folded = screen(after: lines.joined(separator: "\n")).tasks.thinned.lines(atMost: limit)

    var shown: [Int] = []
    var hidden = 0
    for line in folded {
      switch line {
      case .row(let row): shown.append(Int(row.id)!)
      case .finished(let more), .more(let more): hidden += more
      }
    }
    #expect(folded.count <= limit && shown.count + hidden == count && shown == shown.sorted())
    #expect(urgent.allSatisfy(shown.contains))
  }

  @Test(arguments: [
    Size(128, 64), Size(240, 240), Size(480, 800), Size(800, 480), Size(1920, 1080),
  ])
  func aFailedRowStaysInViewOnEveryScreen(size: Size) throws {
    let rows = (1...200).map { "@plan r\($0)\n" }.joined() + "@task r200\n5\n@task r100\n@fail"
    let picture = try frame(rows, size: size)
    let red = RGB(0xFF, 0x75, 0x6B)
    func hasRed(row y: Int) -> Bool {
      (0..<size.width).contains { picture[$0, y].distance(to: red) < 9 }
    }
    #expect((0..<size.height).contains { hasRed(row: $0) })
  }

  @Test func theRendererIsSentNoMoreForRowsOutOfSight() {
    let sizes = [50, 256].map { count in
      let rows = (100..<100 + count).map { "@plan r\($0)\n" }.joined()
      var wire = WireWriter()
      screen(after: rows).write(to: &wire)
      return wire.bytes.count
    }
    #expect(sizes[0] == sizes[1])
  }

  @Test func theTextViewTellsEachRowsNewsOnceAndFitsItsLine() {
    var view = TextView(settings())
    var board = Board()
    _ = board.takeMilestones()
    func news(after input: String) -> [String] {
      board.take(events(input))
      return view.news(of: board.takeMilestones(), leadingTo: Screen(board))
        + view.news(in: Screen(board))
    }
    let first = "@title Setup\n@plan a Fetch\n@task b Write\n50% \u{1B}[2Jbig\u{9B}2J file\n"
    #expect(news(after: first) == ["Setup", "[ ] Fetch", "[>] Write"])
    let line = view.progressLine(of: Screen(board), at: 0, columns: 80)
    #expect(line.hasPrefix("[####............] 25% Write 50% big"))
    #expect(line.unicodeScalars.allSatisfy { $0.properties.generalCategory != .control })
    #expect(view.progressLine(of: Screen(board), at: 0, columns: 12).count == 11)
    let twice = ["[>] Fetch", "[!] Fetch: Failed: No", "[>] Fetch", "[!] Fetch: Failed: No"]
    #expect(news(after: "@task a\n@fail No\n@task a\n5\n@fail No") == twice)
    #expect(news(after: "@reset\n@fail A\n@reset\n@done B\n@reset") == ["Failed: A", "Done: B"])
  }
}
