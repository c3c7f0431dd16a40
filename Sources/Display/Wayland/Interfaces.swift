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

/// A Wayland interface, as far as vitrine speaks it: requests and events in the order of their
/// opcodes, each as `name:signature`. A request that is never sent needs only its place, `-`.
///
/// libwayland wants no more than this, so there is no generated code and no XML to build from.
struct Interface {
  let name: String
  /// The highest whose events are all listed.
  let version: UInt32
  let requests: String
  var events = ""

  static let registry = Interface(
    name: "wl_registry", version: 1, requests: "bind:usun", events: "global:usu global_remove:u")
  static let callback = Interface(name: "wl_callback", version: 1, requests: "", events: "done:u")
  static let compositor = Interface(
    name: "wl_compositor", version: 4, requests: "create_surface:n create_region:n")
  static let region = Interface(name: "wl_region", version: 1, requests: "destroy: add:iiii")
  static let surface = Interface(
    name: "wl_surface", version: 4,
    requests:
      "destroy: attach:?oii damage:iiii frame:n set_opaque_region:?o - commit: - set_buffer_scale:i damage_buffer:iiii",
    events: "enter:o leave:o")
  static let memory = Interface(
    name: "wl_shm", version: 1, requests: "create_pool:nhi", events: "format:u")
  static let pool = Interface(
    name: "wl_shm_pool", version: 1, requests: "create_buffer:niiiiu destroy:")
  static let buffer = Interface(
    name: "wl_buffer", version: 1, requests: "destroy:", events: "release:")
  static let output = Interface(
    name: "wl_output", version: 2, requests: "", events: "geometry:iiiiissi mode:uiii done: scale:i"
  )
  static let seat = Interface(
    name: "wl_seat", version: 1, requests: "get_pointer:n", events: "capabilities:u")
  static let pointer = Interface(
    name: "wl_pointer", version: 1, requests: "set_cursor:u?oii",
    events: "enter:uoff leave:uo motion:uff button:uuuu axis:uuf")

  static let shell = Interface(
    name: "xdg_wm_base", version: 1, requests: "- - get_xdg_surface:no pong:u", events: "ping:u")
  static let shellSurface = Interface(
    name: "xdg_surface", version: 1, requests: "destroy: get_toplevel:n - - ack_configure:u",
    events: "configure:u")
  static let toplevel = Interface(
    name: "xdg_toplevel", version: 1,
    requests: "destroy: - set_title:s set_app_id:s - - - - - - - set_fullscreen:?o",
    events: "configure:iia close:")

  static let layerShell = Interface(
    name: "zwlr_layer_shell_v1", version: 1, requests: "get_layer_surface:no?ous")
  static let layerSurface = Interface(
    name: "zwlr_layer_surface_v1", version: 1,
    requests:
      "- set_anchor:u set_exclusive_zone:i - set_keyboard_interactivity:u - ack_configure:u destroy:",
    events: "configure:uuu closed:")

  static let viewporter = Interface(
    name: "wp_viewporter", version: 1, requests: "- get_viewport:no")
  static let viewport = Interface(
    name: "wp_viewport", version: 1, requests: "destroy: - set_destination:ii")
  static let scaleManager = Interface(
    name: "wp_fractional_scale_manager_v1", version: 1, requests: "- get_fractional_scale:no")
  static let fractionalScale = Interface(
    name: "wp_fractional_scale_v1", version: 1, requests: "destroy:", events: "preferred_scale:u")
  static let idleManager = Interface(
    name: "zwp_idle_inhibit_manager_v1", version: 1, requests: "- create_inhibitor:no")
  static let idleInhibitor = Interface(
    name: "zwp_idle_inhibitor_v1", version: 1, requests: "destroy:")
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
    let (requests, events) = (load(interface.requests), load(interface.events))
    (name, self.requests, self.events) = (interface.name, requests.names, events.names)
    table.initialize(
      to: InterfaceTable(
        name: strdup(name), version: Int32(interface.version),
        requestCount: Int32(requests.names.count),
        requests: requests.table, eventCount: Int32(events.names.count), events: events.table))
  }
}
