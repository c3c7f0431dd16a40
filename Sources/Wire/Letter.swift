import Model

/// The requests that a client could not deliver, as it leaves them in the mailbox for whichever
/// listener comes next. That listener reads them as if the client had connected, sent them and gone.
package enum Letter {
  private static let mostRequests = 65536

  package static func bytes(of requests: [Request]) -> [UInt8] {
    var wire = WireWriter()
    wire.list(requests) { $0.counted($1.bytes) }
    return Parcel.wrap(wire.bytes)
  }

  /// The packets of each whole letter in a mailbox.
  package static func all(in bytes: [UInt8]) -> [[ArraySlice<UInt8>]] {
    Parcel.contents(of: bytes[...]).map { content in
      var wire = WireReader(content)
      return wire.list(atMost: mostRequests) { $0.takeCounted() }
    }
  }

  /// The requests in the packets of one letter, without those that cannot be read.
  package static func requests(in packets: [ArraySlice<UInt8>]) -> [Request] {
    var isFromFeeder = false
    return packets.compactMap { packet in
      var wire = WireReader(packet)
      let request = try? Request(from: &wire, isFromFeeder: isFromFeeder)
      if case .greeting(let greeting) = request { isFromFeeder = greeting.job != nil }
      return request
    }
  }
}

/// How far a listener has read the mailbox.
package struct Bookmark: Equatable {
  package var bytes: Int64 = 0
  /// The checksum of the mailbox's start. It tells whether that has been emptied since.
  package var start = ""

  package init() {}
}
