import Model
import System

extension Question {
  /// The place of a kind in this list is its byte on the socket.
  private static var kinds: [Kind] { [.text, .confirm, .choice, .secret] }

  func write(to wire: inout WireWriter) {
    wire.byte(UInt8(Question.kinds.firstIndex(of: kind) ?? 0))
    wire.text(text)
    wire.text(detail)
    wire.byte(UInt8(clamping: choices.count))
    for choice in choices {
      wire.text(choice.text)
      wire.flag(choice.isDestructive)
    }
    wire.optionalCount(defaultChoice.map { Int64($0) })
    wire.optionalText(defaultText)
    wire.number(timeout ?? -1)
    wire.byte(terminals.rawValue)
    wire.flag(wantsDigits)
    wire.flag(isSilent)
    wire.flag(isRetry)
  }

  /// Returns nil if the kind is unknown, or does not go with the choices or the default. A
  /// destructive choice cannot be the default.
  init?(from wire: inout WireReader) {
    let tag = Int(wire.byte())
    guard tag < Question.kinds.count else { return nil }
    self.init(Question.kinds[tag], wire.text())
    detail = wire.text()
    choices = (0..<wire.byte()).map { _ in
      var choice = Choice(wire.text(limit: Limits.choiceBytes))
      choice.isDestructive = wire.flag()
      return choice
    }
    defaultChoice = wire.optionalCount().map { Int(clamping: $0) }
    defaultText = wire.optionalText()
    let seconds = wire.number()
    timeout = seconds >= 0 && seconds.isFinite ? seconds : nil
    terminals = Terminals(rawValue: wire.byte()) ?? .askersWithoutScreen
    wantsDigits = wire.flag()
    isSilent = wire.flag()
    isRetry = wire.flag()
    let counts = isTyped ? 0...0 : kind == .confirm ? 2...2 : 1...Limits.choices
    guard counts.contains(choices.count), defaultChoice ?? -1 < choices.count,
      defaultText == nil || kind == .text, defaultChoice.map({ choices[$0].isDestructive }) != true
    else { return nil }
  }
}

// An answer is the one response that is not a `Response`, because it may hold a secret. That is
// sent from its page and received into one, and is never put into an array.
extension Answer {
  private enum Tag: UInt8 {
    case chosen
    case typed
    case cancelled
    case timedOut
    case unasked
  }

  /// This is the first byte of the response, in the same series as `Response`'s.
  private static let responseTag: UInt8 = 6
  /// This is the first byte of the request by which `vitrine answer` gives a text.
  package static let requestTag: UInt8 = 9

  /// The packet's bytes, apart from a typed text, which must follow them straight from its page.
  package var head: [UInt8] {
    func head(_ tag: Tag) -> [UInt8] { [Answer.responseTag, tag.rawValue] }
    return switch self {
    case .typed: head(.typed)
    case .chosen(let index): head(.chosen) + [UInt8(clamping: index)]
    case .cancelled: head(.cancelled)
    case .timedOut: head(.timedOut)
    case .unasked(let reason): head(.unasked) + reason.utf8
    }
  }

  /// Reads an answer, and wipes its text in the packet. Returns nil for any other response.
  package init?(wiping packet: ArraySlice<UInt8>) {
    var wire = WireReader(packet)
    guard wire.byte() == Answer.responseTag else { return nil }
    switch Tag(rawValue: wire.byte()) {
    case .chosen: self = .chosen(Int(wire.byte()))
    case .cancelled: self = .cancelled
    case .timedOut: self = .timedOut
    case .unasked, nil: self = .unasked(String(bytes: wire.remainder()).displayable())
    case .typed:
      do {
        self = .typed(try LockedText(wiping: wire.remainder()))
      } catch {
        self = .unasked(Failure("cannot take the answer", error).message)
      }
    }
  }
}
