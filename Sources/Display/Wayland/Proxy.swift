import CSystem

/// A Wayland object. It is destroyed, on both sides, with its last reference.
final class Proxy {
  private(set) var raw: OpaquePointer?
  private let interface: LoadedInterface
  private let connection: WaylandConnection
  private let version: UInt32

  private init(
    _ raw: OpaquePointer?, _ interface: LoadedInterface, version: UInt32,
    on connection: WaylandConnection
  ) {
    self.raw = raw
    self.interface = interface
    self.version = version
    self.connection = connection
    listen()
  }

  private func listen() {
    guard raw != nil else { return }
    let dispatcher: WaylandLibrary.Dispatcher = { context, sender, opcode, message, arguments in
      guard let context, let arguments,
        let signature = message?.load(as: MessageTable.self).signature
      else { return 0 }
      let proxy = Unmanaged<Proxy>.fromOpaque(context).takeUnretainedValue()
      proxy.connection.queue(
        proxy.interface.events[Int(opcode)], from: sender, signature: signature,
        arguments: arguments)
      return 0
    }
    _ = connection.library.addDispatcher(
      raw, dispatcher, Unmanaged.passUnretained(self).toOpaque(), nil)
  }

  /// One of wl_display's two requests: `sync` for a callback, or `get_registry`.
  convenience init(_ interface: Interface, on connection: WaylandConnection) {
    let new = LoadedInterface.of(interface)
    let opcode = interface.name == Interface.registry.name ? UInt32(1) : 0
    var argument = 0
    let raw = connection.library.marshal(connection.display, opcode, &argument, new.table, 1)
    self.init(raw, new, version: 1, on: connection)
  }

  deinit { destroy() }

  private func destroy() {
    guard raw != nil else { return }
    send("destroy")
    connection.library.destroy(raw)
  }

  /// As an argument of a request.
  var word: Int { Int(bitPattern: raw) }

  /// Arguments are words: numbers, `word` of an object, or 0 for none and for the new object.
  private func marshal(
    _ request: String, _ words: InlineArray<6, Int>, making new: LoadedInterface? = nil,
    version: UInt32 = 0
  ) -> OpaquePointer? {
    guard raw != nil, let opcode = interface.requests.firstIndex(of: request) else { return nil }
    var words = words
    return withUnsafeMutableBytes(of: &words) {
      connection.library.marshal(raw, UInt32(opcode), $0.baseAddress, new?.table, version)
    }
  }

  func send(_ request: String, _ a: Int = 0, _ b: Int = 0, _ c: Int = 0, _ d: Int = 0) {
    _ = marshal(request, [a, b, c, d, 0, 0])
  }

  func send(_ request: String, text: String) {
    text.withCString { send(request, Int(bitPattern: $0)) }
  }

  /// A request whose first argument is the new object.
  func make(
    _ interface: Interface, by request: String, _ a: Int = 0, _ b: Int = 0, _ c: Int = 0,
    _ d: Int = 0, _ e: Int = 0
  ) -> Proxy {
    let new = LoadedInterface.of(interface)
    return Proxy(
      marshal(request, [0, a, b, c, d, e], making: new, version: version), new, version: version,
      on: connection)
  }

  /// Has `old` stand for a new object of its kind, which spares a frame the allocation.
  func remake(_ old: Proxy, by request: String) {
    old.destroy()
    old.raw = marshal(request, [0, 0, 0, 0, 0, 0], making: old.interface, version: version)
    old.listen()
  }

  /// For the registry.
  func bind(_ interface: Interface, name: Int, offered: Int) -> Proxy {
    let new = LoadedInterface.of(interface)
    let version = min(interface.version, UInt32(clamping: offered))
    let words: InlineArray<6, Int> = [
      name, Int(bitPattern: new.table.pointee.name), Int(version), 0, 0, 0,
    ]
    return Proxy(
      marshal("bind", words, making: new, version: version), new, version: version, on: connection)
  }
}
