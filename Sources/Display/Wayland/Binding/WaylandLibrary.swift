import System

/// The functions of libwayland-client. It is loaded only where there is a compositor, so that an
/// initramfs need not hold it.
struct WaylandLibrary {
  typealias Handle = OpaquePointer?
  typealias Call = @convention(c) (Handle) -> Int32
  /// libwayland calls this for an event, with our context pointer, the sender, the opcode, the
  /// event's `MessageTable` and its arguments.
  typealias Dispatcher =
    @convention(c) (UnsafeRawPointer?, Handle, UInt32, UnsafeRawPointer?, UnsafePointer<Int>?) ->
    Int32

  let connect: @convention(c) (Int32) -> Handle
  let disconnect: @convention(c) (Handle) -> Void
  let prepareRead: Call
  let readEvents: Call
  let dispatchPending: Call
  let flush: Call
  /// Sends a request. Where that makes an object, it also writes that object into the arguments.
  let marshal:
    @convention(c) (Handle, UInt32, UnsafeMutableRawPointer?, UnsafeRawPointer?, UInt32) -> Handle
  let addDispatcher:
    @convention(c) (Handle, Dispatcher, UnsafeRawPointer?, UnsafeRawPointer?) -> Int32
  let destroy: @convention(c) (Handle) -> Void

  init() throws(Failure) {
    let library = try SharedLibrary("libwayland-client.so.0")
    connect = try library.function("wl_display_connect_to_fd")
    disconnect = try library.function("wl_display_disconnect")
    prepareRead = try library.function("wl_display_prepare_read")
    readEvents = try library.function("wl_display_read_events")
    dispatchPending = try library.function("wl_display_dispatch_pending")
    flush = try library.function("wl_display_flush")
    marshal = try library.function("wl_proxy_marshal_array_constructor_versioned")
    addDispatcher = try library.function("wl_proxy_add_dispatcher")
    destroy = try library.function("wl_proxy_destroy")
  }
}
