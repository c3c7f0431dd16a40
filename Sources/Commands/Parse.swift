import Model
import System

/// Each line of input can make one of several kilobytes.
private let mostHeldBytes = 65536

/// `vitrine parse`.
func parse(_ options: Options) throws(Failure) -> Int32 {
  var state = ProgressState(options.settingsWithWarnings(), options)
  var text = ""
  var isWritable = true
  func flush() -> Bool {
    isWritable = isWritable && (try? output(text)) != nil
    text = ""
    return isWritable
  }
  readStandardInput(options, afterRead: flush) { event in
    if let objection = state.apply(event) { warnOnce(objection) }
    text += state.json + "\n"
    if text.utf8.count >= mostHeldBytes { _ = flush() }
  }
  return !isWritable ? ExitStatus.usage : state.status == .failed ? ExitStatus.failed : 0
}

extension ProgressState {
  fileprivate var json: String {
    var fields = [
      "\"value\":" + (value?.decimal(places: 9) ?? "null"),
      "\"overall\":" + overall.decimal(places: 9),
      "\"state\":\"\(status.name)\"", "\"title\":" + title.quoted, "\"message\":" + message.quoted,
    ]
    if let bytes { fields.append("\"bytes\":\(bytes)") }
    if let span, span.steps > 0 { fields.append("\"step\":\(span.step),\"steps\":\(span.steps)") }
    if !info.isEmpty {
      fields.append(
        "\"info\":{" + info.map { $0.name.quoted + ":" + $0.text.quoted }.joined(separator: ",")
          + "}")
    }
    if !imagePath.isEmpty { fields.append("\"image\":" + imagePath.quoted) }
    if isHidden { fields.append("\"hidden\":true") }
    return "{" + fields.joined(separator: ",") + "}"
  }
}

extension String {
  /// The state's text holds no control characters, so two escapes are all that JSON needs.
  fileprivate var quoted: String {
    "\"" + String(bytes: utf8.flatMap { $0 == 0x22 || $0 == 0x5C ? [0x5C, $0] : [$0] }) + "\""
  }
}
