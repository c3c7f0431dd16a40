import Client
import Formats
import Model
import System
import Wire

/// The listener's end of one connection.
final class ConnectedClient {
  /// More than a socket holds, and still an end for a client that never stops.
  private static let mostPacketsInATurn = 1024
  /// A client that asks for more without reading them loses the later ones.
  private static let mostUnsentResponses = 16

  let file: File
  private(set) var lastHeard: Seconds
  private(set) var hasLeft = false
  private(set) var isRun = false
  private var sender: Inbox.Sender
  private var hasGreeted = false
  private var outbox: [Response] = []
  /// Made for its first lines, since most clients send events.
  private var decoder: Decoder?
  private var decoded = Decoded()

  /// Shared with the decoder, which tells of a refused line through a closure.
  private final class Decoded {
    var contents: [Envelope.Content] = []
  }

  init(_ file: File, id: JobID, at now: Seconds) {
    self.file = file
    sender = Inbox.Sender(id)
    lastHeard = now
  }

  var id: JobID { sender.id }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if !outbox.isEmpty { turn.watch(file, for: .writing) }
  }

  func read(into inbox: inout Inbox, using packet: inout [UInt8]) {
    for _ in 0..<ConnectedClient.mostPacketsInATurn {
      switch file.receivePacket(into: &packet) {
      case .nothingYet: return
      case .hungUp:
        hasLeft = true
        return inbox.addHangUp(of: sender, at: monotonicTime())
      case .packet(let bytes, let passed):
        lastHeard = monotonicTime()
        if let request = Request(bytes) { add(request, passing: passed, to: &inbox) }
      }
    }
  }

  private func add(_ request: Request, passing passed: File?, to inbox: inout Inbox) {
    switch request {
    case .greeting(let identity, _):
      guard !hasGreeted else { return }
      hasGreeted = true
      isRun = identity.role == .run
    case .event(.commandStarted, _) where !hasGreeted && !isRun:
      guard let identity = identityOfVersion1Run else { break }
      isRun = true
      inbox.add(Envelope(.greeting(identity), from: id, .exact(-.infinity)))
    default: break
    }
    let regular = passed?.status?.kind == .regular ? passed : nil
    inbox.add(request, passing: regular, from: &sender, at: lastHeard)
  }

  /// A `run` of version 1 does not say what it is, and an updater's feeder sends the same events.
  private var identityOfVersion1Run: Identity? {
    guard let process = Socket.peer(of: file),
      Processes.arguments(of: process).dropFirst().first == "run"
    else { return nil }
    return Identity(role: .run, of: process)
  }

  func decode(_ lines: [UInt8], makeDecoder: Listener.MakeDecoder) -> [Envelope.Content] {
    let decoded = decoded
    decoder =
      decoder ?? makeDecoder(false) { decoded.contents.append(.refusal(Refusal(.pastLimit, $0))) }
    decoder?.feed(lines[...]) { decoded.contents.append(.event($0)) }
    decoder?.endLine { decoded.contents.append(.event($0)) }
    defer { decoded.contents = [] }
    return decoded.contents
  }

  func send(_ response: Response) {
    if case .facts = response {
      outbox.removeAll { if case .facts = $0 { true } else { false } }
    }
    if outbox.count < ConnectedClient.mostUnsentResponses { outbox.append(response) }
    flush()
  }

  func flush() {
    while let response = outbox.first {
      if let bytes = hasGreeted ? response.bytes : response.version1Bytes,
        (try? file.send(packet: bytes)) == false
      {
        return
      }
      outbox.removeFirst()
    }
  }
}
