import Foundation

/// A blocking Unix socket.
public final class Channel {
  private let descriptor: Int32
  private var received = Data()

  private init(descriptor: Int32) { self.descriptor = descriptor }

  private convenience init(
    _ path: String, packets: Bool, _ attach: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32
  ) throws {
    let type = (packets ? SOCK_SEQPACKET : SOCK_STREAM).rawValue | SOCK_CLOEXEC.rawValue
    self.init(descriptor: socket(AF_UNIX, Int32(type), 0))
    let address = [UInt8(AF_UNIX), 0] + path.utf8
    try eventually("a socket at \(path)") {
      address.withUnsafeBytes {
        attach(
          descriptor, $0.baseAddress!.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
          == 0
      }
    }
  }

  /// Waits for the socket to be there.
  public convenience init(connectingTo path: String, packets: Bool = false) throws {
    try self.init(path, packets: packets, connect)
  }

  public convenience init(listeningAt path: String, packets: Bool = false) throws {
    unlink(path)
    try self.init(path, packets: packets, bind)
    listen(descriptor, 4)
  }

  deinit { close(descriptor) }

  private func await(_ what: String, within limit: Double) throws {
    var request = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    guard poll(&request, 1, Int32(limit * 1000)) > 0 else {
      throw RigError(
        "never came: \(what); so far: \(String(decoding: received.suffix(2000), as: UTF8.self))")
    }
  }

  public func accept() throws -> Channel {
    try self.await("a client", within: 60)
    let client = Glibc.accept(descriptor, nil, nil)
    _ = fcntl(client, F_SETFD, FD_CLOEXEC)
    return Channel(descriptor: client)
  }

  public func send(_ bytes: some Sequence<UInt8>) {
    let all = Array(bytes)
    _ = Glibc.send(descriptor, all, all.count, Int32(MSG_NOSIGNAL))
  }

  private func fill(_ what: String, within limit: Double) throws {
    try self.await(what, within: limit)
    var buffer = [UInt8](repeating: 0, count: 65536)
    let count = Glibc.read(descriptor, &buffer, buffer.count)
    guard count > 0 else {
      throw RigError(
        "closed before \(what): \(String(decoding: received.suffix(2000), as: UTF8.self))")
    }
    received += buffer[..<count]
  }

  /// Reads up to and including `marker`, and returns the text before it.
  public func read(until marker: String, within limit: Double = 180) throws -> String {
    while true {
      if let found = received.range(of: Data(marker.utf8)) {
        defer { received = Data(received[found.upperBound...]) }
        return String(decoding: received[..<found.lowerBound], as: UTF8.self)
      }
      try fill(marker, within: limit)
    }
  }

  public func readPacket() throws -> [UInt8] {
    try fill("a packet", within: 60)
    return try read(count: received.count)
  }

  public func read(count: Int) throws -> [UInt8] {
    while received.count < count { try fill("\(count) bytes", within: 60) }
    defer { received = Data(received.dropFirst(count)) }
    return Array(received.prefix(count))
  }
}
