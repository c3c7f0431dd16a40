import Model
import System

extension Identity {
  /// Makes the identity of a living process. Ancestors matter only for a run, so they are not
  /// looked up for other roles.
  package init(role: Role, of process: Int32) {
    let ancestors = role == .run ? Processes.ancestors(of: process, atMost: Limits.ancestors) : []
    self.init(role: role, process: process, ancestors: ancestors)
  }
}
