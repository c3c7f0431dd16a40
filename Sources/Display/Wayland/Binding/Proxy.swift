import CWayland

/// Owns libwayland's side of one Wayland object, and destroys it with its last reference.
final class Proxy {
  typealias Destroy = @convention(c) (OpaquePointer?) -> Void

  private(set) var raw: OpaquePointer
  let connection: WaylandConnection
  private let destroy: Destroy
  private let listener: Listener?

  /// - Parameters:
  ///   - destroy: The interface's request that ends the object. The default tells the compositor
  ///     nothing, and is for an interface that has no such request.
  ///   - listener: It puts the object's events into the connection's queue.
  init(
    _ raw: OpaquePointer, on connection: WaylandConnection,
    destroy: Destroy = wl_proxy_destroy, listener: Listener? = nil
  ) {
    self.raw = raw
    self.connection = connection
    self.destroy = destroy
    self.listener = listener
    listen()
  }

  deinit { destroy(raw) }

  /// The version of the interface that both sides have agreed on.
  var version: UInt32 { wl_proxy_get_version(raw) }

  /// Takes over an object that a request of this one has made.
  func adopt(_ made: OpaquePointer, destroy: Destroy = wl_proxy_destroy, listener: Listener? = nil)
    -> Proxy
  {
    Proxy(made, on: connection, destroy: destroy, listener: listener)
  }

  /// Makes this stand for a new object of the same interface, which spares each frame an allocation.
  func replace(with made: OpaquePointer) {
    destroy(raw)
    raw = made
    listen()
  }

  /// Returns what the event says, or nil if it is another object's.
  func decode(_ event: WaylandEvent) -> WaylandEvent.Content? {
    event.sender == raw ? event.content : nil
  }

  private func listen() {
    guard let listener else { return }
    wl_proxy_add_listener(raw, listener.functions, Unmanaged.passUnretained(connection).toOpaque())
  }
}
