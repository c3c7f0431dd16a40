import Model
import System

/// One argument of `vitrine send`, which is one line whatever it holds.
package struct OneLine {
  /// The part that says what the line means, without any terminal escapes.
  package private(set) var head: [UInt8] = []
  /// What follows the first line ending, with a line feed for each further one, or nil if nothing does.
  package private(set) var tail: String?

  package init(_ argument: ArraySlice<UInt8>) {
    var splitter = LineSplitter()
    var lines: [[UInt8]] = []
    for byte in argument + [ControlByte.lineFeed] where byte != ControlByte.backspace {
      guard case .record(let ending) = splitter.push(byte) else { continue }
      let record = splitter.record(ending: ending)
      var line = record.line
      line.trim()
      // One byte beyond the limit tells a decoder that the line is too long.
      if !line.isAtEnd {
        lines.append(Array(record.line.rest) + (record.isCut ? [UInt8(ascii: ".")] : []))
      }
      splitter.proceed(after: ending)
    }
    head = lines.first ?? []
    guard lines.count > 1 else { return }
    let rest = Array(lines.dropFirst().joined(separator: [ControlByte.lineFeed]))
    tail = String(displayableLines: rest[...], limit: Limits.textBytes)
  }

  /// What to tell the user of a line that means nothing.
  package static func complaint(about line: String) -> String {
    let start =
      "'\(line.abridged(to: CommandLines.quotedLength))' is not a line that vitrine knows; "
    if let word = CommandLines.Word(named: line.asciiLowercased) {
      return start + "did you mean '@\(word.rawValue)'?"
    }
    return start + "write it as '42% Writing' or '# Writing', with quotes around it all"
  }
}

extension Event {
  /// This event with `tail` as further lines of its text, or nil if it has no text.
  package func continued(with tail: String) -> Event? {
    func joined(_ text: String?, by mark: String = "\n") -> String {
      let whole = text?.isEmpty == false ? (text ?? "") + mark + tail : tail
      return mark == "\n" ? whole : whole.replacingText("\n", with: mark)
    }
    switch self {
    case .work(let change, let text): return .work(change, joined(text))
    case .notice(let text): return .notice(joined(text))
    case .label(let label, let text): return .label(label, joined(text))
    case .info(let name, let text): return .info(name: name, text: joined(text, by: " "))
    case .plan(let id, let weight, let name):
      return .plan(id: id, weight: weight, name: joined(name, by: " "))
    case .selectTask(let id, let name): return .selectTask(id: id, name: joined(name, by: " "))
    case .row, .begin, .log, .mark, .visibility, .reset: return nil
    }
  }
}
