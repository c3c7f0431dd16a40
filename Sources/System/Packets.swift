import CSystem

// A packet socket carries whole messages, and each message may carry one open file.
extension File {
  /// What an attempt to receive a packet found.
  package enum PacketResult {
    case packet(ArraySlice<UInt8>, passed: File?)
    case nothingYet
    /// The peer has gone, or an error leaves nothing more to receive.
    case hungUp
  }

  /// The shims take and give this number in place of a descriptor when no file is passed.
  private static let noDescriptor: Int32 = -1

  /// Sends one packet. Returns false if the socket has no room for the packet now.
  package func send(packet: [UInt8], passing file: File? = nil) throws(Errno) -> Bool {
    let result = shim_send(descriptor, packet, packet.count, file?.descriptor ?? File.noDescriptor)
    return try File.writtenCount(from: result) > 0
  }

  /// Receives one packet. The part of a packet that does not fit in `buffer` is lost.
  package func receivePacket(into buffer: inout [UInt8]) -> PacketResult {
    let room = buffer.count
    var passed = File.noDescriptor
    var count = shim_receive(descriptor, &buffer, room, &passed)
    // If the peer left with packets of ours unread, the kernel reports that once, and only then
    // gives out the last packets that the peer sent.
    if count < 0 && Errno.last.code == ECONNRESET {
      count = shim_receive(descriptor, &buffer, room, &passed)
    }
    let file = passed < 0 ? nil : File(owning: passed)
    // An empty packet reads as the end does.
    if count > 0 || (count == 0 && !hasPeerGone) { return .packet(buffer[..<count], passed: file) }
    return count < 0 && Errno.last.meansTryAgain ? .nothingYet : .hungUp
  }

  private var hasPeerGone: Bool {
    var request = pollfd(fd: descriptor, events: Int16(POLLRDHUP), revents: 0)
    return shim_wait(&request, 1, 0) != 0
  }
}
