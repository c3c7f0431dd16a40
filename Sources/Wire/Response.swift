import Model
import System

/// A message from a listener to one client.
package enum Response: Equatable {
  private enum Tag: UInt8 {
    case confirmed = 0
    case status = 4
    case picture = 5
    case evicted = 7
    case cue = 8
  }

  /// Answers `confirm`, with what this client was refused since its last confirmation. The text is
  /// empty if nothing was. It also comes unasked, to say why a screenshot or a client is dropped.
  case confirmed(refusals: String)
  /// A piece of the state as a line of JSON. The last piece ends with a line feed.
  case status([UInt8])
  /// A piece of a PNG file. An empty piece marks the end.
  case picture([UInt8])
  /// Tells a feeder that it is dropped to make room, after all that it has sent has been read.
  case evicted
  /// Tells an asker what to do with its own terminal.
  case cue(Asker.Cue)

  /// The most bytes of a piece.
  package static let pieceLength = Limits.packetBytes - 1

  /// Cuts `bytes` into pieces that each fit into one response.
  package static func pieces(of bytes: [UInt8]) -> [[UInt8]] {
    stride(from: 0, to: bytes.count, by: pieceLength).map {
      Array(bytes[$0...].prefix(pieceLength))
    }
  }

  package var bytes: [UInt8] {
    switch self {
    case .confirmed(let refusals):
      [Tag.confirmed.rawValue] + refusals.displayable(limit: Response.pieceLength).utf8
    case .status(let piece): [Tag.status.rawValue] + piece
    case .picture(let piece): [Tag.picture.rawValue] + piece
    case .evicted: [Tag.evicted.rawValue]
    case .cue(let cue): [Tag.cue.rawValue] + cue.bytes
    }
  }

  /// Reads a response. Returns nil if its kind is unknown.
  package init?(_ bytes: ArraySlice<UInt8>) {
    let rest = bytes.dropFirst()
    switch bytes.first.flatMap({ Tag(rawValue: $0) }) {
    case .confirmed:
      self = .confirmed(refusals: String(displayable: rest, limit: Response.pieceLength))
    case .status: self = .status(Array(rest))
    case .picture: self = .picture(Array(rest))
    case .evicted: self = .evicted
    case .cue:
      guard let cue = Asker.Cue(rest) else { return nil }
      self = .cue(cue)
    case nil: return nil
    }
  }
}
