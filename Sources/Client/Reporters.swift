import CSystem
import System

/// The scripts that have reported on the work that has no outcome yet.
///
/// SIGTERM ends a listener that has nothing open, and the next one starts with an empty screen. But it may be half
/// of a restart, during which a script's step fails. So the mailbox stays for the scripts that know nothing of it.
package struct Reporters: Equatable {
  /// A listener that has not come this long after the last word has been stopped, and not restarted.
  package static let longestRestart: Seconds = 10

  private static let mostScripts = 32
  private static var wordForWaiting: String { "waiting" }

  /// A script is known by its process group, which its subshells and helpers share.
  private var scripts: [Int32] = []
  /// Whether the listener has gone, and has left its files only for these reporters.
  package var areWaitedFor = false

  package init() {}

  /// Reads the file beside a listener's FIFO.
  package init(at address: ListenerAddress) { self.init(text: Path.text(of: address.reporters)) }

  init(text: String) {
    let words = text.fields(separatedBy: " \n")
    scripts = words.compactMap { Int32($0) }.filter { $0 > 1 }.suffix(Reporters.mostScripts)
    areWaitedFor = words.contains(Reporters.wordForWaiting)
  }

  package var bytes: [UInt8] {
    var words = scripts.map { String($0) }
    if areWaitedFor { words.append(Reporters.wordForWaiting) }
    return Array(words.joined(separator: " ").utf8)
  }

  package mutating func add(script group: Int32) {
    guard !scripts.contains(group) else { return }
    scripts = runningScripts.suffix(Reporters.mostScripts - 1) + [group]
  }

  package var runningScripts: [Int32] { scripts.filter(Processes.groupExists) }

  /// Whether the files were left only for them, and none is known to run any more.
  package var haveGone: Bool { areWaitedFor && runningScripts.isEmpty }
}

extension ListenerAddress {
  /// Whether a listener is up, or has gone in a way that calls for a successor.
  package var expectsListener: Bool {
    Mailbox(path: mailbox).exists && !Reporters(at: self).haveGone
  }
}
