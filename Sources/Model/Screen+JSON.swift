import System

private let decimalPlaces = 9

extension Screen {
  /// What only a listener can add to the JSON.
  package struct Circumstances {
    let now: Seconds
    let outputs: [String]
    let question: Question?

    package init(now: Seconds, outputs: [String], question: Question?) {
      self.now = now
      self.outputs = outputs
      self.question = question
    }
  }

  /// The screen as one JSON object. The first five fields are always there.
  package func json(_ circumstances: Circumstances? = nil) -> String {
    var fields = [
      "\"value\":" + (work.value?.decimal(places: decimalPlaces) ?? "null"),
      "\"overall\":" + work.overall.decimal(places: decimalPlaces),
      "\"state\":\"\(status.name)\"",
      "\"title\":" + title.quoted,
      "\"message\":" + work.message.quoted,
    ]
    if let fault { fields += fault.jsonFields(cause: fault.headline) }
    if work.status == .notice { fields.append("\"notice\":" + work.notice.quoted) }
    if let bytes = work.bytes { fields.append("\"bytes\":\(bytes)") }
    if let span = work.span, span.steps > 0 {
      fields.append("\"step\":\(span.step),\"steps\":\(span.steps)")
    }
    if !info.isEmpty { fields.append(info.jsonField) }
    for label in Label.allCases where label != .title && !labels[label].isEmpty {
      fields.append(label.name.quoted + ":" + labels[label].quoted)
    }
    if isHidden { fields.append("\"hidden\":true") }
    if !tasks.isEmpty {
      fields.append("\"tasks\":" + list(tasks.rows.map { $0.json(now: circumstances?.now) }))
    }
    guard let circumstances else { return object(fields) }
    if let seconds = estimate(at: circumstances.now)?.secondsLeft {
      fields.append("\"seconds_left\":\(seconds)")
    }
    fields.append("\"outputs\":" + list(circumstances.outputs.map { $0.quoted }))
    fields.append("\"prompt\":" + (circumstances.question?.json ?? "null"))
    return object(fields)
  }
}

extension [InfoRow] {
  package var jsonField: String {
    "\"info\":" + object(map { $0.name.quoted + ":" + $0.text.quoted })
  }
}

extension Work.Fault {
  package func jsonFields(cause: String?) -> [String] {
    [
      "\"cause\":" + (cause?.quoted ?? "null"),
      "\"exit_status\":" + (exitStatus.map { String($0) } ?? "null"),
      "\"last_lines\":" + list(lastLines.map { $0.quoted }),
    ]
  }
}

extension TaskRow {
  fileprivate func json(now: Seconds?) -> String {
    var fields = [
      "\"id\":" + id.quoted,
      "\"text\":" + text.quoted,
      "\"state\":\"\(status.rawValue)\"",
      "\"value\":" + (value?.decimal(places: decimalPlaces) ?? "null"),
      "\"message\":" + (cause ?? work.message).quoted,
    ]
    if status == .failed { fields += work.fault.jsonFields(cause: work.fault.headline ?? cause) }
    if isInherited { fields.append("\"inherited\":true") }
    if let now {
      let seconds = max(0, duration ?? now - (attempt?.startedAt ?? now))
      fields.append("\"seconds\":" + seconds.decimal(places: 3))
      fields.append("\"attempts\":\(attempt?.number ?? 0)")
    }
    return object(fields)
  }
}

extension Question {
  package var json: String {
    let name =
      switch kind {
      case .text: "text"
      case .secret: "secret"
      case .confirm: "confirm"
      case .choice: "choice"
      }
    var fields = ["\"kind\":\"\(name)\"", "\"text\":" + text.quoted]
    if !detail.isEmpty { fields.append("\"detail\":" + detail.quoted) }
    if let pattern = field?.pattern { fields.append("\"match\":" + pattern.quoted) }
    guard case .choice(let choices) = kind else { return object(fields) }
    fields.append("\"choices\":" + list(choices.all.map { $0.name.quoted }))
    if takesSeveral { fields.append("\"multiple\":true") }
    if choices.all.contains(where: { $0.value != nil }) {
      fields.append("\"values\":" + list(choices.all.map { ($0.value ?? $0.name).quoted }))
    }
    return object(fields)
  }
}

private func object(_ fields: [String]) -> String { "{" + fields.joined(separator: ",") + "}" }
private func list(_ items: [String]) -> String { "[" + items.joined(separator: ",") + "]" }

extension String {
  /// The text as a JSON string.
  package var quoted: String {
    var escaped: [UInt8] = []
    escaped.reserveCapacity(utf8.count)
    for byte in utf8 {
      switch byte {
      case UInt8(ascii: "\""), UInt8(ascii: "\\"): escaped += [UInt8(ascii: "\\"), byte]
      case UInt8(ascii: "\n"): escaped += "\\n".utf8
      case ..<UInt8(ascii: " "), 0x7F:
        escaped += ((byte < 0x10 ? "\\u000" : "\\u00") + String(byte, radix: 16)).utf8
      default: escaped.append(byte)
      }
    }
    return "\"" + String(bytes: escaped) + "\""
  }
}
