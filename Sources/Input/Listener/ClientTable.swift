import CSystem
import Model
import System
import Wire

/// The clients that are connected to a listener. Those that are idle cost nothing in a turn.
final class ClientTable {
  /// The most clients that are not runs.
  private static let clientLimit = 64
  /// The most runs. They have a limit of their own, because a run that is dropped counts as failed.
  private static let runLimit = 1024
  private static let mostAcceptedInATurn = 256
  /// So many descriptors are kept from all clients but the first, for the state file and for a new renderer.
  private static let spareDescriptors = 3
  /// How long no client is accepted when there is no descriptor left.
  private static let acceptingPause: Seconds = 0.1

  /// When the pause in accepting ends, or nil if there is no pause.
  private(set) var acceptsFrom: Seconds?
  private var clients = SortedTable<JobID, ConnectedClient>()
  private var sockets: FileSet
  private var runCount = 0
  private var lastID = JobID(0)
  /// This has room for one byte too many, by which a packet that is too long is recognised.
  private var packet = [UInt8](roomFor: Limits.packetBytes + 1)

  init() throws(Errno) { sockets = try FileSet() }

  /// This is ready for reading when a client needs attention.
  var file: File { sockets.file }

  subscript(id: JobID) -> ConnectedClient? { clients[id] }

  func nextID() -> JobID {
    lastID = JobID(lastID.number + 1)
    return lastID
  }

  /// Accepts the clients that are waiting to connect, and pauses accepting after an error.
  func accept(on listening: [File], at now: Seconds) {
    acceptsFrom = nil
    do {
      for socket in listening { try accept(on: socket, at: now) }
    } catch {
      // With no descriptor left, the call fails even if nobody is waiting.
      let hasCaller = listening.contains { $0.wait(for: .reading, atMost: 0) }
      if hasCaller { acceptsFrom = now + ClientTable.acceptingPause }
    }
  }

  private func accept(on socket: File, at now: Seconds) throws(Errno) {
    var spare: [File?] = []
    defer { withExtendedLifetime(spare) {} }
    for _ in 0..<ClientTable.mostAcceptedInATurn {
      if spare.isEmpty && !clients.keys.isEmpty {
        spare = (0..<ClientTable.spareDescriptors).map { _ in try? socket.duplicate() }
      }
      guard let file = try Socket.accept(on: socket) else { return }
      let id = nextID()
      try sockets.add(file, key: id.number)
      clients[id] = ConnectedClient(file, id: id, at: now)
      // The usual soft limit has no room for as many runs as are allowed. It is raised only now, so
      // that a command of our own does not inherit another limit than ours was.
      if clients.keys.count == ClientTable.clientLimit { shim_raise_descriptor_limit() }
    }
  }

  /// Reads all that clients have sent, in the order in which they connected. Returns the clients that
  /// had anything, which must be given to `removeDeparted` once their envelopes are dealt with.
  func read(into inbox: inout Inbox, at now: Seconds) -> [ConnectedClient] {
    let ready = sockets.readyKeys.compactMap { clients[JobID($0)] }
    for client in ready where !client.hasLeft {
      if client.hasUnsentResponses {
        client.flush()
        sockets.watch(client.file, key: client.id.number, forWriting: client.hasUnsentResponses)
      }
      let wasRun = client.isRun
      client.read(into: &inbox, using: &packet, at: now, runsAround: runs(around:))
      if client.isRun && !wasRun { runCount += 1 }
    }
    return ready
  }

  /// The runs that `process` descends from, with the outermost first. This needs /proc.
  private func runs(around process: Int32) -> [JobID] {
    guard runCount > 0 else { return [] }
    return Processes.ancestors(of: process, atMost: Limits.ancestors).reversed().compactMap { id in
      clients.values.first { $0.processOfRun == id }?.correspondent.greeting?.job
    }
  }

  /// Whether the client that has sent this very greeting is connected.
  func hasClient(greetingWith greeting: Greeting) -> Bool {
    clients.values.contains {
      let known = $0.correspondent.greeting
      return known?.process == greeting.process && known?.sentAt == greeting.sentAt
    }
  }

  func hasFeeder(_ job: JobID) -> Bool {
    clients.values.contains { $0.correspondent.greeting?.job == job }
  }

  func removeDeparted(among read: [ConnectedClient]) {
    for client in read where client.hasLeft { remove(client) }
  }

  /// A run never stays, since only a successor can go on with it.
  func removeAll(except staying: [JobID]) {
    for client in clients.values.reversed() where client.isRun || !staying.contains(client.id) {
      remove(client)
    }
  }

  private func remove(_ client: ConnectedClient) {
    guard clients[client.id] != nil else { return }
    sockets.remove(client.file)
    clients[client.id] = nil
    if client.isRun { runCount -= 1 }
  }

  func respond(to id: JobID, _ response: Response) {
    guard let client = clients[id] else { return }
    client.send(response)
    if client.hasUnsentResponses { sockets.watch(client.file, key: id.number, forWriting: true) }
  }

  /// Drops clients while there are too many, and an idle one if descriptors have run out. Returns
  /// their IDs.
  func makeRoom(at now: Seconds) -> [JobID] {
    var evicted: [JobID] = []
    /// Drops the candidate that has been silent longest, and returns whether there was one.
    @discardableResult
    func evict(because cause: String, isCandidate: (ConnectedClient) -> Bool) -> Bool {
      let candidates = clients.values.filter(isCandidate)
      guard let idlest = candidates.min(by: { $0.lastHeard < $1.lastHeard }) else { return false }
      let isFeeder = idlest.correspondent.greeting?.job != nil
      idlest.send(isFeeder ? .evicted : .confirmed(refusals: "the listener " + cause))
      remove(idlest)
      evicted.append(idlest.id)
      return true
    }
    while clients.keys.count - runCount > ClientTable.clientLimit,
      clients.values.count(where: { $0.isPassing }) > ClientTable.clientLimit
    {
      evict(because: "has more than \(ClientTable.clientLimit) clients") { $0.isPassing }
    }
    while runCount > ClientTable.runLimit {
      evict(because: "has more than \(ClientTable.runLimit) runs") { $0.isRun }
    }
    guard acceptsFrom == now + ClientTable.acceptingPause else { return evicted }
    let hasMadeRoom = evict(because: "has no descriptor left for more clients") {
      $0.isPassing && $0.lastHeard < now - ClientTable.acceptingPause
    }
    if hasMadeRoom { acceptsFrom = nil }
    return evicted
  }
}
