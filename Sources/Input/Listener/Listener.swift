import Client
import Formats
import Model
import System
import Wire

/// Takes lines from a FIFO and requests from the clients of a socket, and hands them on in the
/// order in which they happened.
package final class Listener: Watcher {
  /// Makes a decoder for the FIFO or for one client. `refuse` gets the reason for each refused
  /// line.
  package typealias MakeDecoder = (_ isFIFO: Bool, _ refuse: @escaping (String) -> Void) -> Decoder

  /// The most clients that are not runs.
  private static let clientLimit = 64
  /// The most runs. They have a limit of their own, because a run that is dropped counts as failed.
  private static let runLimit = 1024
  private static let mostAcceptedInATurn = 256
  /// How long the listener stops accepting clients when it has no descriptor left.
  private static let acceptingPause: Seconds = 0.1
  /// The most sets of files. A boot hides /run once or twice.
  private static let mostFiles = 8

  /// The FIFO and the socket in the file system, until they are removed. There are several sets if
  /// a mount has hidden the first, which clients may still reach through an open folder.
  private var files: [ListenerFiles]
  private var fifos: [FIFOReader]
  /// All writers of the FIFO are one stream, since they cannot be told apart.
  private var fifoRouter = TaskRouter()
  private var keeper: PlaceKeeper?
  private let senders: Senders
  private let makeDecoder: MakeDecoder
  private let deliver: (Envelope) -> Void
  /// The clients, in the order in which they connected.
  private var clients: [ConnectedClient] = []
  private var lastID = JobID(0)
  private var packet = [UInt8](roomFor: Limits.packetBytes)
  /// All that was sent before this time has been read.
  private var lastRound: Seconds
  /// When the pause in accepting ends, or nil if there is no pause.
  private var acceptsFrom: Seconds?

  /// `start` is a time before the files were made. If they are not at `place`, the listener makes
  /// others there as soon as a mount allows it.
  package init(
    _ files: ListenerFiles, belongingAt place: ListenerPlace, start: Seconds,
    makeDecoder: @escaping MakeDecoder, deliver: @escaping (Envelope) -> Void
  ) throws(Failure) {
    self.files = [files]
    keeper = PlaceKeeper(place)
    self.makeDecoder = makeDecoder
    self.deliver = deliver
    lastRound = start
    let fifo = try attempt(
      "open the FIFO",
      FIFOReader(name: files.fifoName, in: files.folder, decoder: makeDecoder(true, warnOnce)))
    // The socket never admits anyone whom the FIFO does not.
    senders = Senders(writersOf: fifo.file)
    fifos = [fifo]
  }

  private func add(_ new: ListenerFiles) {
    let decoder = makeDecoder(true, warnOnce)
    guard let fifo = try? FIFOReader(name: new.fifoName, in: new.folder, decoder: decoder) else {
      return new.remove()
    }
    files.append(new)
    fifos.append(fifo)
    if files.count == Listener.mostFiles { keeper = nil }
  }

  /// Removes the FIFO and the socket. Processes that already have them open can go on.
  package func removeFiles() {
    for set in files { set.remove() }
    accept(at: monotonicTime())
    files = []
    keeper = nil
    acceptsFrom = nil
  }

  /// Leaves a process behind to read the FIFO after this one has ended, because a script that still
  /// has the FIFO open must not die of SIGPIPE.
  package func leaveReaderBehind() {
    for fifo in fifos where fifo.probeForWriter() {
      try? passOnInBackground(from: fifo.file, to: nil)
    }
  }

  package func respond(to id: JobID, _ response: Response) {
    clients.first { $0.id == id }?.send(response)
  }

  package func send(_ answer: Answer, to id: JobID) {
    guard let client = clients.first(where: { $0.id == id }) else { return }
    client.isAsking = false
    answer.send(on: client.file)
  }

  package func socket(of id: JobID) -> File? { clients.first { $0.id == id }?.file }

  package func prepare(_ turn: inout Turn) {
    if let acceptsFrom {
      turn.wake(at: acceptsFrom)
    } else {
      for set in files { turn.watch(set.socket) }
    }
    keeper?.prepare(&turn)
    for fifo in fifos { fifo.prepare(&turn) }
    for client in clients { client.prepare(&turn) }
  }

  package func handle(_ turn: Turn) {
    for client in clients { client.flush() }
    if let new = keeper?.renew(turn, known: files) { add(new) }
    let hasCaller = files.contains { turn.isReady($0.socket) }
    let shouldAccept = hasCaller || turn.now >= (acceptsFrom ?? .infinity)
    let shouldReadClients = shouldAccept || clients.contains { turn.isReady($0.file) }
    guard shouldReadClients || fifos.contains(where: { $0.needsReading(turn) }) else { return }
    if shouldAccept { accept(at: turn.now) }

    // Every client and the FIFO are read, whether ready or not, so that a confirmation covers all
    // that came before it.
    var inbox = Inbox(earliest: lastRound)
    if shouldReadClients {
      for client in clients { client.read(into: &inbox, using: &packet) }
    }
    for fifo in fifos { read(fifo, turn, into: &inbox) }
    if shouldReadClients { lastRound = turn.now }
    for envelope in inbox.inOrder { handOn(envelope) }
    clients.removeAll { $0.hasLeft }
    makeRoom(at: turn.now)
  }

  /// Accepts the clients that are waiting to connect, and pauses accepting after an error.
  private func accept(at now: Seconds) {
    acceptsFrom = nil
    do {
      for set in files { try accept(on: set.socket, at: now) }
    } catch {
      // With no descriptor left, the call fails even if nobody is waiting.
      let hasCaller = files.contains { $0.socket.wait(for: .reading, atMost: 0) }
      if hasCaller { acceptsFrom = now + Listener.acceptingPause }
    }
  }

  private func accept(on socket: File, at now: Seconds) throws(Errno) {
    for _ in 0..<Listener.mostAcceptedInATurn {
      guard let file = try Socket.accept(on: socket) else { return }
      lastID = JobID(lastID.number + 1)
      clients.append(ConnectedClient(file, id: lastID, at: now))
    }
  }

  /// Reads the FIFO, and decides when its lines count as having been written.
  ///
  /// A FIFO keeps no time but that of its last write. So its last line counts from that time, and
  /// the other lines count as early as they can have been. The exception is a failure that no later
  /// line clears. It counts as late as it can have been, along with the lines after it, so that no
  /// doubt about the order can clear it.
  ///
  /// For example, of `10`, `20`, `@fail` and `30`, the first two are handed on at once. `@fail` and
  /// `30` go into the inbox with the time of the last write.
  private func read(_ fifo: FIFOReader, _ turn: Turn, into inbox: inout Inbox) {
    var heldBack: [Event] = []
    fifo.drain(turn) { line in
      guard let event = fifoRouter.route(line) else { return }
      let holdsFailure = heldBack.first?.isFailure == true
      if !holdsFailure || event == .reset || event == .commandStarted {
        for early in heldBack { handOn(Envelope(.event(early), from: nil, .notBefore(lastRound))) }
        heldBack.removeAll(keepingCapacity: true)
      }
      heldBack.append(event)
    }
    guard !heldBack.isEmpty else { return }
    let now = monotonicTime()
    let age = fifo.file.status?.age ?? 0
    let writtenAt = (now - age).clamped(to: lastRound...max(lastRound, now))
    for event in heldBack { inbox.add(Envelope(.event(event), from: nil, .notBefore(writtenAt))) }
  }

  /// Delivers an envelope. Before that, it decodes lines, and opens a picture that came as a path.
  private func handOn(_ envelope: Envelope) {
    func handOnInstead(_ content: Envelope.Content) {
      self.handOn(Envelope(content, from: envelope.sender, envelope.timing))
    }
    switch envelope.content {
    case .lines(let bytes):
      guard let client = clients.first(where: { $0.id == envelope.sender }) else { return }
      for content in client.decode(bytes, makeDecoder: makeDecoder) { handOnInstead(content) }
    case .event(.image(let path), nil) where !path.isEmpty:
      let image = ImageFile(path: path, from: senders)
      handOnInstead(.event(image.event, image: image.file))
      if let problem = image.problem { handOnInstead(.refusal(Refusal(.unreadableImage, problem))) }
    case .event(let event, let image) where envelope.sender != nil:
      if event == .reset { fifoRouter = TaskRouter() }
      let client = clients.first { $0.id == envelope.sender }
      guard let routed = client == nil ? event : client?.router.route(event) else { return }
      deliver(Envelope(.event(routed, image: image), from: envelope.sender, envelope.timing))
    default: deliver(envelope)
    }
  }

  /// Drops clients while there are too many, and drops an idle one if descriptors have run out.
  private func makeRoom(at now: Seconds) {
    while clients.count(where: { $0.isPassing }) > Listener.clientLimit {
      evict(at: now, because: "has more than \(Listener.clientLimit) clients") { $0.isPassing }
    }
    while clients.count(where: { $0.isRun }) > Listener.runLimit {
      evict(at: now, because: "has more than \(Listener.runLimit) runs") { $0.isRun }
    }
    let hasJustFailedToAccept = acceptsFrom == now + Listener.acceptingPause
    guard hasJustFailedToAccept else { return }
    let hasMadeRoom = evict(at: now, because: "has no descriptor left for more clients") {
      $0.isPassing && $0.lastHeard < now - Listener.acceptingPause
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
