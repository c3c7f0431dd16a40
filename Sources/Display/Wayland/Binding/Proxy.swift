/// libwayland's side of one Wayland object, which is destroyed with its last reference.
///
/// Only the generated wrappers in `Protocols.swift` call this, since they know the opcodes.
final class Proxy {
  private static let bindOpcode: UInt32 = 0

  /// Nil where libwayland could not make the object. Its requests are then dropped.
  private var raw: OpaquePointer?
  /// Nil for the display, which belongs to the connection.
  private let interface: LoadedInterface?
  private let connection: WaylandConnection
  /// The version of the interface that both sides have agreed on.
  let version: UInt32

  /// The `wl_display` that every connection starts with.
  init(displayOf connection: WaylandConnection) {
    raw = connection.display
    interface = nil
    self.connection = connection
    version = WlDisplay.interface.version
  }

  private init(
    _ raw: OpaquePointer?, _ interface: LoadedInterface, version: UInt32,
    on connection: WaylandConnection
  ) {
    self.raw = raw
    self.interface = interface
    self.connection = connection
    self.version = version
    listen()
  }

  deinit { destroy() }

  var id: WaylandObjectID { WaylandObjectID(address: raw) }

  func send(opcode: UInt32, _ arguments: WaylandArguments) {
    _ = marshal(opcode, arguments, making: nil, version: 0)
  }

  /// Sends a request that makes an object. With `old`, that proxy is made to stand for the new
  /// object, which spares each frame an allocation.
  func make(
    _ interface: Interface, opcode: UInt32, _ arguments: WaylandArguments, reusing old: Proxy? = nil
  ) -> Proxy {
    let loaded = old?.interface ?? LoadedInterface.of(interface)
    old?.destroy()
    let made = marshal(opcode, arguments, making: loaded, version: version)
    guard let old else { return Proxy(made, loaded, version: version, on: connection) }
    old.raw = made
    old.listen()
    return old
  }

  /// Sends the registry's `bind` request.
  func bind(_ interface: Interface, name: UInt32, version: UInt32) -> Proxy {
    let loaded = LoadedInterface.of(interface)
    let arguments = WaylandArguments(
      .unsigned(name), .text(loaded.table.pointee.name), .unsigned(version), .newObject)
    let made = marshal(Proxy.bindOpcode, arguments, making: loaded, version: version)
    return Proxy(made, loaded, version: version, on: connection)
  }

  private func marshal(
    _ opcode: UInt32, _ arguments: WaylandArguments, making new: LoadedInterface?, version: UInt32
  ) -> OpaquePointer? {
    guard raw != nil else { return nil }
    var arguments = arguments
    return withUnsafeMutableBytes(of: &arguments) {
      connection.library.marshal(raw, opcode, $0.baseAddress, new?.table, version)
    }
  }

  /// Has libwayland put this object's events into the connection's queue.
  private func listen() {
    guard raw != nil else { return }
    let dispatcher: WaylandLibrary.Dispatcher = { context, sender, opcode, message, arguments in
      guard let context, let arguments,
        let signature = message?.load(as: MessageTable.self).signature
      else { return 0 }
      let event = WaylandEvent(
        from: WaylandObjectID(address: sender), opcode: opcode, signature: signature,
        arguments: arguments)
      Unmanaged<Proxy>.fromOpaque(context).takeUnretainedValue().connection.queue(event)
      return 0
    }
    let context = Unmanaged.passUnretained(self).toOpaque()
    _ = connection.library.addDispatcher(raw, dispatcher, context, nil)
  }

  private func destroy() {
    guard raw != nil, let interface else { return }
    if let destructor = interface.destructor { send(opcode: destructor, WaylandArguments()) }
    connection.library.destroy(raw)
  }
}
