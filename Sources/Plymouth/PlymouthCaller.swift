import CSystem
import Model
import System
import Wire

/// One connection to Plymouth's socket.
final class PlymouthCaller {
  let file: File
  let isRoot: Bool
  var decoder = PlymouthDecoder()
  /// The requests that have come but are not dealt with yet, because an order is under way.
  var backlog: [PlymouthRequest] = []
  /// What the caller's last order waits for before it is acknowledged.
  var wait: Wait?
  var tickets: [JobID] = []
  /// The lists of keys that it watches for. An empty list stands for any key.
  var watchedKeys: [String] = []
  var reportsDiskCheck = false
  var hasHungUp = false

  enum Wait {
    case untilCaughtUp
    case untilEnd
  }

  init(_ file: File) {
    self.file = file
    isRoot = Socket.user(ofPeer: file) == 0
  }

  /// Errors are ignored, because systemd hangs up without reading, and others may never read.
  func reply(_ reply: PlymouthReply) { _ = try? file.send(packet: [reply.rawValue]) }

  func reply(answer bytes: [UInt8]) {
    _ = try? file.send(packet: PlymouthReply.head(ofAnswer: bytes.count) + bytes)
  }
}
