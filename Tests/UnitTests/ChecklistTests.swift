import Formats
import Graphics
import Model
import Rig
import Scene
import Testing
import Wire

@Suite struct ChecklistTests {
  private func statuses(after input: String) -> String {
    let shown = state(after: input).resolved
    return ([shown.status.name] + shown.tasks.rows.map { $0.status.rawValue }).joined(
      separator: " ")
  }

  @Test func theBarIsTheWeightedMeanWhereDoneAndSkippedCountInFull() {
    let input =
      "@plan a:2\n@plan b\n@plan c:4\n@plan d\n@task a\n@done\n@task b\n@skip\n@task c\n25"
    #expect(state(after: input).resolved.overall == 0.5)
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
    #expect(events(line) == [.inTask(id: "a", .plan(weight: 2.5, "Write it"))])
  }

  @Test(arguments: ["@plan", "@plan a:x", "@plan a:-1", "@plan :3"])
  func aMistakenLineAddsNoRow(line: String) {
    var decoder = Decoder(format: .lines) { _ in }
    var count = 0
    decoder.feed(Array((line + "\n").utf8)[...]) { _ in count += 1 }
    #expect(count == 0)
  }

  @Test func row257IsRefusedAndTheOthersGoOn() {
    var full = state(after: (1...256).map { "@plan r\($0)" }.joined(separator: "\n"))
    #expect(full.apply(.inTask(id: "x", .begin()))?.contains("256 rows") == true)
    #expect(full.apply(.inTask(id: "r256", .done())) == nil && full.tasks.rows.count == 256)
    full.apply(.inTask(id: "x", .fail()))
    #expect(full.resolved.status == .failed)
  }

  @Test func aFailedRowIsAMarkWhileOthersRunAndThenTheFailureOfTheWhole() {
    let input = "@task a\n@fail No answer\n@task b\n10\n"
    #expect(state(after: input).forScreen.status == .running)
    let ended = state(after: input + "@done").forScreen
    #expect(ended.status == .failed && ended.cause == "No answer")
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
    let folded = state(after: lines.joined(separator: "\n")).forScreen.tasks.lines(atMost: limit)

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
    let sizes = [20, 256].map { count in
      let rows = (100..<100 + count).map { "@plan r\($0)\n" }.joined()
      var wire = WireWriter()
      state(after: rows).forScreen.write(to: &wire)
      return wire.bytes.count
    }
    #expect(sizes[0] == sizes[1])
  }

  /// A listener that is told a feeder's state only now and then must end with the same rows.
  @Test(arguments: 0..<300) func aFeedersStateHasTheEffectOfAllItsLinesOnRows(seed: Int) {
    var random = Seeded(seed)
    let lines = [
      "@task a", "@task b Bee", "@task c", "@plan a:3", "@plan c See", "10", "70% Writing", "@busy",
      "@done", "@fail", "@fail No", "@skip",
    ]
    let text =
      "@task a\n"
      + (0..<25).map { _ in lines.randomElement(using: &random)! }.joined(separator: "\n")
    var job = JobState()
    var board = JobBoard(ProgressState(), at: 0)
    board.add(JobID(1), Identity(role: .stream))
    func tell() { for update in job.takeUnsent() { _ = board.apply(update, from: JobID(1)) } }
    for (index, event) in routedEvents(text).enumerated() {
      _ = job.apply(Update(event, at: Double(index + 1)))
      if Int.random(in: 0..<8, using: &random) == 0 { tell() }
    }
    tell()
    func summary(_ state: ProgressState) -> [String] {
      state.tasks.rows.map { "\($0.id) \($0.text) \($0.weight) \($0.status)" }
    }
    #expect(summary(board.state) == summary(state(after: text)), "\(text)")
  }

  @Test func theTextViewTellsEachRowsNewsOnceAndFitsItsLine() {
    var view = TextView(settings())
    let first = "@title Setup\n@plan a Fetch\n@task b Write\n50% \u{1B}[2Jbig\u{9B}2J file\n"
    #expect(view.news(in: state(after: first), at: 0) == ["Setup", "[ ] Fetch", "[>] Write"])
    let line = view.progressLine(of: state(after: first), at: 0, columns: 80)
    #expect(line.hasPrefix("[####............] 25% Write 50% big"))
    #expect(line.unicodeScalars.allSatisfy { $0.properties.generalCategory != .control })
    #expect(view.progressLine(of: state(after: first), at: 0, columns: 12).count == 11)
    #expect(
      view.news(in: state(after: first + "@task a\n@fail No"), at: 1) == ["[!] Fetch: Failed: No"])
  }
}
