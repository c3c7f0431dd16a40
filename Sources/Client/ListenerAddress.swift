import CSystem
import System

/// The paths of a listener's FIFO and of its socket, which lies beside the FIFO.
package struct ListenerAddress {
  private static let systemFIFO = "/run/vitrine/fifo"
  private static let rootUser: UInt32 = 0

  package let fifo: String
  /// Whether the path is vitrine's own, because neither a flag nor the environment chose one.
  package let isDefault: Bool
  package var socket: String { fifo + ".socket" }

  /// Uses the first of these that is set: `fifo`, `VITRINE_FIFO`, a path in `XDG_RUNTIME_DIR`
  /// unless the user is root, and the system's path.
  package init(fifo: String?) {
    let isRoot = geteuid() == ListenerAddress.rootUser
    let userFIFO = isRoot ? nil : environment("XDG_RUNTIME_DIR").map { $0 + "/vitrine/fifo" }
    let chosen = fifo ?? environment("VITRINE_FIFO")
    self.fifo = Path.absolute(chosen ?? userFIFO ?? ListenerAddress.systemFIFO)
    isDefault = chosen == nil
  }

  /// Where a `vitrine ask` that found no listener waits for `vitrine answer`. This is not the
  /// listener's own address, because no feeder should come to rely on so short a life.
  package var ofLoneQuestion: ListenerAddress { ListenerAddress(fifo: fifo + ".ask") }

  /// Returns the address that a client should try. A user with no listener of their own gets the
  /// system's address, which they may be allowed to use.
  package static func find(fifo: String?) -> ListenerAddress {
    let address = ListenerAddress(fifo: fifo)
    let isUsable = !address.isDefault || Path.exists(address.socket)
    return isUsable ? address : ListenerAddress(fifo: systemFIFO)
  }
}
