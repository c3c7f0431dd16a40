/// All that one producer has to tell a listener, in a size that is bounded however much it says.
///
/// A report does not know what events mean. It keeps the first and the last event of each kind: the
/// first gives a row its place in the list, and the last is how things stand. An event that begins
/// or ends something *seals* what came before it, so that each outcome is told, with the value at
/// which it happened. For example,
///
///     10%, 20%, 30%, @fail, 40%, 50%, 60%      is held as      10%, 30%, @fail, 40%, 60%
///
/// Each entry has a serial. A listener that has read up to some serial needs only the later entries.
package struct Report {
  package struct Entry {
    package let serial: Int64
    /// When it happened, in seconds on the producer's monotonic clock.
    package let time: Double
    package let event: Event
  }

  /// Events of one kind replace each other.
  private struct Kind: Comparable {
    /// The event's byte on the socket.
    let tag: UInt8
    /// This sets apart the events of one tag that do not replace each other.
    var variant: UInt8
    /// The ID of a row or the name of an `@info` row.
    let subject: String

    static func < (first: Kind, second: Kind) -> Bool {
      guard first.tag == second.tag else { return first.tag < second.tag }
      guard first.variant == second.variant else { return first.variant < second.variant }
      return first.subject < second.subject
    }
  }

  /// The entries of one kind that are kept.
  private struct Kept {
    let first: Entry
    /// The highest value between the two others, for a bar that is set never to go back.
    var peak: Entry?
    var last: Entry?

    mutating func add(_ entry: Entry) {
      if let last, let share = last.share, share > entry.share ?? 0, share > peak?.share ?? 0 {
        peak = last
      }
      last = entry
    }
  }

  /// The most log lines that a screen shows.
  package static let logLines = 20
  /// The most marks that wait for a slow listener.
  private static let marks = 64
  /// Up to this many sealed entries, a listener is told every outcome, however slow it is.
  private static let usualRoom = 2048
  /// The most removals of `@info` rows that thinning leaves.
  private static let mostRemovals = 64

  package private(set) var lastSerial: Int64 = 0
  /// The serial of the last event that should not wait for a slow listener.
  package private(set) var lastUrgentSerial: Int64 = 0
  private var sealed: [Entry] = []
  private var open = SortedTable<Kind, Kept>()
  private var room = Report.usualRoom
  private var nextLogSlot = 0
  private var nextMarkSlot = 0

  package init() {}

  /// Adds an event. It must name its row itself, so it cannot be a `selectTask`.
  package mutating func add(_ event: Event, at time: Double) {
    lastSerial += 1
    if !event.isPassing { lastUrgentSerial = lastSerial }
    let entry = Entry(serial: lastSerial, time: time, event: event)
    guard event.seals else {
      Report.keep(entry, as: kind(of: event), in: &open)
      return
    }
    seal()
    sealed.append(entry)
    guard sealed.count > room else { return }
    sealed = thinned(sealed)
    room = max(Report.usualRoom, 2 * sealed.count)
  }

  /// The entries that a listener lacks if it has read up to `serial`, in their order.
  package func entries(after serial: Int64) -> [Entry] {
    var start = sealed.count
    while start > 0 && sealed[start - 1].serial > serial { start -= 1 }
    return sealed[start...] + Report.entries(of: open, after: serial)
  }

  /// Gets ready to tell a new listener everything. Of the entries up to `serial`, which an earlier
  /// listener has read, only how things stand is left. Their `@reset` goes too, because it would
  /// clear what other producers have said since.
  package mutating func forgetHistory(upTo serial: Int64) {
    seal()
    let past = thinned(sealed.filter { $0.serial <= serial }).filter { $0.event != .reset }
    sealed = past + sealed.filter { $0.serial > serial }
  }

  private mutating func seal() {
    sealed += Report.entries(of: open, after: 0)
    open = SortedTable()
  }

  /// Leaves the first and the last of each kind, as if only the whole's failure were a seal.
  private mutating func thinned(_ entries: [Entry]) -> [Entry] {
    let afterFailure: UInt8 = 0x80
    let lastReset = entries.last { $0.event == .reset }?.serial ?? 0
    var table = SortedTable<Kind, Kept>()
    var removals: [Kind] = []
    var hasFailed = false
    for entry in entries {
      let event = entry.event
      // A run is still under way after a reset.
      guard entry.serial >= lastReset || event.survivesReset || event.change == .commandStarted
      else { continue }
      var kind = kind(of: event)
      if case .work(let change, _) = event {
        if hasFailed { kind.variant |= afterFailure }
        hasFailed = change.sort == .failure || (hasFailed && change != .commandStarted)
      }
      if case .info(_, "") = event {
        table[kind] = nil
        removals = removals.filter { $0 != kind } + [kind]
        if removals.count > Report.mostRemovals { forgetRemoval(removals.removeFirst(), &table) }
      }
      Report.keep(entry, as: kind, in: &table)
    }
    return Report.entries(of: table, after: 0)
  }

  private func forgetRemoval(_ kind: Kind, _ table: inout SortedTable<Kind, Kept>) {
    // The row may have been set again since.
    table[kind] = table[kind]?.last.map { Kept(first: $0) }
  }

  private mutating func kind(of event: Event) -> Kind {
    func bit(_ isSet: Bool) -> UInt8 { isSet ? 1 : 0 }
    switch event {
    case .work(let change, let text):
      return Kind(tag: change.tag.rawValue, variant: bit(text != nil), subject: "")
    case .row(let id, let change, let text):
      return Kind(tag: change.tag.rawValue, variant: bit(text != nil), subject: id)
    case .plan(let id, let weight, let name):
      return Kind(
        tag: EventTag.plan.rawValue, variant: 2 * bit(weight != nil) + bit(name != nil), subject: id
      )
    case .begin(let id, let name), .selectTask(let id, let name):
      return Kind(tag: EventTag.begin.rawValue, variant: bit(name != nil), subject: id)
    case .label(let label, _): return Kind(tag: label.rawValue, variant: 0, subject: "")
    case .info(let name, _): return Kind(tag: EventTag.info.rawValue, variant: 0, subject: name)
    case .log:
      nextLogSlot = (nextLogSlot + 1) % Report.logLines
      return Kind(
        tag: EventTag.log.rawValue, variant: UInt8(truncatingIfNeeded: nextLogSlot), subject: "")
    case .mark:
      nextMarkSlot = (nextMarkSlot + 1) % Report.marks
      return Kind(
        tag: EventTag.mark.rawValue, variant: UInt8(truncatingIfNeeded: nextMarkSlot), subject: "")
    case .notice: return Kind(tag: EventTag.notice.rawValue, variant: 0, subject: "")
    case .visibility: return Kind(tag: EventTag.hide.rawValue, variant: 0, subject: "")
    case .reset: return Kind(tag: EventTag.reset.rawValue, variant: 0, subject: "")
    }
  }

  private static func keep(_ entry: Entry, as kind: Kind, in table: inout SortedTable<Kind, Kept>) {
    if let index = table.index(of: kind) {
      table.values[index].add(entry)
    } else {
      table[kind] = Kept(first: entry)
    }
  }

  private static func entries(of table: SortedTable<Kind, Kept>, after serial: Int64) -> [Entry] {
    var found: [Entry] = []
    for index in table.values.indices {
      guard table.values[index].last?.serial ?? table.values[index].first.serial > serial else {
        continue
      }
      let kept = table.values[index]
      for case let entry? in [kept.first, kept.peak, kept.last] where entry.serial > serial {
        found.append(entry)
      }
    }
    return found.sorted { $0.serial < $1.serial }
  }
}

extension Report.Entry {
  fileprivate var share: Double? {
    if case .progress(let position) = event.change { position.share } else { nil }
  }
}

extension Event {
  /// Whether the event begins or ends something, so that it matters what came just before it.
  fileprivate var seals: Bool {
    switch self {
    case .work, .row: !isPassing
    case .info(_, let text): text.isEmpty
    case .notice, .reset: true
    case .plan, .begin, .selectTask, .label, .log, .mark, .visibility: false
    }
  }
}
