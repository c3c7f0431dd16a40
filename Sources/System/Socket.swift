import CSystem

/// Non-blocking Unix sockets.
package enum Socket {
  package enum Kind {
    case packets
    case stream
    case datagrams

    fileprivate var type: Int32 {
      let type = self == .packets ? SOCK_SEQPACKET : self == .stream ? SOCK_STREAM : SOCK_DGRAM
      return Int32(type.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    }
  }

  package static func pair(_ kind: Kind = .packets) throws(Errno) -> (File, File) {
    var ends: [Int32] = [0, 0]
    try systemCall { socketpair(AF_UNIX, kind.type, 0, &ends) }
    return (File(owning: ends[0]), File(owning: ends[1]))
  }

  /// A path that starts with `@` is in the abstract namespace.
  package static func connect(to path: String, _ kind: Kind) throws(Errno) -> File {
    try open(path, kind) { shim_connect($0, $1, $2) }
  }

  package static func listen(at path: String) throws(Errno) -> File {
    let file = try open(path, .packets) { shim_bind($0, $1, $2) }
    try systemCall { CSystem.listen(file.descriptor, 4096) }
    return file
  }

  /// Nil where nobody is waiting.
  package static func accept(on listener: File) throws(Errno) -> File? {
    let descriptor = shim_accept(listener.descriptor)
    if descriptor >= 0 { return File(owning: descriptor) }
    if Errno.last.meansTryAgain { return nil }
    throw Errno.last
  }

  /// The process that connected to the other end.
  package static func peer(of socket: File) -> Int32? {
    // struct ucred: the process, its user and its group.
    var credentials: [Int32] = [0, 0, 0]
    var size = socklen_t(credentials.count * MemoryLayout<Int32>.size)
    let result = getsockopt(socket.descriptor, SOL_SOCKET, SO_PEERCRED, &credentials, &size)
    return result == 0 && credentials[0] > 0 ? credentials[0] : nil
  }

  /// Lets it hold as many unread packets as the kernel's limit allows.
  package static func enlargeBuffer(of socket: File) {
    var size: Int32 = 1 << 20
    setsockopt(socket.descriptor, SOL_SOCKET, SO_SNDBUF, &size, socklen_t(MemoryLayout<Int32>.size))
  }

  /// The kernel's announcements of devices, which need no udev.
  package static func deviceEvents() throws(Errno) -> File {
    let file = File(
      owning: try systemCall { socket(AF_NETLINK, Kind.datagrams.type, NETLINK_KOBJECT_UEVENT) })
    var address = sockaddr_nl(
      nl_family: sa_family_t(AF_NETLINK), nl_pad: 0, nl_pid: 0, nl_groups: 1)
    try systemCall {
      shim_bind(file.descriptor, &address, socklen_t(MemoryLayout<sockaddr_nl>.size))
    }
    return file
  }

  private static func open(
    _ path: String, _ kind: Kind, _ attach: (Int32, UnsafeRawPointer, socklen_t) -> Int32
  ) throws(Errno) -> File {
    var address = withUnsafeBytes(of: sa_family_t(AF_UNIX)) { Array($0) } + Array(path.utf8)
    guard address.count < MemoryLayout<sockaddr_un>.size else { throw Errno(ENAMETOOLONG) }
    if path.starts(withText: "@") { address[2] = 0 }
    let file = File(owning: try systemCall { socket(AF_UNIX, kind.type, 0) })
    try systemCall { attach(file.descriptor, address, socklen_t(address.count)) }
    return file
  }
}
