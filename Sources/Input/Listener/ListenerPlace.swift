import CSystem
import Client
import Model
import System

/// Where a listener's files belong, and who may use them.
package struct ListenerPlace {
  package enum Kind {
    /// The listener stays until it is told to go, and keeps what it knows for a successor.
    case lasting
    /// The listener ends with its command or its question, and has no successor.
    case passing
    /// As `passing`, in a folder of its own that nobody knows of unless they are told.
    case secluded
  }

  package var address: ListenerAddress
  let kind: Kind
  /// The members of this group may use both files.
  let group: String?
  /// Without a group, the FIFO has this mode, and the socket is the owner's alone.
  let fifoMode: UInt32

  package init(
    _ address: ListenerAddress, _ kind: Kind, group: String? = nil,
    fifoMode: UInt32 = ListenerFiles.Mode.ownerOnly
  ) {
    self.address = address
    self.kind = kind
    self.group = group
    self.fifoMode = fifoMode
  }
}

extension ListenerFiles {
  private static var secludedPrefix: String { ".vitrine-" }
  /// A run makes its socket well within this time of making its folder.
  private static let timeForSocket: Seconds = 60

  /// Makes the files of the run `id` in a new folder. Returns nil if no folder can be written to.
  ///
  /// The files keep their file system busy, so /dev is tried first. The display keeps that busy anyway,
  /// and scripts take it along into a chroot or a new root.
  package static func secluded(for id: JobID, group: String?) throws(Failure) -> ListenerFiles? {
    let groupID = try group.map { name throws(Failure) in try Accounts.group(name) }
    let own = geteuid() == 0 ? ["/dev", "/run"] : [environment("XDG_RUNTIME_DIR")]
    for case let parent? in own + ["/dev/shm", "/tmp", environment("TMPDIR")] {
      let folder = "\(parent)/\(secludedPrefix)\(String(id.number, radix: 36))"
      guard mkdir(folder, Mode.secludedFolder) == 0 else { continue }
      removeFoldersOfKilledRuns(in: parent)
      if let groupID, lchown(folder, unchangedOwner, groupID) == 0 {
        chmod(folder, Mode.secludedFolderOfGroup)
      }
      let place = ListenerPlace(ListenerAddress(fifo: folder + "/fifo"), .secluded, group: group)
      if let files = try? ListenerFiles(place) { return files }
      rmdir(folder)
    }
    return nil
  }

  private static func removeFoldersOfKilledRuns(in parent: String) {
    for name in Path.names(in: parent, startingWith: secludedPrefix) {
      let path = parent + "/" + name
      let address = ListenerAddress(fifo: path + "/fifo")
      guard let folder = try? File.open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW),
        let status = folder.status, status.owner == geteuid(),
        Path.exists(address.socket) || status.age > timeForSocket,
        // A run holds the lock from before it makes its socket until that socket listens.
        folder.lock(within: 0), address.isDeserted
      else { continue }
      for file in [address.fifo, address.socket, address.recordSign] {
        unlinkat(folder.descriptor, Path.name(of: file), 0)
      }
      rmdir(path)
    }
  }
}
