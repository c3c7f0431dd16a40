import Foundation
import Rig
import Testing

/// A listener with several clients at once, and faults. Tests/Simulation tries the orders of
/// events; these show that the real processes are wired to the same rules.
@Suite struct ManyClientTests {
  let box: Sandbox
  let look = "--size 320x240 --set text.estimate=no --set bar.stall-time=0"
  var listen: String { "vitrine --listen --output png:a.png \(look)" }

  init() throws {
    box = try Sandbox()
    try box.installJob()
  }

  /// Starts a listener, and returns its process ID.
  @discardableResult
  private func startListener(_ flags: String = "") throws -> pid_t {
    let listener = try box.start("exec \(listen) \(flags)")
    try box.sh("await vitrine send --strict --wait")
    return listener.id
  }

  private func startRun(_ name: String, _ flags: String = "") throws -> Job {
    let run = try box.start("exec vitrine run \(flags) -- job \(name)")
    try box.sh("await test -e \(name).up")
    return run
  }

  private func end(_ run: Job, _ name: String, status: Int32 = 0) throws {
    try box.write(name + ".end", "\(status)")
    #expect(try run.wait().status == status)
  }

  private func expectScreen(_ input: String, line: Int = #line) throws {
    try box.sh("vitrine send --strict --wait --timeout 60")
    #expect(try box.picture("a.png") == box.render(input, look), "line \(line)")
  }

  @Test func psplashWriteReachesOurOwnListenerButDoesNotEndIt() throws {
    try box.sh("ln -s vitrine .bin/psplash-write")
    #expect(try box.run("psplash-write 'PROGRESS 10'").status == 255)
    try startListener()
    try box.sh("psplash-write 'PROGRESS 40'; psplash-write 'MSG Starting udev'")
    #expect(try box.run("psplash-write QUIT").status == 255)
    try expectScreen("40% Starting udev")
  }

  @Test func doneWaitsForOverlappingAndOuterRuns() throws {
    try startListener()
    let long = try startRun("long")
    let outer = try box.start("vitrine run -- sh -c 'vitrine run -- true; job outer'")
    try box.sh("await test -e outer.up; vitrine run -- true")
    try expectScreen("")
    try end(long, "long")
    try expectScreen("")
    try end(outer, "outer")
    try expectScreen("@done")
  }

  @Test func aKilledRunHasFailedUntilARunStartsAlone() throws {
    try startListener()
    let other = try startRun("other")
    let victim = try startRun("victim")
    kill(-victim.id, SIGKILL)
    try victim.wait()
    try box.sh("vitrine run -- true")
    try end(other, "other")
    try expectScreen("@fail")
    try box.sh("vitrine run -- true")
    try expectScreen("@done")
  }

  @Test func anInnerRunDoesNotTurnAFailureBesideItsOuterIntoDone() throws {
    try startListener()
    let outer = try box.start("vitrine run -- sh -c 'job outer; vitrine run -- true'")
    let victim = try startRun("victim")
    try box.sh("await test -e outer.up")
    kill(-victim.id, SIGKILL)
    try victim.wait()
    try expectScreen("@fail")
    try end(outer, "outer")
    try expectScreen("@fail")
  }

  @Test func aResetEndsTheStepOfALiveFeeder() throws {
    try startListener()
    try box.start("(job pipe; echo 80; job rest) | vitrine --step 1/4")
    try box.expect("a.png", toBecome: box.render("@step 1/4", look))
    try box.sh("vitrine send --strict @reset; echo 0 >pipe.end")
    try box.expect("a.png", toBecome: box.render("80", look))
  }

  @Test(arguments: ["vitrine send @reset", "vitrine run -- job run & await test -e run.up"])
  func aRestartedListenerDoesNotBringAnOldDoneBack(replace: String) throws {
    let first = try startListener()
    try box.start("(echo '@title T'; echo @done; job pipe) | vitrine")
    try box.expect("a.png", toBecome: box.render("@title T\n@done", look))
    try box.sh(replace)
    try expectScreen("@title T")
    kill(first, SIGKILL)
    try box.sh("ends \(first); rm a.png")
    try startListener()
    try box.expect("a.png", toBecome: box.render("@title T", look))
    try expectScreen("@title T")
  }

  @Test func aResetInTheFIFODoesNotClearALaterFailure() throws {
    let listener = try startListener()
    try box.sh(
      """
      kill -STOP \(listener); echo @fail >fifo; echo @reset >fifo
      vitrine send @fail; echo 0 >fifo; kill -CONT \(listener)
      """)
    try expectScreen("@fail")
  }

  @Test func aRestartedListenerIsToldEverything() throws {
    let first = try startListener()
    let run = try startRun("a", "--title T --step 2/4 --message M")
    try expectScreen("@title T\n@step 2/4 M")
    kill(first, SIGKILL)
    try box.sh("ends \(first); rm a.png")
    try startListener()
    try box.expect("a.png", toBecome: box.render("@title T\n@step 2/4 M", look))
    try end(run, "a")
    try expectScreen("@title T\n@step 2/4 M\n100")
  }

  @Test func aStalledListenerKeepsTheOrderAndTheOutcome() throws {
    let listener = try startListener()
    try box.sh(
      """
      mkfifo lines; vitrine <lines & exec 5>lines; echo '@title T' >&5
      vitrine render -o wanted.png \(look) --title T; await compare -metric AE a.png wanted.png null:
      kill -STOP \(listener); vitrine send @reset
      (echo '@span 0 20'; echo 100; echo '@fail Bad'; seq 20000 | sed 's/.*/@info File: &/'; echo '@info File') >&5
      exec 5>&-; wait $! || :
      kill -CONT \(listener)
      """)
    try expectScreen("@title T\n@span 0 20\n100\n@fail Bad")
  }

  @Test(arguments: ["--wait '@title T'", "@release", "@quit"])
  func anotherClientsValuesDoNotProlongAWait(line: String) throws {
    try startListener("--set bar.duration=2")
    try box.start("while echo 10 && sleep 0.1 && echo 90; do sleep 0.1; : >fed; done | vitrine")
    try box.sh("await test -e fed; vitrine send --strict --timeout 100 \(line)")
  }

  @Test(arguments: [
    ("@release NO-1", "no screen in use"), ("@stepp 1/2", "not a line"),
    ("@step 3/2", "not a line"),
    ("@image missing.png", "No such file"), ("@image /dev/null", "not a file"),
    ("@image /etc/passwd", "not a PNG"),
  ])
  func strictReportsARefusalToItsSenderAlone(line: String, cause: String) throws {
    try startListener()
    let result = try box.run(
      "vitrine send --strict --wait '\(line)' & vitrine send --strict --wait 50 2>&1; echo $?; wait $!"
    )
    #expect(result.output == "0\n" && result.status == 1 && result.errors.contains(cause))
  }

  @Test func oneClientsLinesDoNotChangeWhatAnothersMean() throws {
    try startListener()
    try box.sh("vitrine send 'sending incremental file list'; vitrine send '42% Writing'")
    try expectScreen("42% Writing")
  }

  @Test(arguments: ["@release", "@quit"]) func aWriterOfTheFIFOOutlivesTheListener(line: String)
    throws
  {
    let listener = try startListener()
    try box.sh("exec 5>fifo; vitrine send \(line); ends \(listener); seq 100000 >&5")
    // A writer that comes even later makes a plain file, which must not keep a new listener out.
    try box.sh("echo 100 >fifo")
    try startListener()
  }

  @Test func aNewRendererKeepsThePictureAndLeavesAReleasedScreenAlone() throws {
    let listener = try startListener()
    let killRenderer = "r=$(pgrep -P \(listener)); kill -9 $r; ends $r; rm a.png"
    try box.sh("qrencode -o qr.png x; cp qr.png gone.png; vitrine send --wait '@image gone.png'")
    try box.sh("rm gone.png; kill -STOP \(listener); \(killRenderer); kill -CONT \(listener)")
    try expectScreen("@image qr.png")
    try box.sh(
      "vitrine send --strict \"@release $PWD/a.png\"; \(killRenderer); vitrine send --wait 5")
    #expect(!box.exists("a.png"))
  }

  @Test func aListenerWithNoDescriptorsLeftStillServes() throws {
    try box.start("ulimit -n 24; exec \(listen)")
    try box.sh("await test -e a.png")
    let idle = try (0..<30).map { _ in
      try Channel(connectingTo: box.path + "/fifo.socket", packets: true)
    }
    try box.sh("vitrine send --strict --wait --timeout 60 30")
    try expectScreen("30")
    #expect(try idle[0].read(until: " clients").contains("no descriptor left"))
  }

  @Test func aFeederNamesTheFlagsThatItCannotObey() throws {
    try startListener()
    let errors = try box.run("vitrine run --style ring --hold 1 --title T -- true").errors
    #expect(errors.hasSuffix("ignoring --style, --hold\n"))
  }

  /// The FIFO's group stands for senders with fewer rights than the listener.
  @Test(arguments: [
    ("chmod 644 d/qr.png", "d/qr.png", true), ("ln -s d/qr.png link", "link", true),
    ("chmod 640 d/qr.png", "d/../d/qr.png", true), ("chmod 600 d/qr.png", "d/qr.png", false),
    ("chmod 604 d/qr.png", "d/qr.png", false), ("chmod 700 d", "d/qr.png", false),
    ("chmod 700 d; ln -s d/qr.png link", "link", false), ("mkfifo -m 666 node", "node", false),
  ])
  func aPathFromTheFIFOIsOpenedOnlyIfEverySenderCouldReadIt(
    setUp: String, path: String, isShown: Bool
  ) throws {
    try box.sh("mkdir -m 755 d; qrencode -o qr.png x; install -m 644 qr.png d; \(setUp)")
    try startListener("--group $(id -gn)")
    try box.sh("echo '@image \(path)' >fifo")
    try expectScreen(isShown ? "@image qr.png" : "")
  }
}
