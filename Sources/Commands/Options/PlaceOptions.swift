import Client
import System

/// The flags that say where the listener is.
struct PlaceOptions {
  var fifo: String?
  /// Whether this process is to be the listener there.
  var listens = false
  var group: String?
  /// How long a client waits for the listener at most.
  var timeout: Seconds = 5

  /// Where a listener of our own belongs.
  var ownAddress: ListenerAddress { ListenerAddress(fifo: fifo) }
  /// Where a client looks for a listener.
  var address: ListenerAddress { ListenerAddress.find(fifo: fifo) }
}

extension Flag {
  static var placeFlags: [Flag] {
    [
      toggle("--listen", [.show, .run], "Read the usual FIFO and socket; without run, stay up") {
        $0.place.listens = true
      },
      text(
        "--fifo PATH", [.show, .run, .send, .ask, .answer, .status, .screenshot, .demo],
        "The listener's FIFO (default /run/vitrine/fifo)"
      ) { $0.place.fifo = $1 },
      text("--group NAME", [.show, .run], "Let this group write to the listener") {
        $0.place.group = $1
      },
      parsed(
        "--timeout SECONDS", [.send, .answer, .status, .screenshot],
        "How long to wait at most (default 5)",
        expecting: "seconds, from 0 to 1e8", FlagValue.seconds
      ) { $0.place.timeout = $1 },
    ]
  }
}
