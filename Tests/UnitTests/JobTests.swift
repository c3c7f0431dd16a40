import Model
import Rig
import Testing

@Suite struct JobTests {
  private static let lines = [
    "10", "55% Copying", "5000", "# Hello", "@title A", "@title B", "@step 1/2", "@span 10 80 Part",
    "@busy", "@done", "@done Ready", "@fail", "@fail Bad", "@info a: 1", "@info a: 2", "@info a",
    "@info b: 1", "@hide", "@show", "@reset", "@image /p",
  ]

  /// A listener that is told a feeder's state, now and then or only at the end, must show what it
  /// would have shown after every single line.
  @Test(arguments: 0..<300) func aFeedersStateHasTheEffectOfAllItsLines(seed: Int) {
    var random = Seeded(seed)
    let text = (0..<40).map { _ in Self.lines.randomElement(using: &random)! }.joined(
      separator: "\n")
    let id = JobID(1)
    var job = JobState()
    var board = JobBoard(ProgressState(), at: 0)
    board.add(id, Identity(role: .stream))
    func tell() { for update in job.takeUnsent() { _ = board.apply(update, from: id) } }
    for (index, event) in events(text).enumerated() {
      _ = job.apply(Update(event, at: Double(index + 1)))
      if seed % 2 == 0 && Int.random(in: 0..<8, using: &random) == 0 { tell() }
    }
    tell()
    var found = board.state
    let wanted = state(after: text)
    // The generation counts only those restarts of the bar that the listener has heard of.
    found.generation = wanted.generation
    // The bar shows no value while it is busy.
    if wanted.status == .busy { found.value = wanted.value }
    #expect(found == wanted)
  }

  /// A restarted listener hears of a run's success first, and of an older `@reset` after that.
  @Test func aLateResetDoesNotUndoANewerSuccess() {
    var board = JobBoard(ProgressState(), at: 10)
    board.add(JobID(1), Identity(role: .run))
    _ = board.apply(Update(.commandStarted, at: 5), from: JobID(1))
    _ = board.apply(Update(.commandSucceeded, at: 10.1), from: JobID(1))
    _ = board.apply(Update(.reset, at: 6), from: nil)
    _ = board.advance(to: 11)
    #expect(board.state.status == .done)
  }

  /// Run 2 was under way when run 1 failed, but reaches the restarted listener only afterwards.
  @Test func aRunThatReconnectsJustAfterAFailureBesideItDoesNotShowDone() {
    var board = JobBoard(ProgressState(), at: 10)
    board.add(JobID(1), Identity(role: .run, process: 1))
    _ = board.apply(Update(.commandStarted, at: 5), from: JobID(1))
    _ = board.apply(Update(.fail(), at: 10.05), from: JobID(1))
    // A third run clears the failure, because the listener knows of no other run under way.
    board.add(JobID(3), Identity(role: .run, process: 3))
    _ = board.apply(Update(.commandStarted, at: 10.06), from: JobID(3))
    _ = board.apply(Update(.commandSucceeded, at: 10.07), from: JobID(3))
    board.add(JobID(2), Identity(role: .run, process: 2))
    _ = board.apply(Update(.commandStarted, at: 6), from: JobID(2))
    _ = board.apply(Update(.commandSucceeded, at: 12), from: JobID(2))
    _ = board.advance(to: 13)
    #expect(board.state.status == .failed)
  }

  @Test func aScriptsValueShowsOnceAFailureIsKnownToHaveBeenCleared() {
    var board = JobBoard(ProgressState(), at: 10)
    _ = board.apply(Update(.fail(), at: 5), from: nil)
    _ = board.apply(Update(.progress(Position(0.7)), at: 11), from: nil)
    _ = board.apply(Update(.reset, at: 6), from: nil)
    #expect(board.state.status == .running && board.state.overall == 0.7)
  }

  @Test func parallelStepsEndAtTheFurthestOneWhicheverFinishesLast() throws {
    var board = JobBoard(ProgressState(), at: 0)
    for step in [1, 2] {
      let id = JobID(Int64(step))
      board.add(id, Identity(role: .run, process: Int32(step)))
      _ = board.apply(Update(.commandStarted, at: 1), from: id)
      _ = board.apply(Update(.enter(try #require(Span(step: step, of: 4))), at: 1), from: id)
    }
    _ = board.apply(Update(.commandSucceeded, at: 2), from: JobID(2))
    _ = board.apply(Update(.commandSucceeded, at: 3), from: JobID(1))
    #expect(board.state.overall == 0.5)
  }

  @Test func aFeedersStateStaysSmall() {
    var job = JobState()
    let flood = (1...5000).map { "\($0)/5000 File \($0)\n@info n\($0): x\n@info n\($0)\n@step 1/2" }
    for event in events(flood.joined(separator: "\n")) { _ = job.apply(Update(event, at: 1)) }
    #expect(job.entries.count < 40)
  }
}
