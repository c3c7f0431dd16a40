import CSystem
import Plymouth
import System

@testable import Formats
@testable import Model
@testable import PromptMachine
@testable import Wire

/// Whatever a caller sends, each text stays within its limit and the state stays in range.
func talkToPlymouth(_ bytes: [UInt8]) {
  var decoder = PlymouthDecoder()
  var talk = PlymouthTalk()
  var state = ProgressState()
  for request in bytes.compactMap({ decoder.take($0) }) {
    let text = request.text ?? ""
    precondition(text.unicodeScalars.count <= Limits.textBytes)
    let events =
      request.kind == .status
      ? talk.note(status: text)
      : request.kind == .systemUpdate ? [PlymouthTalk.update(percent: text)] : talk.show(text)
    for event in events { state.apply(event, at: 0) }
    precondition(
      state.whole.overall >= 0 && state.whole.overall <= 1
        && !state.whole.message.utf8.contains(0x1B))
    precondition(request.bytes.count <= 258)
  }
}

/// The input is a question from the socket, followed by keys. The same bytes are also read as one
/// of systemd's files, and as evdev events.
func answerPrompt(_ bytes: [UInt8]) {
  var wire = WireReader(bytes[...])
  let question =
    Question(from: &wire) ?? PasswordRequest(String(bytes: bytes), usualMessage: "?")?.question
  guard
    var dialog = try? Dialog(
      question ?? Question(.secret(Question.Field(), isSilent: false), "?"), number: 1)
  else { return }
  dialog.targets = TargetMap(
    prompt: 1, width: 9, height: 9, quarterTurns: 1,
    targets: [.init(.choose(1), columns: 0..<5, rows: 0..<9)])
  var keys = KeyDecoder()
  let axis = ContactTracker.Axis(minimum: -5, maximum: 5, values: [0, 0])
  var tracker = ContactTracker(
    single: (axis, axis), multiple: (axis, axis), slot: bytes.count % 2 == 0 ? 0 : nil,
    isFinger: true, calibration: [])
  for (index, byte) in bytes.enumerated() {
    var inputs = keys.take(byte).map { [UserInput.key($0), .terminalKey($0)] } ?? []
    let value = Int32(Int8(bitPattern: bytes[index / 2])) << (byte % 25)
    if let report = tracker.take(type: Int32(byte >> 6), code: Int32(byte & 63), value: value) {
      inputs.append(.pointer(report))
    }
    for input in inputs {
      if case .chosen(let choice) = dialog.take(input, at: Seconds(index) / 8) {
        precondition(dialog.prompt.question.choices?.all.indices.contains(choice) == true)
      }
    }
    precondition(!dialog.prompt.question.isSecret || dialog.prompt.typed.isEmpty)
  }
}
