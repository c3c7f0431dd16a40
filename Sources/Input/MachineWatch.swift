import CSystem
import Model
import System

/// Tells when the machine's address or its name may have changed. The kernel announces both.
package final class MachineWatch: Watcher {
  private let announcements = try? Socket.networkEvents()
  private let nameFile = try? File.open("/proc/sys/kernel/hostname", O_RDONLY)
  private let report: (Machine) -> Void

  package init(report: @escaping (Machine) -> Void) {
    self.report = report
    // Something may have changed before the watch began.
    report(Machine.current)
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(announcements)
    turn.watch(nameFile, for: .change)
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(announcements) || turn.isReady(nameFile, for: .change) else { return }
    // What an announcement says does not matter, so each is cut short.
    var start = [UInt8](roomFor: 1)
    while case .bytes = announcements?.read(into: &start) {}
    report(Machine.current)
  }
}

extension Machine {
  package static var current: Machine {
    var machine = Machine()
    var name = [UInt8](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    let hostname = String(bytes: name.prefix { $0 != 0 }).displayable()
    // The kernel has this word until a name is set.
    machine.hostname = hostname == "(none)" ? "" : hostname
    machine.address = bestAddress ?? ""
    return machine
  }

  /// The address that a visitor would most likely reach: one of IPv4 before one of IPv6, and one on
  /// the way to the default route before others. A link that has no carrier has no address.
  private static var bestAddress: String? {
    var first: UnsafeMutablePointer<ifaddrs>?
    guard getifaddrs(&first) == 0 else { return nil }
    defer { freeifaddrs(first) }
    let gatewayLink = linkOfDefaultRoute
    var best: (text: String, rank: Int)?
    var next = first
    while let entry = next?.pointee {
      next = entry.ifa_next
      var bytes = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
      guard shim_reachable_address(entry, &bytes) else { continue }
      let text = String(bytes: bytes.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) })
      let merits = [
        !text.starts(withText: "169.254."), !text.contains(text: ":"),
        String(cString: entry.ifa_name) == gatewayLink,
      ]
      let rank = merits.reduce(0) { 2 * $0 + ($1 ? 1 : 0) }
      if rank > best?.rank ?? -1 { best = (text, rank) }
    }
    return best?.text
  }

  private static var linkOfDefaultRoute: String? {
    // Each line starts with a link and a destination. Of equal routes, the best comes first.
    let routes = Path.text(of: "/proc/net/route").fields(separatedBy: "\n").map {
      $0.fields(separatedBy: "\t")
    }
    return routes.first { $0.dropFirst().first == "00000000" }?.first
  }
}
