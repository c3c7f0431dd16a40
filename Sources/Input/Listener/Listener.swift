import Client
import Formats
import Model
import System
import Wire

/// Takes lines from a FIFO and requests from the clients of a socket, and hands them on in the
/// order in which they happened.
package final class Listener: Watcher {
  package typealias MakeDecoder = (_ isFIFO: Bool, _ refuse: @escaping (String) -> Void) -> Decoder

  private static let clientLimit = 64
  /// Runs are counted apart, since one that is dropped counts as failed.
  private static let runLimit = 1024
  private static let mostAcceptedInATurn = 256
  /// How long it stops accepting when it has no descriptor left.
  private static let acceptingPause: Seconds = 0.1

  private var files: ListenerFiles?
  private let fifo: FIFOReader
  private let senders: Senders
  private let makeDecoder: MakeDecoder
  private let deliver: (Envelope) -> Void
  /// In the order in which they connected.
  private var clients: [ConnectedClient] = []
  private var lastID = JobID(0)
  private var packet = [UInt8](roomFor: Limits.packet)
  /// All that was sent before this time has been read.
  private var lastRound: Seconds
  private var acceptsFrom: Seconds?

  /// `start` is a time before the files were made.
  package init(
    _ files: ListenerFiles, start: Seconds, makeDecoder: @escaping MakeDecoder,
    deliver: @escaping (Envelope) -> Void
  ) throws(Failure) {
    self.files = files
    self.makeDecoder = makeDecoder
    self.deliver = deliver
    lastRound = start
    fifo = try attempt(
      "open the FIFO",
      FIFOReader(name: files.fifoName, in: files.folder, decoder: makeDecoder(true, warnOnce)))
    // The socket never admits anyone whom the FIFO does not.
    senders = Senders(writersOf: fifo.file)
  }

  /// Removes the FIFO and the socket. Those who have them open can go on.
  package func withdraw() {
    files?.remove()
    accept(at: monotonicTime())
    files = nil
    acceptsFrom = nil
  }

  /// For the end of this process: a script that still has the FIFO open must not die of SIGPIPE.
  package func leaveReaderBehind() {
    if fifo.probeForWriter() { try? passOnInBackground(from: fifo.file, to: nil) }
  }

  package func respond(to id: JobID, _ response: Response) {
    clients.first { $0.id == id }?.send(response)
  }

  package func prepare(_ turn: inout Turn) {
    if let acceptsFrom { turn.wake(at: acceptsFrom) } else { turn.watch(files?.socket) }
    fifo.prepare(&turn)
    for client in clients { client.prepare(&turn) }
  }

  package func handle(_ turn: Turn) {
    for client in clients { client.flush() }
    let isCalled = turn.isReady(files?.socket) || turn.now >= acceptsFrom ?? .infinity
    let isAsked = isCalled || clients.contains { turn.isReady($0.file) }
    guard isAsked || fifo.needsReading(turn) else { return }
    if isCalled { accept(at: turn.now) }

    // Everything is read, ready or not, so that a confirmation covers all that came before it.
    var inbox = Inbox(earliest: lastRound)
    if isAsked { for client in clients { client.read(into: &inbox, using: &packet) } }
    readFIFO(turn, into: &inbox)
    if isAsked { lastRound = turn.now }
    for envelope in inbox.inOrder { handOn(envelope) }
    clients.removeAll { $0.hasLeft }
    makeRoom(at: turn.now)
  }

  private func accept(at now: Seconds) {
    guard let socket = files?.socket else { return }
    acceptsFrom = nil
    do {
      for _ in 0..<Listener.mostAcceptedInATurn {
        guard let file = try Socket.accept(on: socket) else { return }
        lastID = JobID(lastID.number + 1)
        clients.append(ConnectedClient(file, id: lastID, at: now))
      }
    } catch {
      acceptsFrom = now + Listener.acceptingPause
    }
  }

  /// A FIFO keeps no time but that of its last write. So its last line counts from then, and the
  /// others as early as they can have been. Only a failure that no later line clears counts as
  /// late as it can have been, so that no doubt about the order can clear it.
  private func readFIFO(_ turn: Turn, into inbox: inout Inbox) {
    var late: [Event] = []
    fifo.drain(turn) { event in
      if late.first?.isFailure != true || event == .reset || event == .commandStarted {
        for early in late { handOn(Envelope(.event(early), from: nil, .notBefore(lastRound))) }
        late.removeAll(keepingCapacity: true)
      }
      late.append(event)
    }
    guard !late.isEmpty else { return }
    let now = monotonicTime()
    let written = (now - (fifo.file.status?.age ?? 0)).clamped(to: lastRound...max(lastRound, now))
    for event in late { inbox.add(Envelope(.event(event), from: nil, .notBefore(written))) }
  }

  /// Decodes lines, and opens a picture that came as a path.
  private func handOn(_ envelope: Envelope) {
    func handOn(_ content: Envelope.Content) {
      self.handOn(Envelope(content, from: envelope.sender, envelope.timing))
    }
    switch envelope.content {
    case .lines(let bytes):
      guard let client = clients.first(where: { $0.id == envelope.sender }) else { return }
      for content in client.decode(bytes, makeDecoder: makeDecoder) { handOn(content) }
    case .event(.image(let path), nil) where !path.isEmpty:
      let image = ImageFile(path: path, from: senders)
      handOn(.event(image.event, image: image.file))
      if let problem = image.problem { handOn(.refusal(Refusal(.unreadableImage, problem))) }
    default: deliver(envelope)
    }
  }

  private func makeRoom(at now: Seconds) {
    while clients.count(where: { !$0.isRun }) > Listener.clientLimit {
      evict(at: now, because: "has more than \(Listener.clientLimit) clients") { !$0.isRun }
    }
    while clients.count(where: { $0.isRun }) > Listener.runLimit {
      evict(at: now, because: "has more than \(Listener.runLimit) runs") { $0.isRun }
    }
    guard acceptsFrom == now + Listener.acceptingPause else { return }
    let hasMadeRoom = evict(at: now, because: "has no descriptor left for more clients") {
      !$0.isRun && $0.lastHeard < now - Listener.acceptingPause
    }
    if hasMadeRoom { acceptsFrom = nil }
  }

  /// Drops the candidate that has been silent longest, and returns whether there was one.
  @discardableResult
  private func evict(
    at now: Seconds, because cause: String, isCandidate: (ConnectedClient) -> Bool
  ) -> Bool {
    let candidates = clients.filter(isCandidate)
    guard let idlest = candidates.min(by: { $0.lastHeard < $1.lastHeard }) else { return false }
    idlest.send(.confirmed([Refusal(.tooManyClients, "the listener " + cause)]))
    clients.removeAll { $0 === idlest }
    deliver(Envelope(.hangUp, from: idlest.id, .notBefore(now)))
    return true
  }
}
