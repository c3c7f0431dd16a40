/// The promises, as the simulation checks them.
enum Check: String, CaseIterable {
  case noEarlyDone = "Done never shows while a known run is under way"
  case doneAtLast = "the last run's success shows Done"
  case stepIsNotDone = "a step's success does not show Done"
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
  case holds = "the last picture is shown and held"
}

/// How often each promise was checked.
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
    (["\(steps) steps"] + Check.allCases.map { "\(self[$0]) checks that \($0.rawValue)" })
      .joined(separator: "\n")
  }
}

/// Something that acts at times of its own.
protocol Actor: AnyObject {
  var wakeTime: Seconds { get }
  func wake()
}

/// One schedule's clock, dice and verdict.
final class Stage {
  /// SplitMix64, which gives the same numbers on every machine.
  struct Dice: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
      state &+= 0x9E37_79B9_7F4A_7C15
      var mixed = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
      mixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
      return mixed ^ (mixed >> 31)
    }
  }

  private static let mostSteps = 200_000

  private(set) var now: Seconds = 100
  private(set) var breach: String?
  private(set) var tally = Tally()
  var actors: [any Actor] = []
  private var dice: Dice
  private let isTracing: Bool

  init(seed: UInt64, isTracing: Bool) {
    dice = Dice(state: seed)
    self.isTracing = isTracing
  }

  func chance(_ probability: Double) -> Bool { number(0...1) < probability }
  func number(_ range: ClosedRange<Double>) -> Double { .random(in: range, using: &dice) }
  func count(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &dice) }
  func pick<Item>(_ items: [Item]) -> Item? { items.randomElement(using: &dice) }

  /// When a process that has just been sent something gets to run.
  func soon() -> Seconds { now + number(0.0001...0.003) }

  func trace(_ text: @autoclosure () -> String) {
    if isTracing && breach == nil { print(now.decimal(places: 4, padding: 4), text()) }
  }

  func require(_ check: Check, _ isKept: Bool, _ detail: @autoclosure () -> String = "") {
    tally[check] += 1
    guard !isKept && breach == nil else { return }
    breach = "at \(now.decimal(places: 4)) s, it is not true that \(check.rawValue). \(detail())"
  }

  /// Lets the actors act in the order of their times, and calls `check` after every step.
  func run(until end: Seconds, check: () -> Void) {
    while breach == nil, let next = actors.min(by: { $0.wakeTime < $1.wakeTime }),
      next.wakeTime <= end
    {
      // No two things happen at the same instant.
      now = max(now + 1e-7, next.wakeTime)
      next.wake()
      tally.steps += 1
      if tally.steps > Stage.mostSteps { require(.rest, false, "It spins.") }
      check()
    }
    now = max(now + 1e-7, end)
  }
}
