import CSystem
import Model
import System

/// Waits for the ends of the scripts that Done waits for.
struct ScriptWatches {
  struct Ended {
    let process: Int32
    let end: ProcessWatch.End

    var outcome: Script.End {
      switch end {
      case .known(.exited(0)): .succeeded
      case .known(.killed(SIGTERM)), .known(.killed(SIGHUP)), .known(.stopped), .unknown:
        .withoutOutcome
      case .known(.exited(let status)): .failed(status: Int(status))
      case .known(.killed(let signal)): .failed(status: Int(Signals.shellStatus(forSignal: signal)))
      }
    }
  }

  private enum Phase {
    case running(ProcessWatch)
    /// The end is told at this time.
    case ended(ProcessWatch.End, dueAt: Seconds)
    case outOfSight
  }

  private struct Entry {
    let script: Script
    var phase: Phase
  }

  /// A script that another has called may be one of several helpers, or a wrapper such as `timeout`.
  /// Its caller gets this long to start the next, so that Done does not flash up between them.
  private static let pauseAfterHelper: Seconds = 0.5

  private var entries: [Entry] = []

  mutating func follow(_ awaited: [Script]) {
    guard !entries.isEmpty || !awaited.isEmpty else { return }
    entries = awaited.map { script in
      if let known = entries.first(where: { $0.script == script }) { return known }
      let phase: Phase =
        switch script.trace {
        case .descriptor(let passed): .running(ProcessWatch(descriptor: passed))
        case .processID: .running(ProcessWatch(process: script.process))
        case .none: .outOfSight
        }
      return Entry(script: script, phase: phase)
    }
  }

  func prepare(_ turn: inout Turn) {
    for entry in entries {
      switch entry.phase {
      case .running(let watch): watch.prepare(&turn)
      case .ended(_, let time): turn.wake(at: time)
      case .outOfSight: break
      }
    }
  }

  /// The scripts that have ended, once the end of one is due. With no `turn`, every end is due.
  mutating func ended(in turn: Turn?) -> [Ended] {
    guard !entries.isEmpty else { return [] }
    let now = monotonicTime()
    var isAnyDue = turn == nil
    for index in entries.indices {
      let script = entries[index].script
      if case .running(var watch) = entries[index].phase, turn.map(watch.isDue) != false {
        let pause = script.callers.isEmpty ? 0 : ScriptWatches.pauseAfterHelper
        let end = watch.look(at: now)
        entries[index].phase = end.map { .ended($0, dueAt: now + pause) } ?? .running(watch)
      }
      if case .ended(_, let time) = entries[index].phase, now >= time { isAnyDue = true }
    }
    guard isAnyDue else { return [] }
    // A helper has ended before its caller.
    return entries.sorted { $0.script.callers.count > $1.script.callers.count }.compactMap {
      guard case .ended(let end, _) = $0.phase else { return nil }
      return Ended(process: $0.script.process, end: end)
    }
  }
}
