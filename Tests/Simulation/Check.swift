/// The promises, as the simulation checks them.
enum Check: String, CaseIterable {
  case noEarlyDone = "Done never shows while a known run is under way"
  case doneAtLast = "the last run's success shows Done"
  case stepIsNotDone = "Done does not show before the whole is over"
  case doneAtEndOfScript = "the end of a script whose runs have succeeded shows Done"
  case statementStays = "a script's later runs do not clear its own failure"
  case survivesRestart = "a successor knows of the failures that its predecessor knew of"
  case handOverShowsFailure = "the picture that a hand-over leaves shows a failure"
  case statusTellsCause = "status tells the cause of a failure"
  case goneIsNotWorking = "a producer that has gone is not still working"
  case answerReachesAsker = "an answer reaches the asker of the open question"
  case keysForTheirQuestion = "a key counts only for the question that it was typed for"
  case sourceMayAnswer = "a terminal answers only those whom it may"
  case noKeyForGetty = "no key of an answer goes to a terminal's other reader"
  case scanChoosesNothing = "only a person chooses"
  case personCanAnswer = "a person who has waited for a question can answer it"
  case timeoutEnds = "a question runs out if it has a timeout, and only then"
  case failureStays = "a failure stays until it is cleared"
  case noFalseFailure = "no failure shows where there is none"
  case latestValue = "the latest value shows, within its job's span"
  case socketHasRoom = "a feeder never fills its socket"
  case waitEnds = "other clients cannot prolong a wait"
  case waitMeansShown = "a wait ends only when its line is on screen"
  case ownRefusals = "a refusal goes to its sender alone"
  case releasedStaysReleased = "a screen that was handed over is never opened again"
  case consoleRestored = "the console is restored after a renderer's death"
  case slowRendererLives = "a renderer that is only slow is not killed"
  case screenCatchesUp = "the screen ends up showing the state"
  case rest = "nothing wakes at rest"
  case endsInTime = "the session ends in time"
  case rowIsTrue = "each row shows what last happened to it"
  case weightedMean = "the bar is the weighted mean of the rows"
  case urgentRowsInView = "running and failed rows stay in view"
  case watcherCostsNothing = "nothing piles up for a watcher that has stopped reading"
  case watcherCatchesUp = "a watcher that reads again gets the newest state"
  case holds = "the last picture is shown and held"
}

/// How many steps were taken, and how often each promise was checked.
struct Tally {
  var steps = 0
  private var counts = [Check: Int]()

  subscript(check: Check) -> Int {
    get { counts[check] ?? 0 }
    set { counts[check] = newValue }
  }

  mutating func add(_ other: Tally) {
    steps += other.steps
    counts.merge(other.counts, uniquingKeysWith: +)
  }

  var text: String {
    let checkLines = Check.allCases.map { "\(self[$0]) checks that \($0.rawValue)" }
    return (["\(steps) steps"] + checkLines).joined(separator: "\n")
  }
}
