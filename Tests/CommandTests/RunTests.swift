import Foundation
import Rig
import Testing

@Suite struct RunTests {
  let box: Sandbox
  let run = "vitrine run --output png:a.png --size 480x320 --set text.estimate=no"

  init() throws { box = try Sandbox() }

  private func expectScreen(_ input: String, _ flags: String = "") throws {
    try box.expect("a.png", toBecome: box.render(input, "--size 480x320 " + flags))
  }

  @Test(arguments: ["", "--pty", "--stderr-only"]) func bytesPassThroughUnchanged(flag: String)
    throws
  {
    try box.sh(
      "head -c 3000000 /dev/urandom >data; \(run) \(flag) -- sh -c 'tee /dev/stderr' <data 2>err | cat >out; cmp data out; cmp data err"
    )
    #expect(try box.run("\(run) \(flag) -- test -t 2").status == (flag == "--pty" ? 0 : 1))
    #expect(
      try box.run("\(run) \(flag) -- printf %s \"$(printf 'a\\377')\"").bytes == Data([0x61, 0xFF]))
  }

  @Test(arguments: [
    ("-- true", 0), ("-- sh -c 'exit 42'", 42), ("-- ./missing", 127), ("-- /etc/passwd", 126),
    ("-- sh -c 'kill -9 $$'", 137), ("--ok 0,1 -- false", 0), ("--ok 0,1 sh -c 'exit 2'", 2),
  ])
  func theStatusIsTheCommands(arguments: String, status: Int) throws {
    #expect(try box.run("\(run) \(arguments)").status == status)
  }

  @Test(arguments: ["TERM", "HUP", "USR1"]) func signalsArePassedOn(signal: String) throws {
    let result = try box.run(
      "\(run) -- sh -c 'trap \"exit 7\" \(signal); touch up; while :; do sleep 0.05; done' & await test -e up; kill -\(signal) $!; wait $!"
    )
    #expect(result.status == 7)
  }

  @Test(arguments: ["", "--hold-failed 30"])
  func thePictureOfARunThatWasStoppedShowsItsFailure(flags: String) throws {
    try box.run(
      """
      vitrine run --output png:killed.png -- sh -c 'kill $$'
      vitrine run --output png:stopped.png \(flags) -- sleep 60 & await test -e stopped.png; kill $!; wait
      """)
    #expect(try box.picture("stopped.png") == box.picture("killed.png"))
  }

  @Test func theCommandInheritsNothingOfOurs() throws {
    let probe = "sh -c 'grep -E \"^Sig(Ign|Blk)\" /proc/self/status; ls /proc/self/fd'"
    #expect(try box.sh("\(run) -- \(probe)") == box.sh(probe))
  }

  @Test func aBackgroundChildIsNeitherAwaitedNorHarmed() throws {
    try box.sh(
      "\(run) -- sh -c '(until [ -e go ]; do sleep 0.05; done; seq 50000; touch fine) &' >out; touch go; await test -e fine; await grep -qx 50000 out"
    )
    try expectScreen("@done")
  }

  @Test func outputThatCannotBeWrittenIsNotSuccess() throws {
    let result = try box.run("\(run) -- echo data >/dev/full")
    #expect(result.status == 1 && result.errors.contains("No space left"))
    #expect(try box.sh("\(run) -- yes | head -1") == "y")
  }

  @Test(arguments: ["KILL", "STOP", "SEGV"]) func aBrokenRendererNeverHarmsTheCommand(
    signal: String
  ) throws {
    try box.sh(
      "\(run) -- sh -c 'until [ -e go ]; do sleep 0.05; done; seq 200000' >out & await test -e a.png; pkill -\(signal) -x -P $! vitrine; touch go; wait $!"
    )
    #expect(try box.sh("wc -l <out") == "200000")
  }

  @Test func successFillsItsStep() throws {
    try box.sh("\(run) --step 2/4 --message Copying -- true")
    try expectScreen("@step 2/4 Copying\n100")
  }

  @Test func failureShowsTheLastLinesThatAreNotStatistics() throws {
    func screen(_ stderr: String) throws -> Picture {
      #expect(
        try box.run(
          "\(run) --fail-message Oh -- sh -c \"echo out; printf '\(stderr)' >&2; exit 3\""
        ).status == 3)
      return try box.picture("a.png")
    }
    let wanted = try screen("two\\nthree\\nfour\\n")
    #expect(
      try screen("one\\ntwo\\nthree\\nfour\\n0+95 records in\\n0+95 records out\\n") == wanted)
    #expect(try screen("2\\nthree\\nfour\\n") != wanted)
  }

  @Test func ordinaryOutputMovesNothing() throws {
    try box.write("Makefile", "all:\n\techo 2024\n\t# a comment\n\t@echo '[ 50%] Building'\n")
    try box.write(
      "job",
      "set -x; make; touch '50% off.png' 42 '@done'; tar cvf t.tar 5* 42 @done; tar tvf t.tar; seq 100; touch over; sleep 600"
    )
    let job = try box.start("exec \(run) -- sh job")
    try box.sh("await test -e over; rests \(job.id)")
    try expectScreen("")
  }

  @Test func readingGivesASilentToolABarThatStaysBelowTheEnd() throws {
    try box.write(
      "job",
      "exec <data; head -c 250000 >/dev/null; until [ -e a ]; do sleep 0.05; done; cat >/dev/null; until [ -e b ]; do sleep 0.05; done"
    )
    try box.start(
      "head -c 1000000 /dev/zero >data; \(run) --set words.amount-of-total= --reading data -- sh -c 'sh job; :'"
    )
    try expectScreen("25")
    try box.sh("touch a")
    try expectScreen("99")
    try box.sh("touch b")
    try expectScreen("@done")
  }

  @Test func readingTakesNoNoticeOfAWriterOfTheFile() throws {
    let job =
      "exec 3>>data <data; head -c 1000000 /dev/zero >&3; head -c 250000 >/dev/null; sleep 600"
    try box.start(": >data; \(run) --reading data -- sh -c '\(job)'")
    try expectScreen("250000", "--total 1000000")
  }

  @Test(arguments: [
    "pv -n -i 0.1 -L 9M data 2>&1 >/dev/null", "dd if=data of=copy status=progress 2>&1",
    "curl -o copy file://$PWD/data 2>&1",
    "rsync --info=progress2 data copy", "zstd --progress data 2>&1",
    "mke2fs -t ext4 -b 1024 disk 40M", "mke2fs -q disk 9M >&2; e2fsck -fy -C 0 disk",
  ])
  func theRealToolIsReadToItsEnd(command: String) throws {
    let total = command.hasPrefix("dd") ? "--total 3333333" : ""
    let lines = try box.run(
      "head -c 3333333 /dev/urandom >data; (\(command)) | vitrine parse \(total)"
    ).lines
    #expect(
      lines.last?.contains("\"overall\":1,\"state\":\"running\"") == true, "\(lines.suffix(2))")
  }
}
