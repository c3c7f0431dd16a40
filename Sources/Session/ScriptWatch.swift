import Model
import System

/// Waits for the end of a script whose runs have succeeded.
struct ScriptWatch {
  /// How often to look for a process where the kernel has no descriptors for processes.
  private static let pollingInterval: Seconds = 0.25

  let script: Script
  private var file: File?
  private var nextLook = Seconds.infinity

  init(_ script: Script) {
    self.script = script
    switch script.trace {
    case .descriptor(let passed): file = passed
    case .processID:
      file = try? Processes.open(script.process)
      if file == nil { nextLook = 0 }
    case .none: break
    }
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    turn.wake(at: nextLook)
  }

  mutating func hasEnded(_ turn: Turn) -> Bool {
    // The turn may have waited for an earlier descriptor of the same number.
    if let file { return turn.isReady(file) && file.wait(for: .reading, atMost: 0) }
    guard turn.now >= nextLook else { return false }
    nextLook = turn.now + ScriptWatch.pollingInterval
    return !Processes.exists(script.process)
  }
}
