import Foundation
import Rig
import Testing

/// What a listener leaves to its successor.
@Suite struct RestartTests {
  let box: Sandbox
  let listen = "vitrine --listen --output none"

  init() throws {
    box = try Sandbox()
    try box.installJob()
  }

  @discardableResult
  private func startListener(after setUp: String = ":") throws -> Job {
    let listener = try box.start("\(setUp); exec \(listen)")
    try box.sh("await vitrine send --strict --wait")
    return listener
  }

  private func end(_ listener: Job, with signal: Int32 = SIGKILL) throws {
    kill(listener.id, signal)
    try listener.wait()
  }

  @Test(arguments: ["", " --on-demand"])
  func linesThatAKilledListenerHadNotReadReachTheNext(flags: String) throws {
    let first = try box.start("exec " + listen + flags)
    try box.sh("await vitrine send --strict --wait")
    try box.sh("kill -STOP \(first.id); echo '@title T' >fifo; printf '40\\n@fail Why\\n' >fifo")
    // This is what `killall -9 vitrine` does, without the harm to other tests.
    try box.sh("await pgrep -x -P \(first.id) progress-keeper; ! pkill -9 -P \(first.id) vitrine")
    try end(first)
    try box.sh("await test -s fifo.mail")
    try startListener()
    let status = try box.status()
    #expect(status.title == "T" && status.overall == 0.4 && status.cause == "Why")
  }

  /// Between reading lines and forgetting them, the listener opens the state file, writes to it and closes it.
  @Test(arguments: ["openat", "write", "close"], ["\\n", "\\r", "\\0"])
  func eachLineThatAKilledListenerHadReadCountsOnce(call: String, end: String) throws {
    let first = try startListener()
    try box.sh(
      """
      await pgrep -x -P \(first.id) progress-keeper
      exec 3>fifo; printf '@plan a\\n@plan b\\n@task a\\n@title T' >&3; await vitrine status --task a
      strace -p \(first.id) -P "$PWD/fifo.state" -P fifo.state -e inject=\(call):signal=KILL 2>calls 3>&- &
      await grep -q attached calls; printf 'wo\\n@done\\n@task b\\n40\(end)' >&3; wait
      """)
    try first.wait()
    try startListener()
    try eventually("the last line") { try box.status().rows == ["a done", "b running"] }
    #expect(try box.status().title == "Two" && box.status().overall == 0.7)
  }

  @Test func aRescuedLineIsNewerThanTheStateWhateverTheFIFOsTime() throws {
    let first = try startListener()
    try box.sh(
      """
      vitrine send --strict @reset 5; kill -STOP \(first.id); await grep -q '^State:.T' /proc/\(first.id)/status
      echo 30 >fifo; touch -d 2001-01-01 fifo; kill -9 \(first.id); await test -s fifo.mail
      """)
    try startListener()
    #expect(try box.status().overall == 0.3)
  }

  @Test func theEndOfALineThatIsTooLongIsNoCommandAfterAKill() throws {
    let first = try startListener()
    try box.sh(
      """
      exec 3>fifo; printf '# %40000s' x >&3; vitrine send --strict 5; kill -STOP \(first.id)
      printf '@fail\\n30\\n' >&3; kill -9 \(first.id); await test -s fifo.mail
      """)
    try startListener()
    #expect(try box.status().state == "running" && box.status().overall == 0.3)
  }

  @Test(arguments: ["KILL", "TERM"], ["", " --on-demand"])
  func aScriptThatKeepsTheFIFOOpenOutlivesItsListener(signal: String, flags: String) throws {
    try box.sh(
      """
      listen() { \(listen + flags) 3>&- & id=$!; await vitrine send --strict --wait; }
      is() { [ "$(vitrine status --task $1)" = $2 ]; }
      listen; exec 3>fifo; printf '@plan a\\n@plan b\\n@plan c\\n@task a\\n5\\n' >&3; await is a running
      for row in b c; do
        kill -\(signal) $id; ends $id; printf '@done\\n@task %s\\n' $row >&3; await test -s fifo.mail
        listen; echo 5 >&3; await is $row running
      done
      printf '@task d\\n5\\n' >&3; await is d running; is a done; is b done; kill $id
      """)
  }

  /// A script keeps the FIFO open, and has reported 50%.
  @Test(arguments: [
    ("end TERM; echo @fail >&3; await test -s fifo.mail; listen; echo @done >&3", "failed"),
    (
      "end TERM; listen; echo 60 >&3; end TERM; echo @fail >&3; await test -s fifo.mail; listen",
      "failed"
    ),
    (
      "end TERM; listen; echo '  Duration: 00:01:40.00, start: 0.0' >&3; vitrine send --strict --wait; echo 'size=1kB time=00:00:07.00 bitrate=1.0kbits/s' >&3",
      "running"
    ),
    (
      "printf '10\\n@fa' >&3; vitrine send --strict --wait; end KILL; await test -s fifo.line; listen; echo il >&3",
      "failed"
    ),
    (
      "end TERM; start; until [ -S fifo.socket ]; do :; done; echo 55 >&3; end TERM; sleep 1.4; echo @fail >&3; listen",
      "failed"
    ),
    ("end TERM; rm fifo; listen; echo @fail >&3", "failed"),
    (
      "printf '# Wor' >&3; end TERM; listen; echo king >&3; end TERM; echo @fail >&3; listen",
      "failed"
    ),
    (
      "vitrine run --record r -- job a 3>&- & await test -e a.up; printf @fa >&3; end TERM; vitrine send '# x' 3>&-; listen; echo il >&3; echo 0 >a.end",
      "failed"
    ),
    (
      "end KILL; yes '20% of a long way' | head -n 400000 >&3; echo @fail >&3; await grep -qa @fail fifo.mail; listen",
      "failed"
    ),
    (
      "for s in KILL KILL TERM; do end $s; listen; done; for n in $(seq 30); do printf @fa >&3; sleep 0.01; echo il >&3; echo @reset >&3; done; echo 7 >&3",
      "running"
    ),
  ])
  func anOpenFIFOLosesNoOutcome(script: String, state: String) throws {
    try box.sh(
      """
      start() { \(listen) 3>&- 2>>errors & id=$!; }
      listen() { start; await vitrine send --strict --wait; }
      end() { kill -$1 $id; ends $id; }
      has() { vitrine status | grep -q '\(state == "failed" ? "state.:.failed" : "overall.:0.07")'; }
      listen; exec 3>fifo; echo 50 >&3; vitrine send --strict --wait; \(script); await has; [ ! -s errors ]; end TERM
      """)
  }

  @Test(arguments: [
    "printf '\\n@quit\\n' >&3; ends $id",
    "kill $id; ends $id; listen; vitrine send @quit; ends $id",
    "kill $id; ends $id; vitrine send @quit",
    "kill -9 $id; ends $id; await test -s fifo.line; vitrine send @quit",
    "vitrine run --record r -- job a & await test -e a.up; vitrine send @quit; echo 0 >a.end; wait",
  ])
  func aScriptFromBeforeAQuitDoesNotReachTheNextListener(quit: String) throws {
    try box.sh(
      """
      listen() { \(listen) 3>&- & id=$!; await vitrine send --strict --wait; }
      listen; exec 3>fifo; printf '5\\n# Half' >&3; vitrine send --strict --wait; \(quit)
      \(listen) --daemon 3>&-; vitrine send --strict 10
      printf '\\n@done\\n' >&3; yes '#' | head -c 200000 >&3
      """)
    #expect(try box.status().state == "running")
  }

  @Test func relayedLinesComeBeforeThoseThatTheSuccessorReadsItself() throws {
    let first = try startListener()
    try box.sh(
      """
      exec 3>fifo; echo '@task a' >&3; kill \(first.id); ends \(first.id)
      printf '@done\\n@task b\\n' >&3; await grep -qa '@task b' fifo.mail
      \(listen) --daemon 3>&- & until [ -S fifo.socket ]; do :; done
      printf '@done\\n@task c\\n@fail\\n' >&3
      """)
    let rows = try box.status().tasks?.map { "\($0.id) \($0.state)" }
    #expect(rows == ["a done", "b done", "c failed"])
  }

  /// Someone ends the relay too.
  @Test(arguments: [
    ("TERM", ":", "printf '\\n@fail\\n' >&3"), ("KILL", "exec 3>&-", "echo @fail >fifo"),
    ("TERM", "timeout 20 sh -c 'echo @fail >fifo'", "echo @done >&3"),
  ])
  func aRelayThatIsEndedLeavesNothingInTheWay(signal: String, meanwhile: String, then: String)
    throws
  {
    let first = try startListener()
    try box.sh(
      """
      endRelay() {
        for id in $(pgrep -x progress-keeper); do
          if ls -l /proc/$id/fd | grep -q "$PWD/fifo.mail"; then kill -\(signal) $id; ends $id; return; fi
        done
        false
      }
      exec 3>fifo; printf '\\r42%%' >&3; kill \(first.id); ends \(first.id); await endRelay; \(meanwhile)
      \(listen) --daemon 3>&-; vitrine send --strict --wait; \(then)
      """)
    #expect(try box.status().state == "failed" && !box.exists("fifo.parked"))
  }

  /// After SIGTERM there is no FIFO, so `echo` makes a plain file. An old one belongs only to a job that goes on.
  @Test(arguments: [
    ("'@task a' 5", "@fail", "failed"), ("5", "@fail", "busy"), ("'@task a' 5", "@done", "running"),
  ])
  func aFailureThatIsEchoedBetweenTwoListenersIsKeptWithTheState(
    before: String, line: String, state: String
  ) throws {
    let first = try startListener()
    try box.sh(
      """
      vitrine send --strict \(before); kill \(first.id); ends \(first.id)
      printf \(line) >fifo; touch -d '1 minute ago' fifo
      """)
    try startListener()
    #expect(try box.status().state == state)
  }

  /// Each successor starts at once, while its predecessor has half a line.
  @Test(arguments: ["TERM", "KILL"]) func aRestartInEachLineLosesNoRow(signal: String) throws {
    try box.sh(
      """
      listen() { \(listen) 3>&- & id=$!; await vitrine send --strict --wait; }
      listen; exec 3>fifo
      for n in $(seq 20); do
        printf '@task t' >&3; vitrine send --strict --wait; kill -\(signal) $id; wait $id || :
        printf '%s\\n@done\\n' $n >&3; listen
      done
      vitrine status >found; vitrine send @quit; wait
      jq -e '[.tasks[] | .id + .state] == [range(1; 21) | "t\\(.)done"]' found
      """)
  }

  @Test func valuesLeaveTheRestOfACrowdedMailboxToAFailure() throws {
    let first = try startListener()
    try box.sh(
      """
      exec 3>fifo; kill \(first.id); ends \(first.id); yes '20% of a long way' | head -n 200000 >&3
      printf '@title Full\\n' >&3; await grep -qa '@title Full' fifo.mail; size=$(wc -c <fifo.mail)
      printf '42\\n# Half' >&3; await grep -qas Half fifo.line; [ $(wc -c <fifo.mail) = $size ]
      """)
  }

  /// The script opens the FIFO for each line. It is silent while the second listener is up.
  @Test(arguments: [":", "listen; end"]) func noEchoIsLostAfterSIGTERM(meanwhile: String) throws {
    try box.sh(
      """
      listen() { \(listen) & id=$!; await vitrine send --strict --wait; }
      end() { kill $id; ends $id; }
      listen; echo @task a >fifo; echo 5 >fifo; await vitrine status --task a; end; \(meanwhile)
      for line in @fail '@task b' @done '@task c'; do echo $line >fifo; done
      listen; echo 5 >fifo; vitrine status >found; vitrine send @quit; wait
      jq -e '[.tasks[].state] == ["failed", "done", "running"]' found
      """)
  }

  @Test func sendAndEchoKeepTheirOrderBetweenTwoListeners() throws {
    let first = try startListener()
    try box.sh(
      """
      echo @plan r0 >fifo; await vitrine status --task r0; kill \(first.id); ends \(first.id)
      for n in $(seq 1 2 40); do vitrine send "@plan r$n"; echo @plan r$((n + 1)) >fifo; done
      """)
    try startListener()
    try eventually("the last row") { try box.status().tasks?.count == 41 }
    #expect(try box.status().tasks?.map(\.id) == (0...40).map { "r\($0)" })
  }

  /// With no reader, a FIFO would keep an `echo` waiting for ever.
  @Test(arguments: [
    ("vitrine send @fail", "test -s fifo.state"), ("echo @fail >fifo", "vitrine send @quit"),
    ("echo @fail >fifo", "echo @quit >fifo; await test ! -e fifo.state"),
  ])
  func afterSIGTERMTheFIFOGoesUnlessAScriptNeedsIt(fail: String, then: String) throws {
    let first = try startListener()
    try box.sh(
      """
      \(fail); vitrine send --strict --wait; kill \(first.id); ends \(first.id); \(then)
      isFree() { ! ls -l /proc/[0-9]*/fd 2>&1 | grep -q "$PWD/fifo"; }
      await test ! -e fifo; await isFree
      """)
  }

  @Test(arguments: [SIGKILL, SIGTERM]) func theSuccessorKnowsAllThatItsPredecessorDid(signal: Int32)
    throws
  {
    let first = try startListener()
    try box.run(
      """
      vitrine send '@title T' '@info A: b' '@qr x' '@plan a' '@plan b:2 Bee' '@plan c' '# M'
      vitrine run --task a -- true; vitrine run --task b -- sh -c 'echo Broken >&2; exit 5'
      """)
    let before = try box.status()
    #expect(before.rows == ["a done", "b failed", "c waiting"] && before.cause == "Broken")
    #expect(try box.sh("stat -c %a fifo.state fifo.mail") == "600\n600")
    try end(first, with: signal)
    try startListener()
    #expect(try box.status() == before)
    try box.sh("vitrine send @done")
    #expect(try box.status().state == "failed")
  }

  @Test(arguments: [
    "vitrine send @fail @quit", "vitrine send @fail @release",
    "vitrine send 50; kill $LISTENER", "vitrine send '@task a' @done; kill $LISTENER",
    "vitrine send @fail; kill -9 $LISTENER; ends $LISTENER; vitrine send @quit",
  ])
  func anEndThatIsMeantLeavesNothing(ending: String) throws {
    let first = try startListener()
    try box.sh("LISTENER=\(first.id); \(ending)")
    try first.wait()
    #expect(!box.exists("fifo.state") && !box.exists("fifo.mail"))
    try startListener()
    #expect(try box.status() == Status(box.sh("echo @busy | vitrine parse")))
  }

  /// Starts a script that sends `first`, waits for the file `go`, and then does `second`.
  private func startScript(_ first: String, then second: String) throws -> Job {
    let script = try box.start("\(first); touch up; await test -e go; \(second); :")
    try box.sh("await test -e up")
    return script
  }

  /// The signal comes from outside, between two of the script's commands.
  @Test(
    arguments: [
      (":", "done"), ("vitrine send @fail", "failed"), ("vitrine run -- false", "failed"),
      ("vitrine run --step 2/3 -- false", "failed"), ("vitrine run --task b -- false", "failed"),
      ("vitrine run -- false; vitrine run -- true", "done"),
      ("setsid -w sh -c 'vitrine send @fail; :'; touch -d -1min fifo.mail", "failed"),
      ("vitrine run -- sh -c 'kill -9 $PPID'", "failed"),
    ], [1, 2])
  func noFailureIsLostInARestartThatItsScriptDoesNotKnowOf(
    gap: (command: String, state: String), restarts: Int
  ) throws {
    var listener = try startListener()
    _ = try startScript(
      "(vitrine send '@title T' '@task a' @done)",
      then: "\(gap.command); touch over; await test -e back; vitrine send @done; touch sent")
    for _ in 1..<restarts {
      try end(listener, with: SIGTERM)
      listener = try startListener()
    }
    try end(listener, with: SIGTERM)
    try box.sh("touch go; await test -e over")
    try startListener()
    try box.sh("touch back; await test -e sent")
    // That a run was killed shows at the next roll call.
    try eventually("the outcome") { try box.status().state == gap.state }
  }

  @Test(arguments: [SIGKILL, SIGTERM]) func aFailureOutlastsTheScriptThatEndsInARestart(
    earlier: Int32
  ) throws {
    let first = try startListener()
    let script = try startScript("vitrine send 40", then: "vitrine send '@fail Why'")
    try end(first, with: earlier)
    try end(startListener(), with: SIGTERM)
    try box.sh("touch go")
    try script.wait()
    try startListener()
    #expect(try box.status().cause == "Why")
  }

  /// `last` is the script's last word, and `later` is done by others when it has ended.
  @Test(arguments: [
    (":", "vitrine send 70 @fail"), (":", "! vitrine run -- false"),
    (":", "echo @fail >fifo; touch -d -1hour fifo"), ("vitrine send @done", ":"),
    ("vitrine send 60", "! vitrine run -- false"),
    ("vitrine send @fail", "touch -d -1min fifo.mail"),
  ])
  func aScriptThatHasEndedLeavesNothingToALaterJob(last: String, later: String) throws {
    let first = try startListener()
    let script = try startScript("vitrine send '@title T' 40", then: last)
    try end(first, with: SIGTERM)
    try box.sh("test -e fifo.mail; touch go")
    try script.wait()
    try box.sh(later)
    try startListener()
    #expect(try box.status() == Status(box.sh("echo @busy | vitrine parse")))
  }

  /// As a script does that has systemd stop and start the listener for each unit.
  @Test(arguments: [":", "vitrine run --task b -- true"])
  func aRestartClearsTheResultsOfAScriptThatGoesOn(meanwhile: String) throws {
    let first = try startListener()
    _ = try startScript(
      "vitrine send '@title Unit 1'; vitrine run --task a -- true",
      then: "\(meanwhile); touch over; sleep 600")
    try end(first, with: SIGTERM)
    try box.sh("touch go; await test -e over")
    try startListener()
    #expect(try box.status() == Status(box.sh("echo @busy | vitrine parse")))
  }

  @Test(arguments: ["40 @done", "40 @reset", "--wait"])
  func aScriptWithNoWorkOnTheScreenKeepsNothingAlive(lines: String) throws {
    let first = try startListener()
    _ = try startScript("vitrine send \(lines)", then: ":")
    try end(first, with: SIGTERM)
    #expect(try box.sh("ls | grep -c ^fifo || :") == "0")
  }

  /// The daemon is held up until the sender of the signal has gone, as a quick `pkill` may have.
  private func stopDaemon(with kill: String) -> String {
    """
    d=$(pgrep -o -f -- "--title $PWD\\$"); kill -STOP $d; \(kill) $d; kill -CONT $d; await test ! -e fifo.socket
    """
  }

  @Test(arguments: ["kill", "/bin/kill"])
  func aScriptWhoseDaemonAnotherRestartsLosesNoFailure(kill: String) throws {
    _ = try startScript(
      "\(listen) --daemon --title \"$PWD\"; vitrine send 40",
      then: "vitrine run -- false; touch over; sleep 600")
    try box.sh("\(stopDaemon(with: kill)); touch go; await test -e over")
    try startListener()
    #expect(try box.status().state == "failed")
  }

  @Test(arguments: ["kill", "/bin/kill"])
  func aScriptWhoseDaemonAnotherRestartsLosesNoEcho(kill: String) throws {
    _ = try startScript(
      "\(listen) --daemon --title \"$PWD\"; echo 40 >fifo",
      then: "echo '@fail Why' >fifo; echo '# Cleaning up' >fifo; touch over; sleep 600")
    try box.sh("\(stopDaemon(with: kill)); touch go; await test -e over; await test -s fifo.mail")
    // The next one is started by a script that has begun since the failure.
    try box.sh("touch -d '-1 second' fifo.mail; \(listen) --daemon; :")
    #expect(try box.status().state == "failed")
  }

  @Test func aSupervisorsRestartLosesNoEcho() throws {
    try box.sh(
      """
      cp /bin/sh runsv
      ./runsv -c '\(listen) & until vitrine send --strict --wait; do :; done; echo 40 >fifo; kill $!; wait'
      echo @fail >fifo; echo '# Cleaning up' >fifo
      """)
    try startListener()
    #expect(try box.status().state == "failed")
  }

  @Test(arguments: ["vitrine send 40", "echo 40 >fifo"])
  func aScriptThatStopsItsOwnDaemonLeavesNothing(report: String) throws {
    try box.sh(
      """
      \(listen) --daemon --title "$PWD"; \(report); \(stopDaemon(with: "kill")); ! ls | grep ^fifo
      """)
  }

  @Test(arguments: ["vitrine send 40", "echo 40 >fifo"])
  func aScriptThatRestartsItsOwnDaemonGetsAnEmptyScreen(report: String) throws {
    try box.sh(
      """
      \(listen) --daemon --title "$PWD"; \(report); \(stopDaemon(with: "/bin/kill")); \(listen) --daemon
      """)
    #expect(try box.status() == Status(box.sh("echo @busy | vitrine parse")))
  }

  /// Each `echo` would otherwise replace the one before, in a plain file.
  @Test(arguments: [
    (":", "busy"), ("echo @fail >fifo; echo '# Cleaning up' >fifo", "failed"),
  ])
  func aServiceManagersRestartLosesNoEcho(meanwhile: String, state: String) throws {
    let first = try startListener(after: "export MANAGERPID=\(getpid())")
    try box.sh("echo 40 >fifo; vitrine send --strict --wait")
    try end(first, with: SIGTERM)
    try box.sh("\(meanwhile); [ '\(state)' = busy ] || await test -s fifo.mail")
    try startListener()
    #expect(try box.status().state == state)
  }

  @Test func nothingStaysOnceTheTimeForARestartIsOver() throws {
    let first = try startListener(after: "export MANAGERPID=\(getpid())")
    try box.sh("echo 100 >fifo; vitrine send --strict --wait")
    try end(first, with: SIGTERM)
    try box.sh(
      """
      echo 90 >fifo; await test -s fifo.mail; touch -d -2min fifo.scripts fifo.mail
      isFree() { ! ls | grep -q ^fifo && ! ls -l /proc/[0-9]*/fd 2>&1 | grep -q "$PWD/fifo"; }; await isFree
      """)
  }

  @Test func aScriptThatHasOnlyLeftLettersIsWaitedForToo() throws {
    try end(startListener())
    _ = try startScript("vitrine send 40", then: "vitrine run -- false; touch over; sleep 600")
    try end(startListener(), with: SIGTERM)
    try box.sh("touch go; await test -e over")
    try startListener()
    #expect(try box.status().state == "failed")
  }

  @Test func aServiceThatStartsJustAfterAStrayFailureShowsIt() throws {
    try startListener(after: "echo @fail >fifo; touch -d '1 minute' fifo")
    #expect(try box.status().state == "failed")
  }

  @Test func anEarlierScriptsStrayFailureIsNotTheNextOnes() throws {
    try box.sh("echo @fail >fifo")
    try box.sh("\(listen) --daemon; vitrine send @done; [ -e fifo.stray ]")
    #expect(try box.status().state == "done")
  }

  @Test func aListenerThatComesDuringARunLearnsOfItsFailure() throws {
    let script = try box.start(
      "mkfifo gate; vitrine run -- sh -c 'touch up; cat gate; echo Why >&2; exit 3'; vitrine send @done"
    )
    try box.sh("await test -e up")
    try startListener()
    try box.sh(": >gate")
    try script.wait()
    #expect(try box.status().state == "failed" && box.status().cause == "Why")
  }

  @Test func aRunThatStartsBetweenTwoListenersTellsTheNextOfItsFlags() throws {
    try end(startListener())
    try box.start(
      "mkfifo gate; vitrine run --title T --message M --step 3/4 -- sh -c 'touch up; cat gate'")
    try box.sh("await test -e up")
    try startListener()
    try box.sh(
      #"isTold() { vitrine status | jq -e '.title + .message == "TM" and .overall == 0.5'; }; await isTold"#
    )
  }

  @Test func aRunThatIsStoppedDoesNotFailTheShutdownsScreen() throws {
    let script = try box.start("mkfifo gate; vitrine run -- sh -c 'echo $PPID >up; cat gate'; :")
    try box.sh("await test -s up")
    try startListener()
    try box.sh("kill -- -\(script.id); ends $(cat up)")
    #expect(try box.status().state == "busy")
  }

  /// The listener has nothing open, so it leaves nothing. One script does all, unless it starts another.
  @Test(arguments: [
    ("vitrine send @fail", "failed"), ("echo @fail >fifo; touch -d '1 minute' fifo", "failed"),
    (
      "sh -c 'vitrine send @fail; touch up; cat gate' & await test -e up; vitrine send @fail; : >gate; wait $!",
      "failed"
    ),
    ("vitrine send '@task a' @fail; vitrine send '# Cleaning up'", "failed"),
    ("vitrine send @fail; vitrine send @reset", "done"),
    ("vitrine send @fail; vitrine send @quit", "done"),
    ("vitrine send --task a @fail; vitrine send --task a @done", "done"),
    ("sh -c 'vitrine send @fail; :'", "done"), ("! vitrine run --task a -- false", "failed"),
    ("vitrine run --task a -- vitrine send --task a @fail", "failed"),
    ("vitrine run --task a -- false || vitrine run --task a -- true", "done"),
    ("sh -c 'vitrine send @fail; :'; vitrine send @fail", "failed"),
  ])
  func aFailureBetweenTwoListenersReachesTheNext(meanwhile: String, state: String) throws {
    try box.sh(
      """
      listen() { \(listen) & id=$!; await vitrine send --strict --wait; }
      mkfifo gate; listen; vitrine send 40; kill $id; ends $id; \(meanwhile)
      listen; vitrine send @done; vitrine status >found; vitrine send @quit; wait
      jq -e '.state == "\(state)"' found; [ ! -e fifo.mail.held ]
      """)
  }

  /// The second listener is killed as it renames its first state into place, or as it empties the mailbox.
  @Test(arguments: ["renameat,renameat2", "ftruncate"])
  func aListenerThatIsKilledAsItStartsNeitherLosesNorRepeatsALetter(calls: String) throws {
    try end(startListener())
    try box.sh(
      """
      vitrine send '@task a' @fail; vitrine send '@task a' @done
      ! strace -o trace -y -P "$PWD" -P "$PWD/fifo.mail" -e inject=\(calls):signal=KILL \(listen) || exit 1
      vitrine send '@task b' @fail
      """)
    try startListener()
    #expect(try box.status().rows == ["a done", "b failed"])
    #expect(try box.status().tasks?.map(\.attempts) == [2, 1])
  }

  @Test func whatHappensBetweenTwoListenersIsNotLost() throws {
    let first = try startListener()
    let runs = try ["a", "b", "c", "d"].map { name in
      let run = try box.start("exec vitrine run --task \(name) -- job \(name)")
      try eventually("the row \(name)") { try box.status().rows.last == "\(name) busy" }
      return run
    }
    try end(first)
    try box.sh("echo 0 >a.end; echo 3 >b.end; vitrine send '@info Late: yes'")
    kill(-runs[2].id, SIGKILL)
    for run in runs.prefix(3) { try run.wait() }
    try startListener()
    let status = try box.status()
    #expect(status.rows == ["a done", "b failed", "c failed", "d busy"])
    #expect(status.tasks?[1].exitStatus == 3 && status.info == ["Late": "yes"])
    try box.write("d.end", "0")
    try runs[3].wait()
    #expect(try box.status().rows.last == "d done")
  }

  @Test(arguments: [
    ("vitrine run --task b -- false", "failed"), ("vitrine run --task b -- true", "done"),
    ("vitrine run --task b -- sh -c 'vitrine send @fail'", "failed"),
    ("echo @fail | vitrine --task b", "failed"),
  ])
  func workThatStartsBetweenTwoListenersReachesTheSecond(work: String, state: String) throws {
    let first = try startListener()
    try box.sh("vitrine send '@plan a' '@plan b'; vitrine run --task a -- true")
    try end(first)
    try box.run(work)
    try startListener()
    try box.sh("vitrine send @done")
    #expect(try box.status().rows == ["a done", "b \(state)"] && box.status().state == state)
  }

  @Test func aSuccessorWaitsForARunThatHasNotReconnected() throws {
    let first = try startListener()
    let slow = try box.start("exec vitrine run -- job slow")
    try box.sh("await test -e slow.up; vitrine send --wait; kill -STOP \(slow.id)")
    try end(first)
    try startListener()
    try box.sh("setsid -w vitrine run -- true")
    #expect(try box.status().state == "busy")
    try box.sh("echo 0 >slow.end; kill -CONT \(slow.id)")
    try slow.wait()
    #expect(try box.status().state == "done")
  }

  @Test func aSuccessorStillWaitsForTheEndOfAScript() throws {
    let first = try startListener()
    let script = try box.start("vitrine run -- true; job script; :")
    try box.sh("await test -e script.up")
    try end(first)
    try startListener()
    #expect(try box.status().state == "running")
    try box.write("script.end", "0")
    try script.wait()
    try eventually("Done") { try box.status().state == "done" }
  }

  @Test(arguments: [
    "head -c 4096 /dev/urandom >fifo.state", "truncate -s 20 fifo.state", ": >fifo.state",
    "rm fifo.state; mkdir fifo.state", "rm fifo.state; mkfifo fifo.state",
    "mv fifo.state other; ln -s other fifo.state", "truncate -s 1G fifo.state; echo >fifo.state",
    "rm fifo.state; head -c 4096 /dev/urandom >fifo.mail",
    "rm fifo.*ate fifo.mail; mkdir fifo.mail",
  ])
  func aFileThatIsDamagedOrForeignIsPassedOver(damage: String) throws {
    let first = try startListener()
    try box.sh("vitrine send --strict '@fail Old'")
    try end(first)
    try startListener(after: damage)
    try box.sh("vitrine send --strict 40")
    let status = try box.status()
    #expect(status.state == "running" && status.overall == 0.4)
  }

  @Test func aStateThatCannotBeWrittenStopsNothing() throws {
    let listener = try box.start("(ulimit -f 0; exec \(listen)) 2>&1 | cat")
    try box.sh("await vitrine send --strict --wait; vitrine run --task a -- true")
    #expect(try box.status().rows == ["a done"])
    try box.sh("vitrine send @quit")
    #expect(try listener.wait().lines.count { $0.contains("cannot keep the state") } == 1)
  }
}
