import CSystem
import System

/// A D-Bus connection that never waits.
final class Bus {
  /// The letters of the D-Bus types that vitrine uses, as sd-bus spells them.
  private enum TypeLetter: Unicode.Scalar {
    case string = "s"
    case int32 = "i"
    case double = "d"
    case dictionaryEntry = "e"

    init?(code: CChar) { self.init(rawValue: Unicode.Scalar(UInt8(truncatingIfNeeded: code))) }

    var code: CChar { CChar(truncatingIfNeeded: rawValue.value) }
  }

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

  private let library: BusLibrary
  private var raw: BusLibrary.Handle
  private let file: File

  /// Begins to connect, or returns nil if that fails. `isDirect` means that the peer is the service
  /// itself, with no bus daemon between.
  init?(_ library: BusLibrary, address: String, isDirect: Bool = false) {
    var raw: BusLibrary.Handle = nil
    guard library.new(&raw) >= 0, library.setAddress(raw, address) >= 0,
      library.setBusClient(raw, isDirect ? 0 : 1) >= 0, library.start(raw) >= 0
    else {
      _ = library.close(raw)
      return nil
    }
    self.library = library
    self.raw = raw
    file = File(borrowing: library.descriptor(raw))
  }

  deinit { _ = library.close(raw) }

  /// Sends a method call, whose reply comes later through `process`. The call never starts a
  /// service that is not running.
  func call(service: String, path: String, interface: String, method: String, arguments: [String]) {
    var message: BusLibrary.Handle = nil
    var cookie: UInt64 = 0
    guard library.newCall(raw, &message, service, path, interface, method) >= 0 else { return }
    _ = library.setAutoStart(message, 0)
    for argument in arguments { _ = library.append(message, TypeLetter.string.code, argument) }
    _ = library.send(raw, message, &cookie)
    _ = library.releaseMessage(message)
  }

  /// Asks the bus daemon for the signals that fit a match rule.
  func subscribe(_ rule: String) {
    call(
      service: Bus.daemon, path: "/org/freedesktop/DBus", interface: Bus.daemon, method: "AddMatch",
      arguments: ["type='signal'," + rule])
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    let wantedEvents = library.events(raw)
    if wantedEvents > 0 && wantedEvents & POLLOUT != 0 { turn.watch(file, for: .writing) }
  }

  /// Passes each waiting reply and broadcast signal to `receive`. Returns false once the connection
  /// is lost.
  func process(_ receive: (BusMessage) -> Void) -> Bool {
    while true {
      var message: BusLibrary.Handle = nil
      // The result is positive after progress, 0 if there is nothing to do, and negative after an
      // error.
      let result = library.process(raw, &message)
      guard result > 0 else { return result == 0 }
      guard message != nil else { continue }
      if isReplyOrBroadcast(message) {
        var values: [BusMessage.Value] = []
        flatten(message, isEntry: false, into: &values)
        let member = library.member(message).map { String(cString: $0) }
        receive(BusMessage(kind: BusMessage.Kind(member: member), values: values))
      }
      _ = library.releaseMessage(message)
    }
  }

  /// Anyone may send a signal to us alone, so such signals are ignored. Only a broadcast has passed
  /// our match rules.
  private func isReplyOrBroadcast(_ message: BusLibrary.Handle) -> Bool {
    var cookie: UInt64 = 0
    let isReply = library.replyCookie(message, &cookie) >= 0
    return isReply || library.destination(message) == nil
  }

  /// Appends the values of the message's current container, and of all containers inside it.
  /// `isEntry` says that this container is a dictionary entry, whose first value is a key.
  private func flatten(
    _ message: BusLibrary.Handle, isEntry: Bool, into values: inout [BusMessage.Value]
  ) {
    var code: CChar = 0
    var contents: BusLibrary.Text = nil
    var isKey = isEntry
    while library.peek(message, &code, &contents) > 0 {
      let type = TypeLetter(code: code)
      let isContainer = contents != nil
      if isContainer {
        guard library.enterContainer(message, code, contents) > 0 else { return }
        flatten(message, isEntry: type == .dictionaryEntry, into: &values)
        guard library.exitContainer(message) >= 0 else { return }
      } else {
        var bits: UInt64 = 0
        guard library.read(message, code, &bits) > 0 else { return }
        if let value = Bus.value(of: type, bits: bits, isKey: isKey) { values.append(value) }
      }
      isKey = false
    }
  }

  /// Converts what sd-bus has read, which for a string is a pointer. Returns nil for a type that
  /// vitrine does not use.
  private static func value(of type: TypeLetter?, bits: UInt64, isKey: Bool) -> BusMessage.Value? {
    switch type {
    case .string:
      let address = UInt(truncatingIfNeeded: bits)
      guard let start = UnsafePointer<CChar>(bitPattern: address) else { return nil }
      let text = String(cString: start)
      return isKey ? .key(text) : .text(text)
    case .int32: return .number(Double(Int32(truncatingIfNeeded: bits)))
    case .double: return .number(Double(bitPattern: bits))
    case .dictionaryEntry, nil: return nil
    }
  }
}
