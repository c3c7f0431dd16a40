import Foundation
import Rig

// `make bench` runs all parts, and `make bench ONLY="name …"` runs the named ones.
let parts: [(name: String, run: () throws -> Void)] = [
  ("plymouth", compareWithPlymouth), ("animation", compareAnimations),
  ("cold", measureColdStart), ("styles", measureStyles), ("vblank", measureVblank),
  ("allocations", countAllocations), ("devices", measureDevices), ("input", measureInput),
  ("relay", measureRelay), ("updates", measureUpdates), ("growth", measureGrowth),
  ("storage", measureStorage), ("board", measureBoard), ("keys", measureKeyPresses),
  ("timing", measureTiming), ("boot", measureBoot), ("soak", soak),
]
let chosen = CommandLine.arguments.dropFirst()
for part in parts where chosen.isEmpty || chosen.contains(part.name) { try part.run() }
