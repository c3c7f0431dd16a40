import CSystem
import Client
import System

/// The files that a listener has left while it kept a run's files. No successor starts before `unlock`.
package struct VacantPlace {
  /// How long a client waits for another that has the place, as it would for a listener's record.
  static let patience: Seconds = 10

  let stateFile: StateFile
  private let folder: File

  /// Returns nil if a listener is up, or if none of our own user has left a run's files.
  package init?(_ address: ListenerAddress) {
    guard address.hasOwnGuest, address.isDeserted,
      let folder = try? File.open(Path.folder(of: address.fifo), O_RDONLY | O_DIRECTORY),
      folder.lock(within: VacantPlace.patience), address.hasOwnGuest, address.isDeserted,
      let mailbox = FileStatus(path: address.mailbox, followsLinks: false)
    else { return nil }
    self.folder = folder
    // The files keep the rights that the listener gave them.
    let group = mailbox.mode == ListenerFiles.Mode.ownerAndGroup ? mailbox.group : nil
    stateFile = StateFile(at: ListenerPlace(address, .lasting), in: folder, group: group)
  }

  package func unlock() { folder.unlock() }
}
