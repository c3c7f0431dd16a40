import Model
import System

/// Something that a client asked for and did not get.
package struct Refusal: Equatable {
  package enum Kind: UInt8 {
    /// From a listener of version 1, or of a kind that this build does not know.
    case other = 0
    case pastLimit = 1
    case unknownScreen = 2
    case unreadableImage = 3
    case tooManyClients = 4
  }

  /// So many are reported in one response.
  package static let limit = 12

  package let kind: Kind
  package let text: String

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
  }

  /// The listener is dropping this client to make room. Version 1 says so only in words.
  package var isEviction: Bool {
    kind == .tooManyClients || (kind == .other && text == "the listener has more than 64 clients")
  }
}

/// A message from a listener to one client.
package enum Response: Equatable {
  private enum Tag: UInt8 {
    case plainConfirmation = 0
    case confirmation = 1
    case welcome = 2
    case facts = 3
  }

  /// Answers `confirm`, with what this client has had refused since its last one.
  case confirmed([Refusal])
  /// Answers the greeting. A listener of version 1 never sends it.
  case welcome(version: UInt8)
  /// For a feeder to keep, in case the listener is restarted.
  case facts(SharedFacts)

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
    case .welcome(let version):
      wire.byte(Tag.welcome.rawValue)
      wire.byte(version)
    case .facts(let facts):
      wire.byte(Tag.facts.rawValue)
      facts.write(to: &wire)
    }
    return wire.bytes
  }

  /// For a client that sent no greeting. It takes any packet for a confirmation, so it must be
  /// sent nothing else.
  package var version1Bytes: [UInt8]? {
    guard case .confirmed(let refusals) = self else { return nil }
    return [Tag.plainConfirmation.rawValue] + refusals.map { $0.text }.joined(separator: "; ").utf8
  }

  package init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .plainConfirmation:
      let text = String(displayable: wire.remainder(), limit: Limits.text)
      self = .confirmed(text.isEmpty ? [] : [Refusal(.other, text)])
    case .confirmation:
      self = .confirmed(
        (0..<wire.byte()).map { _ in
          Refusal(Refusal.Kind(rawValue: wire.byte()) ?? .other, wire.text())
        })
    case .welcome: self = .welcome(version: wire.byte())
    case .facts: self = .facts(SharedFacts(from: &wire))
    case nil: return nil
    }
    guard wire.isIntact else { return nil }
  }
}
