import CSystem
import System

/// Who has reported on the work that has no outcome yet.
///
/// SIGTERM ends a listener that has nothing open, but may also be half of a restart of which a script knows
/// nothing. So unless that script has started the listener or sent the signal, the state is left for its sake. It lapses if the
/// script ends without another word.
package struct Reporters: Equatable {
  private static let mostScripts = 32
  private static var wordForFIFO: String { "fifo" }
  private static var wordForReason: String { "only-reason" }

  /// A script is known by its process group, which its subshells and helpers share.
  private var scripts: [Int32] = []
  /// Nothing tells who has written to the FIFO, or whether they still live.
  package var includesFIFO = false
  /// Whether the listener has gone, and would have left nothing but for these reporters.
  package var isOnlyReasonForState = false

  package init() {}

  /// Reads the file beside a listener's FIFO.
  package init(at address: ListenerAddress) {
    let words = Path.text(of: address.reporters).fields(separatedBy: " \n")
    scripts = words.compactMap { Int32($0) }.filter { $0 > 1 }.suffix(Reporters.mostScripts)
    includesFIFO = words.contains(Reporters.wordForFIFO)
    isOnlyReasonForState = words.contains(Reporters.wordForReason)
  }

  package var bytes: [UInt8] {
    var words = scripts.map { String($0) }
    if includesFIFO { words.append(Reporters.wordForFIFO) }
    if isOnlyReasonForState { words.append(Reporters.wordForReason) }
    return Array(words.joined(separator: " ").utf8)
  }

  package mutating func add(script group: Int32) {
    guard !scripts.contains(group) else { return }
    scripts = runningScripts.suffix(Reporters.mostScripts - 1) + [group]
  }

  package var runningScripts: [Int32] { scripts.filter(Processes.groupExists) }
}

extension ListenerAddress {
  /// Whether the state was left only for reporters, of whom none is known to run and none has said more.
  package var hasStateLapsed: Bool {
    let left = Reporters(at: self)
    return left.isOnlyReasonForState && left.runningScripts.isEmpty
      && FileStatus(path: mailbox)?.size ?? 0 == 0
  }

  /// Whether the state has lapsed, and the listener has been away for longer than a restart takes. Until then,
  /// a writer to the FIFO may still speak.
  package var isStateOverdue: Bool {
    let longestRestart: Seconds = 60
    return FileStatus(path: reporters)?.age ?? 0 > longestRestart && hasStateLapsed
  }

  /// Whether a listener is up, or has gone in a way that calls for a successor.
  package var expectsListener: Bool { Mailbox(path: mailbox).exists && !hasStateLapsed }
}
