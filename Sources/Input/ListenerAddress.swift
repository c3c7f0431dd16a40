import CSystem
import System

/// Where a listener's FIFO is. Its socket is beside it.
package struct ListenerAddress {
  private static let systemFIFO = "/run/vitrine/fifo"

  package let fifo: String
  var socket: String { fifo + ".socket" }

  package init(fifo: String?) {
    let own = geteuid() == 0 ? nil : environment("XDG_RUNTIME_DIR").map { $0 + "/vitrine/fifo" }
    self.fifo = Path.absolute(
      fifo ?? environment("VITRINE_FIFO") ?? own ?? ListenerAddress.systemFIFO)
  }

  /// For a client: a user with no listener of their own may be allowed to use the system's.
  package static func find(fifo: String?) -> ListenerAddress {
    let address = ListenerAddress(fifo: fifo)
    let isChosen = fifo != nil || environment("VITRINE_FIFO") != nil
    return isChosen || Path.exists(address.socket) ? address : ListenerAddress(fifo: systemFIFO)
  }
}
