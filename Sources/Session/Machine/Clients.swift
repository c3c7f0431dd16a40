import Model
import Wire

/// What a session owes to each client of its socket.
struct Clients {
  private struct Client {
    let id: JobID
    var isFeeder = false
    /// The number of the prompt that was open when this client greeted. It may answer no other.
    var promptAtGreeting: Int64?
    /// The facts that this client was last sent, if any.
    var toldFacts: SharedFacts?
    /// What this client was refused since its last confirmation.
    var refusals: [Refusal] = []
    /// What the client's request to confirm waits for, or nil if it has no such request open.
    var wait: Wait?
  }

  private enum Wait {
    case untilRead
    case untilShown(serial: Int64)
  }

  private var clients: [Client] = []

  mutating func greet(_ id: JobID, role: Identity.Role, whileAsking prompt: Int64?) {
    let index = findOrAdd(id)
    clients[index].isFeeder = role != .script
    clients[index].promptAtGreeting = prompt
  }

  func promptAtGreeting(of id: JobID) -> Int64? { clients.first { $0.id == id }?.promptAtGreeting }

  mutating func add(_ id: JobID) { _ = findOrAdd(id) }

  mutating func remove(_ id: JobID) { clients.removeAll { $0.id == id } }

  /// Keeps a refusal for the client's next confirmation, unless it is a repeat or past the limit.
  mutating func refuse(_ id: JobID, _ refusal: Refusal) {
    let index = findOrAdd(id)
    let known = clients[index].refusals
    if known.count < Refusal.limit && !known.contains(refusal) {
      clients[index].refusals.append(refusal)
    }
  }

  func contains(_ id: JobID) -> Bool { clients.contains { $0.id == id } }

  /// Notes a request to confirm. `serial` is the serial of the newest state.
  mutating func wait(_ id: JobID, for confirmation: Request.Confirmation, serial: Int64) {
    let index = findOrAdd(id)
    clients[index].wait = confirmation == .read ? .untilRead : .untilShown(serial: serial)
  }

  /// Makes all clients that wait for the screen wait for `serial`. This is for a late effect of
  /// what those clients sent, such as a postponed success.
  mutating func extendWaits(to serial: Int64) {
    for index in clients.indices {
      if case .untilShown = clients[index].wait {
        clients[index].wait = .untilShown(serial: serial)
      }
    }
  }

  /// Tells feeders of changed facts, and confirms to each client whose wait is over. Everything up
  /// to `completedSerial` has had its effect.
  mutating func answer(facts: SharedFacts, completedSerial: Int64, actions: inout [Action]) {
    for index in clients.indices {
      let client = clients[index]
      if client.isFeeder && client.toldFacts != facts {
        actions.append(.respond(to: client.id, .facts(facts)))
        clients[index].toldFacts = facts
      }
      guard let wait = client.wait else { continue }
      if case .untilShown(let serial) = wait, serial > completedSerial { continue }
      actions.append(.respond(to: client.id, .confirmed(client.refusals)))
      clients[index].refusals = []
      clients[index].wait = nil
    }
  }

  /// Returns the client's index, and first adds the client if it is new.
  private mutating func findOrAdd(_ id: JobID) -> Int {
    if let index = clients.firstIndex(where: { $0.id == id }) { return index }
    clients.append(Client(id: id))
    return clients.count - 1
  }
}
