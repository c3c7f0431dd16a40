/// A typed wrapper for an object of the compositor. `Protocols.swift` has one for each interface.
protocol WaylandObject {
  static var interface: Interface { get }
  var proxy: Proxy { get }

  init(proxy: Proxy)
}

/// What libwayland must be told of an interface in order to send and receive its messages.
struct Interface {
  let name: String
  /// The highest version that vitrine binds.
  let version: UInt32
  /// The messages in the order of their opcodes, each as `name:signature`, with spaces between.
  let requests: String
  let events: String
  /// The opcode of the request that destroys the compositor's side of an object, if one is sent.
  var destructor: UInt32?
}

/// Tells the objects of one connection apart.
struct WaylandObjectID: Equatable {
  let address: OpaquePointer?
}

extension WlRegistry {
  /// Binds a global at the highest version that both sides know. This request is written by hand,
  /// because it is the only one whose XML does not fix the interface of its result.
  func bind<Object: WaylandObject>(name: UInt32, offeredVersion: UInt32) -> Object {
    let version = min(Object.interface.version, offeredVersion)
    return Object(proxy: proxy.bind(Object.interface, name: name, version: version))
  }
}
