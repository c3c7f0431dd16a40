import CSystem

/// Makes sockets that never block and are closed on `exec`.
package enum Socket {
  /// How a Unix socket divides what it carries.
  package enum Kind {
    case packets
    case stream
    case datagrams

    /// The `type` argument of `socket`, with our flags.
    fileprivate var type: Int32 {
      let type =
        switch self {
        case .packets: SOCK_SEQPACKET
        case .stream: SOCK_STREAM
        case .datagrams: SOCK_DGRAM
        }
      return Int32(type.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    }
  }

  /// The layout of C's `struct ucred`.
  private struct Credentials {
    var process: Int32 = 0
    var user: UInt32 = 0
    var group: UInt32 = 0
  }

  /// How many connections may wait to be accepted.
  private static let backlog: Int32 = 4096
  /// The size in bytes that `enlargeBuffer` asks for.
  private static let largeBufferSize: Int32 = 1_048_576
  /// The netlink group on which the kernel itself announces devices.
  private static let kernelEventGroup: UInt32 = 1

  /// Makes two sockets that are connected to each other.
  package static func pair(_ kind: Kind = .packets) throws(Errno) -> (File, File) {
    var ends: [Int32] = [0, 0]
    try systemCall { socketpair(AF_UNIX, kind.type, 0, &ends) }
    return (File(owning: ends[0]), File(owning: ends[1]))
  }

  /// Connects to a Unix socket. A path that starts with `@` is in the abstract namespace.
  package static func connect(to path: String, _ kind: Kind) throws(Errno) -> File {
    try open(path, kind) { shim_connect($0, $1, $2) }
  }

  /// Makes a socket at `path` that clients can connect to.
  package static func listen(at path: String, _ kind: Kind = .packets) throws(Errno) -> File {
    let file = try open(path, kind) { shim_bind($0, $1, $2) }
    try systemCall { CSystem.listen(file.descriptor, backlog) }
    return file
  }

  /// Accepts the next connection, or returns nil if no client is waiting.
  package static func accept(on listener: File) throws(Errno) -> File? {
    let descriptor = shim_accept(listener.descriptor)
    if descriptor >= 0 { return File(owning: descriptor) }
    if Errno.last.meansTryAgain { return nil }
    throw Errno.last
  }

  /// The ID of the process that connected to the other end, or nil if the kernel does not tell.
  package static func peer(of socket: File) -> Int32? {
    credentials(ofPeer: socket).flatMap { $0.process > 0 ? $0.process : nil }
  }

  /// The user at the other end. If the kernel does not tell, this is an ID that nobody has.
  package static func user(ofPeer socket: File) -> UInt32 {
    credentials(ofPeer: socket)?.user ?? .max
  }

  private static func credentials(ofPeer socket: File) -> Credentials? {
    var credentials = Credentials()
    var size = socklen_t(MemoryLayout<Credentials>.size)
    let result = getsockopt(socket.descriptor, SOL_SOCKET, SO_PEERCRED, &credentials, &size)
    return result == 0 ? credentials : nil
  }

  /// Lets `socket` hold as many sent but unread packets as the kernel's limit allows.
  package static func enlargeBuffer(of socket: File) {
    var size = largeBufferSize
    setsockopt(socket.descriptor, SOL_SOCKET, SO_SNDBUF, &size, socklen_t(MemoryLayout<Int32>.size))
  }

  /// Opens a socket on which the kernel announces changes to devices, with no need for udev.
  package static func deviceEvents() throws(Errno) -> File {
    try announcements(NETLINK_KOBJECT_UEVENT, groups: kernelEventGroup)
  }

  /// Opens a socket on which the kernel announces changes to links, addresses and routes.
  package static func networkEvents() throws(Errno) -> File {
    let groups = RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR | RTMGRP_IPV4_ROUTE
    return try announcements(NETLINK_ROUTE, groups: UInt32(groups))
  }

  private static func announcements(_ family: Int32, groups: UInt32) throws(Errno) -> File {
    let descriptor = try systemCall { socket(AF_NETLINK, Kind.datagrams.type, family) }
    let file = File(owning: descriptor)
    var address = sockaddr_nl(
      nl_family: sa_family_t(AF_NETLINK), nl_pad: 0, nl_pid: 0, nl_groups: groups)
    try systemCall {
      shim_bind(file.descriptor, &address, socklen_t(MemoryLayout<sockaddr_nl>.size))
    }
    return file
  }

  /// Makes a Unix socket, and gives it to `attach`, which binds or connects it to `path`.
  private static func open(
    _ path: String, _ kind: Kind, _ attach: (Int32, UnsafeRawPointer, socklen_t) -> Int32
  ) throws(Errno) -> File {
    // A `sockaddr_un` is the family followed by the path.
    let family = withUnsafeBytes(of: sa_family_t(AF_UNIX)) { Array($0) }
    var address = family + Array(path.utf8)
    guard address.count < MemoryLayout<sockaddr_un>.size else { throw Errno(ENAMETOOLONG) }
    // The kernel recognises an abstract name by a zero in place of its first byte.
    if path.starts(withText: "@") { address[family.count] = 0 }
    let file = File(owning: try systemCall { socket(AF_UNIX, kind.type, 0) })
    try systemCall { attach(file.descriptor, address, socklen_t(address.count)) }
    return file
  }
}
