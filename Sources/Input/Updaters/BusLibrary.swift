import System

/// The functions of libsystemd's sd-bus, which is loaded at run time. Swift cannot call variadic
/// functions, so messages are built and read one value at a time.
struct BusLibrary {
  /// An `sd_bus *` or an `sd_bus_message *`.
  typealias Handle = OpaquePointer?
  /// The place in which a function stores a new handle.
  typealias Result = UnsafeMutablePointer<Handle>?
  typealias Text = UnsafePointer<CChar>?
  typealias Call = @convention(c) (Handle) -> Int32
  typealias Release = @convention(c) (Handle) -> Handle

  let new: @convention(c) (Result) -> Int32
  let setAddress: @convention(c) (Handle, Text) -> Int32
  let setBusClient: @convention(c) (Handle, Int32) -> Int32
  let start: Call
  let descriptor: Call
  let events: Call
  let exitContainer: Call
  let close: Release
  let releaseMessage: Release
  let process: @convention(c) (Handle, Result) -> Int32
  let newCall: @convention(c) (Handle, Result, Text, Text, Text, Text) -> Int32
  let setAutoStart: @convention(c) (Handle, Int32) -> Int32
  let append: @convention(c) (Handle, CChar, Text) -> Int32
  let send: @convention(c) (Handle, Handle, UnsafeMutablePointer<UInt64>) -> Int32
  let replyCookie: @convention(c) (Handle, UnsafeMutablePointer<UInt64>) -> Int32
  let member: @convention(c) (Handle) -> Text
  let destination: @convention(c) (Handle) -> Text
  let peek:
    @convention(c) (Handle, UnsafeMutablePointer<CChar>, UnsafeMutablePointer<Text>) -> Int32
  let enterContainer: @convention(c) (Handle, CChar, Text) -> Int32
  let read: @convention(c) (Handle, CChar, UnsafeMutablePointer<UInt64>) -> Int32

  /// Throws if libsystemd cannot be loaded, or lacks one of the functions.
  init() throws(Failure) {
    let library = try SharedLibrary("libsystemd.so.0")
    new = try library.function("sd_bus_new")
    setAddress = try library.function("sd_bus_set_address")
    setBusClient = try library.function("sd_bus_set_bus_client")
    start = try library.function("sd_bus_start")
    descriptor = try library.function("sd_bus_get_fd")
    events = try library.function("sd_bus_get_events")
    close = try library.function("sd_bus_close_unref")
    process = try library.function("sd_bus_process")
    send = try library.function("sd_bus_send")
    newCall = try library.function("sd_bus_message_new_method_call")
    releaseMessage = try library.function("sd_bus_message_unref")
    setAutoStart = try library.function("sd_bus_message_set_auto_start")
    append = try library.function("sd_bus_message_append_basic")
    replyCookie = try library.function("sd_bus_message_get_reply_cookie")
    member = try library.function("sd_bus_message_get_member")
    destination = try library.function("sd_bus_message_get_destination")
    peek = try library.function("sd_bus_message_peek_type")
    enterContainer = try library.function("sd_bus_message_enter_container")
    exitContainer = try library.function("sd_bus_message_exit_container")
    read = try library.function("sd_bus_message_read_basic")
  }
}
