import CSystem
import Model
import System
import Wire

/// A script's `@fail` that has found neither a listener nor its mailbox, and all that was sent after it.
///
/// A listener that is restarted with nothing open leaves no mailbox. The script may go on to send `@done` to
/// the next one, which must know of the failure. Once that script has ended, it concerns nobody.
package struct HeldFailure {
  /// A listener that is starting holds the lock of the folder until its mailbox is there.
  private static let patience: Seconds = 0.25

  private let address: ListenerAddress

  package init(at address: ListenerAddress) { self.address = address.own }

  /// Keeps a letter if it has a script's failure, or follows one.
  func hold(_ letter: [Request]) {
    let hasFailure = letter.contains { $0.isFailure } && letter.first?.script != nil
    guard hasFailure || Path.exists(address.heldFailure) else { return }
    address.whileFolderIsLocked(within: HeldFailure.patience) {
      if address.post(letter) { return }
      if !isCurrent {
        drop()
        guard hasFailure, (try? File.createPrivate(address.heldFailure)) != nil else { return }
      }
      Mailbox(path: address.heldFailure).leave(letter)
    }
  }

  /// Makes the letters the mailbox of a listener that is starting, if they still matter.
  package func handOver() {
    if isCurrent && !Path.exists(address.mailbox) { rename(address.heldFailure, address.mailbox) }
    drop()
  }

  package func drop() {
    if File.openOwn(address.heldFailure, O_RDONLY) != nil { unlink(address.heldFailure) }
  }

  /// Whether the script that has sent the first letter still runs.
  private var isCurrent: Bool {
    let bytes = File.openOwn(address.heldFailure, O_RDONLY)?.contents(limit: Mailbox.capacity)
    var wire = WireReader(Letter.all(in: bytes ?? []).first?.first ?? [])
    guard case .greeting(let greeting) = try? Request(from: &wire),
      let script = greeting.identity.origin?.script
    else { return false }
    // A process that has started since then has only got the same ID.
    let start = Processes.facts(of: script.process)?.startedAt ?? 0
    return Processes.exists(script.process) && start <= greeting.sentAt
  }
}

extension Request {
  fileprivate var isFailure: Bool {
    if case .event(let event, _) = self { event.isFailure } else { false }
  }

  fileprivate var script: Script? {
    if case .greeting(let greeting) = self { greeting.identity.origin?.script } else { nil }
  }
}
