import CSystem
import System

/// The layout of libwayland's `struct wl_message`.
struct MessageTable {
  var name: UnsafePointer<CChar>?
  var signature: UnsafePointer<CChar>?
  var types: UnsafeRawPointer?
}

/// The layout of libwayland's `struct wl_interface`.
struct InterfaceTable {
  var name: UnsafePointer<CChar>?
  var version: Int32
  var requestCount: Int32
  var requests: UnsafePointer<MessageTable>?
  var eventCount: Int32
  var events: UnsafePointer<MessageTable>?
}

/// An interface in the form that libwayland reads. Each is made when first needed and never freed,
/// because libwayland keeps pointers into it.
final class LoadedInterface {
  private static let mostArguments = 16

  nonisolated(unsafe) private static var all: [LoadedInterface] = []
  /// A null interface for every argument, which tells libwayland not to check its type.
  nonisolated(unsafe) private static let noTypes = calloc(mostArguments, MemoryLayout<Int>.size)

  let name: String
  let destructor: UInt32?
  let table = UnsafeMutablePointer<InterfaceTable>.allocate(capacity: 1)

  static func of(_ interface: Interface) -> LoadedInterface {
    if let known = all.first(where: { $0.name == interface.name }) { return known }
    let loaded = LoadedInterface(interface)
    all.append(loaded)
    return loaded
  }

  private init(_ interface: Interface) {
    name = interface.name
    destructor = interface.destructor
    let requests = LoadedInterface.load(interface.requests)
    let events = LoadedInterface.load(interface.events)
    table.initialize(
      to: InterfaceTable(
        name: strdup(name), version: Int32(interface.version),
        requestCount: Int32(requests.count), requests: requests.baseAddress,
        eventCount: Int32(events.count), events: events.baseAddress))
  }

  private static func load(_ list: String) -> UnsafeBufferPointer<MessageTable> {
    let messages = list.fields(separatedBy: " ").compactMap { $0.cut(at: ":") }
    let tables = UnsafeMutableBufferPointer<MessageTable>.allocate(capacity: messages.count)
    for (index, (name, signature)) in messages.enumerated() {
      tables[index] = MessageTable(name: strdup(name), signature: strdup(signature), types: noTypes)
    }
    return UnsafeBufferPointer(tables)
  }
}
