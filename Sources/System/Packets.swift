import CSystem

// Whole messages on a packet socket. A message may carry one open file.
extension File {
  package enum PacketResult {
    case packet(ArraySlice<UInt8>, passed: File?)
    case nothingYet
    case hungUp
  }

  /// False where the socket has no room for it now.
  package func send(packet: [UInt8], passing file: File? = nil) throws(Errno) -> Bool {
    try File.written(shim_send(descriptor, packet, packet.count, file?.descriptor ?? -1)) > 0
  }

  /// What does not fit in `buffer` is lost.
  package func receivePacket(into buffer: inout [UInt8]) -> PacketResult {
    let room = buffer.count
    var passed: Int32 = -1
    var count = shim_receive(descriptor, &buffer, room, &passed)
    // If the peer left with packets of ours unread, the kernel reports that once, and only then
    // gives out the last packets that the peer sent.
    if count < 0 && Errno.last.code == ECONNRESET {
      count = shim_receive(descriptor, &buffer, room, &passed)
    }
    let file = passed < 0 ? nil : File(owning: passed)
    if count > 0 { return .packet(buffer[..<count], passed: file) }
    return count < 0 && Errno.last.meansTryAgain ? .nothingYet : .hungUp
  }
}
