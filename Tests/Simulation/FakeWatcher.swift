import System
import Wire

/// A `vitrine status --watch`, which may stop reading for a while.
final class FakeWatcher: Actor {
  let connection: Connection
  /// The last whole line that it has read.
  private(set) var lastLine = ""
  var pausedUntil: Seconds = 0

  private let host: Host
  private var wakeAt = Seconds.infinity
  private var pieces: [UInt8] = []

  init?(of host: Host, on stage: Stage) {
    guard let connection = host.connect() else { return nil }
    self.connection = connection
    self.host = host
    connection.notifyClient = { [weak self, unowned stage] in
      if let self { wakeAt = min(wakeAt, stage.soon()) }
    }
    stage.actors.append(self)
    ask(.now)
  }

  var wakeTime: Seconds { max(wakeAt, pausedUntil) }

  /// How many whole states wait in its socket.
  var unreadCount: Int { connection.responses.count { $0.last == UInt8(ascii: "\n") } }

  func wake() {
    wakeAt = .infinity
    for bytes in connection.responses {
      if case .status(let piece) = Response(bytes[...]) { pieces += piece }
    }
    connection.responses = []
    guard pieces.last == UInt8(ascii: "\n") else { return }
    lastLine = String(decoding: pieces, as: UTF8.self)
    pieces = []
    ask(.afterChange)
  }

  private func ask(_ time: Request.StatusTime) {
    connection.requests.append(Request.status(time).bytes)
    host.notify()
  }
}
