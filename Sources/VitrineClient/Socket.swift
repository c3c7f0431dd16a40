import Glibc

/// Why ``Vitrine/connect(fifo:)`` could not reach a listener.
public struct ConnectionError: Error, CustomStringConvertible {
  /// The path of the socket that was tried.
  public let path: String
  /// The value of `errno`. It is `ENOENT` or `ECONNREFUSED` if there is no listener.
  public let code: Int32

  public var description: String {
    "cannot reach a vitrine listener at \(path): \(String(cString: strerror(code)))"
  }
}

/// A connected socket that never blocks. It is closed when its last user lets go of it.
final class Socket: Sendable {
  enum Outcome {
    case sent
    case full
    case closed
  }

  private static let systemFIFO = "/run/vitrine/fifo"
  private static let suffix = ".socket"

  private let descriptor: Int32

  /// A user with no listener of their own gets the system's, as with `vitrine send`.
  static func path(forFIFO fifo: String?) -> String {
    func variable(_ name: String) -> String? {
      getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }
    if let chosen = fifo ?? variable("VITRINE_FIFO") { return chosen + suffix }
    let own = variable("XDG_RUNTIME_DIR").map { $0 + "/vitrine/fifo" + suffix }
    if let own, geteuid() != 0, access(own, F_OK) == 0 { return own }
    return systemFIFO + suffix
  }

  init(path: String) throws(ConnectionError) {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw ConnectionError(path: path, code: ENAMETOOLONG)
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    let kind = SOCK_SEQPACKET.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue
    descriptor = socket(AF_UNIX, Int32(kind), 0)
    guard descriptor >= 0 else { throw ConnectionError(path: path, code: errno) }
    let result = withUnsafeBytes(of: address) { [descriptor] bytes in
      let generic = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      return connect(descriptor, generic, socklen_t(bytes.count))
    }
    guard result == 0 else { throw ConnectionError(path: path, code: errno) }
  }

  deinit { if descriptor >= 0 { close(descriptor) } }

  /// Whether most of the socket's buffer is free, or the listener has gone.
  var hasRoom: Bool { waitForRoom(milliseconds: 0) }

  /// A negative time means no limit.
  @discardableResult
  func waitForRoom(milliseconds: Int32) -> Bool {
    var request = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
    return poll(&request, 1, milliseconds) > 0
  }

  func send(_ packet: [UInt8]) -> Outcome {
    guard Glibc.send(descriptor, packet, packet.count, Int32(MSG_NOSIGNAL)) < 0 else {
      return .sent
    }
    return errno == EAGAIN || errno == ENOBUFS || errno == EINTR ? .full : .closed
  }
}
