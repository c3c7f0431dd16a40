import Model
import System

/// A message to Plymouth's socket. It is a letter and a zero, or a letter, a 2, a length and a text
/// that ends with a zero.
package struct PlymouthRequest: Equatable {
  /// The raw value is the letter.
  package enum Kind: Unicode.Scalar {
    case ping = "P"
    case reload = "l"
    case status = "U"
    case systemUpdate = "u"
    case changeMode = "C"
    case showMessage = "M"
    case hideMessage = "m"
    case pause = "A"
    case unpause = "a"
    case show = "$"
    case hide = "H"
    case newRoot = "R"
    case rootIsWritable = "S"
    case reportError = "!"
    case hasActiveTerminal = "V"
    case deactivate = "D"
    case reactivate = "r"
    case quit = "Q"
    case password = "*"
    case earlierPasswords = "c"
    case question = "W"
    case watchKeys = "K"
    case ignoreKeys = "L"
    /// Only vitrine's own client sends this, when its command has refused a password.
    case wrongPassword = "~"
  }

  /// The socket is in the abstract namespace.
  package static let socket = "@/org/freedesktop/plymouthd"
  /// The text of a `quit` that keeps the picture.
  package static let retain = "\u{1}"
  fileprivate static let textMark: UInt8 = 2
  private static let longestText = 254

  /// This is nil for a letter that Plymouth does not have.
  package let kind: Kind?
  package let text: String?

  package init(_ kind: Kind?, _ text: String? = nil) {
    self.kind = kind
    self.text = text
  }

  /// A text that is too long is cut between two characters.
  package var bytes: [UInt8] {
    let letter = UInt8(ascii: kind?.rawValue ?? "?")
    guard let text else { return [letter, 0] }
    var kept = text.unicodeScalars.prefix(PlymouthRequest.longestText)
    while String(kept).utf8.count > PlymouthRequest.longestText { kept = kept.dropLast() }
    let body = Array(String(kept).utf8) + [0]
    return [letter, PlymouthRequest.textMark, UInt8(body.count)] + body
  }
}

/// The first byte of what Plymouth's daemon replies.
package enum PlymouthReply: UInt8 {
  /// A size of four bytes and a text follow.
  case answer = 0x02
  case noAnswer = 0x05
  case acknowledged = 0x06
  /// A size follows, and then texts that each end with a zero.
  case severalAnswers = 0x09
  case refused = 0x15

  /// This byte alone is the answer to a prompt that was cancelled.
  package static let cancellation: UInt8 = 0x03

  /// Returns what goes before an answer of `count` bytes.
  package static func head(ofAnswer count: Int) -> [UInt8] {
    [answer.rawValue] + withUnsafeBytes(of: UInt32(clamping: count).littleEndian) { Array($0) }
  }
}

/// Cuts one client's stream into requests. It holds at most one unfinished request.
package struct PlymouthDecoder {
  private enum Phase {
    case letter
    case mark
    case length
    /// This many bytes of the text are still to come, at the least.
    case text(left: Int)
  }

  private var phase = Phase.letter
  private var kind: PlymouthRequest.Kind?
  private var text: [UInt8] = []

  package init() {}

  package mutating func take(_ byte: UInt8) -> PlymouthRequest? {
    switch phase {
    case .letter:
      kind = PlymouthRequest.Kind(rawValue: Unicode.Scalar(byte))
      phase = .mark
    case .mark where byte == PlymouthRequest.textMark: phase = .length
    case .length where byte > 0: phase = .text(left: Int(byte))
    case .mark, .length: return finish(nil)
    // systemd lets the length of a long text wrap around, so a text goes on until it has its zero.
    case .text(let left) where left <= 1 && byte == 0:
      return finish(String(bytes: text.prefix { $0 != 0 }))
    case .text(let left):
      if text.count < Limits.textBytes { text.append(byte) }
      phase = .text(left: max(1, left - 1))
    }
    return nil
  }

  private mutating func finish(_ whole: String?) -> PlymouthRequest {
    phase = .letter
    text = []
    return PlymouthRequest(kind, whole)
  }
}
