import CSystem
import Model
import System
import Wire

/// A script's `@fail` from a time when no listener was up or expected, and all that was sent after it.
///
/// The script may go on to send `@done` to a listener that comes later, which must know of the failure. Once
/// that script has ended, it concerns nobody.
package struct HeldFailure {
  /// A listener that is starting holds the lock of the folder until its mailbox is there.
  private static let patience: Seconds = 0.05

  private let address: ListenerAddress

  package init(at address: ListenerAddress) { self.address = address.own }

  /// Keeps a letter if it has a script's failure, or follows one.
  func hold(_ letter: [Request]) {
    let hasFailure = HeldFailure.hasFailureOfRunningScript(letter)
    guard hasFailure || Path.exists(address.heldFailure) else { return }
    address.whileFolderIsLocked(within: HeldFailure.patience) {
      if address.expectsListener && address.post(letter) { return }
      if letters.isEmpty {
        drop()
        guard hasFailure, (try? File.createPrivate(address.heldFailure)) != nil else { return }
      }
      Mailbox(path: address.heldFailure).leave(letter)
    }
  }

  /// Moves the letters into the mailbox of a listener that is starting.
  package func handOver() {
    for letter in letters { Mailbox(path: address.mailbox).leave(letter) }
    drop()
  }

  func drop() {
    if File.openOwn(address.heldFailure, O_RDONLY) != nil { unlink(address.heldFailure) }
  }

  /// The letters from the first failure on that still matters.
  private var letters: [[Request]] {
    let bytes = File.openOwn(address.heldFailure, O_RDONLY)?.contents(limit: Mailbox.capacity)
    let all = Letter.all(in: bytes ?? []).map(Letter.requests)
    return Array(all.drop { !HeldFailure.hasFailureOfRunningScript($0) })
  }

  private static func hasFailureOfRunningScript(_ letter: [Request]) -> Bool {
    let hasFailure = letter.contains {
      if case .event(let event, _) = $0 { event.isFailure } else { false }
    }
    guard hasFailure, case .greeting(let greeting) = letter.first,
      let script = greeting.identity.origin?.script
    else { return false }
    // A process that has started since then has only got the same ID.
    let start = Processes.facts(of: script.process)?.startedAt ?? 0
    return Processes.exists(script.process) && start <= greeting.sentAt
  }
}
