import CSystem

/// Waits for the end of a process that is not our child, and finds out how it has ended.
///
/// Only a parent is sure to be told that, so three sources are tried:
///
///     source                  tells
///     /proc/PID/stat          until the parent has collected the process
///     the process descriptor  after that, from Linux 6.15 on
///     the process connector   root, if the kernel has CONFIG_PROC_EVENTS
package struct ProcessWatch {
  package enum End: Equatable {
    case known(Child.Change)
    case unknown
  }

  /// How often to look where the kernel has no descriptors for processes.
  private static let pollingInterval: Seconds = 0.25
  /// The connector's report comes a moment after the end.
  private static let patienceForStatus: Seconds = 0.25
  private static let retryInterval: Seconds = 0.005

  private let process: Int32?
  private let descriptor: File?
  private let connector: File?
  private var endedAt: Seconds?
  private var nextLook: Seconds

  package init(process: Int32) { self.init(process, try? Processes.open(process)) }

  /// Follows the descriptor of a process, which may be in another PID namespace.
  package init(descriptor: File) {
    let info = Path.text(of: "/proc/self/fdinfo/\(descriptor.descriptor)")
    let number = info.cut(at: "\nPid:")?.after.fields(separatedBy: "\n").first.flatMap { Int32($0) }
    self.init(number.flatMap { $0 > 0 ? $0 : nil }, descriptor)
  }

  private init(_ process: Int32?, _ descriptor: File?) {
    self.process = process
    self.descriptor = descriptor
    connector = process.flatMap { id in
      (try? systemCall { shim_subscribe_to_exit(id) }).map { File(owning: $0) }
    }
    nextLook = descriptor == nil ? 0 : .infinity
  }

  package func prepare(_ turn: inout Turn) {
    if endedAt == nil { turn.watch(descriptor) }
    turn.wake(at: nextLook)
  }

  package func isDue(_ turn: Turn) -> Bool { turn.isReady(descriptor) || turn.now >= nextLook }

  /// Returns nil while the process lives, and while its status may yet come.
  package mutating func look(at now: Seconds) -> End? {
    let hasEnded =
      descriptor?.wait(for: .reading, atMost: 0) ?? (process.map(Processes.exists) != true)
    guard hasEnded else {
      if descriptor == nil { nextLook = now + ProcessWatch.pollingInterval }
      return nil
    }
    if let status = statusOfZombie ?? statusAfterCollection {
      return .known(Child.Change(waitStatus: status))
    }
    let since = endedAt ?? now
    endedAt = since
    nextLook = now + ProcessWatch.retryInterval
    return now < since + ProcessWatch.patienceForStatus ? nil : .unknown
  }

  private var statusOfZombie: Int32? {
    guard let process else { return nil }
    // The kernel gives the status 0 to whoever may not know it, and refuses this link to the same.
    do {
      _ = try Path.target(ofLink: "/proc/\(process)/exe")
      return nil
    } catch {
      return error.code == ENOENT ? Processes.facts(of: process)?.waitStatus : nil
    }
  }

  private var statusAfterCollection: Int32? {
    let found = [
      descriptor.map { shim_status_of_process($0.descriptor) },
      connector.map { shim_reported_status($0.descriptor) },
    ]
    return found.compactMap { $0 }.first { $0 >= 0 }
  }
}
