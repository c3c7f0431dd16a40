import System

extension ProgressState {
  fileprivate static let decimalPlaces = 9

  /// The resolved state as one JSON object, followed by `moreFields`. The first five fields are
  /// always there.
  package func json(moreFields: [String] = []) -> String {
    "{" + (resolved.jsonFields + moreFields).joined(separator: ",") + "}"
  }

  private var jsonFields: [String] {
    let places = ProgressState.decimalPlaces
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
    if !tasks.isEmpty {
      fields.append("\"tasks\":[" + tasks.rows.map { $0.json }.joined(separator: ",") + "]")
    }
    return fields
  }
}

extension TaskRow {
  fileprivate var json: String {
    let fields = [
      "\"id\":" + id.quoted,
      "\"text\":" + text.quoted,
      "\"state\":\"\(status.rawValue)\"",
      "\"value\":" + (value?.decimal(places: ProgressState.decimalPlaces) ?? "null"),
      "\"message\":" + (cause ?? work.message).quoted,
    ]
    return "{" + fields.joined(separator: ",") + "}"
  }
}

extension Question {
  package var json: String {
    var fields = ["\"kind\":\"\(kind.rawValue)\"", "\"text\":" + text.quoted]
    if !detail.isEmpty { fields.append("\"detail\":" + detail.quoted) }
    if kind == .choice {
      fields.append("\"choices\":[" + choices.map { $0.name.quoted }.joined(separator: ",") + "]")
    }
    return "{" + fields.joined(separator: ",") + "}"
  }
}

extension String {
  /// The text as a JSON string. The state's text holds no control character but the line feed, so
  /// only that, quotation marks and backslashes need an escape.
  package var quoted: String {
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
