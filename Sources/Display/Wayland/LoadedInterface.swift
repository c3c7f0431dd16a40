import CSystem
import System

/// The layouts of libwayland's `wl_message` and `wl_interface`.
struct MessageTable {
  var name: UnsafePointer<CChar>?
  var signature: UnsafePointer<CChar>?
  var types: UnsafeRawPointer?
}

struct InterfaceTable {
  var name: UnsafePointer<CChar>?
  var version: Int32
  var requestCount: Int32
  var requests: UnsafePointer<MessageTable>?
  var eventCount: Int32
  var events: UnsafePointer<MessageTable>?
}

/// An interface in the form that libwayland reads. Each is made once and then stays.
final class LoadedInterface {
  nonisolated(unsafe) private static var all: [LoadedInterface] = []
  /// No argument's interface is given, so libwayland checks none.
  nonisolated(unsafe) private static let noTypes = calloc(16, MemoryLayout<Int>.size)

  let name: String
  let requests: [String]
  let events: [String]
  let table = UnsafeMutablePointer<InterfaceTable>.allocate(capacity: 1)

  static func of(_ interface: Interface) -> LoadedInterface {
    if let known = all.first(where: { $0.name == interface.name }) { return known }
    all.append(LoadedInterface(interface))
    return all[all.count - 1]
  }

  private init(_ interface: Interface) {
    func load(_ list: String) -> (names: [String], table: UnsafePointer<MessageTable>) {
      let messages = list.fields(separatedBy: " ").map { $0.cut(at: ":") ?? ($0, "") }
      let table = UnsafeMutablePointer<MessageTable>.allocate(capacity: messages.count + 1)
      for (index, (name, signature)) in messages.enumerated() {
        table[index] = MessageTable(
          name: strdup(name), signature: strdup(signature), types: LoadedInterface.noTypes)
      }
      return (messages.map { $0.0 }, UnsafePointer(table))
    }
    let requests = load(interface.requests)
    let events = load(interface.events)
    name = interface.name
    self.requests = requests.names
    self.events = events.names
    table.initialize(
      to: InterfaceTable(
        name: strdup(name), version: Int32(interface.version),
        requestCount: Int32(requests.names.count),
        requests: requests.table, eventCount: Int32(events.names.count), events: events.table))
  }
}
