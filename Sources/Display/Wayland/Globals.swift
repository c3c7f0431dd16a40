/// The compositor's global objects that a window needs. Each is nil until it has been offered.
struct Globals {
  private(set) var compositor: WlCompositor?
  private(set) var memory: WlShm?
  private(set) var shell: XdgWmBase?
  private(set) var layerShell: ZwlrLayerShellV1?
  private(set) var viewporter: WpViewporter?
  private(set) var scaleManager: WpFractionalScaleManagerV1?
  private(set) var idleManager: ZwpIdleInhibitManagerV1?

  /// Binds the offered global if it is one of those above.
  mutating func accept(_ offer: GlobalOffer) {
    compositor = compositor ?? offer.bind()
    memory = memory ?? offer.bind()
    shell = shell ?? offer.bind()
    layerShell = layerShell ?? offer.bind()
    viewporter = viewporter ?? offer.bind()
    scaleManager = scaleManager ?? offer.bind()
    idleManager = idleManager ?? offer.bind()
  }
}

/// A global that the registry has announced.
struct GlobalOffer {
  let registry: WlRegistry
  /// The number by which the registry knows it.
  let name: UInt32
  let interface: String
  let version: UInt32

  /// Returns nil where the global is of another interface than `Object`.
  func bind<Object: WaylandObject>() -> Object? {
    guard interface == Object.interface.name else { return nil }
    return registry.bind(name: name, offeredVersion: version) as Object
  }
}
