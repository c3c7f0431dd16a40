import Model
import System

/// One of the files in which systemd asks its agents for a password.
package struct PasswordRequest {
  private static let microsecond: Seconds = 1e-6

  package let question: Question
  /// The path of the datagram socket that takes the answer.
  package private(set) var socket = ""
  /// A question that is asked again after a wrong answer has the same ID.
  package private(set) var id = ""
  package private(set) var asker: Int32?
  package private(set) var deadline = Seconds.infinity

  /// Returns nil if the file names no socket. `usualMessage` is for a file that has none.
  package init?(_ text: String, usualMessage: String) {
    var message = usualMessage
    var isEchoed = false
    var isSilent = false
    for (section, key, value) in INILine.pairs(of: Array(text.utf8)) where section == "Ask" {
      let isOn = value == "1" || value == "yes" || value == "true"
      switch key {
      case "Message" where !value.isEmpty: message = value
      case "Socket": socket = value
      case "Id": id = value
      case "PID": asker = Int32(value).flatMap { $0 > 0 ? $0 : nil }
      case "NotAfter":
        if let time = value.number, time > 0 { deadline = time * PasswordRequest.microsecond }
      case "Echo": isEchoed = isOn
      case "Silent": isSilent = isOn
      default: break
      }
    }
    guard socket.starts(withText: "/") else { return nil }
    let field = Question.Field()
    question = Question(
      ofBoot: isEchoed ? .text(field, preset: nil) : .secret(field, isSilent: isSilent), message)
  }
}

extension Question {
  /// A question of systemd or of one of Plymouth's callers, whose words were written for a console.
  package init(ofBoot kind: Kind, _ words: String) {
    let plain = words.displayable().trimmed
    self.init(kind, plain.removing(suffix: ":") ?? plain)
    terminals = .consoles
    survivesEscape = true
  }
}
