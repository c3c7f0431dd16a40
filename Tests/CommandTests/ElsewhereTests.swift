import Foundation
import Rig
import Testing

/// These test the ways to see a listener's state from elsewhere.
@Suite struct ElsewhereTests {
  let box: Sandbox
  let listen = "vitrine --listen --daemon --output png:a.png --size 320x240 --set text.estimate=no"

  init() throws { box = try Sandbox() }

  @Test func runsPipesAndSendEachConcludeOnlyTheirOwnRow() throws {
    try box.sh(
      """
      \(listen); vitrine send '@plan a:2' '@plan b' '@plan c' '@plan d' '@plan e:3'
      vitrine run --task a -- true; echo 50 | vitrine --task b; vitrine send --task c @skip
      vitrine run --task d -- false || :
      """)
    #expect(try box.status().rows == ["a done", "b running", "c skipped", "d failed", "e waiting"])
    #expect(try box.status().state == "failed")
    #expect(try box.status().overall == 3.5 / 8)
    try box.sh("vitrine run --task d -- true")
    #expect(try box.status().state == "running")
    try box.sh(
      """
      vitrine run --task e -- sh -c 'echo $$ >pid; exec sleep 99' & await test -s pid
      is_busy() { vitrine status | grep -q '"e","state":"busy"'; }; await is_busy
      kill -9 $! $(cat pid); ends $!
      """)
    #expect(try box.status().rows.last == "e failed")
  }

  @Test(arguments: [
    ("vitrine send --task a '@fail No' 60; vitrine send @done", "failed", ["a failed"]),
    ("vitrine send --task a @reset 40 @done", "running", ["a done"]),
    ("vitrine run --format lines -- sh -c 'echo @task a; exit 3'", "failed", ["a failed"]),
    (
      "vitrine run --task a -- sh -c 'vitrine run --task a false; vitrine run --task a true'",
      "running", ["a done"]
    ),
    (
      "vitrine run --task a false; vitrine send @done; vitrine run --task b true; vitrine send @done",
      "failed", ["a failed", "b done"]
    ),
    (
      "echo @task a >fifo; vitrine send @reset; echo 5 >fifo; vitrine send '@plan b'", "busy",
      ["b waiting"]
    ),
  ])
  func noFailureIsLostAndNoRowIsLeftBehind(script: String, state: String, rows: [String]) throws {
    try box.run("\(listen) --on-demand --hold forever; " + script)
    #expect(try box.status().state == state)
    #expect(try box.status().rows == rows)
  }

  @Test func textOnTheCommandsOwnTerminalErasesNoneOfItsOutput() throws {
    try box.write("job", Sandbox.functions + "await grep -q Copying seen; printf unfinished")
    try box.sh(
      "script -qfc 'vitrine run --output none --text - --message Copying sh job' seen >/dev/null")
    let seen = String(decoding: try box.read("seen"), as: UTF8.self)
    #expect(seen.contains("Copying\r\u{1B}[Kunfinished\r\r\n"))
  }

  @Test func statusHasParsesFieldsAndFailsWithNoListener() throws {
    let missing = try box.run("vitrine status")
    #expect(missing.status == 1 && missing.errors.contains("no listener"))
    let lines = "'@title \"T\"' '@info A: b' '@step 1/2' '50% M'"
    let parsed = try box.sh("printf '%s\\n' \(lines) | vitrine parse | tail -n 1")
    let told = try box.sh("\(listen); vitrine send --wait \(lines); vitrine status")
    #expect(told.hasPrefix(parsed.dropLast() + ",\"outputs\":[\""))
    #expect(told.hasSuffix("\"prompt\":null}"))
  }

  @Test func aFullChecklistComesWholeThroughStatus() throws {
    try box.sh("\(listen); for i in $(seq 256); do printf '@plan r%d %0250d\\n' $i 0; done >fifo")
    #expect(try box.status().rows.count == 256)
    let refused = try box.run("vitrine send --strict '@plan one-more'")
    #expect(refused.status == 1 && refused.errors.contains("256 rows"))
  }

  @Test func aStoppedWatcherCostsNothingAndThenGetsTheNewestState() throws {
    let count = try box.sh(
      """
      vitrine --listen --output none & listener=$!; await test -S fifo.socket
      vitrine status --watch >seen & await test -s seen
      kill -STOP $!; for i in $(seq 100); do vitrine send "# $i"; done
      vitrine send --wait '# last'; rests $listener
      kill -CONT $!; await grep -q last seen
      vitrine send @quit; wait $!; wc -l <seen
      """)
    #expect(try #require(Int(count)) <= 3)
  }

  @Test func aScreenshotIsWhatTheScreenShows() throws {
    try box.sh(
      """
      \(listen); convert -size 20x20 xc:red red.png
      vitrine send --wait '@title T' '@image red.png' '@plan a' '@task b' @done '@task' '# M'
      rm red.png; vitrine send --wait @reset '42% Writing'
      vitrine screenshot -o same.png; vitrine screenshot -o large.png --size 800x480
      """)
    #expect(try box.picture("same.png") == box.picture("a.png"))
    #expect(try box.picture("large.png") == box.render("@title T\n42% Writing", "--size 800x480"))
    let refused = try box.run("vitrine screenshot -o missing/a.png")
    #expect(refused.status == 1 && refused.errors.contains("missing/a.png"))
  }

  @Test func aLogGetsPlainLinesAtAModestRateAndNoEscape() throws {
    try box.sh(
      """
      { printf '@title \\033[2JSetup\\302\\2332J\\n@plan a Fetch\\n@task a\\n'; seq 0 0.01 100
        printf '@fail No\\033]0;x\\007 answer\\n'; } | vitrine --output none --text log || [ $? = 1 ]
      """)
    let log = try box.read("log")
    #expect(log.allSatisfy { $0 >= 0x20 || $0 == 0x0A } && !log.contains(0x9B))
    let lines = String(decoding: log, as: UTF8.self).split(separator: "\n")
    #expect(lines.count < 100 && lines.contains("[!] Fetch: Failed: No answer"))
  }

  @Test func aLogGetsEveryOutcomeHoweverBrief() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none --text log
      vitrine send '@fail One' @reset '@done Two' @reset '@task a' '@fail Three' @task @reset @quit
      """)
    let lines = try box.sh("grep -E 'Failed|Done' log").split(separator: "\n")
    #expect(lines == ["Failed: One", "Done: Two", "[!] a: Failed: Three", "Failed: Three"])
  }

  @Test func aLogCatchesUpWhenItsDiskHasRoomAgain() throws {
    try box.sh(
      """
      ln -s /dev/full log; vitrine --listen --output none --text log 2>errors &
      await vitrine send --strict '@fail One'; await grep -q 'No space' errors
      vitrine send @reset '@done Two'; : >roomy; ln -sf roomy log
      await grep -q 'Done: Two' roomy; grep -q 'Failed: One' roomy
      """)
  }

  @Test func aTerminalGetsOneRedrawnLineAndKeepsItsModes() throws {
    try box.write(
      "inside",
      Sandbox.functions + """
        stty -g >before
        { echo '25% One'; await grep -q One seen; echo '50% Two'; await grep -q Two seen
          stty -g </dev/tty >during; echo @done; } | vitrine --output none --text /dev/tty
        """)
    try box.sh("script -qfc 'sh inside' seen >/dev/null; cmp before during")
    let seen = String(decoding: try box.read("seen"), as: UTF8.self)
    #expect(seen.contains("25% One\r\u{1B}[K[########........] 50% Two\r\u{1B}[KDone"))
  }

  @Test(arguments: ["--text stuck", "--text - 2>stuck"])
  func aBlockedLineNeverHoldsTheJob(flags: String) throws {
    try box.sh(
      """
      mkfifo stuck; exec 7<>stuck; dd if=/dev/zero of=stuck bs=4096 oflag=nonblock 2>/dev/null || :
      vitrine run --output none --title T \(flags) -- touch ran; test -e ran
      """)
  }

  @Test func theManualsPythonClientWorks() throws {
    let page = try Manual(page: "socket", section: "A client in Python").text
    try box.write(
      "client.py", page.components(separatedBy: "```")[1].replacing("python\n", with: ""))
    #expect(try box.sh("\(listen); python3 client.py") == "running 0.42")
    #expect(try box.picture("a.png") == box.render("42% Writing", "--size 320x240"))
  }
}

@Test func theManualsChecklistRecipeRuns() throws {
  let box = try Sandbox()
  try box.sh("head -c 1M /dev/urandom >os.img; xz -k0 os.img")
  try box.write("check.sh", Manual(page: "checklists", section: "# Checklists").recipe)
  try box.sh("vitrine run --output none --text log -- sh check.sh")
  #expect(try box.sh("grep -c '^.+. .*: Done' log; tail -n 1 log") == "2\nDone")
}
