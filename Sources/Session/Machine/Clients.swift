import Model
import Wire

/// What a session owes to each client of its socket.
struct Clients {
  private struct Client {
    let id: JobID
    var isFeeder = false
    var toldFacts: SharedFacts?
    /// Since its last confirmation.
    var refusals: [Refusal] = []
    var wait: Wait?
  }

  private enum Wait {
    case untilRead
    case untilShown(serial: Int64)
  }

  private var clients: [Client] = []

  mutating func greet(_ id: JobID, role: Identity.Role) {
    let index = place(of: id)
    clients[index].isFeeder = role != .script
  }

  mutating func add(_ id: JobID) { _ = place(of: id) }

  mutating func remove(_ id: JobID) { clients.removeAll { $0.id == id } }

  mutating func refuse(_ id: JobID, _ refusal: Refusal) {
    let index = place(of: id)
    let known = clients[index].refusals
    if known.count < Refusal.limit && !known.contains(refusal) {
      clients[index].refusals.append(refusal)
    }
  }

  func contains(_ id: JobID) -> Bool { clients.contains { $0.id == id } }

  /// `serial` is that of the newest state.
  mutating func wait(_ id: JobID, for confirmation: Request.Confirmation, serial: Int64) {
    let index = place(of: id)
    clients[index].wait = confirmation == .read ? .untilRead : .untilShown(serial: serial)
  }

  /// For a late effect of what the waiting clients sent.
  mutating func extendWaits(to serial: Int64) {
    for index in clients.indices {
      if case .untilShown = clients[index].wait {
        clients[index].wait = .untilShown(serial: serial)
      }
    }
  }

  /// `isComplete` tells whether all up to a serial has had its effect.
  mutating func answer(facts: SharedFacts, actions: inout [Action], isComplete: (Int64) -> Bool) {
    for index in clients.indices {
      let client = clients[index]
      if client.isFeeder && client.toldFacts != facts {
        actions.append(.respond(to: client.id, .facts(facts)))
        clients[index].toldFacts = facts
      }
      guard let wait = client.wait else { continue }
      if case .untilShown(let serial) = wait, !isComplete(serial) { continue }
      actions.append(.respond(to: client.id, .confirmed(client.refusals)))
      clients[index].refusals = []
      clients[index].wait = nil
    }
  }

  /// Adds the client if it is new.
  private mutating func place(of id: JobID) -> Int {
    if let index = clients.firstIndex(where: { $0.id == id }) { return index }
    clients.append(Client(id: id))
    return clients.count - 1
  }
}
