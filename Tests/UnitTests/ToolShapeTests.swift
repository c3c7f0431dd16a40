import Formats
import Model
import Testing

private let underRun = Format.toolsOnly(program: "sh", isStderr: true)

private func values(_ text: String, format: Format = underRun, total: Double? = nil) -> [Double] {
  events(text, format: format, total: total).positions.map(\.value)
}

private func shares(_ text: String) -> [Double] {
  events(text, format: underRun).positions.map { ($0.share * 1000).rounded() / 1000 }
}

/// Other versions, sizes and widths than those of the captures.
@Suite struct ToolShapeTests {
  @Test(arguments: [
    ("\r  0      0   0      0   0      0      0      0                              0\r", 0),
    ("\r  1 90.00G   1  1.00G   0      0  2.30M      0 11h 05m   07:24 10h 58m  2.30M\r", 0.01),
    ("\r  2 900.0G   2  18.0G   0      0  2.30M      0  4d 15h 2:13:00  4d 13h  2.30M\r", 0.02),
    ("[#123456 1.2GiB/2.4GiB(50%) CN:16 SD:3 DL:11MiB ETA:1m51s]\n", 0.5),
    ("\rProgress:  25.0%, ETA 01:04,  512 MiB written, speed  83.1 MiB/s", 0.25),
    ("\rKopiere 454 / 5340 Blöcke (9%)", 0.09),
    ("Transferred:   \t  1.006M / 3.799 MBytes, 26%, 1.0 MBytes/s, ETA 1s\n", 0.26),
    ("\r50% off.png  75%  448KB   1.2MB/s - stalled -", 0.75),
    ("\u{1B}8Receiving objects: 10% (3/30) -/s 0 bytes  \u{1B}8", 0.1),
    ("\u{1B}8Receiving delta parts: 1/3 1.0\u{A0}MB/4.0\u{A0}MB 600\u{A0}kB/s\u{1B}8", 0.25),
    ("   ━━━━━━━━━━ 512.0/1024.0 kB 1.7 MB/s  0:00:01\n", 0.5),
    ("\r   ━━━━╺━━━━━ 1/4 [numpy]\r", 0.25),
    ("\r[=/   ] 1000/4000  25%", 0.25),
    ("/usr/bin/shred: a (1): b: Durchgang 1/1 (random)...1,0GiB/4,0GiB 25%\n", 0.25),
    ("\rProgress:   1.0%, ETA 02 days,  512 MiB written, speed  83.1 MiB/s", 0.01),
    ("Transferred:   \t    6.128 MiB / 8.583 MiB, 71%, 3.162 MiB/s,\r\n", 0.71),
    ("\r   ━━━━╸━━ 1.0/2.5 1.1     eta 0:00:01\r\n  MB  MB/s\r\n", 0.4),
    ("(1/4) upgrading linux\n", 0.25),
    ("\r( 2/10) installing lib32-glibc      [#####-----]  50%\r", 0.15),
    (" 45% 3 - a" + String(repeating: "\u{8}", count: 10), 0.45),
  ])
  func oneRecord(text: String, value: Double) {
    for format in [underRun, .auto] {
      let found = values(text, format: format)
      #expect(found.count == 1 && abs(found[0] - value) < 1e-9, "\(found)")
    }
  }

  @Test func linesThatOnlyResembleAToolsAreLeftAlone() {
    #expect(values(" 42 00 00 00 00 00 00 00 1d 00 00 00 00 00 00 00\n").isEmpty)
    #expect(events("3/8 12:00:05 [copy] a\n") == [.progress(Position(0.375), "12:00:05 [copy] a")])
    let text = "Copying 3 / 8 files (40%)"
    #expect(
      events("\r42% \(text)\r# \(text)\n").suffix(2) == [
        .progress(Position(0.42), text), .message(text),
      ])
  }

  @Test func mendersLogDoesNotEndItsRowOfDots() {
    let dots = String(repeating: ".", count: 35)
    let log = "time=\"2026\" level=info msg=\"Wait...\"\n"
    let ruler = "0%   50%   100%\n|" + String(repeating: "-", count: 68) + "|\n"
    #expect(values(ruler + log + dots + log + dots + log) == (0...70).map { Double($0) / 70 })
  }

  @Test func ntfscloneScansTwiceForMetadata() {
    let scan = "Scanning volume ...\n 50.00 percent completed\r100.00 percent completed\n"
    #expect(shares(scan + "Accounting clusters ...\n" + scan) == [0.05, 0.1, 0.55, 1])
  }

  @Test func pacmanNamesThePackageAndItsHooksAreNoProgress() {
    #expect(events("(1/2) upgrading vim\n") == [.progress(Position(0.5), "upgrading vim")])
    #expect(events("(2/2) checking keys in keyring  [####] 100%\n(1/3) Arming it...\n").isEmpty)
  }

  @Test func recordsThatShareALineAreNotLostAtTheLimitOfALine() {
    let rclone = (1...200).map { "\($0) MiB / 200 MiB, \($0 / 2)%, 1 MiB/s, ETA 4s" }.joined()
    #expect(values(rclone) == (1...200).map { Double($0 / 2) / 100 })
    #expect(events([Array(rclone.utf8)[...]], others: true).count == 200)
  }

  @Test func flashromsStagesInBothLayouts() {
    let erase = String(repeating: "\u{8} \u{8}", count: 48)
    let newer =
      "Reading old flash chip contents... \n[READ: 50%]...\(erase)[READ: 100%]...done.\n"
      + "[READ: 100%][ERASE: 50%]...\(erase)[READ: 100%][ERASE: 100%][WRITE: 100%]...\n"
      + "Verifying flash... \n[READ: 100%]...VERIFIED.\n"
    #expect(shares(newer) == [0.1, 0.2, 0.2, 0.85, 1])
    #expect(shares("Reading flash... [READ] 50% complete... done.\n") == [0.5])
    #expect(shares("Verifying flash... [READ] 50% complete... ") == [0.5])
  }

  @Test func eachPassOfBadblocksFillsItsOwnPart() {
    func pass(_ label: String) -> String {
      let figures = " 50.00% done, 0:01 elapsed. (0/0/0 errors)"
      return label + figures + String(repeating: "\u{8}", count: figures.count) + "done    \n"
    }
    let compare = pass("Reading and comparing: ")
    #expect(shares(pass("Testing with pattern 0x00: ") + compare) == [0.25, 0.5, 0.75, 1])
    let random = pass("Testing with random pattern: ")
    #expect(shares(random + compare) == [0.25, 0.5, 0.75, 1])
    #expect(
      shares("Checking for bad blocks (non-destructive read-write test)\n" + random) == [0.5, 1])
    let all = ["aa", "55", "ff", "00"].map { pass("Testing with pattern 0x\($0): ") + compare }
    #expect(shares(all.joined()) == (1...16).map { (Double($0) * 62.5).rounded() / 1000 })
  }

  @Test func ffmpegsWholeIsTheTotalOrElseTheLongestInput() {
    let time = "size=   14kB time=00:00:30.00 bitrate=  48.2kbits/s\r"
    let inputs =
      "Input #0, wav\n  Duration: 00:02:00.00, a\nInput #1, wav\n  Duration: 00:01:00.00, a\n"
    let nextRun = "Input #0, wav\n  Duration: 00:01:00.00, a\n"
    #expect(values(inputs + time + nextRun + time) == [0.25, 0.5])
    #expect(values(inputs + time, total: 40) == [0.75])
    #expect(events(time).isEmpty)
  }

  @Test func aCursorEscapeEndsARecordUnlessItOnlyAligns() {
    #expect(
      values("10%\u{1B}[3D20%\u{1B}[G30%\u{1B}[1;1H40%", format: .auto) == [0.1, 0.2, 0.3, 0.4])
    #expect(events("# Mounting \u{1B}[60G[ OK ]\n") == [.message("Mounting [ OK ]")])
  }
}
