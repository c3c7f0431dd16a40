import Model
import System

/// Turns the statuses and messages that Plymouth's callers send into events.
package struct PlymouthTalk {
  /// A message that starts with one of these is a hint about keys, which goes with a disk check.
  private static var hintPrefixes: [String] { ["fsckd-cancel-msg:", "keys:"] }

  private var message = ""
  private var hint = ""
  /// What the disk check says of itself, or nil if none is running.
  private var check: String?

  package init() {}

  package var isChecking: Bool { check != nil }

  private var shownText: Event {
    .message([check ?? message, hint].filter { !$0.isEmpty }.joined(separator: "\n"))
  }

  private static func clean(_ text: String) -> String {
    String(displayableLines: Array(text.utf8)[...], limit: Limits.textBytes)
  }

  private static func hint(in text: String) -> String? {
    hintPrefixes.compactMap { text.removing(prefix: $0) }.first.map(clean)
  }

  package mutating func show(_ text: String) -> [Event] {
    if let new = PlymouthTalk.hint(in: text) {
      hint = new
    } else {
      message = PlymouthTalk.clean(text)
    }
    return [shownText]
  }

  /// Only the very text that is shown is taken away.
  package mutating func hide(_ text: String) -> [Event] {
    if !hint.isEmpty && PlymouthTalk.hint(in: text) == hint {
      hint = ""
    } else if !message.isEmpty && PlymouthTalk.clean(text) == message {
      message = ""
    } else {
      return []
    }
    return [shownText]
  }

  /// A status is the name of a unit that starts, or `fsckd:DISKS:PERCENT:TEXT` from systemd-fsckd,
  /// or `fsck:NAME:PERCENT:TEXT` from mountall.
  package mutating func note(status: String, isShown: Bool = false) -> [Event] {
    guard let fields = status.removing(prefix: "fsckd:") ?? status.removing(prefix: "fsck:"),
      let rest = fields.cut(at: ":")?.after
    else {
      let name = status.displayable(limit: Limits.logLine)
      return [.log(name), .mark(name)] + (isShown ? show(name) : [])
    }
    let (figure, words) = rest.cut(at: ":") ?? (rest, "")
    // systemd-fsckd writes the decimal mark of the system's language.
    guard let percent = figure.replacingText(",", with: ".").number, percent >= 0 else { return [] }
    guard percent < 100 else { return endCheck() }
    check = PlymouthTalk.clean(words)
    return [.progress(Position(percent / 100)), shownText]
  }

  /// The check's value is not the boot's, so it goes with the check.
  package mutating func endCheck() -> [Event] {
    guard isChecking else { return [] }
    check = nil
    hint = ""
    return [.reset, shownText]
  }

  /// A bad number counts as 0.
  package static func update(percent text: String) -> Event {
    let percent = Int(text.trimmed).flatMap { (0...100).contains($0) ? $0 : nil } ?? 0
    return .progress(Position(Double(percent) / 100))
  }
}
