import Model
import System
import Wire

/// A socket between a client and the listener, with the unread packets of both directions.
final class Connection {
  /// The number of packets that a socket holds with the kernel's default buffer.
  static let capacity = 270

  var requests: [[UInt8]] = []
  var responses: [[UInt8]] = []
  var isClosedByClient = false
  var isClosedByListener = false
  var feeder: JobID?
  var sender: Inbox.Sender
  /// How the client's question has ended, if it has asked one.
  var answer: Answer?
  /// Wakes the client, because there is something for it to read.
  var notifyClient: () -> Void = {}

  init(_ sender: Inbox.Sender) { self.sender = sender }
}

/// The files beside the FIFO, and what the kernel knows of other processes. These outlive a listener.
final class Machine {
  struct Mail {
    let bytes: [UInt8]
    /// The connection over which a `send` has sent the same, if it had one.
    var copyOf: Connection?
    var feeder: JobID?
  }

  var stateFile: [UInt8] = []
  var mailbox: [Mail] = []
  var livingFeeders: [JobID] = []
  var endedScripts: [Int32] = []
}
