import Formats
import Model
import Testing

private struct Layout {
  var version: UInt32
  var greets: Bool
  var isPacked: Bool

  static let all = [
    Layout(version: 0, greets: false, isPacked: false),
    Layout(version: 0, greets: false, isPacked: true),
    Layout(version: 0x10000, greets: false, isPacked: false),
    Layout(version: 0x20000, greets: true, isPacked: false),
    Layout(version: 0x20000, greets: true, isPacked: true),
  ]

  var greeting: [UInt8] { greets ? [0, 0, 2, 0] + "ACK\0".utf8 : [] }

  /// The offsets are those of SWUpdate's `progress_msg`.
  func record(
    _ status: UInt32, download: UInt32 = 0, step: UInt32 = 0, of steps: UInt32 = 0,
    percent: UInt32 = 0, info: String = "", fill: UInt8 = 0
  ) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: isPacked ? 2408 : 2416)
    let shift = isPacked ? 4 : 0
    bytes.replaceSubrange(36 - shift..<356 - shift, with: [UInt8](repeating: fill, count: 320))
    bytes.replaceSubrange(364 - shift..<364 - shift + info.utf8.count, with: info.utf8)
    let fields = [
      (0, version), (4, status), (8, download), (24 - shift, steps), (28 - shift, step),
      (32 - shift, percent), (360 - shift, UInt32(info.utf8.count)),
    ]
    for (offset, value) in fields {
      withUnsafeBytes(of: value) { bytes.replaceSubrange(offset..<offset + 4, with: $0) }
    }
    return bytes
  }

  func events(_ records: [[UInt8]]) -> [Event] {
    var splitter = SWUpdateRecordSplitter()
    var progress = SWUpdateProgress()
    var found = [Event]()
    splitter.feed((greeting + records.joined())[...]) {
      progress.read($0, at: 0) { found.append($0) }
    }
    return found
  }
}

@Suite struct UpdaterTests {
  @Test(arguments: 0..<5) func stepsMakeOneBarInEveryLayout(index: Int) {
    let layout = Layout.all[index]
    let found = layout.events([
      layout.record(1, of: 2), layout.record(8, step: 1, of: 2, percent: 50),
      layout.record(8, step: 2, of: 2, percent: 50),
      layout.record(2, step: 3, of: 2), layout.record(3, step: 3, of: 2), layout.record(6),
    ])
    #expect(
      found == [.commandStarted, .progress(Position(0.25)), .progress(Position(0.75)), .done()])
  }

  @Test(arguments: 0..<5) func aFirstRecordWithoutStepsHasItsInfoRead(index: Int) {
    let layout = Layout.all[index]
    #expect(layout.events([layout.record(4, info: #"{"6": { "id" : "7"}}"#)]) == [])
    #expect(layout.events([layout.record(4, info: "No space")]).last == .fail("No space"))
  }

  @Test(arguments: 0..<5) func anUpdateUnderWayIsPickedUp(index: Int) {
    let layout = Layout.all[index]
    let found = layout.events([
      layout.record(8, step: 2, of: 4, percent: 50, fill: 65),
      layout.record(4, info: #"{"0": {"error": "No space left"}}"#),
    ])
    #expect(found == [.commandStarted, .progress(Position(0.375)), .fail("No space left")])
  }

  /// The escapes are those of RFC 8259.
  @Test(arguments: [
    (#"{"error": "cannot open \"a b\" for \\ writing"}"#, #"cannot open "a b" for \ writing"#),
    (#"{"a key that is longer than its value": "No space"}"#, "No space"),
    (#"{"0": ["x", {"text": "caf\u00e9 \ud83d\ude00\nis\/shut"}], "level": 1}"#, "café 😀 is/shut"),
    (#"{"error": "No space", "detail": "this one is cut sho"#, "No space"),
    (#"{"error": "\u001b[2J wiped"}"#, " wiped"),
    (#"{"source": "downloader"}"#, nil), ("{", nil), ("Plain", "Plain"),
    (#"{"error": "C:\dir is missing"}"#, #"C:\dir is missing"#),
    (#"{"error": "this one is cut sho"#, "this one is cut sho"),
  ])
  func theCauseOfAFailureIsReadAsJSON(info: String, cause: String?) {
    let layout = Layout.all[0]
    #expect(layout.events([layout.record(4, info: info)]) == [.commandStarted, .fail(cause)])
  }

  @Test func downloadAndStepsAreJoined() {
    let layout = Layout.all[0]
    let found = layout.events([
      layout.record(5, download: 50), layout.record(1, of: 1), layout.record(5, download: 100),
      layout.record(8, step: 1, of: 1, percent: 50),
    ])
    #expect(found.positions.map(\.share) == [0.25, 0.5, 0.75])
  }

  @Test func theBarDoesNotGoBackWhenADownloadIsReportedLate() {
    let layout = Layout.all[0]
    let found = layout.events([
      layout.record(1, of: 1), layout.record(8, step: 1, of: 1, percent: 50),
      layout.record(5, download: 10),
    ])
    #expect(found.positions.map(\.share) == [0.5, 0.5])
  }

  @Test(arguments: 0..<5) func badRecordsMoveNothing(index: Int) {
    let layout = Layout.all[index]
    let start = layout.record(1, of: 2)
    let bad = [
      [layout.record(8, step: 1, of: 0, percent: 50)],
      [layout.record(8, step: 1, of: 2, percent: 101)],
      [layout.record(8, step: 0, of: 2), layout.record(99, step: 1, of: 2, percent: 5)],
      [Array(layout.record(8, step: 1, of: 2, percent: 50).prefix(1000))],
      [[UInt8](repeating: 0xFF, count: 9000)],
    ]
    for records in bad { #expect(layout.events([start] + records) == [.commandStarted]) }
  }

  @Test func namesThatAreNotUTF8StillFitTheLog() {
    // Each bad byte becomes a character of three.
    let layout = Layout.all[0]
    let names = layout.events([layout.record(2, step: 1, of: 1, fill: 0xFF)]).compactMap {
      if case .log(let name) = $0 { name } else { nil }
    }
    #expect(names == [String(repeating: "\u{FFFD}", count: 256 / 3)])
  }

  @Test func raucsFailureFreezesTheBar() {
    var rauc = RAUCProgress()
    var found = [Event]()
    rauc.progress(percent: 100, message: "Installing done.") { found.append($0) }
    rauc.operation("installing") { found.append($0) }
    for (percent, text) in [
      (20.0, "Checking"), (40, "Checking failed."), (100, "Installing failed."),
    ] {
      rauc.progress(percent: percent, message: text) { found.append($0) }
    }
    rauc.error("bad signature")
    rauc.completed(succeeded: false) { found.append($0) }
    #expect(
      found == [.commandStarted, .progress(Position(0.2), "Checking"), .fail("bad signature")])
  }
}
