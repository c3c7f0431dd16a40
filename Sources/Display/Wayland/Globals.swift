import CWayland

/// The compositor's global objects that a window needs. Each is nil until it has been offered.
struct Globals {
  private(set) var compositor: Proxy?
  private(set) var memory: Proxy?
  private(set) var shell: Proxy?
  private(set) var layerShell: Proxy?
  private(set) var viewporter: Proxy?
  private(set) var scaleManager: Proxy?
  private(set) var idleManager: Proxy?

  /// Binds the offered global if it is one of those above.
  mutating func accept(_ offer: GlobalOffer) {
    compositor = compositor ?? offer.bind(shim_wl_compositor, upTo: 4)
    memory = memory ?? offer.bind(shim_wl_shm, upTo: 1)
    shell = shell ?? offer.bind(shim_xdg_wm_base, upTo: 1, listener: .shell)
    layerShell = layerShell ?? offer.bind(shim_zwlr_layer_shell_v1, upTo: 1)
    viewporter = viewporter ?? offer.bind(shim_wp_viewporter, upTo: 1)
    scaleManager = scaleManager ?? offer.bind(shim_wp_fractional_scale_manager_v1, upTo: 1)
    idleManager = idleManager ?? offer.bind(shim_zwp_idle_inhibit_manager_v1, upTo: 1)
  }
}

/// A global that the registry has announced.
struct GlobalOffer {
  let registry: Proxy
  /// The number by which the registry knows it.
  let name: UInt32
  let interface: String
  let version: UInt32

  /// Returns nil where the global is of another interface. A higher version may bring further
  /// events, for which the listeners then need functions.
  func bind(
    _ wanted: UnsafePointer<wl_interface>, upTo highestVersion: UInt32, listener: Listener? = nil
  ) -> Proxy? {
    guard interface == String(cString: wanted.pointee.name),
      let bound = wl_registry_bind(registry.raw, name, wanted, min(version, highestVersion))
    else { return nil }
    return registry.adopt(OpaquePointer(bound), listener: listener)
  }
}
