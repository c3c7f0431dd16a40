// Usage: simulation FIRST-SEED COUNT
// scripts/simulate compiles this into one module with the state machines that it drives.
import CSystem

let numbers = CommandLine.arguments.dropFirst().compactMap { UInt64($0) }
guard numbers.count == 2 else { fatalError("usage: simulation FIRST-SEED COUNT") }
let seeds = numbers[0]..<numbers[0] + numbers[1]
// One schedule alone is run to be looked at.
let isTracing = seeds.count == 1
var tally = Tally()

for seed in seeds {
  let stage = Stage(seed: seed, isTracing: isTracing)
  if seed % 4 == 0 { OwnDisplay(stage).play() } else { SharedDisplay(stage).play() }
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
if seeds.count >= 1000, let unused = Check.allCases.first(where: { tally[$0] == 0 }) {
  print("No schedule checked: \(unused.rawValue)")
  exit(1)
}
