import System

/// What a boot has long been waiting for.
package struct BootDelay: Equatable {
  /// The unit's description, or else its name.
  package let name: String
  package let seconds: Int
  /// After how many seconds systemd gives up, if it ever does.
  package let limit: Int?
  /// How many other units are at work.
  package let others: Int
}

/// The jobs that systemd is working on, and since when.
struct BootJobs {
  struct Job {
    let unit: String
    /// The unit's path on the bus.
    let path: String
    let since: Seconds
    /// This is nil until the unit's properties have been read.
    var details: (description: String, limit: Int?)?
  }

  /// A job is named on the screen when it has run for so long.
  private static let patience: Seconds = 10
  /// systemd's "no limit" is the largest number of microseconds.
  private static let longestLimit: Seconds = 1e6

  /// The oldest comes first.
  private var running: [Job] = []

  /// Takes in the reply to `ListJobs`, and returns the units whose jobs have ended.
  mutating func note(list: BusMessage, at now: Seconds) -> [String] {
    // Each job has five texts: its unit, its type, its state, its own path and its unit's.
    let texts = list.values.compactMap { $0.text }
    let listed = stride(from: 0, to: texts.count - 4, by: 5).filter { texts[$0 + 2] == "running" }
      .map { Job(unit: texts[$0], path: texts[$0 + 4], since: now) }
      // Plymouth's callers wait in this unit for the boot to end.
      .filter { $0.unit != "plymouth-quit-wait.service" }
    let ended = running.filter { old in !listed.contains { $0.unit == old.unit } }.map { $0.unit }
    running.removeAll { ended.contains($0.unit) }
    running += listed.filter { new in !running.contains { $0.unit == new.unit } }
    return ended
  }

  /// The job that has run longest, if that is too long.
  func overdue(at now: Seconds) -> Job? {
    running.first.flatMap { now - $0.since >= BootJobs.patience ? $0 : nil }
  }

  /// Takes in the reply to `GetAll` for the overdue job's unit.
  mutating func note(properties: BusMessage, of unit: String) {
    guard running.first?.unit == unit else { return }
    let limits = ["JobRunningTimeoutUSec", "JobTimeoutUSec", "TimeoutStartUSec", "TimeoutUSec"]
      .compactMap { properties.property($0)?.first?.number }.map { $0 / 1e6 }
      .filter { $0 > 0 && $0 < BootJobs.longestLimit }
    let description = properties.property("Description")?.first?.text ?? ""
    running[0].details = (
      description.isEmpty ? unit : description, limits.min().map(Int.init(nearest:))
    )
  }

  func delay(at now: Seconds) -> BootDelay? {
    guard let job = overdue(at: now), let details = job.details else { return nil }
    let seconds = Int(floorOf: now - job.since)
    // A unit may have been given more time.
    return BootDelay(
      name: details.description, seconds: seconds,
      limit: details.limit.flatMap { $0 >= seconds ? $0 : nil }, others: running.count - 1)
  }
}
