import Model
import System

/// One of the files in which systemd asks its agents for a password.
package struct PasswordRequest {
  private static let microsecond: Seconds = 1e-6

  package private(set) var question = Question(.secret, "")
  /// The path of the datagram socket that takes the answer.
  package private(set) var socket = ""
  /// A question that is asked again after a wrong answer has the same ID.
  package private(set) var id = ""
  package private(set) var asker: Int32?
  package private(set) var deadline = Seconds.infinity

  /// Returns nil if the file names no socket. `usualMessage` is for a file that has none.
  package init?(_ text: String, usualMessage: String) {
    var message = usualMessage
    var kind = Question.Kind.secret
    var isSilent = false
    var isInSection = false
    for line in text.fields(separatedBy: "\n").map({ $0.trimmed }) {
      if line.starts(withText: "[") { isInSection = line == "[Ask]" }
      guard isInSection, let (key, rest) = line.cut(at: "=") else { continue }
      let value = rest.trimmed
      let isOn = value == "1" || value == "yes" || value == "true"
      switch key.trimmed {
      case "Message" where !value.isEmpty: message = value
      case "Socket": socket = value
      case "Id": id = value
      case "PID": asker = Int32(value).flatMap { $0 > 0 ? $0 : nil }
      case "NotAfter":
        if let time = value.number, time > 0 { deadline = time * PasswordRequest.microsecond }
      case "Echo" where isOn: kind = .text
      case "Silent": isSilent = isOn
      default: break
      }
    }
    guard socket.starts(withText: "/") else { return nil }
    question = Question(kind, (message.removing(suffix: ":") ?? message).displayable())
    question.isSilent = isSilent
    question.terminals = .consoles
  }
}
