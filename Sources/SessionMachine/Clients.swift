import Model
import Wire

/// What a session owes to the clients of its socket. A client that is owed nothing costs nothing.
struct Clients {
  /// A request to confirm, which is answered once `serial` has had its effect.
  private struct Wait {
    let client: JobID
    let serial: Int64
  }

  /// The job that each feeder's connection speaks for.
  private var feeders = SortedTable<JobID, JobID>()
  /// What each client was refused since its last confirmation.
  private var refusals = SortedTable<JobID, [String]>()
  private var waits: [Wait] = []

  mutating func note(_ client: JobID, isFeederOf job: JobID) { feeders[client] = job }

  /// Any other sender is a job by itself.
  func job(of sender: JobID) -> JobID { feeders[sender] ?? sender }

  mutating func remove(_ client: JobID) {
    feeders[client] = nil
    refusals[client] = nil
    waits.removeAll { $0.client == client }
  }

  /// Keeps a refusal for the client's next confirmation, unless it is a repeat.
  mutating func refuse(_ client: JobID, _ refusal: String) {
    let known = refusals[client] ?? []
    guard known.count <= Limits.refusals && !known.contains(refusal) else { return }
    refusals[client] = known + [known.count < Limits.refusals ? refusal : "more was refused"]
  }

  /// Notes a request to confirm. `serial` is the serial of the newest state.
  mutating func wait(_ client: JobID, for confirmation: Request.Confirmation, serial: Int64) {
    waits.removeAll { $0.client == client }
    waits.append(Wait(client: client, serial: confirmation == .read ? .min : serial))
  }

  /// Confirms to each client whose wait is over. Everything up to `completedSerial` has had its
  /// effect.
  mutating func answer(completedSerial: Int64, actions: inout [Action]) {
    for wait in waits where wait.serial <= completedSerial {
      let text = (refusals[wait.client] ?? []).joined(separator: "; ")
      actions.append(.respond(to: wait.client, .confirmed(refusals: text)))
      refusals[wait.client] = nil
    }
    waits.removeAll { $0.serial <= completedSerial }
  }
}
