import Foundation
import Rig
import Testing

/// One screen for a whole script, and Done only at its end.
@Suite struct ScriptTests {
  let box: Sandbox
  let look = "--size 320x240 --set text.estimate=no"
  var run: String { "vitrine run --output png:a.png \(look)" }
  let listen = "vitrine --listen --daemon --output none"

  init() throws { box = try Sandbox() }

  private func script(_ text: String) throws {
    try box.write("script", Sandbox.functions + text)
  }

  @Test func aRunIsTheListenerForAllThatIsInsideIt() throws {
    try script(
      """
      set -e
      vitrine --listen --daemon; vitrine send --strict '@title T' '@info A: b'
      vitrine run -- true; vitrine status >>seen
      echo '30% Piped' | vitrine; vitrine status >>seen
      echo '60% FIFO' >$VITRINE_FIFO; vitrine status >>seen
      vitrine ask Name >name & asked Name; vitrine answer Kim; wait $!
      vitrine send '@done Bye'; echo $VITRINE_FIFO >place
      """)
    try box.sh("\(run) -- sh script; test ! -e fifo; test ! -e $(dirname $(cat place))")
    let seen = try box.statuses(in: "seen")
    #expect(
      seen.map { "\($0.state) \($0.overall) \($0.message)" } == [
        "running 1.0 ", "running 0.3 Piped", "running 0.6 FIFO",
      ])
    #expect(try box.sh("cat name") == "Kim")
    #expect(try box.picture("a.png") == box.render("@title T\n@info A: b\n@done Bye", look))
  }

  @Test(arguments: [
    ("vitrine run -- false; vitrine run -- true", 0, "Done"),
    ("vitrine run -- true; exit 3", 3, "Failed"),
    ("vitrine send @done; exit 3", 3, "Failed"),
    ("vitrine run -- false; true", 0, "Failed"),
    ("vitrine run --task a -- false; vitrine run --task b -- true", 0, "Failed"),
    ("vitrine send @fail; vitrine run -- true", 0, "Failed"),
    ("vitrine send @fail; vitrine send @reset; vitrine run -- true", 0, "Done"),
    ("vitrine send @quit; vitrine run -- true; exit 4", 4, "Failed"),
    ("vitrine run -- true; kill -9 $$", 137, "Failed"),
  ])
  func theOutcomeIsTheScriptsButAFailureIsNeverDone(text: String, status: Int32, last: String)
    throws
  {
    try script(text)
    #expect(try box.run("vitrine run --output none --text log -- sh script").status == status)
    #expect(try box.sh("grep -E '^(Done|Failed)' log | tail -n 1").hasPrefix(last))
  }

  @Test func onlyWithListenIsItReachedFromOutside() throws {
    try script(": >up; await test -e go")
    for (flag, status) in [("", Int32(1)), ("--listen", 0)] {
      let job = try box.start("\(run) \(flag) -- sh script")
      #expect(try box.run("await test -e up; vitrine status").status == status)
      try box.write("go", "")
      #expect(try job.wait().status == 0)
      try box.sh("rm up go; test ! -e fifo")
    }
  }

  @Test(arguments: [
    "vitrine run -- true", "(vitrine run -- true)", "vitrine run -- true & wait",
    "x=$(vitrine run -- true)", "step() { vitrine run -- true | cat; }; step",
    "vitrine run -- true; sh -c 'vitrine run -- true; :'",
    "timeout 99 vitrine run -- true", "flock lock timeout 99 vitrine run -- true",
  ])
  func aScriptsRunGivesDoneOnlyWhenTheScriptEnds(step: String) throws {
    try box.sh(listen)
    let job = try box.start("\(step); : >up; await test -e go")
    try box.sh("await test -e up")
    let resting = try box.status()
    #expect(resting.state == "running" && resting.overall == 1)
    try box.write("go", "")
    try job.wait()
    try eventually("Done") { try box.status().state == "done" }
  }

  @Test(arguments: [
    ("exit 0", "done", nil), ("exit 3", "failed", 3), ("kill -9 $$", "failed", 137),
    ("kill $$", "running", nil), ("vitrine send @done; exit 3", "done", nil),
    ("sh -c \"vitrine run -- true; exit 3\" || :", "done", nil),
  ])
  func theEndOfAScriptCountsWithItsStatus(last: String, state: String, status: Int?) throws {
    // `sleep` never collects the second script.
    for start in [
      "sh script || :", "(sh script & exec sleep 999) & await test -s id; ends $(cat id)",
    ] {
      try box.write("script", "echo $$ >id; vitrine run -- true; \(last)")
      let seen = try Status(
        box.sh("rm -f id; \(listen); vitrine send @reset; \(start); vitrine status"))
      #expect(seen.state == state && seen.exitStatus == status, "\(start)")
    }
  }

  @Test(arguments: [("exit 0", "done"), ("kill -9 $$", "failed")])
  func aRunThatOutlivesItsScriptIsDoneOnlyIfThatSucceeded(last: String, state: String) throws {
    try box.installJob()
    try script("vitrine run -- job a & echo $! >id; await test -e a.up; vitrine status; \(last)")
    try box.sh("\(listen); sh script || :; echo 0 >a.end; ends $(cat id)")
    #expect(try box.status().state == state)
  }

  @Test func doneDoesNotShowBetweenTwoHelpersOrInAStepsOwnLog() throws {
    try box.write("helper", "vitrine run --text own -- true; :")
    try box.sh("\(listen) --text log; sh helper; sh helper; sh helper")
    try box.sh("await grep -q ^Done log; vitrine send @quit")
    #expect(try box.sh("grep -c ^Done log own || :") == "log:1\nown:0")
  }

  @Test func theNextRunRemovesTheFolderOfOneThatWasKilled() throws {
    try box.run(
      """
      \(run) -- sh -c 'echo $VITRINE_FIFO >killed; kill -9 $PPID'
      \(run) -- sh -c 'VITRINE_FIFO=none \(run) -- true; vitrine status >alive'
      """)
    // A child of the killed run may have held its socket a moment longer.
    try box.sh(
      """
      test -s alive; test -s killed
      is_tidy() { \(run) -- true; test ! -e $(dirname $(cat killed)); }; await is_tidy
      """)
  }

  @Test func theNextRunRemovesAnOldFolderThatNeverGotASocket() throws {
    try box.sh(
      """
      folder=$(dirname $(\(run) -- printenv VITRINE_FIFO)); mkdir $folder
      \(run) -- true; test -d $folder; touch -d 2001-01-01 $folder
      \(run) -- true; test ! -e $folder
      """)
  }

  @Test(arguments: [
    "sh -c 'vitrine send @fail; :'; vitrine run -- true",
    "vitrine send @fail; timeout 99 vitrine run -- true",
  ])
  func aHelperOrAWrapperIsPartOfItsScript(text: String) throws {
    try box.sh("\(listen); \(text)")
    #expect(try box.status().state == "failed")
    try box.sh("setsid -w vitrine run -- true")
    #expect(try box.status().state == "done")
  }

  @Test func aDoneWaitsForTheRunsBesideIt() throws {
    try box.sh(
      """
      \(listen); vitrine run --task a -- sh -c ': >up; until [ -e go ]; do sleep 0.05; done' &
      await test -e up; vitrine send '@done Bye'; vitrine status >seen
      : >go; wait $!; vitrine status >>seen
      """)
    #expect(try box.statuses(in: "seen").map { $0.state + $0.message } == ["busy", "doneBye"])
  }

  @Test(arguments: [
    (
      "vitrine send '@plan a' '@plan b'; vitrine run --task a false", "vitrine run --task b true",
      "failed"
    ),
    ("vitrine run --task a false", "vitrine send '@plan b' @task\\ b @done", "done"),
    ("vitrine run --task a false", "vitrine run --task a true", "done"),
    ("vitrine run --task a false", "vitrine send @reset; vitrine run --task b true", "done"),
    ("vitrine send @fail", "vitrine send 40", "done"), ("vitrine send @fail", ":", "failed"),
    ("vitrine run -- false", ":", "failed"), ("echo @fail >fifo", "echo @done >fifo", "failed"),
    ("vitrine send @fail", "setsid -w vitrine send @done", "done"),
  ])
  func aFailureThatWasHiddenComesBackIfItsJobGoesOn(first: String, then: String, state: String)
    throws
  {
    let result = try box.run(
      """
      \(listen) --on-demand --hold forever --hold-failed 0 --text log; \(first)
      is_hidden() { vitrine status | grep -q '"hidden"'; }; await is_hidden
      \(then); vitrine send @done @quit; grep -E '^(Done|Failed)' log | tail -n 1
      """)
    #expect(result.output.lowercased().hasPrefix(state))
    #expect(try (box.sh("grep -c ^Done log || :") == "0") == (state == "failed"))
  }

  @Test func aScriptsOwnFailureThatWasHiddenComesBackWithItsNextRun() throws {
    let line = try box.sh(
      """
      \(listen) --on-demand --hold-failed 0; vitrine send --strict '@fail Why'
      is_hidden() { vitrine status | grep -q '"hidden"'; }; await is_hidden
      vitrine run -- vitrine status
      """)
    #expect(try Status(line).cause == "Why" && Status(line).hidden == nil)
  }

  @Test(arguments: [("", "vitrine send '@done Bye'"), ("--format lines", "echo @done Bye")])
  func aScriptsDoneAndItsWordsWaitForItsData(flags: String, line: String) throws {
    try script("\(line); vitrine send --wait; vitrine status >seen")
    try box.sh("\(run) \(flags) -- sh script")
    #expect(try box.statuses(in: "seen").map { $0.state + $0.message } == ["busy"])
    #expect(try box.picture("a.png") == box.render("@done Bye", look))
  }

  @Test func whatAScriptWritesDoesNotReplaceWhatItReports() throws {
    let line = try box.sh(
      """
      \(run) -- sh -c 'vitrine send 40; dd if=/dev/zero of=data bs=1M count=4 conv=fsync 2>&-
        i=0; while [ $((i += 1)) -le 200 ]; do vitrine status; done | sort -u'
      """)
    #expect(
      try line.split(separator: "\n").allSatisfy { try Status(String($0)).state == "running" })
  }

  @Test func theFlagsOfARunDoNotChangeWhatIsSentToIt() throws {
    let line = try box.sh(
      "\(run) --format dd --total 4G -- sh -c 'vitrine send 42; vitrine status'")
    #expect(try Status(line).overall == 0.42)
  }

  @Test func aRowGetsTheProgressOfARunInsideItsOwn() throws {
    try script("printf '\\r50 bytes (50 B) copied, 1 s, 1 kB/s\\n' >&2; await test -e go")
    try box.start("\(listen); vitrine run --task a --total 100 -- vitrine run -- sh script")
    try eventually("the row's value") { (try? box.status())?.overall == 0.5 }
  }

  @Test func theRowsOfWorkThatIsDoneDoNotHoldTheNextBar() throws {
    let line = try box.sh(
      """
      \(listen); vitrine run --task a -- true; vitrine send @done
      vitrine run -- sh -c 'vitrine send 10; vitrine status'
      """)
    #expect(try Status(line).overall == 0.1 && Status(line).rows == [])
  }

  @Test(arguments: [
    ("vitrine run -- sh -c 'echo Why >&2; exit 7' || { echo Noise >&2; exit 7; }", "Why", 7),
    ("vitrine run -- sh -c 'echo Why >&2; exit 7' || { echo Noise >&2; exit 1; }", "Why", 1),
    ("echo Noise >&2; kill -9 $$", nil, 137),
  ])
  func theHeldScreenTellsTheFirstCauseAndTheScriptsStatus(text: String, cause: String?, code: Int)
    throws
  {
    try script(text)
    let job = try box.start("\(run) --listen --hold-failed forever -- sh script")
    try box.sh("await test -S fifo.socket")
    try eventually("the script's end") {
      try box.sh("pgrep -g \(job.id) -xf 'sh script' || :") == "" && box.status().exitStatus == code
    }
    #expect(try box.status().cause == cause)
    try box.sh("vitrine send @quit")
    #expect(try job.wait().status == code)
  }

  @Test func aLogGoesOnAfterAHandOverAndTellsEachFailureOnce() throws {
    try script("vitrine send @release; exit 3")
    try box.run("\(run) --text log -- sh script; \(run) --text log -- vitrine run -- false")
    #expect(try box.sh("grep Failed log") == "Failed (Exit status 3)\nFailed (Exit status 1)")
  }

  @Test func aRunInAGroupOfItsOwnGivesDoneAtOnce() throws {
    let line = try box.sh("\(listen); setsid -w vitrine run -- true; vitrine status")
    #expect(try Status(line).state == "done")
  }

  @Test func aRunBesideARowsRunDoesNotClearAFailure() throws {
    try box.sh(
      """
      \(listen); vitrine run --task a -- sh -c ': >up; until [ -e go ]; do sleep 0.05; done' &
      await test -e up; vitrine run -- false || :; vitrine run -- true
      : >go; wait $!; vitrine send @done
      """)
    #expect(try box.status().state == "failed")
  }

  @Test func aSecondDaemonStartsNoneAndPassesItsTitleOn() throws {
    try box.sh("\(listen); vitrine send 40; \(listen) --title Again")
    let status = try box.status()
    #expect(status.overall == 0.4 && status.title == "Again")
  }

  @Test func statusHasTheFailureOfTheWholeAndOfARow() throws {
    let fail = "sh -c 'echo one >&2; echo two >&2; exit 7'"
    try box.run("\(listen); vitrine run -- \(fail)")
    let whole = try box.status()
    #expect(whole.cause == "two" && whole.exitStatus == 7 && whole.lastLines == ["one", "two"])

    try box.run(
      """
      vitrine send @reset '@plan b'; vitrine run --task a -- false
      vitrine run --task a --fail-message 'No disk' -- \(fail)
      """)
    let status = try box.status()
    let rows = try #require(status.tasks)
    #expect(status.cause == "No disk" && status.exitStatus == 7)
    #expect(rows[1].cause == "No disk" && rows[1].lastLines == ["one", "two"])
    #expect(rows.map(\.attempts) == [0, 2] && rows[0].seconds == 0 && rows[0].cause == nil)
  }

  @Test func statusTellsTheTimeLeft() throws {
    try box.sh(listen)
    try box.start("for i in $(seq 1000); do echo $i/1000; sleep 0.1; done | vitrine")
    try eventually("the time left") { try box.status().secondsLeft ?? 0 > 0 }
  }

  @Test(arguments: ["--task", "--choice"]) func aNameThatIsNotUTF8IsAUsageError(flag: String) throws
  {
    let command = flag == "--task" ? "run" : "ask --choice b"
    let result = try box.run("vitrine \(command) --output none \(flag) $(printf 'a\\377') true")
    #expect(result.status == 2 && result.errors.contains("UTF-8"))
  }
}
