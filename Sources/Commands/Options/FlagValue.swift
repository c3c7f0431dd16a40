import Formats
import Graphics
import Model
import Settings
import System
import Wire

/// Readers for the values of flags. Each returns nil if the text is not a valid value.
enum FlagValue {
  static func seconds(_ text: String) -> Seconds? {
    Kinds.seconds(0...1e8).parse(text, nil)
  }

  /// Reads seconds or "forever".
  static func holdTime(_ text: String) -> Seconds? {
    text == "forever" ? .infinity : seconds(text)
  }

  /// Reads a number above 0, which may have a unit as "4G" has.
  static func total(_ text: String) -> Double? {
    let count = readWhole(text) { $0.groupedInteger() }
    guard let total = count ?? text.number ?? readWhole(text, with: { $0.size() }) else {
      return nil
    }
    return total > 0 ? total : nil
  }

  /// In zenity, `--text` gives the message. So a new file is not given a name that reads like one.
  static func textDevice(_ text: String) -> String? {
    let isSentence = [" ", "...", "…"].contains { text.contains(text: $0) }
    guard !isSentence || text.contains(text: "/") || Path.exists(text) else { return nil }
    return text == "-" ? text : Path.absolute(text)
  }

  /// Reads a step such as "2/5".
  static func step(_ text: String) -> Span? {
    readWhole(text) { $0.step() }
  }

  /// Reads two percentages such as "10-80".
  static func span(_ text: String) -> Span? {
    readWhole(text) { $0.span() }
  }

  /// Reads a size such as "800x480".
  static func size(_ text: String) -> Size? {
    Kinds.size.parse(text, nil).map { Size($0.width, $0.height) }
  }

  /// Reads "section.key=value".
  static func assignment(_ text: String) -> Assignment? {
    text.cut(at: "=").map { Assignment(key: $0.before, value: $0.after, origin: "--set") }
  }

  static func exitPolicy(_ text: String) -> ExitPolicy? {
    switch text {
    case "restore": .restore
    case "keep": .keep
    case "blank": .blank
    default: nil
    }
  }

  /// Reads one or more numbers from 0 to 255, with commas between them.
  static func exitStatuses(_ text: String) -> [Int32]? {
    var statuses: [Int32] = []
    for field in text.fields(separatedBy: ",") {
      guard let status = UInt8(field) else { return nil }
      statuses.append(Int32(status))
    }
    return statuses.isEmpty ? nil : statuses
  }

  /// Returns what `read` finds, but only if nothing is left of the text after it.
  private static func readWhole<Value>(_ text: String, with read: (inout Cursor) -> Value?)
    -> Value?
  {
    Cursor.over(Array(text.utf8)) { cursor in
      let value = read(&cursor)
      return cursor.isAtEnd ? value : nil
    }
  }

  static func taskID(_ text: String) -> String? {
    Cursor.over(Array(text.trimmed.utf8)) { cursor in
      guard let id = cursor.taskID(), cursor.isAtEnd, id.utf8.count <= Limits.taskID else {
        return nil
      }
      return id
    }
  }
}
