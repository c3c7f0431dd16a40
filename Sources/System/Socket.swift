import CSystem

/// Non-blocking Unix sockets.
package enum Socket {
  package enum Kind {
    case packets, stream, datagrams

    fileprivate var type: Int32 {
      let type = self == .packets ? SOCK_SEQPACKET : self == .stream ? SOCK_STREAM : SOCK_DGRAM
      return Int32(type.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    }
  }

  package static func pair() throws(Errno) -> (File, File) {
    var ends: [Int32] = [0, 0]
    try systemCall { socketpair(AF_UNIX, Kind.packets.type, 0, &ends) }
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

  package static func accept(on listener: File) -> File? {
    let descriptor = shim_accept(listener.descriptor)
    return descriptor < 0 ? nil : File(owning: descriptor)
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
