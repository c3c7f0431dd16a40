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
  /// Whether there is a `@quit` or a `@release`, for which `send` always waits.
  private(set) var endsShowing = false
  /// Whether each `@image` is decoded in full to see whether it is valid.
  private let checksImages: Bool
  /// Commands are routed here, so that a listener of version 1 cannot take a row's `@done` for the
  /// whole's.
  private var router = TaskRouter()

  init(_ options: Options) {
    checksImages = options.isStrict
    if let task = options.task { add(.selectTask(id: task)) }
    var decoder = Decoder(format: .lines) { self.note($0) }
    decoder.reportsEveryUnknownCommand = true
    for line in options.operands.flatMap({ $0.fields(separatedBy: "\n") }) {
      // One byte beyond the limit is kept, so that a decoder can tell that the line is too long.
      let bytes = Array(line.utf8.prefix(Limits.lineBytes + 1))
      var events: [Event] = []
      decoder.feed((bytes + [UInt8(ascii: "\n")])[...]) { events.append($0) }
      let isCommand = line.starts(withText: "@") || events.contains { $0.endsShowing }
      let hasEscapes = options.readsEscapes && line.utf8.contains(UInt8(ascii: "\\"))
      if hasEscapes { events = events.map { $0.changingShownText { $0.withEscapedBreaks } } }
      if (isCommand || hasEscapes) && !events.isEmpty {
        for event in events { add(event) }
        if let task = options.task, events.contains(.reset) { add(.selectTask(id: task)) }
      } else {
        messages.append(Message(.lines(bytes)))
      }
    }
  }

  private func add(_ event: Event) {
    if event.endsShowing { endsShowing = true }
    let routed = router.route(event)
    switch event {
    case .image(let path): messages.append(imageMessage(for: path))
    // The listener needs this to route the lines that it decodes itself.
    case .selectTask: messages.append(Message(.event(event)))
    default: if let routed { messages.append(Message(.event(routed))) }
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
    if !problems.contains(problem) { problems.append(problem) }
  }
}

extension Event {
  /// Whether the event makes a listener give up a display.
  fileprivate var endsShowing: Bool {
    switch self {
    case .quit, .release: true
    default: false
    }
  }
}
