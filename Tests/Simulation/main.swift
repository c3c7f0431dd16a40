// Usage: simulation FIRST-SEED COUNT
// `make check` runs a debug build of this, and scripts/simulate an optimised one.
import CSystem

/// Of this many seeds, one plays `OwnDisplay`, two play `Interview`, and the rest `World`.
let scenarioPeriod: UInt64 = 8
/// With this many schedules, every promise must have been checked at least once.
let schedulesForFullCoverage = 1000

let numbers = CommandLine.arguments.dropFirst().compactMap { UInt64($0) }
guard numbers.count == 2 else { fatalError("usage: simulation FIRST-SEED COUNT") }
let firstSeed = numbers[0]
let seeds = firstSeed..<firstSeed + numbers[1]
// Someone who runs a single schedule wants to see its steps.
let isTracing = seeds.count == 1
var tally = Tally()

for seed in seeds {
  let stage = Stage(seed: seed, isTracing: isTracing)
  switch seed % scenarioPeriod {
  case 0: OwnDisplay(stage).play()
  case 1, 2: Interview(stage).play()
  default: World(stage).play()
  }
  if let breach = stage.breach {
    print("seed \(seed): \(breach)")
    print("To see its steps: scripts/simulate \(seed) 1")
    exit(1)
  }
  tally.add(stage.tally)
}
print("\(seeds.count) schedules kept every promise.")
print(tally.text)
// A promise that was never put to the test proves nothing.
let uncheckedPromise = Check.allCases.first { tally[$0] == 0 }
if seeds.count >= schedulesForFullCoverage, let uncheckedPromise {
  print("No schedule checked: \(uncheckedPromise.rawValue)")
  exit(1)
}
