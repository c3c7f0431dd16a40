import Model
import System

/// Something that a client asked for and did not get.
package struct Refusal: Equatable {
  package enum Kind: UInt8 {
    /// The refusal comes from a listener of version 1, or this build does not know its kind.
    case other = 0
    case pastLimit = 1
    case unknownScreen = 2
    case unreadableImage = 3
    case tooManyClients = 4
  }

  /// The most refusals that one response reports.
  package static let limit = 12

  package let kind: Kind
  /// The reason, in words for the user.
  package let text: String

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
  }

  /// Whether the listener is dropping this client to make room for others.
  package var isEviction: Bool {
    // A listener of version 1 sends no kind, so its eviction is known by its words.
    let version1Text = "the listener has more than 64 clients"
    return kind == .tooManyClients || (kind == .other && text == version1Text)
  }
}

/// A message from a listener to one client.
package enum Response: Equatable {
  private enum Tag: UInt8 {
    case version1Confirmation = 0
    case confirmation = 1
    case welcome = 2
    case facts = 3
    case status = 4
    case picture = 5
  }

  /// Answers `confirm`, and lists what this client was refused since its last confirmation.
  case confirmed([Refusal])
  /// Answers the greeting. A listener of version 1 never sends it.
  case welcome(version: UInt8)
  /// The current facts, which a feeder keeps in case the listener is restarted.
  case facts(SharedFacts)
  /// A piece of the state as a line of JSON. The last piece ends with a line feed.
  case status([UInt8])
  /// A piece of a PNG file. An empty piece marks the end.
  case picture([UInt8])

  /// Cuts `bytes` into pieces that each fit into one response.
  package static func pieces(of bytes: [UInt8]) -> [[UInt8]] {
    let room = Limits.packetBytes - 1
    return stride(from: 0, to: bytes.count, by: room).map { Array(bytes[$0...].prefix(room)) }
  }

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .confirmed(let refusals):
      wire.byte(Tag.confirmation.rawValue)
      wire.byte(UInt8(clamping: refusals.count))
      for refusal in refusals {
        wire.byte(refusal.kind.rawValue)
        wire.text(refusal.text.displayable())
      }
    case .status(let piece): return [Tag.status.rawValue] + piece
    case .picture(let piece): return [Tag.picture.rawValue] + piece
    case .welcome(let version):
      wire.byte(Tag.welcome.rawValue)
      wire.byte(version)
    case .facts(let facts):
      wire.byte(Tag.facts.rawValue)
      facts.write(to: &wire)
    }
    return wire.bytes
  }

  /// The bytes for a client that sent no greeting, or nil if it must not get this response. Such a
  /// client takes any packet for a confirmation, so it is sent nothing that it has not asked for.
  package var version1Bytes: [UInt8]? {
    if case .status = self { return bytes }
    guard case .confirmed(let refusals) = self else { return nil }
    let text = refusals.map { $0.text }.joined(separator: "; ")
    return [Tag.version1Confirmation.rawValue] + text.utf8
  }

  /// Reads a response. Returns nil if its kind is unknown or it is cut short.
  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .version1Confirmation:
      let text = String(displayable: wire.remainder(), limit: Limits.textBytes)
      self = .confirmed(text.isEmpty ? [] : [Refusal(.other, text)])
    case .confirmation:
      let count = wire.byte()
      let refusals = (0..<count).map { _ in
        let kind = Refusal.Kind(rawValue: wire.byte()) ?? .other
        return Refusal(kind, wire.text().displayable())
      }
      self = .confirmed(refusals)
    case .welcome: self = .welcome(version: wire.byte())
    case .facts: self = .facts(SharedFacts(from: &wire))
    case .status: self = .status(Array(wire.remainder()))
    case .picture: self = .picture(Array(wire.remainder()))
    case nil: return nil
    }
    guard wire.isIntact else { return nil }
  }
}
