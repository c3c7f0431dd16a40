import Formats
import Model
import System

/// One line of a record, which is a JSON object. docs/time-and-records.md lists its fields.
package struct RecordLine: Equatable {
  package enum State: CaseIterable {
    case waiting
    case running
    case done
    case failed
    case skipped
    /// The job was given up, and is not to be resumed.
    case reset

    var name: String {
      switch self {
      case .waiting: "waiting"
      case .running: "running"
      case .done: "done"
      case .failed: "failed"
      case .skipped: "skipped"
      case .reset: "reset"
      }
    }
  }

  static let version = 1

  /// This is nil for the whole.
  package var task: String?
  package var state: State
  package var message = ""
  package var seconds: Seconds = 0
  package var attempt = 1
  /// A row's line has this only if it has changed.
  package var title: String?
  /// A row's name.
  package var text = ""
  package var weight = 1.0
  /// This counts only in the state `failed`.
  package var fault = Work.Fault()
  package var info: [InfoRow]?
  /// In the whole's outcome, the rows that have failed, were skipped or never ran.
  package var notPassed: [String]?
  /// A line has this only if it has changed.
  package var edition = Edition()

  var beginsJob: Bool { task == nil && state == .running && attempt == 1 }
  var endsJob: Bool { task == nil && (state == .done || state == .reset) }

  /// `time` is the date and the time of day.
  package func json(time: String) -> String {
    var fields = [
      "\"version\":\(RecordLine.version)", "\"time\":" + time.quoted,
      "\"task\":" + (task?.quoted ?? "null"), "\"state\":" + state.name.quoted,
      "\"message\":" + message.quoted, "\"seconds\":" + seconds.decimal(places: 3),
      "\"attempt\":\(attempt)",
    ]
    if let title { fields.append("\"title\":" + title.quoted) }
    if task != nil {
      fields += ["\"text\":" + text.quoted, "\"weight\":" + weight.decimal(places: 6)]
    }
    if state == .failed { fields += fault.jsonFields(cause: fault.cause) }
    func list(_ texts: [String]) -> String {
      "[" + texts.map { $0.quoted }.joined(separator: ",") + "]"
    }
    if let notPassed { fields.append("\"not_passed\":" + list(notPassed)) }
    if !edition.marks.isEmpty { fields.append("\"edition\":" + list(edition.marks)) }
    if let info { fields.append(info.jsonField) }
    return "{" + fields.joined(separator: ",") + "}\n"
  }
}

extension RecordLine {
  /// Returns nil for a line that is cut off, or that is no line of this version.
  package init?(_ bytes: [UInt8]) {
    guard let object = JSON.Value(document: bytes), object["version"]?.number == 1,
      let state = State.allCases.first(where: { $0.name == object["state"]?.text })
    else { return nil }
    func text(_ value: JSON.Value?) -> String? {
      value?.text.map { String(displayableLines: Array($0.utf8)[...], limit: Limits.textBytes) }
    }
    func number(_ key: String, atMost limit: Double = 1e9) -> Double? {
      object[key]?.number?.clamped(to: 0...limit)
    }
    self.init(task: object["task"]?.text?.displayable(limit: Limits.taskID), state: state)
    guard task != "" else { return nil }
    message = text(object["message"]) ?? ""
    seconds = number("seconds") ?? 0
    attempt = max(1, Int(floorOf: number("attempt") ?? 1))
    title = text(object["title"])
    self.text = text(object["text"]) ?? ""
    weight = number("weight", atMost: Limits.taskWeight) ?? 1
    fault.cause = text(object["cause"])
    fault.exitStatus = number("exit_status", atMost: 255).map { Int(floorOf: $0) }
    fault.lastLines = (object["last_lines"]?.members ?? []).suffix(Limits.failureLines).compactMap {
      $0.text?.displayable(limit: Limits.logLine)
    }
    edition = Edition(
      marks: (object["edition"]?.members ?? []).compactMap { $0.text?.displayable() })
    info = object["info"]?.members.prefix(Limits.infoRows).map {
      InfoRow(name: $0.key.displayable(), text: $0.text?.displayable() ?? "")
    }.filter { $0.name.utf8.count + $0.text.utf8.count <= Limits.infoRow }
  }
}
