import Model
import System

/// The settings that an import prints.
struct SettingsText {
  private let name: String
  private var omissions = [
    "Plymouth's password dialog, fonts and places for messages. vitrine draws its own."
  ]
  private var lines: [(state: String?, key: String, value: String)] = []
  /// Whether the theme shows progress. If it does not, nothing is added to it while there is no value.
  var showsSpinner = false
  var lacksPictures = false

  init(themeName: String) { name = themeName }

  static func percent(_ share: Double) -> String {
    (share.clamped(to: 0...1) * 100).decimal(places: 3) + "%"
  }

  static func percent(_ pixels: Int, of whole: Int) -> String {
    percent(Double(pixels) / Double(whole))
  }

  /// Spells 0xRRGGBB.
  static func spelling(ofColor color: UInt32) -> String {
    "#"
      + String(
        bytes: String(color & 0xFF_FFFF | 0x100_0000, radix: 16, uppercase: true).utf8.dropFirst())
  }

  mutating func set(_ key: String, _ value: String, when state: String? = nil) {
    lines.removeAll { $0.state == state && $0.key == key }
    lines.append((state, key, value))
  }

  mutating func set(_ key: String, color: UInt32) {
    set(key, SettingsText.spelling(ofColor: color))
  }

  /// Sets a text or a path, which may hold what would otherwise start a comment.
  mutating func set(_ key: String, text: String?) {
    guard let clean = text?.displayable() else { return }
    let quote = clean.contains(text: "\"") ? "'" : "\""
    let needsQuotes = clean.utf8.contains { $0.isCommentMark }
    set(key, needsQuotes ? quote + clean + quote : clean)
  }

  mutating func leaveOut(_ what: String) { omissions.append(what.displayable()) }

  /// This is for an omission that the user can mend.
  mutating func warn(_ what: String) {
    leaveOut(what)
    System.warn("left out: " + what)
  }

  static func missing(picture name: String) -> String {
    "\(name), which is missing or is no picture of the theme's."
  }

  var text: String {
    var all = ["# These settings come from the Plymouth theme \"\(name.displayable())\"."]
    all += omissions.map { "# Left out: " + $0 }
    let shown = lines + (showsSpinner ? [] : [("busy", "bar.style", "none")])
    for state in [nil, "busy", "asking"] {
      let own = shown.filter { $0.state == state }
      if let state, !own.isEmpty { all.append("[when.\(state)]") }
      all += own.map { "\($0.key) = \($0.value)".trimmed }
    }
    return all.map { $0 + "\n" }.joined()
  }
}
