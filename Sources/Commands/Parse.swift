import Model
import System

/// The output is written once this many bytes have gathered, even in the middle of one read. Each
/// short line of input can make a line of several kilobytes.
private let mostHeldBytes = 65536

/// Runs `vitrine parse`, which prints the state as a line of JSON after each event on stdin.
func parse(_ options: Options) throws(Failure) -> Int32 {
  let settings = options.settingsWithWarnings()
  var state = ProgressState(settings, options)
  var heldText = ""
  var isWritable = true

  /// Writes the held text, and returns whether every write so far has succeeded.
  @discardableResult
  func flush() -> Bool {
    if isWritable {
      do throws(Failure) {
        try output(heldText)
      } catch {
        isWritable = false
      }
    }
    heldText = ""
    return isWritable
  }

  readStandardInput(options, settings, afterRead: flush) { event in
    if let objection = state.apply(event) { warnOnce(objection) }
    heldText += state.json + "\n"
    if heldText.utf8.count >= mostHeldBytes { flush() }
  }
  return isWritable ? ExitStatus.after(state) : ExitStatus.usage
}

extension ProgressState {
  /// The state as one JSON object. The first five fields are always there.
  fileprivate var json: String {
    let places = 9
    var fields = [
      "\"value\":" + (value?.decimal(places: places) ?? "null"),
      "\"overall\":" + overall.decimal(places: places),
      "\"state\":\"\(status.name)\"",
      "\"title\":" + title.quoted,
      "\"message\":" + message.quoted,
    ]
    if let bytes { fields.append("\"bytes\":\(bytes)") }
    if let span, span.steps > 0 { fields.append("\"step\":\(span.step),\"steps\":\(span.steps)") }
    if !info.isEmpty {
      let rows = info.map { $0.name.quoted + ":" + $0.text.quoted }
      fields.append("\"info\":{" + rows.joined(separator: ",") + "}")
    }
    if !imagePath.isEmpty { fields.append("\"image\":" + imagePath.quoted) }
    if !qrCode.isEmpty { fields.append("\"qr\":" + qrCode.quoted) }
    if isHidden { fields.append("\"hidden\":true") }
    return "{" + fields.joined(separator: ",") + "}"
  }
}

extension String {
  /// The text as a JSON string. The state's text holds no control character but the line feed, so
  /// only that, quotation marks and backslashes need an escape.
  fileprivate var quoted: String {
    let quote = UInt8(ascii: "\"")
    let backslash = UInt8(ascii: "\\")
    var escaped: [UInt8] = []
    escaped.reserveCapacity(utf8.count)
    for byte in utf8 {
      let isLineFeed = byte == UInt8(ascii: "\n")
      if byte == quote || byte == backslash || isLineFeed { escaped.append(backslash) }
      escaped.append(isLineFeed ? UInt8(ascii: "n") : byte)
    }
    return "\"" + String(bytes: escaped) + "\""
  }
}
