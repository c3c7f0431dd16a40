import Rig

/// A compositor for what Debian's real ones cannot show. It speaks the wire protocol itself, with
/// the opcodes of the protocols' XML.
final class FakeCompositor {
  /// A request or an event: an interface, and the position of the message within it.
  struct Message: Hashable {
    let interface: String
    let opcode: UInt32

    init(_ interface: String, _ opcode: UInt32) {
      self.interface = interface
      self.opcode = opcode
    }

    // These are requests.
    static let sync = Message("wl_display", 0)
    static let getRegistry = Message("wl_display", 1)
    static let bind = Message("wl_registry", 0)
    static let createSurface = Message("wl_compositor", 0)
    static let createPool = Message("wl_shm", 0)
    static let createBuffer = Message("wl_shm_pool", 0)
    static let damage = Message("wl_surface", 2)
    static let commit = Message("wl_surface", 6)
    static let setBufferScale = Message("wl_surface", 8)
    static let damageBuffer = Message("wl_surface", 9)
    static let getPointer = Message("wl_seat", 0)
    static let setCursor = Message("wl_pointer", 0)
    static let getLayerSurface = Message("zwlr_layer_shell_v1", 0)
    static let destroyLayer = Message("zwlr_layer_surface_v1", 7)
    static let getViewport = Message("wp_viewporter", 1)
    static let setDestination = Message("wp_viewport", 2)
    static let getFractionalScale = Message("wp_fractional_scale_manager_v1", 1)
    static let createInhibitor = Message("zwp_idle_inhibit_manager_v1", 1)

    // These are events.
    static let global = Message("wl_registry", 0)
    static let callbackDone = Message("wl_callback", 0)
    static let capabilities = Message("wl_seat", 0)
    static let pointerEnter = Message("wl_pointer", 0)
    static let configureLayer = Message("zwlr_layer_surface_v1", 0)
    static let layerClosed = Message("zwlr_layer_surface_v1", 1)
    static let geometry = Message("wl_output", 0)
    static let mode = Message("wl_output", 1)
    static let preferredScale = Message("wp_fractional_scale_v1", 0)
  }

  /// The requests whose first argument is a new object, and that object's interface.
  private static let makers: [Message: String] = [
    .sync: "wl_callback", .getRegistry: "wl_registry", .createSurface: "wl_surface",
    .createPool: "wl_shm_pool", .getPointer: "wl_pointer",
    .getLayerSurface: "zwlr_layer_surface_v1", .getViewport: "wp_viewport",
    .getFractionalScale: "wp_fractional_scale_v1",
  ]
  private static let headerBytes = 8

  /// The arguments of the latest request of each kind.
  private(set) var seen: [Message: [UInt32]] = [:]
  private let client: Channel
  private let globals: [String]
  private let version: UInt32
  private var interfaces: [UInt32: String] = [1: "wl_display"]

  /// Accepts one client, to which all `globals` are offered in the same `version`.
  init(_ server: Channel, globals: [String], version: UInt32) throws {
    client = try server.accept()
    self.globals = globals
    self.version = version
  }

  /// The ID of the client's object of this interface.
  func object(_ interface: String) -> UInt32 { interfaces.first { $0.value == interface }!.key }

  func send(_ event: Message, _ arguments: [UInt32] = []) {
    let size = UInt32(FakeCompositor.headerBytes + arguments.count * 4)
    let words = [object(event.interface), size << 16 | event.opcode] + arguments
    client.send(words.withUnsafeBytes { Array($0) })
  }

  /// Reads and answers requests until one of this kind has come, unless one has come already.
  func serve(until wanted: Message) throws {
    while seen[wanted] == nil {
      let header = try readWords(FakeCompositor.headerBytes)
      let arguments = try readWords(Int(header[1] >> 16) - FakeCompositor.headerBytes)
      let request = Message(interfaces[header[0]] ?? "other", header[1] & 0xFFFF)
      seen[request] = arguments
      if let made = FakeCompositor.makers[request] { interfaces[arguments[0]] = made }
      answer(request, arguments)
    }
  }

  private func answer(_ request: Message, _ arguments: [UInt32]) {
    switch request {
    case .getRegistry:
      for (name, interface) in globals.enumerated() {
        send(.global, [UInt32(name)] + words(interface) + [version])
      }
    case .sync: send(.callbackDone, [0])
    case .bind: interfaces[arguments.last!] = globals[Int(arguments[0])]
    default: break
    }
  }

  private func readWords(_ byteCount: Int) throws -> [UInt32] {
    try client.read(count: byteCount).withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
  }

  /// A string as the protocol has it: its length with the final zero, and then padded words.
  func words(_ text: String) -> [UInt32] {
    let padded = Array(text.utf8) + [UInt8](repeating: 0, count: 4 - text.utf8.count % 4)
    return [UInt32(text.utf8.count + 1)]
      + padded.withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
  }
}
