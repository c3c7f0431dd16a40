import CSystem
import Client
import System

/// The files that a listener has left while it kept a run's files. As long as this value lives, no
/// successor and no other client works on them.
package struct VacantPlace {
  let stateFile: StateFile
  private let turn: File

  /// Returns nil if a listener is up, or if none of our own user has left a run's files.
  package init?(_ address: ListenerAddress) {
    var isVacant: Bool { address.hasOwnGuest && address.isDeserted }
    guard isVacant, let turn = Mailbox(path: address.mailbox).takeTurn(), isVacant,
      let mailbox = turn.status,
      let folder = try? File.open(Path.folder(of: address.fifo), O_RDONLY | O_DIRECTORY)
    else { return nil }
    self.turn = turn
    // The files keep the rights that the listener gave them.
    let group = mailbox.mode == ListenerFiles.Mode.ownerAndGroup ? mailbox.group : nil
    stateFile = StateFile(at: ListenerPlace(address, .lasting), in: folder, group: group)
  }
}
