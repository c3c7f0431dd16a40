/// A socket between a client and the listener, with the unread packets of both directions.
final class Connection {
  /// The number of packets that a socket holds with the kernel's default buffer.
  static let capacity = 270

  var requests: [[UInt8]] = []
  var responses: [[UInt8]] = []
  var isClosedByClient = false
  var isClosedByListener = false
  var sender: Inbox.Sender
  /// Wakes the client, because there is something for it to read.
  var notifyClient: () -> Void = {}

  init(_ id: JobID) { sender = Inbox.Sender(id) }
}
