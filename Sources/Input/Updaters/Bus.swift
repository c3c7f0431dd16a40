import CDBus
import System

/// A D-Bus connection that never waits.
final class Bus {
  /// The name of the bus daemon, which is also the name of its interface.
  static let daemon = "org.freedesktop.DBus"
  /// The interface through which any object's properties are read.
  static let propertiesInterface = "org.freedesktop.DBus.Properties"

  static var systemAddress: String {
    environment("DBUS_SYSTEM_BUS_ADDRESS") ?? "unix:path=/run/dbus/system_bus_socket"
  }

  /// Returns the paths of those sockets of an address that are in the file system.
  static func paths(of address: String) -> [String] {
    address.fields(separatedBy: ";,").compactMap { $0.removing(prefix: "unix:path=") }
  }

  private let raw: OpaquePointer
  private let file: File
  /// libdbus turns this on while it has bytes to send, be they of the greeting or of a call.
  private let writingWatch = UnsafeMutablePointer<OpaquePointer?>.allocate(capacity: 1)

  /// Begins to connect, or returns nil if that fails. `isDirect` means that the peer is the service
  /// itself, with no bus daemon between.
  init?(address: String, isDirect: Bool = false) {
    dbus_connection_set_change_sigpipe(0)
    guard let raw = dbus_connection_open_private(address, nil) else { return nil }
    var descriptor: Int32 = -1
    dbus_connection_get_socket(raw, &descriptor)
    self.raw = raw
    file = File(borrowing: descriptor)
    followWritingWatch()
    // `dbus_bus_register` would wait for the answer.
    if !isDirect { callDaemon("Hello", arguments: []) }
  }

  deinit {
    dbus_connection_close(raw)
    dbus_connection_unref(raw)
    writingWatch.deallocate()
  }

  private func followWritingWatch() {
    writingWatch.initialize(to: nil)
    let add: DBusAddWatchFunction = { watch, place in
      if isForWriting(watch) { place?.storeBytes(of: watch, as: OpaquePointer?.self) }
      return 1
    }
    let remove: DBusRemoveWatchFunction = { watch, place in
      if isForWriting(watch) { place?.storeBytes(of: nil, as: OpaquePointer?.self) }
    }
    dbus_connection_set_watch_functions(raw, add, remove, nil, writingWatch, nil)
  }

  var hasUnsentCalls: Bool { dbus_connection_has_messages_to_send(raw) != 0 }

  /// Sends a method call, whose reply comes later through `process`. The call never starts a
  /// service that is not running. The result is the number that the reply will name.
  @discardableResult
  func call(service: String, path: String, interface: String, method: String, arguments: [String])
    -> UInt32
  {
    guard let message = dbus_message_new_method_call(service, path, interface, method) else {
      return 0
    }
    defer { dbus_message_unref(message) }
    dbus_message_set_auto_start(message, 0)
    var end = DBusMessageIter()
    dbus_message_iter_init_append(message, &end)
    for argument in arguments {
      argument.withCString { text in
        var text = text
        _ = dbus_message_iter_append_basic(&end, Int32(shim_dbus_string), &text)
      }
    }
    var serial: UInt32 = 0
    dbus_connection_send(raw, message, &serial)
    return serial
  }

  /// Asks the bus daemon for the signals that fit a match rule.
  func subscribe(_ rule: String) { callDaemon("AddMatch", arguments: ["type='signal'," + rule]) }

  private func callDaemon(_ method: String, arguments: [String]) {
    call(
      service: Bus.daemon, path: "/org/freedesktop/DBus", interface: Bus.daemon, method: method,
      arguments: arguments)
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if let watch = writingWatch.pointee, dbus_watch_get_enabled(watch) != 0 {
      turn.watch(file, for: .writing)
    }
  }

  /// Passes each waiting reply and broadcast signal to `receive`. Returns false once the connection
  /// is lost.
  func process(_ receive: (BusMessage) -> Void) -> Bool {
    dbus_connection_read_write(raw, 0)
    while let message = dbus_connection_pop_message(raw) {
      defer { dbus_message_unref(message) }
      // Anyone may send a signal to us alone, so such signals are ignored. Only a broadcast has passed
      // our match rules.
      let member = dbus_message_get_member(message).map { String(cString: $0) }
      let isReply = member == nil
      guard isReply || dbus_message_get_destination(message) == nil else { continue }
      var values: [BusMessage.Value] = []
      var start = DBusMessageIter()
      dbus_message_iter_init(message, &start)
      Bus.flatten(&start, isEntry: false, into: &values)
      receive(
        BusMessage(
          kind: BusMessage.Kind(member: member), call: dbus_message_get_reply_serial(message),
          values: values))
    }
    return dbus_connection_get_is_connected(raw) != 0
  }

  /// Appends the values from `place` to the end of its container, and those of all containers among
  /// them. `isEntry` says that this container is a dictionary entry, whose first value is a key.
  private static func flatten(
    _ place: inout DBusMessageIter, isEntry: Bool, into values: inout [BusMessage.Value]
  ) {
    var isKey = isEntry
    while case let type = dbus_message_iter_get_arg_type(&place), type != shim_dbus_none {
      if dbus_type_is_container(type) != 0 {
        var inside = DBusMessageIter()
        dbus_message_iter_recurse(&place, &inside)
        flatten(&inside, isEntry: type == shim_dbus_entry, into: &values)
      } else if let value = value(of: type, at: &place, isKey: isKey) {
        values.append(value)
      }
      isKey = false
      dbus_message_iter_next(&place)
    }
  }

  /// Returns nil for a type that vitrine does not use.
  private static func value(of type: Int32, at place: inout DBusMessageIter, isKey: Bool)
    -> BusMessage.Value?
  {
    func read() -> DBusBasicValue {
      var value = DBusBasicValue()
      dbus_message_iter_get_basic(&place, &value)
      return value
    }
    switch Int(type) {
    case shim_dbus_string, shim_dbus_path:
      let text = String(cString: read().str)
      return isKey ? .key(text) : .text(text)
    case shim_dbus_int32: return .number(Double(read().i32))
    case shim_dbus_uint64: return .number(Double(read().u64))
    case shim_dbus_double: return .number(read().dbl)
    default: return nil
    }
  }
}

private func isForWriting(_ watch: OpaquePointer?) -> Bool {
  dbus_watch_get_flags(watch) & DBUS_WATCH_WRITABLE.rawValue != 0
}
