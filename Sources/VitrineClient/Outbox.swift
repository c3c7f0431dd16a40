/// The last report of each kind, which together are the program's whole state.
///
/// A slow listener gets the entries that it lacks, and a new listener gets them all.
struct Outbox {
  private struct Entry {
    let report: Report
    let row: String?
    var isSent = false
  }

  /// This is room for a full checklist. Past it, the oldest entry is forgotten.
  private static let capacity = 4096

  private var entries: [Entry] = []

  var hasUnsent: Bool { entries.contains { !$0.isSent } }
  var hasUrgent: Bool { entries.contains { !$0.isSent && !$0.report.isPassing } }

  mutating func add(_ report: Report, inRow row: String?) {
    if case .progress(let share, _) = report, share.isNaN { return }
    let new = Entry(report: report, row: row)
    func isReplaced(_ entry: Entry) -> Bool { entry.row == row && report.replaces(entry.report) }
    switch report {
    case .plan, .info:
      // The first mention of a row gives it its place on the screen.
      guard let place = entries.firstIndex(where: isReplaced) else { break }
      entries[place] = new
      return
    case .reset: entries.removeAll { $0.report.tag != .title && $0.report.tag != .info }
    default: entries.removeAll(where: isReplaced)
    }
    if entries.count == Outbox.capacity { entries.removeFirst() }
    entries.append(new)
  }

  /// Gives the unsent packets to `send` in order, until it returns false.
  mutating func drain(into send: ([UInt8]) -> Bool) {
    for index in entries.indices where !entries[index].isSent {
      guard send(entries[index].report.packet(inRow: entries[index].row)) else { return }
      entries[index].isSent = true
    }
  }

  /// Prepares for a new listener, whose screen may show another program's failure.
  mutating func startOver() {
    entries.removeAll { $0.isSent && $0.report.tag == .reset }
    for index in entries.indices { entries[index].isSent = false }
  }
}
