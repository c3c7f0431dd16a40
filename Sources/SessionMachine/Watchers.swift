import Model
import System
import Wire

/// The clients that have asked for the state.
///
/// A watcher gets one answer for each request, and asks again when it is ready for more. So nothing
/// piles up for a watcher that has stopped reading, and its next answer is the newest state.
struct Watchers {
  /// All that an answer is made from.
  struct View {
    let screen: Screen
    let outputs: [String]
    let question: Question?

    func line(at now: Seconds) -> String {
      screen.json(Screen.Circumstances(now: now, outputs: outputs, question: question)) + "\n"
    }
  }

  /// What each watcher was last told, and when.
  private var told = SortedTable<JobID, (line: String, time: Seconds)>()
  /// The watchers that wait for an answer.
  private var asking: [JobID] = []

  var isAnyAsking: Bool { !asking.isEmpty }

  mutating func ask(_ id: JobID, _ time: Request.StatusTime) {
    if time == .now { told[id] = nil }
    if !asking.contains(id) { asking.append(id) }
  }

  /// Has every watcher get its news unasked, because the listener ends.
  mutating func askForAll() { asking += told.keys.filter { !asking.contains($0) } }

  mutating func remove(_ id: JobID) {
    told[id] = nil
    asking.removeAll { $0 == id }
  }

  /// Answers each watcher that is asking and has news.
  mutating func answer(_ view: View, at now: Seconds, actions: inout [Action]) {
    var lines = SortedTable<Seconds, String>()
    func line(at time: Seconds) -> String {
      let made = lines[time] ?? view.line(at: time)
      lines[time] = made
      return made
    }
    var unanswered: [JobID] = []
    for id in asking {
      // The seconds of a row grow all the time, and that alone is no news.
      if let old = told[id], old.line == line(at: old.time) {
        unanswered.append(id)
        continue
      }
      for piece in Response.pieces(of: Array(line(at: now).utf8)) {
        actions.append(.respond(to: id, .status(piece)))
      }
      told[id] = (line(at: now), now)
    }
    asking = unanswered
  }
}
