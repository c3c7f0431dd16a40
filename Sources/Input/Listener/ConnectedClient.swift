import Client
import Formats
import Model
import System
import Wire

/// The listener's end of one connection.
final class ConnectedClient {
  /// This is more than a socket holds. The limit keeps a client that never stops sending from
  /// holding up the loop.
  private static let mostPacketsInATurn = 1024
  /// A client that asks for more responses than this without reading them loses the later ones.
  private static let mostUnsentResponses = 32

  let file: File
  /// When the client last sent a packet, or else when it connected.
  private(set) var lastHeard: Seconds
  private(set) var hasLeft = false
  private(set) var isRun = false
  /// Whether the client waits for the answer to a question.
  var isAsking = false
  var router = TaskRouter()
  private var sender: Inbox.Sender
  private var hasGreeted = false
  /// The responses that the socket has not accepted yet.
  private var outbox: [Response] = []
  /// The decoder is made only when the first lines come, since most clients send events.
  private var decoder: Decoder?
  private var decoded = Decoded()

  /// Collects the decoder's results. This is a class because it is shared with the closure through
  /// which the decoder reports a refused line.
  private final class Decoded {
    var contents: [Envelope.Content] = []
  }

  init(_ file: File, id: JobID, at now: Seconds) {
    self.file = file
    sender = Inbox.Sender(id)
    lastHeard = now
  }

  var id: JobID { sender.id }
  /// Whether nothing is lost if the client is dropped to make room.
  var isPassing: Bool { !isRun && !isAsking }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if !outbox.isEmpty { turn.watch(file, for: .writing) }
  }

  /// Adds the client's waiting requests to `inbox`. `packet` is a buffer that all clients share.
  func read(into inbox: inout Inbox, using packet: inout [UInt8]) {
    for _ in 0..<ConnectedClient.mostPacketsInATurn {
      switch file.receivePacket(into: &packet) {
      case .nothingYet: return
      case .hungUp:
        hasLeft = true
        inbox.addHangUp(of: sender, at: monotonicTime())
        return
      case .packet(let bytes, let passed):
        lastHeard = monotonicTime()
        if bytes.first == Answer.requestTag {
          inbox.add(answer(wiping: bytes.dropFirst()), from: sender)
        } else if let request = Request(bytes) {
          add(request, passing: passed, to: &inbox)
        }
      }
    }
  }

  private func answer(wiping bytes: ArraySlice<UInt8>) -> Envelope.Content {
    do {
      let text = try LockedText(wiping: bytes)
      guard Socket.isPeerTrusted(file) else {
        return .refusal(Refusal(.other, "only root and the listener's own user may answer"))
      }
      return .answer(text)
    } catch {
      return .refusal(Refusal(.pastLimit, Failure("cannot take the answer", error).message))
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
      inbox.addAheadOfAll(.greeting(identity), from: id)
    case .ask(let question):
      // Whoever asks on a console gets all that is typed there, even a login's password.
      let needsTrust = question.kind == .secret || question.terminals == .consoles
      guard !needsTrust || Socket.isPeerTrusted(file) else {
        let reason = "only root and the listener's own user may ask for a secret or on the consoles"
        return Answer.unasked(reason).send(on: file)
      }
      isAsking = true
      let terminal = passed?.isTerminal == true ? passed : nil
      return inbox.add(request, passing: terminal, from: &sender, at: lastHeard)
    default: break
    }
    let regularFile = passed?.status?.kind == .regular ? passed : nil
    inbox.add(request, passing: regularFile, from: &sender, at: lastHeard)
  }

  /// The client's identity if its command line shows it to be a `run`, and otherwise nil. A `run`
  /// of version 1 does not say what it is, and an updater's feeder sends the same events.
  private var identityOfVersion1Run: Identity? {
    guard let process = Socket.peer(of: file),
      Processes.arguments(of: process).dropFirst().first == "run"
    else { return nil }
    return Identity(role: .run, of: process)
  }

  /// Decodes a packet of whole lines into events, and into refusals for lines past a limit.
  func decode(_ lines: [UInt8], makeDecoder: Listener.MakeDecoder) -> [Envelope.Content] {
    // The closures capture this object and not the client, which the decoder must not keep alive.
    let decoded = decoded
    if decoder == nil {
      decoder = makeDecoder(false) { decoded.contents.append(.refusal(Refusal(.pastLimit, $0))) }
    }
    decoder?.feed(lines[...]) { decoded.contents.append(.event($0)) }
    decoder?.endLine { decoded.contents.append(.event($0)) }
    let contents = decoded.contents
    decoded.contents = []
    return contents
  }

  /// Sends a response, or queues it if the socket is full. New facts replace any that are queued.
  func send(_ response: Response) {
    if response.isFacts { outbox.removeAll { $0.isFacts } }
    if outbox.count < ConnectedClient.mostUnsentResponses { outbox.append(response) }
    flush()
  }

  /// Sends queued responses until the socket is full. A response is dropped if sending it fails, or
  /// if the client's version does not know it.
  func flush() {
    while let response = outbox.first {
      if let bytes = hasGreeted ? response.bytes : response.version1Bytes {
        let hadRoom = try? file.send(packet: bytes)
        if hadRoom == false { return }
      }
      outbox.removeFirst()
    }
  }
}

extension Response {
  fileprivate var isFacts: Bool {
    if case .facts = self { true } else { false }
  }
}
