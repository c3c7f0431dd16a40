import Model
import System
import Wire

/// The clients that have asked for the state.
///
/// A watcher gets one answer for each request, and asks again when it is ready for more. So nothing
/// piles up for a watcher that has stopped reading, and its next answer is the newest state.
struct Watchers {
  /// All that an answer is made from.
  private struct View: Equatable {
    let state: ProgressState
    let screens: [DisplayReport.Screen]
    let question: Question?

    var json: String {
      let names = screens.map { $0.name.quoted }.joined(separator: ",")
      return state.json(moreFields: [
        "\"outputs\":[\(names)]", "\"prompt\":" + (question?.json ?? "null"),
      ]) + "\n"
    }
  }

  private struct Watcher {
    let id: JobID
    var told: View?
    var isAsking = true
  }

  private var watchers: [Watcher] = []

  var isEmpty: Bool { watchers.isEmpty }

  mutating func ask(_ id: JobID, _ time: Request.StatusTime) {
    let told = time == .afterChange ? watchers.first { $0.id == id }?.told : nil
    remove(id)
    watchers.append(Watcher(id: id, told: told))
  }

  mutating func remove(_ id: JobID) { watchers.removeAll { $0.id == id } }

  /// Answers each watcher that is asking and has news. At the last time, all get their news
  /// unasked.
  mutating func answer(
    state: ProgressState, screens: [DisplayReport.Screen], question: Question?, isLastTime: Bool,
    actions: inout [Action]
  ) {
    let view = View(state: state, screens: screens, question: question)
    var pieces: [[UInt8]] = []
    for index in watchers.indices {
      guard watchers[index].isAsking || isLastTime, watchers[index].told != view else { continue }
      if pieces.isEmpty { pieces = Response.pieces(of: Array(view.json.utf8)) }
      for piece in pieces { actions.append(.respond(to: watchers[index].id, .status(piece))) }
      watchers[index].told = view
      watchers[index].isAsking = false
    }
  }
}
