import CSystem
import System

/// A D-Bus signal or reply, with its containers flattened.
struct BusMessage {
  enum Value: Equatable {
    /// The key of a dictionary entry.
    case key(String)
    case text(String)
    case number(Double)

    var text: String? { if case .text(let text) = self { text } else { nil } }
    var number: Double? { if case .number(let number) = self { number } else { nil } }
  }

  /// Nil for a reply.
  let signal: String?
  let values: [Value]

  /// What follows a dictionary's key.
  func property(_ name: String) -> [Value]? {
    values.firstIndex(of: .key(name)).map { Array(values[($0 + 1)...]) }
  }
}

/// A D-Bus connection that never waits.
final class Bus {
  static var systemAddress: String {
    environment("DBUS_SYSTEM_BUS_ADDRESS") ?? "unix:path=/run/dbus/system_bus_socket"
  }

  /// The socket of an address, where it is in the file system.
  static func paths(of address: String) -> [String] {
    address.fields(separatedBy: ";,").compactMap { $0.removing(prefix: "unix:path=") }
  }

  private let library: BusLibrary
  private var raw: BusLibrary.Handle
  private let file: File

  /// `isDirect`: the peer is the service itself, with no bus daemon between.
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

  /// It never starts the service.
  func call(
    _ service: String, _ path: String, _ interface: String, _ method: String, _ arguments: [String]
  ) {
    var message: BusLibrary.Handle = nil
    var cookie: UInt64 = 0
    guard library.newCall(raw, &message, service, path, interface, method) >= 0 else { return }
    _ = library.setAutoStart(message, 0)
    for argument in arguments { _ = library.append(message, CChar(UInt8(ascii: "s")), argument) }
    _ = library.send(raw, message, &cookie)
    _ = library.releaseMessage(message)
  }

  func subscribe(_ rule: String) {
    call(
      "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "AddMatch",
      ["type='signal'," + rule])
  }

  func prepare(_ turn: inout Turn) {
    turn.watch(file)
    if case let events = library.events(raw), events > 0, events & POLLOUT != 0 {
      turn.watch(file, for: .writing)
    }
  }

  /// False once the connection is lost.
  func process(_ receive: (BusMessage) -> Void) -> Bool {
    while true {
      var message: BusLibrary.Handle = nil
      var cookie: UInt64 = 0
      let result = library.process(raw, &message)
      guard result > 0 else { return result == 0 }
      guard message != nil else { continue }
      // Anyone may send a signal to us alone; only broadcasts have passed our rules.
      if library.replyCookie(message, &cookie) >= 0 || library.destination(message) == nil {
        var values: [BusMessage.Value] = []
        flatten(message, isEntry: false, into: &values)
        receive(
          BusMessage(signal: library.member(message).map { String(cString: $0) }, values: values))
      }
      _ = library.releaseMessage(message)
    }
  }

  private func flatten(
    _ message: BusLibrary.Handle, isEntry: Bool, into values: inout [BusMessage.Value]
  ) {
    var type: CChar = 0
    var contents: BusLibrary.Text = nil
    var isFirst: Bool = true
    while library.peek(message, &type, &contents) > 0 {
      let letter = Unicode.Scalar(UInt8(truncatingIfNeeded: type))
      var bits: UInt64 = 0
      if contents != nil {
        guard library.enterContainer(message, type, contents) > 0 else { return }
        flatten(message, isEntry: letter == "e", into: &values)
        guard library.exitContainer(message) >= 0 else { return }
      } else if library.read(message, type, &bits) <= 0 {
        return
      } else if letter == "s",
        let text = UnsafePointer<CChar>(bitPattern: UInt(truncatingIfNeeded: bits))
      {
        values.append(
          isEntry && isFirst ? .key(String(cString: text)) : .text(String(cString: text)))
      } else if letter == "d" || letter == "i" {
        values.append(
          .number(
            letter == "d" ? Double(bitPattern: bits) : Double(Int32(truncatingIfNeeded: bits))))
      }
      isFirst = false
    }
  }
}
