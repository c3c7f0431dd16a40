import Foundation
import Rig
import Testing

@Suite struct PipeTests {
  let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test func parsePrintsOneJSONObjectAnUpdate() throws {
    let lines = try box.run(
      #"printf '# "a\\b"\nnoise\n@step 2/4\n50%%\n@done\n' | vitrine parse --title T"#
    ).lines
    let objects = try lines.map {
      try #require(try JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any])
    }
    #expect(objects.map { $0["state"] as? String } == ["busy", "busy", "running", "done"])
    #expect(objects.map { $0["overall"] as? Double } == [0, 0.25, 0.375, 1])
    #expect(objects[0]["value"] is NSNull && objects[2]["value"] as? Double == 0.5)
    #expect(objects[3]["message"] as? String == #""a\b""# && objects[3]["title"] as? String == "T")
  }

  @Test(arguments: [
    ("echo 100 | vitrine --output none", 0, ""), ("echo @fail | vitrine --output none", 1, ""),
    ("vitrine --titel x", 2, "did you mean '--title'?"),
    ("vitrine ./install.sh", 2, "'vitrine run --"), ("vitrine -- true", 2, "'vitrine run --"),
    ("vitrine run --record -- true", 2, "--record needs a value"),
    ("vitrine --total 0", 2, "bad value '0' for --total"),
    ("vitrine rendr", 2, "did you mean 'render'?"), ("vitrine render", 2, "-o FILE.png"),
    ("vitrine --format x", 2, "one of auto"),
    ("vitrine --step 3/2", 2, "such as 2/5"),
    ("vitrine render -o x.png --set bar.color=x", 2, "bad value 'x'"),
    ("vitrine render -o no/x.png", 2, "cannot write no/x.png"),
    ("vitrine --output none --set bar.color=x", 0, "bad value 'x'"),
    ("vitrine --output drm:./none --require-display", 3, "no display"),
  ])
  func exitStatusAndMessage(command: String, status: Int, message: String) throws {
    let result = try box.run(command)
    #expect(
      result.status == status
        && (message.isEmpty ? result.errors.isEmpty : result.errors.contains(message)),
      "\(result.errors)")
  }

  @Test func parseHasTheOptionalFieldsOnlyWhereTheyApply() throws {
    let objects = try box.run(
      "printf '%s\\n' @busy '@step 2/4' '@info A: b' '@image /p' @hide 5000 | vitrine parse"
    ).lines.map {
      try #require(try JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any])
    }
    #expect(Set(objects[0].keys) == ["value", "overall", "state", "title", "message"])
    let last = try #require(objects.last)
    #expect(last["step"] as? Int == 2 && last["steps"] as? Int == 4)
    #expect(last["info"] as? [String: String] == ["A": "b"])
    #expect(last["image"] as? String == "/p")
    #expect(last["hidden"] as? Bool == true)
    #expect(last["bytes"] as? Int == 5000)
  }

  @Test(arguments: ["4G", "4GiB", "4GB", "4096kB", "4096k"])
  func aTotalCountsAsItDoesInDd(total: String) throws {
    // numfmt writes dd's `4GB` as `4G`, and its `4G` as `4Gi`.
    let isDecimal = total.hasSuffix("B") && !total.hasSuffix("iB")
    let figure = total.uppercased().prefix { $0 != "I" && $0 != "B" } + (isDecimal ? "" : "i")
    let line = try box.sh(
      "echo $(($(numfmt --from=auto \(figure)) / 2)) | vitrine parse --total \(total)")
    #expect(line.contains("\"overall\":0.5,"))
  }

  @Test func aWarningCannotCarryATerminalEscape() throws {
    let errors = try box.run(#"vitrine "--$(printf '\033[2J\302\233')""#).errors
    #expect(errors.contains("--?[2J?"))
  }

  @Test func aFailureHasAHoldOfItsOwn() throws {
    let show = "vitrine --output none --hold-failed forever"
    try box.sh("echo @done | \(show); echo @fail | \(show) & rests $!")
  }

  @Test func withNoDisplayItSaysSoOnceAndDrains() throws {
    let result = try box.run(
      """
      has_tried_again() { [ $(grep -c /none trace) -ge 3 ]; }
      (seq 300000; echo $? >status; await has_tried_again) | strace -f -e trace=openat -o trace vitrine --output drm:./none
      """)
    #expect(
      result.status == 0 && result.errors.split(separator: "\n").count == 1
        && result.errors.contains("no display"))
    #expect(try box.sh("cat status") == "0")
  }

  @Test func onATerminalItSaysWhatItWaitsFor() throws {
    #expect(
      try box.sh("script -qec 'vitrine --output none' /dev/null").contains("waiting for progress"))
  }

  @Test func pngOutputIsWhatRenderDraws() throws {
    let result = try box.run(
      "printf '10\\n75%% Écriture Запись\\n' | vitrine --output png:a.png --size 320x240 --stats --rotate 90"
    )
    #expect(
      try box.picture("a.png") == box.render("75% Écriture Запись", "--size 320x240 --rotate 90"))
    let statistics = try #require(
      try JSONSerialization.jsonObject(with: Data(result.errors.utf8)) as? [String: Double])
    #expect(
      Set(statistics.keys) == [
        "frames", "missed", "damaged_pixels", "first_frame_ms", "frame_us_p50", "frame_us_p99",
      ])
    #expect(statistics["damaged_pixels"]! >= 320 * 240)
  }

  @Test(arguments: [90, 180, 270]) func rotationIsClockwise(degrees: Int) throws {
    let upright = degrees == 180 ? "322x241" : "241x322"
    try box.sh("echo 40% Up | vitrine render -o a.png --size \(upright)")
    #expect(
      try box.render("40% Up", "--size 322x241 --rotate \(degrees)")
        == box.picture("a.png", operations: "-rotate \(degrees)"))
  }

  @Test func junkAndAnEndlessLineFitInLittleMemory() throws {
    let result = try box.run(
      "ulimit -d 8000; (head -c 100000000 /dev/zero | tr '\\0' 7; echo; gzip -c <\"$PROJECT/.build/vitrine\"; printf '\\n@reset\\n42\\n') | vitrine parse"
    )
    #expect(result.status == 0 && result.lines.last?.contains("\"overall\":0.42,") == true)
  }

  @Test(arguments: ["KILL", "STOP", "SEGV", "ILL"])
  func aBrokenRendererIsReplacedAndInputIsStillDrained(signal: String) throws {
    try box.sh(
      """
      (echo 10; await test -e go; seq 500000 | sed 's/$/ x/'; echo $? >status; echo 60) | vitrine --output png:a.png --size 320x240 2>errors &
      await test -e a.png
      kill -\(signal) $(pgrep -P $!)
      await grep -q 'starting another' errors
      touch go; wait $!
      """)
    #expect(
      try box.sh("cat status") == "0" && box.picture("a.png") == box.render("60", "--size 320x240"))
  }

  @Test func restartsAreBounded() throws {
    try box.sh(
      """
      (await test -e go; echo 50) | vitrine --output none 2>errors &
      is_over() { pkill -KILL -P $! || :; grep -q 'without a picture' errors; }
      await is_over; touch go; wait $!
      """)
    #expect(try box.sh("grep -c 'starting another' errors") == "5")
  }

  @Test func closedStreamsAndNoForkWork() throws {
    try box.sh("echo 60 | vitrine --output png:a.png --size 320x240 --set no=1 >&- 2>&-")
    #expect(try box.picture("a.png") == box.render("60", "--size 320x240"))
  }

  @Test func aProducerOutlivesItsQuit() throws {
    try box.sh(
      "(echo @quit; await test -e go; seq 100000; echo $? >status) | { vitrine --output none; touch go; }"
    )
    #expect(try box.sh("cat status") == "0")
  }

  @Test func demoWritesAnAnimationWhereThereIsNoDisplay() throws {
    #expect(
      try box.sh("vitrine demo --output drm:./none --size 320x240").contains("vitrine-demo.png"))
    #expect(try box.read("vitrine-demo.png").ranges(of: Data("fcTL".utf8)).count > 100)
    #expect(try box.picture("vitrine-demo.png").width == 320)
  }

  @Test func aSignalEndsTheDemosRecording() throws {
    let result = try box.run(
      """
      vitrine demo --output drm:./none --size 8192x8192 2>errors &
      is_recording() { [ $(awk '/VmRSS/ { print $2 }' /proc/$!/status) -gt 100000 ]; }
      await is_recording; kill $!; wait $!
      """)
    #expect(result.status == 128 + SIGTERM && !box.exists("vitrine-demo.png"))
  }

  @Test func theTestedProgramIsTheStaticFile() throws {
    let headers = try box.sh("readelf -l $(command -v vitrine)")
    #expect(headers.contains("LOAD") && !headers.contains("INTERP"))
  }

  @Test func checkReadsEveryFileThatItIsGiven() throws {
    try box.sh("echo bar.colour=1 >bad; : >good")
    let statuses = try ["--config bad good", "--config good bad", "--config good good"].map {
      try box.run("vitrine check " + $0).status
    }
    #expect(statuses == [2, 2, 0])
  }

  /// Runs the page's `sh` blocks one after another, in an empty folder.
  @Test func theWalkThroughWorks() throws {
    try box.sh(
      """
      mkdir empty; cd empty
      sed -n '/^```sh$/,/^```$/p' $PROJECT/docs/walkthrough.md | grep -v '^```' >../steps
      sh -e ../steps
      """, within: 300)
    let pictures = try ["preview", "done", "failed"].map { try box.picture("empty/\($0).png") }
    // The default colours of success and failure.
    let greens = pictures.map { $0.count(of: RGB(0x42, 0xD7, 0x8C), tolerance: 12) > 100 }
    let reds = pictures.map { $0.count(of: RGB(0xFF, 0x75, 0x6B), tolerance: 12) > 100 }
    #expect(greens == [false, true, false] && reds == [false, false, true])
  }

  @Test func theReferencePageIsCurrent() throws {
    #expect(
      try box.run("vitrine keys | cmp - $PROJECT/docs/settings-reference.md").status == 0,
      "run 'make docs'")
  }

  @Test func aSoakLeavesMemoryAndDescriptorsFlat() throws {
    // Both processes' heaps are read after a tenth of the updates, and again after all of them.
    let lines = try box.sh(
      """
      vitrine --listen --output png:a.png --size 320x240 --set bar.easing=none --log 3 &
      await test -p fifo
      measure() { vitrine send --wait 1; for p in $! $(pgrep -P $!); do echo $(awk '/RssAnon/ { print $2 }' /proc/$p/status) $(ls /proc/$p/fd | wc -l); done; }
      flood() { seq $1 $2 | awk '{ print $1 % 100 "% Пакет " $1 }' >fifo; }
      flood 1 1000000; measure; flood 1000001 10000000; measure
      """, within: 400
    ).split(separator: "\n").map { $0.split(separator: " ").map { Int($0)! } }
    for (before, after) in zip(lines[..<2], lines[2...]) {
      #expect(after[0] <= before[0] + 200 && after[1] == before[1], "\(lines)")
    }
  }
}

@Test func aLogoThatMovesNeedsItsFileNoMore() throws {
  let box = try Sandbox()
  try box.sh(
    """
    convert rose: logo.png; (seq 7 | sed 's/^/@plan row/'; echo @done) >plan
    (echo '10% A'; cat plan) >lines
    flags='--size 640x480 --set logo.image=logo.png --set logo.width=40px'
    vitrine --output png:wanted.png $flags <lines
    (echo '10% A'; await test -e found.png; rm logo.png; cat plan) | vitrine --output png:found.png $flags
    """)
  #expect(try box.picture("found.png") == box.picture("wanted.png"))
}

@Test func aFloodOfValuesEndsAsItsLastLinesSay() throws {
  let box = try Sandbox()
  try box.sh(
    """
    values() { seq 9000 | awk '{ print $1 % 70 }'; }
    (echo '5% Old'; values; echo '@step 2/2'; values; echo '30% New'; echo 20) >lines
    vitrine --listen --daemon --output none; vitrine <lines
    """)
  let status = try box.status()
  #expect(status.message == "New" && status.overall == 0.6)
  let flags = "--size 320x240 --set bar.monotonic=yes"
  try box.sh(
    "(seq 9000 | awk '{ print $1 % 70 }'; echo 20) >lines; vitrine --output png:a.png \(flags) <lines"
  )
  #expect(try box.picture("a.png") == box.render("69", flags))
}
