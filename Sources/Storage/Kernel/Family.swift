import CSystem
import System

/// A command and all its descendants, as /proc shows them.
package struct Family {
  private struct KnownProcess {
    let id: Int32
    var isMember: Bool
  }

  /// A process that the previous search did not see.
  private struct Newcomer {
    /// The process's index in `known`.
    let index: Int
    let parent: Int32?
  }

  /// The command's process ID, or nil before it has started.
  package var root: Int32?
  /// The processes that the last search saw, in the order of their IDs.
  private var known: [KnownProcess]

  /// This must come before the command starts, so that nothing need be asked about older processes.
  package init() { known = Processes.all.map { KnownProcess(id: $0, isMember: false) } }

  /// The processes that are neither members nor this one, as of the last search.
  var strangers: [Int32] { known.filter { !$0.isMember && $0.id != getpid() }.map { $0.id } }

  /// Whether the last search has seen this process, and it is no member.
  func isStranger(_ id: Int32) -> Bool { known.contains { $0.id == id && !$0.isMember } }

  /// Not every kernel lists a process's children, so each process is asked for its parent, but only
  /// the first time that it is seen.
  package mutating func findMembers() -> [Int32] {
    let newcomers = renewKnownProcesses()
    var members = known.filter { $0.isMember }.map { $0.id }
    // The list grows while it is walked, so the children of new members are found too.
    var member = 0
    while member < members.count {
      for newcomer in newcomers
      where newcomer.parent == members[member] && !known[newcomer.index].isMember {
        known[newcomer.index].isMember = true
        members.append(known[newcomer.index].id)
      }
      member += 1
    }
    return members
  }

  /// Makes `known` list the processes that exist now, and returns those that are new in it.
  private mutating func renewKnownProcesses() -> [Newcomer] {
    var earlier = known[...]
    var newcomers: [Newcomer] = []
    known = []
    for id in Processes.all {
      earlier = earlier.drop { $0.id < id }
      if let process = earlier.first, process.id == id {
        known.append(process)
      } else {
        newcomers.append(Newcomer(index: known.count, parent: Processes.parent(of: id)))
        known.append(KnownProcess(id: id, isMember: id == root))
      }
    }
    return newcomers
  }
}
