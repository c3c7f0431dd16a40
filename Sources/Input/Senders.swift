import CSystem
import System

/// Everyone who can write to a FIFO, a socket or a file, and so could have sent a line from it.
package struct Senders {
  /// A right, as its bit for "others" in a file's mode.
  enum Right: UInt32 {
    case search = 1
    case write = 2
    case read = 4
  }

  /// Nil where the owner is root or this process's own user, who gain nothing through vitrine.
  private var owner: UInt32?
  private var group: UInt32?
  private var includesEveryone = false

  /// This process's own user alone.
  package init() {}

  init(writersOf file: File) {
    guard let status = file.status, !file.hasAccessList else {
      includesEveryone = true
      return
    }
    if status.owner != 0 && status.owner != geteuid() { owner = status.owner }
    if status.groupHas(.write) { group = status.group }
    includesEveryone = status.othersHave(.write)
  }

  var hasOurRights: Bool { owner == nil && group == nil && !includesEveryone }

  func allHave(_ right: Right, to file: File) -> Bool {
    guard let status = file.status, !file.hasAccessList else { return false }
    // Someone about whom nothing is known may or may not be in the file's group.
    if status.groupHas(right) && status.othersHave(right) { return true }
    let ownerMay = owner == nil || (owner == status.owner && status.ownerHas(right))
    let groupMay = group == nil || (group == status.group && status.groupHas(right))
    return ownerMay && groupMay && !includesEveryone
  }
}

extension FileStatus {
  fileprivate func ownerHas(_ right: Senders.Right) -> Bool { mode >> 6 & right.rawValue != 0 }
  fileprivate func groupHas(_ right: Senders.Right) -> Bool { mode >> 3 & right.rawValue != 0 }
  fileprivate func othersHave(_ right: Senders.Right) -> Bool { mode & right.rawValue != 0 }
}
