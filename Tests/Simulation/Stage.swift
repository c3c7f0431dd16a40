import System

/// A simulated process, which acts at times of its own.
protocol Actor: AnyObject {
  /// The time at which the actor next wants to act, or infinity.
  var wakeTime: Seconds { get }
  func wake()
}

/// The clock, the random numbers and the verdict of one schedule.
final class Stage {
  /// The generator SplitMix64, which gives the same numbers on every machine.
  struct Dice: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
      state &+= 0x9E37_79B9_7F4A_7C15
      var mixed = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
      mixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
      return mixed ^ (mixed >> 31)
    }
  }

  /// How long a schedule goes on after its last happening, so that every deadline passes.
  static let timeToComeToRest: Seconds = 500
  /// A schedule that takes more steps than this counts as spinning.
  private static let mostSteps = 200_000
  /// The least time between two steps, so that no two things happen at the same instant.
  private static let tick: Seconds = 1e-7

  private(set) var now: Seconds = 100
  /// A description of the first promise that was broken, or nil if all were kept.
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

  /// Returns the time at which a process that has just been sent something gets to run.
  func soon() -> Seconds { now + number(0.0001...0.003) }

  func trace(_ text: @autoclosure () -> String) {
    if isTracing && breach == nil { print(now.decimal(places: 4, padding: 4), text()) }
  }

  /// Counts one check of a promise, and records the first breach.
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
      now = max(now + Stage.tick, next.wakeTime)
      next.wake()
      tally.steps += 1
      if tally.steps > Stage.mostSteps { require(.rest, false, "It spins.") }
      check()
    }
    now = max(now + Stage.tick, end)
  }
}
