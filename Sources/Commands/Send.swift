import CSystem
import Client
import Formats
import Graphics
import Input
import Model
import System
import Wire

/// `vitrine send`.
func send(_ options: Options) -> Int32 {
  let lines = Lines(options.operands, checksImages: options.isStrict)
  var problems = lines.problems
  do {
    // The listener may find fault with a line that was found faulty here too.
    problems += try deliver(lines, options).map { $0.text }.filter { !problems.contains($0) }
  } catch {
    if options.isStrict || !error.isExpected { problems.append(error.message) }
  }
  for problem in problems { warn(problem) }
  return options.isStrict && !problems.isEmpty ? ExitStatus.failed : 0
}

private struct Undelivered: Error {
  let message: String
  /// A script must work the same with no splash, so this is not worth a word.
  var isExpected = false
}

/// Long enough for a listener that is awake, so that a script's next line comes after this one.
private let briefWait: Seconds = 0.05
/// With `--strict`, the answer matters more than a quick return.
private let strictWait: Seconds = 0.5

/// Returns what the listener refused.
private func deliver(_ lines: Lines, _ options: Options) throws(Undelivered) -> [Refusal] {
  let address = ListenerAddress.find(fifo: options.fifo)
  let waits = options.waits || lines.endsShowing
  let now = monotonicTime()
  let deadline = now + (waits ? options.timeout : options.isStrict ? strictWait : briefWait)
  let silence = Undelivered(
    message: "the listener at \(address.fifo) did not answer in time", isExpected: !waits)

  var connection = try connect(to: address)
  for message in [Message(.greeting(Identity(role: .script), sentAt: now))] + lines.messages
  where (try? connection.send(message, by: deadline)) == false {
    throw silence
  }
  switch connection.confirm(waits ? .shown : .read, by: deadline) {
  case .response(.confirmed(let refusals)): return refusals
  case .hungUp where !lines.endsShowing:
    throw Undelivered(message: "the listener at \(address.fifo) has gone", isExpected: true)
  case .nothingYet where waits: throw silence
  // The lines are in its socket, and it will read them when it runs again.
  default: return []
  }
}

private func connect(to address: ListenerAddress) throws(Undelivered) -> ListenerConnection {
  do throws(Errno) {
    return try ListenerConnection(address)
  } catch {
    let isAbsent = error.code == ENOENT || error.code == ECONNREFUSED
    throw Undelivered(
      message: isAbsent
        ? "there is no listener at \(address.fifo)"
        : Failure("cannot reach the listener at \(address.fifo)", error).message,
      isExpected: isAbsent)
  }
}

/// The lines as messages. `@` commands are read here, so that mistakes are found and a picture is
/// opened with the sender's rights. The rest go as they are, for the listener's own `--format` and
/// `--total`.
private final class Lines {
  private(set) var messages: [Message] = []
  private(set) var problems: [String] = []
  /// There is a `@quit` or a `@release`, which is always waited for.
  private(set) var endsShowing = false
  private let checksImages: Bool

  init(_ arguments: [String], checksImages: Bool) {
    self.checksImages = checksImages
    var decoder = Decoder(format: .lines) { self.note($0) }
    decoder.complainsOfUnknownCommands = true
    for line in arguments.flatMap({ $0.fields(separatedBy: "\n") }) {
      let bytes = Array(line.utf8.prefix(Limits.line + 1))
      var events: [Event] = []
      decoder.feed((bytes + [UInt8(ascii: "\n")])[...]) { events.append($0) }
      if !events.isEmpty && (line.starts(withText: "@") || events.contains(where: Lines.isOrder)) {
        for event in events { add(event) }
      } else {
        messages.append(Message(.lines(bytes)))
      }
    }
  }

  private static func isOrder(_ event: Event) -> Bool {
    switch event {
    case .quit, .release: true
    default: false
    }
  }

  private func add(_ event: Event) {
    if case .image(let path) = event { return messages.append(imageMessage(for: path)) }
    endsShowing = endsShowing || Lines.isOrder(event)
    messages.append(Message(.event(event)))
  }

  private func imageMessage(for path: String) -> Message {
    let image = ImageFile(path: path, from: Senders())
    if let problem = image.problem { note(problem) }
    if checksImages, let file = image.file {
      do throws(Failure) {
        try PNGReader(Asset.read(file, name: path, copying: false), name: path).verify()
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
