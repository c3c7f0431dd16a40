import System

extension ProgressState {
  /// A warning if `event`, which is about to be applied, is probably a slip of the pen.
  @_optimize(speed)
  package func doubt(about event: Event) -> String? {
    if case .info(let name, "") = event {
      guard name.contains(text: " ") || name.contains(text: "="),
        !info.contains(where: { $0.name == name })
      else { return nil }
      return "there is no row '\(name)' to remove; to add one, write '@info NAME: TEXT'"
    }
    if case .plan = event { return nil }
    // `@task Supply rail 3V3` would be a retry of `@task Supply rail 5V`, and clear its failure.
    if case .begin(let id, let name?) = event, let row = tasks.row(id), row.status == .failed,
      row.text != name, row.text != id, id.utf8.first != id.asciiLowercased.utf8.first
    {
      return
        "'\(name)' replaces the failed row '\(row.text)', because both have the ID '\(id)'; write '@task ID TEXT'"
    }
    guard let id = event.rowID, tasks.index(of: id) == nil,
      let planned = tasks.rows.first(where: { $0.phase == .waiting && id.isNearMiss(of: $0.id) })
    else { return nil }
    return
      "the task '\(id)' is not planned, and gets a row of its own; did you mean '\(planned.id)'?"
  }
}

extension String {
  /// IDs that differ in their numbers, as `disk1` and `disk2` do, are meant to differ.
  fileprivate func isNearMiss(of id: String) -> Bool {
    func core(_ text: String) -> [UInt8] {
      text.asciiLowercased.fields(separatedBy: "\"'`,.;-_").joined().replacingText("“", with: "")
        .replacingText("”", with: "").utf8.map { $0 }
    }
    func digits(_ bytes: [UInt8]) -> [UInt8] { bytes.filter { "0123456789".utf8.contains($0) } }
    let typed = core(self)
    let meant = core(id)
    guard digits(typed) == digits(meant) else { return false }
    let shortestWithSlips = 4
    return typed == meant
      || (meant.count >= shortestWithSlips && slips(from: typed, to: meant) <= 1)
  }
}
