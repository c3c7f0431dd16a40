import Foundation
import Rig
import Testing

/// Input and settings that pass the limits of docs/limits.md.
@Suite struct LimitTests {
  let box: Sandbox

  init() throws { box = try Sandbox() }

  private static func many(_ text: String, _ count: Int) -> String {
    String(repeating: text, count: count)
  }

  /// Each is near 1 MiB, and shaped so that work or memory that grew faster than the file would
  /// never end. The complaint is empty where the file is valid.
  private static let hugeSettings: [String: (text: String, complaint: String)] = [
    "unknown keys": (many("a=b\n", 260_000), "a.conf:1: unknown key 'a'"),
    "a long key": (many("_", 1_000_000) + "=1", "-…'"),
    "a long value": ("bar.color=" + many("f", 1_000_000), "f…' for bar.color: expected"),
    "a long section": ("[\(many("s", 500_000))]\n" + many("a=1\n", 120_000), "at most 256 bytes"),
    "outputs": ((1...40_000).map { "output.c\($0).rotate=90\n" }.joined(), "more than 64 outputs"),
    "fonts": ("text.font=" + many("a.otf,", 100_000), "expected at most 256 paths"),
    "placeholders": ("words.step=" + many("{step}", 170_000), ""),
    "colours": ("retro.border-color=" + many("#123 ", 200_000), ""),
    "too large": (many("#", 1 << 20) + "\n", "File too large"),
  ]

  @Test(arguments: hugeSettings.keys.sorted())
  func aHugeSettingsFileNeverHoldsUpTheJob(kind: String) throws {
    let (text, complaint) = try #require(Self.hugeSettings[kind])
    try box.write("a.conf", text)
    let result = try box.run(
      "ulimit -d 200000; vitrine run --config a.conf --step 1/2 --output png:a.png -- echo ran")
    #expect(result.status == 0 && result.output == "ran\n" && box.exists("a.png"))
    #expect(complaint.isEmpty ? result.errors.isEmpty : result.errors.contains(complaint))
    #expect(result.errors.split(separator: "\n").count <= 20)
  }

  @Test(arguments: [
    ("@info a: ", 256 - 3, "@info row is longer than 256 bytes"),
    ("@title ", 1020, "limit of 1024 bytes"), ("42% ", 1020, "limit of 1024 bytes"),
    ("other ", 4096 - 6, "longer than 4096 bytes"),
  ])
  func aLinePastALimitIsNamedOnce(start: String, room: Int, complaint: String) throws {
    try box.write("fits", start + Self.many("x", room) + "\n50\n")
    try box.write("past", Self.many(start + Self.many("x", room + 5) + "\n", 3) + "50\n")
    #expect(try box.run("vitrine parse <fits").errors == "")
    let result = try box.run("vitrine parse <past")
    #expect(result.errors.contains(complaint) && result.errors.split(separator: "\n").count == 1)
    #expect(result.status == 0 && result.lines.last?.contains("\"overall\":0.5,") == true)
  }

  @Test func aListenerAndSendNameALongRowToo() throws {
    let row = "@info a: " + Self.many("x", 300)
    try box.sh(
      """
      vitrine --listen --output none 2>errors &
      await test -p fifo; echo '\(row)' >fifo; await grep -q '256 bytes' errors
      """)
    let result = try box.run("vitrine send --strict '\(row)'")
    #expect(result.status == 1 && result.errors.contains("256 bytes"))
  }

  @Test(arguments: ["parse", "render -o a.png", "--output none"])
  func aSeventeenthRowIsNamed(command: String) throws {
    let result = try box.run("printf '@info %s: a\\n' $(seq 17) | vitrine \(command)")
    #expect(result.status == 0 && result.errors.contains("no room for '@info 17'"))
  }

  @Test func aFloodOfReleasesCannotCrowdOutTheLastOne() throws {
    let result = try box.run(
      """
      vitrine --listen --output png:a.png --size 64x64 &
      await test -e a.png; { seq 40 | sed 's/^/@release /'; echo @release; } >lines; cat lines >fifo; wait $!
      """)
    #expect(result.status == 0 && result.errors.contains("more than 16 @release"))
  }

  @Test func aWrappedCommandsLongLinesAreNotRemarkedOn() throws {
    let result = try box.run("vitrine run --output none -- printf '%9000d\\n' 1")
    #expect(result.bytes.count == 9001 && result.errors == "")
  }
}
