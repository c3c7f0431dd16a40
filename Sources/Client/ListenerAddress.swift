import CSystem
import System

/// Where a listener's FIFO is. Its socket is beside it.
package struct ListenerAddress {
  private static let systemFIFO = "/run/vitrine/fifo"

  package let fifo: String
  /// Nobody chose the path, so it is vitrine's own.
  package let isDefault: Bool
  package var socket: String { fifo + ".socket" }

  package init(fifo: String?) {
    let own = geteuid() == 0 ? nil : environment("XDG_RUNTIME_DIR").map { $0 + "/vitrine/fifo" }
    let chosen = fifo ?? environment("VITRINE_FIFO")
    self.fifo = Path.absolute(chosen ?? own ?? ListenerAddress.systemFIFO)
    isDefault = chosen == nil
  }

  /// For a client: a user with no listener of their own may be allowed to use the system's.
  package static func find(fifo: String?) -> ListenerAddress {
    let address = ListenerAddress(fifo: fifo)
    let isUsable = !address.isDefault || Path.exists(address.socket)
    return isUsable ? address : ListenerAddress(fifo: systemFIFO)
  }
}
