import Formats
import Model
import Rig
import Testing
import Wire

@Suite struct LineTests {
  @Test(arguments: [
    ("42", 0.42), ("42.5", 0.425), ("42,5", 0.425), ("4.2e1", 0.42), ("+42", 0.42), ("042", 0.42),
    ("42.", 0.42),
    (".5", 0.005), ("42%", 0.42), ("42 %", 0.42), ("3/8", 0.375), ("3 / 8", 0.375), ("250", 1),
    ("1000", 1),
    ("\u{FEFF}42\r\n", 0.42), ("  42\t", 0.42), ("\u{1B}[32m42\u{1B}[0m", 0.42),
    ("10\r20\030", 0.3),
    ("PROGRESS 42", 0.42), ("@step 2/5\n50", 0.3), ("@span 10 80\n50", 0.45), ("@step 2/5", 0.2),
    ("80\n20", 0.2),
  ])
  func aValueMovesTheBar(line: String, overall: Double) {
    #expect(abs(work(after: line).overall - overall) < 1e-12)
  }

  @Test(arguments: [
    "NaN", "inf", "-inf", "1e999", "1/0", "0/0", "-5", "-5%", "42abc", "42 apples", "0x10", "1.2.3",
    "2024-01-05", "1/2/2024",
    "12:30", "%", ".", "@step 6/5", "@step 0/0", "@span 80 10", "@stepper 1/2", "@unknown", "QUIT",
    "exit", "hello 50%",
    "@step 99999999999999999999/1", String(repeating: "1", count: 5000),
    String(repeating: "0", count: 5000) + "x",
  ])
  func otherLinesDoNothing(line: String) { #expect(events(line) == []) }

  @Test func totalsAndAmounts() {
    #expect(work(after: "0.25", total: 1).overall == 0.25)
    #expect(work(after: "42%", total: 1).overall == 0.42)
    #expect(work(after: "6442450944", total: 8_589_934_592).overall == 0.75)
    let amount = work(after: "30\n6442450944")
    #expect(amount.overall == 0.3 && amount.status == .busy && amount.bytes == 6_442_450_944)
  }

  @Test(arguments: [
    "# Writing", "#Writing", "@message Writing", "MSG Writing", "42% Writing", "3/8 Writing",
    "@busy Writing", "@step 1/2 Writing", "\r42% Writing",
  ])
  func messages(line: String) { #expect(work(after: line).message == "Writing") }

  @Test func linesEndedByCRMeanTheSameAsByLF() {
    let lines = ["10", "20% a", "# b", "30% c", "@step 2/3", "42% d", "50%", "60%"]
    #expect(events(lines.joined(separator: "\r")) == events(lines.joined(separator: "\n")))
  }

  @Test func textStaysText() {
    #expect(
      work(after: "# %s%n \u{1B}]0;title\u{7}$(x)\u{7}\u{9B}\u{202E}!").message == "%s%n $(x)!")
    #expect(events([[0x23, 0x61, 0xFF, 0x62]]) == [.message("a\u{FFFD}b")])
    #expect(
      work(after: "# " + String(repeating: "é", count: 9000)).message
        == String(repeating: "é", count: 512))
  }

  @Test func directionMarksLoseNoLineAndStayInItsText() {
    #expect(work(after: "\u{200F}42%\u{200F} a\u{2028}b") == work(after: "42% a b"))
    #expect(work(after: "\u{2067}@fail\u{61C} a") == work(after: "@fail a"))
    #expect(work(after: "# א \u{202A}+9 1\u{202C}").message == "א \u{202A}+9 1\u{202C}")
  }

  @Test func onlyAVerdictIsAnOutcome() {
    #expect(work(after: "").status == .busy)
    #expect(work(after: "100").status == .running)
    #expect(work(after: "@step 2/2\n100").status == .running)
    #expect(work(after: "@done").status == .done)
    let failed = work(after: "40\n@fail Disk full\n90% Writing\n@done")
    #expect(failed.status == .failed && failed.overall == 0.4 && failed.message == "Disk full")
    let fresh = screen(after: "@title T\n40% x\n@fail\n@reset")
    #expect(
      fresh.status == .busy && fresh.work.overall == 0 && fresh.title == "T"
        && fresh.work.message == "")
  }

  @Test func monotonicIgnoresLowerValues() {
    var state = ProgressState(isMonotonic: true)
    for event in events("80\n20") { state.apply(event, at: 0) }
    #expect(state.whole.overall == 0.8)
  }

  @Test func infoRowsAreReplacedRemovedAndBounded() {
    let rows = screen(
      after:
        "@info A: 1\n@info B: http://x:80\n@info A: 2\n@info C: 3\n@info C\n@info D: 4\n@info E: 5\n@info F: 6"
    ).info
    #expect(rows.map { "\($0.name)=\($0.text)" } == ["A=2", "B=http://x:80", "D=4", "E=5", "F=6"])
    let many = screen(after: (1...20).map { "@info \($0): a\n" }.joined()).info
    #expect(many.map(\.name) == (1...16).map(String.init))
  }

  @Test func quitCountsOnlyOnAFIFOOrByName() {
    func directives(_ text: String, _ plain: Decoder) -> [Directive] {
      var found: [Directive] = []
      var decoder = plain
      decoder.obey = { found.append($0) }
      decoder.feed(Array(text.utf8)[...]) { Issue.record("\($0)") }
      return found
    }
    #expect(directives("QUIT\0exit\nexit 1\n", Decoder(isFIFO: true)) == [.quit, .quit])
    #expect(directives("QUIT\n", Decoder(format: .psplash)) == [.quit])
    #expect(directives("QUIT\n@release X\n", Decoder()) == [.release(connector: "X")])
  }

  @Test(arguments: 0..<20) func splittingChangesNothing(seed: Int) {
    var random = Seeded(seed)
    let words = [
      "42", "%", " ", "\r", "\n", "\0", "# é", "@step 1/3", "\u{1B}[1m", "\u{1B}]9;4;1;50\u{7}",
      "\u{FEFF}", "XXX\n", "3/8", ".5", "\u{8}",
      "\r###   5.0%", "\r1024 bytes copied, 1 s, 1 kB/s", "text", "\r 19%|#  | 5/9 [00:01<00:02]",
    ]
    let bytes = Array((0..<200).map { _ in words.randomElement(using: &random)! }.joined().utf8)
    #expect(events(bytes.map { [$0] }, others: true) == events([bytes[...]], others: true))
  }

  @Test func everyEventAndStateSurvivesTheWire() {
    let all: [Event] =
      events(
        "42% a\n5000\n@title t\n@info n: v\n@image /p\n@hide\n@show\n@reset\n@plan a:2 A\n@task a\n@skip s\n@task\n@qr q\n@done d\n@busy\n@span 1 2\n@step 2/3 s\n@fail"
      )
      + [
        .log("l"), .commandStarted, .work(.commandSucceeded, nil),
        .work(.commandFailed(status: 3, lastLines: ["x", "y"]), "m"), .row(id: "a", .busy, "b"),
      ]
    var board = Board()
    for event in all {
      #expect(Request(Request.event(event).bytes) == .event(event))
      #expect(Request(Request.event(event).bytes.dropLast()) == nil)
      board.take([event])
      var writer = WireWriter()
      Screen(board).write(to: &writer)
      var reader = WireReader(writer.bytes[...])
      #expect(Screen(from: &reader) == Screen(board))
    }
  }

  @Test(arguments: [
    ("10% Files: 50% (5/10)", 0.1), ("1/4 Receiving objects:  50% (5/10)", 0.25),
    ("20% copied 1,234  42%  1.2MB/s    0:00:01", 0.2),
  ])
  func figuresInAMessageAreNoToolsRecord(line: String, share: Double) {
    let message = String(line.drop { $0 != " " }.dropFirst())
    #expect(events(line + "\n") == [.progress(Position(share), message)])
    #expect(events("# " + message + "\n") == [.message(message)])
  }
}
