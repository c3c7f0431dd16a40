import Foundation
import Model
import Records
import Rig
import Testing

/// The timekeeper, on a manual clock.
@Suite struct TimingTests {
  /// Lines, each with the time at which it comes.
  typealias Trace = [(time: Double, lines: String)]

  private struct Replay {
    var board = Board()
    /// The screen in the middle of each tenth of a second.
    var screens: [(time: Double, screen: Screen)] = []

    init(_ trace: Trace, following timing: Timing?, as job: Timekeeper.Job = .ordinary) {
      board.timekeeper = Timekeeper(of: job, following: timing)
      var time = 0.05
      for entry in trace {
        while time < entry.time {
          screens.append((time, Screen(board)))
          time += 0.1
        }
        board.take(events(entry.lines), at: entry.time)
        board.measure(at: entry.time)
      }
    }

    /// The mean distances of the bar and of the time left from the clock, as shares of the job.
    var errors: (bar: Double, time: Double) {
      let length = Double(screens.count) / 10
      let bars = screens.map { abs($1.work.overall - $0 / length) }
      let times = screens.map { time, screen in
        abs(Double(screen.estimate(at: time)?.secondsLeft ?? 0) - (length - time)) / length
      }
      return (bars.reduce(0, +) / Double(bars.count), times.reduce(0, +) / Double(times.count))
    }
  }

  /// The timing is learnt, and goes through its file.
  private func learn(_ trace: Trace, after earlier: Timing? = nil) throws -> Timing {
    let lesson = try #require(Replay(trace, following: earlier).board.timekeeper?.lesson)
    return try TimingFile.timing(in: Array(TimingFile.text(of: lesson).utf8))
  }

  /// A row that reports each second, at an even pace.
  private func row(_ id: String, _ start: Double, _ end: Double) -> Trace {
    stride(from: start, to: end, by: 1).map {
      ($0, "@task \(id)\n\(100 * ($0 - start) / (end - start))%")
    } + [(end, "@task \(id)\n@done")]
  }

  private func job(_ parts: Trace..., end: Double) -> Trace {
    parts.flatMap { $0 }.enumerated().sorted { ($0.1.time, $0.0) < ($1.1.time, $1.0) }.map { $0.1 }
      + [(end, "@task\n@done")]
  }

  private var parallel: Trace { job(row("a", 0, 40), row("b", 0, 10), row("c", 40, 100), end: 100) }

  private func recorded(_ name: String) throws -> Trace {
    try String(contentsOfFile: "\(Project.root)/Tests/Captures/traces/\(name)", encoding: .utf8)
      .split(separator: "\n").map {
        let fields = $0.split(separator: " ", maxSplits: 1)
        return (Double(fields[0])!, fields[1].replacing("\\n", with: "\n") + "")
      }
  }

  @Test(arguments: [("provision-2", 0.05, 0.1), ("provision-slow", 0.1, 0.2)])
  func realRunsFollowTheClock(name: String, bar: Double, time: Double) throws {
    let errors = try Replay(recorded(name), following: learn(recorded("provision-1"))).errors
    #expect(errors.bar < bar && errors.time < time, "\(errors)")
  }

  @Test(arguments: [1.0, 2, 0.5]) func parallelRowsFollowTheClockAtAnyPace(pace: Double) throws {
    let replay = try Replay(parallel.map { ($0 * pace, $1) }, following: learn(parallel))
    #expect(replay.errors.bar < 0.02 && replay.errors.time < 0.1, "\(replay.errors)")
    let bars = replay.screens.map { $0.screen.work.overall }
    #expect(bars == bars.sorted() && bars.last! < 1)
    #expect(Replay(parallel, following: nil).errors.bar > 0.1)
  }

  @Test func stepsAndMessagesAreMilestonesAndOnlyAReportMovesTheBar() throws {
    let trace: Trace = [
      (0, "@step 1/2"), (10, "# Unpacking"), (80, "@step 2/2"), (90, "50%"), (100, "@done"),
    ]
    let screens = try Replay(trace, following: learn(trace)).screens
    #expect(
      [50, 150, 750, 850].map { Int(screens[$0].screen.work.overall * 100 + 0.5) } == [
        0, 10, 10, 80,
      ])
    let estimate = screens[500].screen.estimate(at: 50)
    #expect(estimate?.secondsLeft == 50 && estimate?.isForWholeJob == true)
    // The next report is due at 80 s. The figure waits for it, and at last goes.
    #expect(screens[500].screen.estimate(at: 90)?.secondsLeft == 20)
    #expect(screens[500].screen.estimate(at: 300) == nil)
  }

  @Test func anotherJobIsShownAsIfThereWereNoTiming() throws {
    for other in [
      job(row("a", 0, 5), row("x", 5, 20), end: 20), [(0, "10"), (9, "90"), (20, "@done")],
    ] {
      let plain = Replay(other, following: nil).screens.suffix(100).map { $0.screen }
      #expect(
        try Replay(other, following: learn(parallel)).screens.suffix(100).map { $0.screen } == plain
      )
    }
  }

  @Test func aRunThatIsFarSlowerLosesItsForecastAndKeepsItsBar() throws {
    let screen = try Replay(parallel.map { ($0 * 6, $1) }, following: learn(parallel)).screens[3000]
      .screen
    #expect(screen.forecast == nil && abs(screen.work.overall - 0.5) < 0.02)
  }

  @Test func aFailureTeachesNothingAndOneLongWaitLittle() throws {
    let retried = job(row("a", 0, 10), [(5, "@task a\n@fail")], end: 10)
    #expect(Replay(retried, following: nil).board.timekeeper?.lesson == nil)
    let hung = parallel.map { ($0 > 50 ? $0 + 900 : $0, $1) }
    #expect(try learn(hung, after: learn(parallel)).length < 120)
  }

  @Test func aSkippedRowTeachesNothingAndCostsNoPace() throws {
    let skipping = job([(0, "@task a\n@skip\n@task b\n@skip")], row("c", 0, 60), end: 60)
    let replay = try Replay(skipping, following: learn(parallel))
    #expect(replay.board.timekeeper?.lesson == nil && replay.errors.time < 0.03)
  }

  @Test func aRunThatLeavesRowsOutTeachesNothing() throws {
    let partial = job([(0, "@plan a\n@plan b")], row("c", 0, 60), end: 60)
    #expect(try Replay(partial, following: learn(parallel)).board.timekeeper?.lesson == nil)
  }

  @Test func aMessageMayChangeItsNumbers() throws {
    func update(_ version: String) -> Trace {
      [(0, "# Fetching \(version)"), (1, "# Part 1"), (3, "# Part 2"), (10, "@done")]
    }
    let screens = try Replay(update("1.10"), following: learn(update("1.9"))).screens
    #expect([20, 50].map { Int(screens[$0].screen.work.overall * 100 + 0.5) } == [10, 30])
  }

  @Test func marksThatNeverComeArePassedOver() throws {
    let marks: Trace = (0..<10).map { (Double($0), "@mark \($0)") } + [(10, "@done")]
    let screens = try Replay(marks.filter { $0.time != 2 }, following: learn(marks)).screens
    #expect(abs(screens[75].screen.work.overall - 0.7) < 1e-9)
  }

  @Test func theClockStandsWhileAQuestionIsOpen() {
    var replay = Replay([(0, "@mark a")], following: nil)
    replay.board.timekeeper?.note(isAsking: true, at: 1)
    replay.board.timekeeper?.note(isAsking: false, at: 61)
    replay.board.take(events("@mark b\n@done"), at: 62)
    #expect(replay.board.timekeeper?.lesson?.length == 2)
  }

  @Test func aFloodGivesASmallFileAndEveryCutOfItIsRefused() throws {
    let flood: Trace = (0..<20000).map { (Double($0), "# File \($0)") } + [(20000, "@done")]
    #expect(try learn(flood).points.count <= 200)
    let text = try Array(TimingFile.text(of: learn(parallel)).utf8)
    for length in 0..<text.count - 1 {
      #expect(throws: TimingFile.Problem.damaged) {
        try TimingFile.timing(in: Array(text[..<length]))
      }
    }
  }
}
