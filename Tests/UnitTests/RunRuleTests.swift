import Model
import Testing

/// The rules for several runs, case by case. Tests/Simulation tries their orders.
@Suite struct RunRuleTests {
  private struct Bench {
    var board = Board()
    private var now = 1.0
    private var lastID = JobID.firstOfFeeders

    var screen: Screen { Screen(board) }

    mutating func add(_ identity: Identity) -> JobID {
      lastID += 1
      board.add(JobID(lastID), identity)
      return JobID(lastID)
    }

    mutating func say(_ events: [Event], as job: JobID = .fifo) {
      now += 1
      board.take(events, from: job, at: now)
    }

    mutating func start(
      inside runs: [JobID] = [], script: Int32? = nil, row: String? = nil, step: Span? = nil
    ) -> JobID {
      let origin = Identity.Origin(
        runs: runs, script: script.map { Script(process: $0, startedAt: 0) })
      var identity = Identity(.run, origin: origin)
      identity.row = row
      identity.span = step
      identity.overhears = true
      let id = add(identity)
      say([.commandStarted] + (step.map { [.enter($0)] } ?? []), as: id)
      return id
    }

    mutating func end(_ run: JobID, status: Int = 0, lines: [String] = []) {
      say(
        [
          .work(
            status == 0 ? .commandSucceeded : .commandFailed(status: status, lastLines: lines), nil)
        ], as: run)
      board.remove(run, at: now)
    }
  }

  @Test func parallelStepsEndAtTheFurthestOneWhicheverFinishesLast() {
    var bench = Bench()
    let first = bench.start(step: Span(step: 1, of: 4))
    bench.end(bench.start(step: Span(step: 2, of: 4)))
    bench.end(first)
    #expect(bench.screen.status == .running && bench.screen.work.overall == 0.5)
  }

  @Test(arguments: [false, true]) func theRowsOfAJobThatHasFailedDoNotFailTheNext(
    isPlannedOutside: Bool
  ) {
    var bench = Bench()
    if isPlannedOutside { bench.say([.plan(id: "a", weight: 1, name: nil)]) }
    let job = bench.start()
    bench.end(bench.start(inside: [job], row: "a"), status: 1)
    bench.end(bench.start(inside: [job]), status: 1)
    bench.end(bench.start(inside: [job]))
    #expect(bench.screen.status == .failed)
    bench.end(job, status: 1)
    bench.end(bench.start())
    #expect(bench.screen.status == (isPlannedOutside ? .failed : .done))
  }

  /// With `a`, it is as on a station, whose script starts a `run` for each unit.
  @Test(arguments: [("a", ["a"]), ("c", ["a", "b", "c"])])
  func aScriptsNextRunKeepsTheRowsUnlessItDoesThemAgain(row: String, rows: [String]) {
    var bench = Bench()
    let first = bench.start(script: 7)
    for id in ["a", "b"] { bench.end(bench.start(inside: [first], row: id)) }
    bench.end(first)
    bench.end(bench.start(script: 7))
    _ = bench.start(inside: [bench.start(script: 7)], row: row)
    #expect(bench.screen.tasks.rows.map(\.id) == rows)
  }

  @Test(arguments: [false, true]) func aRowThatOutlivesItsRunIsNotLostWithIt(hasFailed: Bool) {
    var bench = Bench()
    let first = bench.start(script: 7)
    bench.end(bench.start(inside: [first], row: "a"))
    bench.end(first)
    let late = bench.start(inside: [first], row: "b")
    if hasFailed { bench.end(late, status: 1) }
    _ = bench.start(inside: [bench.start(script: 7)], row: "a")
    #expect(bench.screen.tasks.row("b")?.status == (hasFailed ? .failed : .busy))
  }

  @Test func rowsThatAScriptHasPlannedAreNotThoseOfARunInsideIt() {
    var bench = Bench()
    let outer = bench.start()
    bench.say(["a", "b"].map { .plan(id: $0, weight: 1, name: nil) })
    let first = bench.start(inside: [outer])
    for id in ["a", "b"] { bench.end(bench.start(inside: [outer, first], row: id)) }
    bench.end(first)
    _ = bench.start(inside: [outer, bench.start(inside: [outer])], row: "a")
    #expect(bench.screen.tasks.rows.map(\.status) == [.busy, .done])
    #expect(bench.screen.tasks.row("b")?.isInherited == false)
  }

  @Test func aSkippedRowOutlastsARunThatRepeatsAnother() {
    var bench = Bench()
    let first = bench.start(script: 7)
    bench.say([.row(id: "mount", .done, nil), .row(id: "radio", .skip, nil)], as: first)
    bench.end(first)
    bench.say([.row(id: "mount", .done, nil)], as: bench.start(script: 7))
    #expect(bench.screen.tasks.rows.map(\.status) == [.done, .skipped])
  }

  @Test func aResultIsInheritedOnlyWhileALaterRunIsUnderWay() {
    var bench = Bench()
    let outer = bench.start()
    let first = bench.start(inside: [outer])
    bench.end(bench.start(inside: [outer, first], row: "a"))
    bench.end(first)
    #expect(bench.screen.tasks.row("a")?.isInherited == false)
    let second = bench.start(inside: [outer])
    #expect(bench.screen.tasks.row("a")?.isInherited == true)
    bench.end(second)
    #expect(bench.screen.tasks.row("a")?.isInherited == false)
  }

  @Test func aRowFromTheFIFOOutlastsARunThatFailsBesideIt() {
    var bench = Bench()
    let run = bench.start()
    bench.say([.row(id: "a", .fail, nil)])
    bench.end(run, status: 1)
    bench.end(bench.start())
    #expect(bench.screen.tasks.hasFailedRow)
  }

  @Test func aRowThatHasFailedInARunThatSucceedsOutlastsAnotherFailure() {
    var bench = Bench()
    let step = bench.start(script: 7)
    bench.end(bench.start(inside: [step], row: "a"), status: 1)
    bench.end(step)
    bench.say([.fail()])
    bench.end(bench.start())
    #expect(bench.screen.tasks.hasFailedRow)
  }

  @Test func aRunFromAScriptFillsTheBarAndTheScriptsEndIsDone() {
    var bench = Bench()
    bench.end(bench.start(script: 7))
    #expect(
      bench.screen.status == .running && bench.screen.work.overall == 1 && bench.screen.isResting)
    let second = bench.start(script: 7)
    #expect(bench.screen.status == .busy && bench.screen.work.overall == 0)
    bench.end(second)
    bench.board.endScript(7, .succeeded, at: 99)
    #expect(bench.screen.status == .done)
  }

  @Test(arguments: ["50", "@busy Restarting", "@plan a", "@fail", "@reset"])
  func aScriptThatEndsOnOtherNewsIsNotDone(line: String) {
    var bench = Bench()
    bench.end(bench.start(script: 7))
    bench.say(events(line))
    bench.board.endScript(7, .succeeded, at: 99)
    #expect(bench.screen.status != .done)
  }

  @Test func anOuterRunIsDoneWhateverStepsAndRowsItsScriptHasUsed() {
    var bench = Bench()
    bench.say(events("@step 1/9"))
    let outer = bench.start()
    bench.end(bench.start(inside: [outer], step: Span(step: 1, of: 3)))
    bench.say(events("@plan never"))
    bench.end(outer)
    #expect(bench.screen.status == .done)
  }

  @Test func aRunIsNotTheEndOfAChecklistThatWasThereBeforeIt() {
    var bench = Bench()
    bench.say(events("@plan later"))
    bench.end(bench.start())
    #expect(bench.screen.status == .busy)
  }

  @Test func aFailureFromTheFIFOBindsTheScriptsThatWereThere() {
    var bench = Bench()
    bench.say([.fail("Battery low")])
    bench.end(bench.start(script: 7))
    #expect(bench.screen.fault?.headline == "Battery low")
    bench.end(bench.start())
    #expect(bench.screen.status == .done)
  }

  @Test func anOuterRunDoesNotRepeatWhatItOverhears() {
    var bench = Bench()
    let outer = bench.start()
    let inner = bench.start(inside: [outer])
    bench.say([.progress(Position(0.4))], as: inner)
    bench.say([.amount(4000)], as: outer)
    #expect(bench.screen.work.value == 0.4)
    bench.end(inner)
    bench.say([.progress(Position(0.1))], as: outer)
    #expect(bench.screen.work.value == 0.1)
  }

  @Test func theFailureOfARowOutranksThatOfTheScriptWhichGivesUp() {
    var bench = Bench()
    let outer = bench.start()
    bench.end(bench.start(inside: [outer], row: "a"), status: 7, lines: ["No space left"])
    bench.end(outer, status: 1, lines: ["Giving up"])
    #expect(bench.screen.fault?.headline == "No space left" && bench.screen.fault?.exitStatus == 7)
  }

  @Test func aRowCountsItsAttemptsAndTimesTheLast() {
    var bench = Bench()
    bench.end(bench.start(row: "a"), status: 1)
    let retry = bench.start(row: "a")
    bench.say([.message("Waiting")], as: retry)
    bench.end(retry)
    let json = bench.screen.json(Screen.Circumstances(now: 50, outputs: [], question: nil))
    #expect(
      json.contains(#""state":"done","value":1,"message":"Waiting","seconds":2,"attempts":2}"#))
  }

  @Test func jsonEscapesEveryControlCharacter() {
    #expect("a\t\u{1}\u{1F}\n\"\\".quoted == #""a\u0009\u0001\u001f\n\"\\""#)
  }
}
