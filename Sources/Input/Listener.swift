import ProgressModel
import System

/// Takes lines from a FIFO, and requests from the clients of a socket.
package final class Listener: Watcher {
  private final class Client {
    let file: File
    var lastHeard: Seconds
    var awaited: Request.Confirmation?
    var hasLeft = false

    init(_ file: File, at now: Seconds) { (self.file, lastHeard) = (file, now) }

    func answer(_ problem: String) {
      _ = try? file.write(some: ([0] + problem.utf8)[...])
      awaited = nil
    }
  }

  private static let clientLimit = 64

  private var files: ListenerFiles?
  private let fifo: FIFOReader
  private var decoder: Decoder
  private let emit: Emit
  private var clients: [Client] = []
  private var packet = [UInt8](roomFor: Limits.packet)

  package init(
    _ files: ListenerFiles, makeDecoder: (_ isFIFO: Bool) -> Decoder, emit: @escaping Emit
  ) throws(Failure) {
    (self.files, self.emit, decoder) = (files, emit, makeDecoder(false))
    fifo = try attempt(
      "open the FIFO",
      FIFOReader(name: files.fifoName, in: files.folder, decoder: makeDecoder(true), emit: emit))
  }

  /// Removes the FIFO and the socket. Those who have them open can go on.
  package func withdraw() {
    files?.remove()
    if let socket = files?.socket { acceptAll(on: socket, at: monotonicTime()) }
    files = nil
  }

  /// Answers the clients that wait for their lines to be read, or also to be shown.
  package func confirm(shown: Bool, problem: String) -> Bool {
    var hasAnswered = false
    for client in clients where client.awaited == .read || (shown && client.awaited == .shown) {
      client.answer(problem)
      hasAnswered = true
    }
    return hasAnswered
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(files?.socket)
    fifo.prepare(&turn)
    for client in clients { turn.watch(client.file) }
  }

  package func handle(_ turn: Turn) {
    // Everything is read oldest first, ready or not, so that a script's lines keep their order.
    let isCalled = turn.isReady(files?.socket)
    if isCalled, let socket = files?.socket { acceptAll(on: socket, at: turn.now) }
    let isAsked = isCalled || clients.contains { turn.isReady($0.file) }
    if isAsked || turn.isReady(fifo.file) { fifo.drain(wasReady: turn.isReady(fifo.file)) }
    guard isAsked else { return }
    for client in clients { read(client, at: turn.now) }
    clients.removeAll { $0.hasLeft }
    while clients.count > Listener.clientLimit,
      let idlest = clients.indices.min(by: { clients[$0].lastHeard < clients[$1].lastHeard })
    {
      clients.remove(at: idlest).answer(
        "the listener has more than \(Listener.clientLimit) clients")
    }
  }

  private func acceptAll(on socket: File, at now: Seconds) {
    for _ in 0..<Listener.clientLimit {
      guard let file = Socket.accept(on: socket) else { return }
      clients.append(Client(file, at: now))
    }
  }

  private func read(_ client: Client, at now: Seconds) {
    // More than a socket holds, and still an end for a client that never stops.
    for _ in 0..<512 {
      let result = client.file.read(into: &packet)
      guard case .bytes(let count) = result else {
        client.hasLeft = result == .end
        return
      }
      client.lastHeard = now
      switch Request(packet[..<count]) {
      case .lines(let bytes):
        decoder.feed(bytes[...], emit: emit)
        decoder.endLine(emit: emit)
      case .event(let event): emit(event)
      case .confirm(let kind): client.awaited = kind
      case nil: break
      }
    }
  }
}
