import Client
import Formats
import Graphics
import Input
import Model
import System
import Wire

/// The lines of `vitrine send`, as messages for the listener.
///
/// The `@` commands are decoded here, so that mistakes are found and a picture is opened with the
/// sender's rights. The other lines go as they are, for the listener to decode with its own
/// `--format` and `--total`.
final class OutgoingLines {
  private(set) var messages: [Message] = []
  /// What was found wrong with the lines, without repeats.
  private(set) var problems: [String] = []
  /// How many problems were found, with repeats.
  private var problemCount = 0
  /// Whether each `@image` is decoded in full to see whether it is valid.
  private let checksImages: Bool

  init(_ options: Options) {
    checksImages = options.send.isStrict
    if let task = options.input.task { add(.selectTask(id: task)) }
    var decoder = Decoder(format: .lines) { self.note($0) }
    decoder.reportsEveryUnknownCommand = true
    decoder.obey = { self.messages.append(Message(.directive($0))) }
    if options.operands.contains(where: { $0.contains(text: "\u{FFFD}") }) {
      note("a line is not UTF-8; convert it, as with 'iconv -f CP1252'")
    }
    let lines = options.operands.map { OneLine(Array($0.utf8)[...]) }
    for (index, line) in lines.enumerated() {
      var events: [Event] = []
      let countBefore = messages.count
      let problemsBefore = problemCount
      decoder.feed((line.head + [UInt8(ascii: "\n")])[...]) { events.append($0) }
      let hasEscapes = options.send.readsEscapes && line.head.contains(UInt8(ascii: "\\"))
      if hasEscapes { events = events.map { $0.withEscapedBreaks } }
      if let tail = line.tail {
        if let whole = events.last?.continued(with: tail) {
          events[events.count - 1] = whole
        } else {
          note("an argument has several lines, and only its first is read; pipe them into vitrine")
        }
      }
      // Without its quotes, `@title Installing update` would erase the title.
      if events.last?.text == "",
        lines.dropFirst(index + 1).first?.head.first?.isStartOfWord == true
      {
        note("'\(String(bytes: line.head))' has no text; put quotes around the whole line")
        continue
      }
      // The listener would only find the same fault again.
      let isDealtWith =
        messages.count > countBefore || (problemCount > problemsBefore && line.tail == nil)
      let isCommand = String(bytes: line.head).trimmed.starts(withText: "@")
      if isDealtWith || (!events.isEmpty && (isCommand || hasEscapes || line.tail != nil)) {
        for event in events { add(event) }
        if let task = options.input.task, events.contains(.reset) { add(.selectTask(id: task)) }
      } else {
        messages.append(Message(.lines(line.head)))
      }
    }
  }

  private func add(_ event: Event) {
    if case .label(.image, let path) = event {
      messages.append(imageMessage(for: path))
    } else {
      messages.append(Message(.event(event)))
    }
  }

  /// Opens a picture, and makes the message that passes the open file to the listener.
  private func imageMessage(for path: String) -> Message {
    let image = ImageFile(path: path, from: Senders())
    if let problem = image.problem { note(problem) }
    if checksImages, let file = image.file {
      do throws(Failure) {
        try PictureFile(Asset.read(file, name: path, copying: false), name: path).verify()
      } catch {
        note("@image: " + error.message)
      }
    }
    return Message(.event(image.event), passing: image.file)
  }

  private func note(_ problem: String) {
    problemCount += 1
    if !problems.contains(problem) { problems.append(problem) }
  }
}

extension UInt8 {
  /// Whether an argument that starts with this byte is no command, value or message.
  fileprivate var isStartOfWord: Bool { !"@#0123456789+.,".utf8.contains(self) }
}

extension Event {
  /// This event with a line break for each `\n` in its title, its message or its notice.
  fileprivate var withEscapedBreaks: Event {
    if case .label(.title, let text) = self { return .title(text.withEscapedBreaks) }
    if case .notice(let text) = self { return .notice(text?.withEscapedBreaks) }
    guard case .work(let change, let text) = self else { return self }
    return .work(change, text?.withEscapedBreaks)
  }
}
