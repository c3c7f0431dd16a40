import Model
import System

extension Identity {
  /// Only a run's ancestors matter, so only they are looked up.
  package init(role: Role, of process: Int32) {
    let ancestors = role == .run ? Processes.ancestors(of: process, atMost: Limits.ancestors) : []
    self.init(role: role, process: process, ancestors: ancestors)
  }
}
