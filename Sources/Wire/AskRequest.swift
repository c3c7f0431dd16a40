import Model
import System

/// A message about a question. Only `whole` is public; the others may change in any release.
package enum AskRequest {
  private enum Tag: UInt8 {
    case whole = 8
    case piece = 11
    case news = 12
    case intendedUser = 13
  }

  /// A question in the form that docs/socket.md gives. The asker's terminal may be passed along.
  case whole(Question)
  /// A part of a question in its full form, which need not fit into one packet.
  case piece([UInt8], isLast: Bool)
  case news(Asker.News)
  /// The answer that follows is meant for a question of this user.
  case intendedUser(UInt32)

  /// No question in its full form is longer.
  package static let mostBytes = 1 << 19

  /// `terminal` is the device number of the terminal that the asker can read by itself.
  package static func pieces(of question: Question, terminal: UInt32?) -> [AskRequest] {
    var wire = WireWriter()
    question.write(to: &wire)
    wire.optionalCount(terminal.map { Int64($0) })
    let length = Limits.packetBytes - 2
    return stride(from: 0, to: wire.bytes.count, by: length).map {
      .piece(Array(wire.bytes[$0...].prefix(length)), isLast: $0 + length >= wire.bytes.count)
    }
  }

  /// Reads what the pieces add up to.
  package static func question(in bytes: [UInt8]) throws(Failure) -> (Question, Asker.Terminal) {
    var wire = WireReader(bytes[...])
    let question = Question(from: &wire)
    let device = wire.optionalCount().map { UInt32(clamping: $0) }
    guard let question, wire.isIntact else { throw invalidQuestion }
    return (question, device.map { .own(device: $0) } ?? .none)
  }

  private static var invalidQuestion: Failure { Failure("the question is not valid") }

  package var bytes: [UInt8] {
    var wire = WireWriter()
    switch self {
    case .whole(let question):
      wire.byte(Tag.whole.rawValue)
      question.writePublicForm(to: &wire)
    case .piece(let piece, let isLast): return [Tag.piece.rawValue, isLast ? 1 : 0] + piece
    case .news(let news): return [Tag.news.rawValue, news.rawValue]
    case .intendedUser(let user):
      wire.byte(Tag.intendedUser.rawValue)
      wire.integer(Int64(user))
    }
    return wire.bytes
  }

  /// Returns nil if the packet is about something else, and throws if it is not valid.
  package init?(_ packet: ArraySlice<UInt8>) throws(Failure) {
    var wire = WireReader(packet)
    let request: AskRequest?
    switch Tag(rawValue: wire.byte()) {
    case .whole: request = Question(publicFormFrom: &wire).map { .whole($0) }
    case .piece:
      let isLast = wire.flag()
      request = .piece(Array(wire.remainder()), isLast: isLast)
    case .news: request = Asker.News(rawValue: wire.byte()).map { .news($0) }
    case .intendedUser: request = .intendedUser(UInt32(clamping: wire.integer()))
    case nil: return nil
    }
    guard let request, wire.isIntact, packet.count <= Limits.packetBytes else {
      throw AskRequest.invalidQuestion
    }
    self = request
  }
}

extension Asker.Cue {
  private enum Tag: UInt8 {
    case takeTurn
    case giveWay
    case pause
  }

  var bytes: [UInt8] {
    switch self {
    case .giveWay: return [Tag.giveWay.rawValue]
    case .pause: return [Tag.pause.rawValue]
    case .takeTurn(let left, let isAfterOpenLine):
      var wire = WireWriter()
      wire.byte(Tag.takeTurn.rawValue)
      wire.optional(left) { $0.number($1) }
      wire.flag(isAfterOpenLine)
      return wire.bytes
    }
  }

  init?(_ bytes: ArraySlice<UInt8>) {
    var wire = WireReader(bytes)
    switch Tag(rawValue: wire.byte()) {
    case .takeTurn:
      self = .takeTurn(secondsLeft: wire.optional { $0.seconds() }, isAfterOpenLine: wire.flag())
    case .giveWay: self = .giveWay
    case .pause: self = .pause
    case nil: return nil
    }
  }
}
