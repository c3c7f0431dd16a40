/// One thing that a program says about its progress.
enum Report {
  case progress(Double, String?)
  case message(String)
  case title(String)
  case busy(String?)
  case done(String?)
  case fail(String?)
  case info(String, String)
  case qrCode(String)
  case reset
  case plan(String?, weight: Double)
  case skip(String?)

  /// The first bytes of the socket's events, as docs/socket.md lists them.
  enum Tag: UInt8 {
    case progress = 0
    case message = 2
    case title = 3
    case busy = 5
    case done = 6
    case fail = 7
    case info = 8
    case reset = 13
    case qrCode = 19
    case inTask = 21
    case plan = 22
    case skip = 24
  }

  var tag: Tag {
    switch self {
    case .progress: .progress
    case .message: .message
    case .title: .title
    case .busy: .busy
    case .done: .done
    case .fail: .fail
    case .info: .info
    case .qrCode: .qrCode
    case .reset: .reset
    case .plan: .plan
    case .skip: .skip
    }
  }

  /// The text that follows the tag on the socket.
  var text: String? {
    switch self {
    case .progress(_, let text), .busy(let text), .done(let text), .fail(let text),
      .plan(let text, _), .skip(let text):
      text
    case .message(let text), .title(let text), .info(let text, _), .qrCode(let text): text
    case .reset: nil
    }
  }

  /// Whether such reports can come in a flood, and so may wait for a slow listener.
  var isPassing: Bool { tag == .progress || tag == .message || tag == .busy }

  /// Whether this report makes `earlier` needless. A bare value leaves an earlier value's message.
  func replaces(_ earlier: Report) -> Bool {
    guard tag == earlier.tag else { return false }
    return tag == .info ? text == earlier.text : text != nil || earlier.text == nil
  }

  func packet(inRow row: String?) -> [UInt8] {
    var packet = Packet()
    if let row { packet.add(.inTask, row) }
    packet.add(tag, text)
    switch self {
    case .progress(let share, _):
      let bounded = min(max(share, 0), 1)
      // The share counts both for the current phase and for the whole, and has no count of bytes.
      packet.add(number: bounded)
      packet.add(number: bounded)
      packet.add(integer: Packet.absent)
    case .info(_, let text): packet.add(text: text)
    case .plan(_, let weight): packet.add(number: weight)
    default: break
    }
    return packet.bytes
  }
}

/// The bytes of a request that carries one event.
private struct Packet {
  static let absent: Int64 = -1
  private static let eventRequest: UInt8 = 3
  /// The listener shows no more of a text, and three such texts fit into one packet.
  private static let longestText = 4096

  private(set) var bytes = [Packet.eventRequest]

  mutating func add(_ tag: Report.Tag, _ text: String?) {
    bytes += [tag.rawValue, text == nil ? 0 : 1]
    add(text: text ?? "")
  }

  mutating func add(text: String) {
    let kept = text.utf8.prefix(Packet.longestText)
    add(integer: Int64(kept.count))
    bytes += kept
  }

  mutating func add(number: Double) { add(integer: Int64(bitPattern: number.bitPattern)) }

  mutating func add(integer: Int64) { withUnsafeBytes(of: integer.littleEndian) { bytes += $0 } }
}
