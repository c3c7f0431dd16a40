import Formats
import Foundation
import Model
import Rig
import Testing

private let folder = Project.root + "/Tests/Captures/"

private func bytes(of name: String) throws -> [UInt8] {
  Array(try Data(contentsOf: URL(fileURLWithPath: folder + name)))
}

private func rows(of table: String) -> [[String]] {
  let text =
    (try? String(contentsOfFile: folder + table, encoding: .utf8))
    ?? "\nthe table is missing\t\t\t\t"
  return text.split(separator: "\n", omittingEmptySubsequences: false).dropFirst().filter {
    !$0.isEmpty
  }.map { $0.components(separatedBy: "\t") }
}

/// The name of the format that reads a capture, whose own name starts with that of its tool.
private func formatName(ofCapture file: String) -> String {
  let tool = file.replacing("busybox-", with: "").components(separatedBy: "-")[0]
  let others = ["gauge": "dialog", "qemu": "qemu-img", "sftp": "scp", "unsquashfs": "mksquashfs"]
  return others[tool] ?? tool
}

private func expectSameWhereverSplit(_ all: [UInt8], total: Double? = nil) {
  let whole = events([all[...]], total: total, others: true)
  #expect(events(all.map { [$0] }, total: total, others: true) == whole)
}

@Suite struct ToolTests {
  @Test(arguments: rows(of: "expected.tsv").map { [$0[0], $0[2], $0[3]] })
  func capture(row: [String]) throws {
    let all = try bytes(of: row[0])
    let name = formatName(ofCapture: row[0])
    let total = row[1].firstMatch(of: /total=(\d+)/).flatMap { Double($0.1) }
    // curl's first row is the same whether or not a length will follow.
    let expected =
      row[0] == "curl-nosize-a.txt" ? [0] : row[2].split(separator: ",").map { Double($0)! }
    for format in [Format.auto, try #require(Format.named(name))] {
      let found = events([all[...]], format: format, total: total).positions
      #expect(found.count == expected.count, "\(found.map(\.value))")
      #expect(
        zip(found, expected).allSatisfy { abs($0.value - $1) < 0.0001 }, "\(found.map(\.value))")
      #expect(found.map(\.share) == found.map(\.share).sorted(), "\(found.map(\.share))")
    }
    expectSameWhereverSplit(all, total: total)
  }

  @Test(arguments: rows(of: "expected.tsv").map { $0[0] })
  func aCaptureIsReadByNoOtherTool(file: String) throws {
    let all = try bytes(of: file)
    let own = formatName(ofCapture: file)
    let ownEvents = events([all[...]], format: .named(own)!, total: 1e9)
    // These formats take any number or percentage, and so are never chosen by `auto`.
    let general = ["auto", "lines", "dialog", "zenity", "percent", "pv", "rauc"]
    let readers = Format.names.filter { name in
      !general.contains(name) && !events([all[...]], format: .named(name)!, total: 1e9).isEmpty
    }
    #expect(
      readers.count == (general.contains(own) || ownEvents.isEmpty ? 0 : 1),
      "\(readers)")
    // Nothing but the tool's own reading moves the bar or sets the message.
    #expect(events([all[...]]) == events([all[...]], format: .named(own)!))
  }

  /// Other sizes, flags and locales. The table has a pattern that picks the tool's own figures
  /// out of the bytes, and what they are a part of.
  @Test(arguments: rows(of: "variants/expected.tsv"))
  func variant(row: [String]) throws {
    let all = try bytes(of: "variants/" + row[0])
    let text = String(decoding: all, as: UTF8.self)
    let pattern = try NSRegularExpression(pattern: row[1])
    let figures = pattern.matches(in: text, range: NSRange(text.startIndex..., in: text)).map {
      Double((text as NSString).substring(with: $0.range(at: 1)).replacing(",", with: "."))!
    }
    let whole = Double(row[2])!
    let found = events(
      [all[...]], format: .toolsOnly(program: "sh", isStderr: true),
      total: whole == 100 ? nil : whole
    )
    .positions.map(\.value)
    #expect(!figures.isEmpty && found.count == figures.count, "\(found) against \(figures)")
    #expect(
      zip(found, figures).allSatisfy { abs($0 - min(1, $1 / whole)) < 0.0001 },
      "\(found) against \(figures)")
    expectSameWhereverSplit(all)
  }

  @Test(arguments: [
    "curl-bar-nosize", "pv-nosize-p", "wget-dot-nosize", "wget-bar-nosize", "tqdm-nototal",
    "tqdm-bytes-nototal", "zstd-slow-stdin", "dd-gb",
  ])
  func anUnknownWholeIsBusy(name: String) throws {
    let found = events([try bytes(of: "variants/\(name).txt")[...]])
    #expect(!found.isEmpty)
    for event in found { if case .amount = event.change {} else { #expect(event == .busy()) } }
  }

  @Test(arguments: [
    "mke2fs-de", "mke2fs-fr", "mke2fs-tr", "mke2fs-zh", "mke2fs-big", "resize2fs-de",
    "resize2fs-zh", "resize2fs-grow", "git-zh", "git-ru",
  ])
  func phasesRiseToTheEndInAnyLanguage(name: String) throws {
    let shares = events([try bytes(of: "variants/\(name).txt")[...]]).positions.map(\.share)
    #expect(shares == shares.sorted() && shares.first! < 0.1 && shares.last! >= 0.8, "\(shares)")
  }

  @Test func toolsFollowOneAnotherInOneStream() throws {
    let streams = try [
      "curl-a", "git-a", "e2fsck-fd-a", "git-a", "git-a", "mke2fs-a", "mke2fs-a",
      "rsync-progress-a", "xz-a", "apt-a", "tqdm-a",
    ].map { try bytes(of: $0 + ".txt") }
    #expect(events(streams.map { $0[...] }) == streams.flatMap { events([$0[...]]) })
  }

  @Test func aRedrawnRecordShowsAtOnceButNeverHalfANumber() {
    var decoder = Decoder(total: 1000)
    var found = [Event]()
    decoder.feed(Array("\r50".utf8)[...]) { found.append($0) }
    #expect(found == [])
    decoder.feed(Array("0 bytes copied, 1 s, 0.5 kB/s".utf8)[...]) { found.append($0) }
    #expect(found.positions.map(\.value) == [0.5])
  }

  @Test func flashcpHasThreePhases() {
    let found = events(
      "Erasing blocks: 1/2 (50%)\rErasing blocks: 2/2 (100%)\nWriting data: 0k/64k (0%)\rWriting kb: 64/64 (100%) \nVerifying data: 64k/64k (100%)\n"
    ).positions
    #expect(
      found.map(\.value) == [0.5, 1, 0, 1, 1] && found.map(\.share) == found.map(\.share).sorted())
    #expect(found[1].share < 0.5 && found[4].share == 1)
  }

  @Test func raucsHundredAfterAFailureIsNoSuccess() {
    let failed = work(
      after:
        "installing\n  0% Installing\n 20% Checking bundle\n 40% Checking bundle failed.\n100% Installing failed.\nLastError: bad signature\nidle\n"
    )
    #expect(failed.status == .failed && failed.overall == 0.2 && failed.message == "bad signature")
    #expect(
      work(after: "  0% Installing\n100% Installing done.\nInstalling `/x` succeeded\n").status
        == .done)
  }

  @Test func mender() {
    #expect(
      events("Installing artifact...\n\r50%\r100%\r10%").positions.map(\.share) == [0.5, 1, 1])
    #expect(events("\r.....     -  50 %").positions.map(\.value) == [0.5])
    let ruler = "0%      50%      100%\n|" + String(repeating: "-", count: 33) + "|---|\n"
    #expect(
      events(ruler + String(repeating: ".", count: 35)).positions.map(\.value)
        == (0...35).map { Double($0) / 70 })
  }

  @Test func namesOfFilesAndRatiosAreNotProgress() {
    #expect(events("sending incremental file list\n50% off.png\n").isEmpty)
    #expect(events("50% off : 32.60%   (  9.23 MiB =>   3.01 MiB, x.zst) \n").isEmpty)
    #expect(
      events(
        "2024\n# a comment\n50% off.png\n3/8\n@done\n1 2 3 go\n[ 50%] Building\n",
        format: .toolsOnly(program: "sh", isStderr: true)
      ).isEmpty)
  }

  @Test func percentIsOnlyByName() {
    let line = "logo 50%.png: 12.5% copied\n"
    #expect(
      events(line).isEmpty
        && events(line, format: .named("percent")!).positions.map(\.value) == [0.125])
  }

  @Test func aStrayGaugeBlockEndsAfterSixteenLines() {
    let block = "XXX\n" + String(repeating: "text\n", count: 15)
    #expect(work(after: block + "@fail").status == .busy)
    #expect(work(after: block + "text\n@fail").status == .failed)
  }

  @Test func gaugeTextAndTerminalStates() {
    #expect(events("XXX\n10\nTwo\nlines\nXXX\n") == [.progress(Position(0.1), "Two lines")])
    #expect(work(after: "\u{1B}]9;4;2;30\u{1B}\\").status == .failed)
    #expect(work(after: "\u{1B}]9;4;1;30\u{7}\u{1B}]9;4;3\u{7}").status == .busy)
    #expect(events("\u{1B}]9;Hello 50%\u{7}").isEmpty)
  }
}
