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

  /// The file's owner. This is nil if the owner is root or this process's own user, who gain
  /// nothing through vitrine.
  private var owner: UInt32?
  /// The file's group, or nil if the group may not write.
  private var group: UInt32?
  private var includesEveryone = false

  /// Stands for this process's own user alone.
  package init() {}

  /// Stands for all who may write to `file`. If its mode does not tell, that is taken to be
  /// everyone.
  init(writersOf file: File) {
    guard let status = file.status, !file.hasAccessList else {
      includesEveryone = true
      return
    }
    let rootUser: UInt32 = 0
    if status.owner != rootUser && status.owner != geteuid() { owner = status.owner }
    if status.groupHas(.write) { group = status.group }
    includesEveryone = status.othersHave(.write)
  }

  /// Whether every sender has at least this process's rights, so that there is nothing to check.
  var hasOurRights: Bool { owner == nil && group == nil && !includesEveryone }

  /// Whether the mode of `file` proves that every sender has this right to it. In doubt, the answer
  /// is no.
  ///
  /// For example, a FIFO that belongs to root:video with mode 0660 has the members of video as its
  /// senders. Whether they all may read a picture depends on the picture's file:
  ///
  ///     owner       mode  answer
  ///     root:root   0644  Yes, because everyone may.
  ///     root:video  0640  Yes, because their group may.
  ///     root:root   0640  No, because they need not be in the group root.
  ///     root:staff  0604  No, because one of them may be in staff, which is shut out.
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
  // A mode has three bits for the owner, then three for the group, and then three for all others.
  private static let ownerShift: UInt32 = 6
  private static let groupShift: UInt32 = 3

  fileprivate func ownerHas(_ right: Senders.Right) -> Bool {
    (mode >> FileStatus.ownerShift) & right.rawValue != 0
  }

  fileprivate func groupHas(_ right: Senders.Right) -> Bool {
    (mode >> FileStatus.groupShift) & right.rawValue != 0
  }

  fileprivate func othersHave(_ right: Senders.Right) -> Bool {
    mode & right.rawValue != 0
  }
}
