import System

/// A job's whole state, as its feeder holds it: the last update of each kind, in the order in
/// which they happened. Its size is bounded however much the job says.
///
/// Each entry has a serial. A listener that has been told all up to some serial needs only the
/// entries after it, and a new listener needs them all. For example,
///
///     @title A, @step 1/2, 10% Copying, 20%, 30%, @fail, 40%, 50%
///
/// is held as
///
///     @title A, @step 1/2, Copying, 30%, @fail, 50%
///
/// The 30% stays because the failure freezes the bar there. The 50% counts if someone clears the
/// failure.
package struct JobState {
  /// One update that the job's state still depends on.
  package struct Entry {
    package let serial: Int64
    package let update: Update
    fileprivate let kind: Kind
    /// The row of the checklist that the entry is about. Only entries of one row replace each
    /// other.
    fileprivate let task: String?
    /// Whether this entry removes an `@info` row that this job never sent to the listener.
    fileprivate var isLikelyNeedless = false
  }

  /// The kind of an entry, which decides what earlier entries it replaces.
  fileprivate enum Kind {
    case progress
    case amount
    case busy
    case done
    case enter
    case caption
    case message
    case title
    case image
    case qrCode
    case visibility
    case log
    case infoRow
    case infoRemoval
    case start
    case failure
    case success
    case reset
    case plan
    case begin
    case skip
    /// A `@quit` or a `@release`.
    case order
  }

  /// The most removals of `@info` rows that are held.
  private static let infoRemovalLimit = 32

  package private(set) var entries: [Entry] = []
  /// What the job would show if it were alone.
  package private(set) var alone = ProgressState()
  package private(set) var lastSerial: Int64 = 0
  /// The serial of the last entry that is more than a passing value, message or log line.
  package private(set) var lastUrgentSerial: Int64 = 0
  /// The listener has been sent all entries up to and including this serial.
  package private(set) var sentSerial: Int64 = 0

  /// The row of the entry that is being added.
  private var task: String?

  package init() {}

  package var hasUnsentEntries: Bool { sentSerial < lastSerial }

  /// Adds one update. Returns a warning for the user if a limit kept it out, and otherwise nil.
  package mutating func apply(_ update: Update) -> String? {
    let hadOutcome = alone.status.isOutcome
    if let objection = alone.apply(update.event) { return objection }
    if case .release(let connector) = update.event, !connector.isEmpty,
      count(of: .order) >= Limits.releases
    {
      return Limits.tooManyReleases
    }
    task = nil
    if update.event == .commandStarted && hadOutcome { remove([.message, .caption]) }
    // Values are replaced, so a row that starts with one needs a lasting entry to keep its place.
    if let (id, event) = update.event.task, Kind(event) != .plan,
      !entries.contains(where: { $0.task == id })
    {
      append(Update(.inTask(id: id, .plan(weight: nil)), at: update.time))
    }
    let (bare, message) = update.event.parts
    append(Update(bare, at: update.time, image: update.image))
    if let message { append(Update(message, at: update.time)) }
    return nil
  }

  /// Returns the updates that the listener lacks, and counts them as sent.
  package mutating func takeUnsent() -> [Update] {
    let unsent = entries.filter { $0.serial > sentSerial }.map { $0.update }
    sentSerial = lastSerial
    dropOrders()
    return unsent
  }

  /// Makes `takeUnsent` return every entry, for a listener that knows nothing yet.
  package mutating func markAllUnsent() { sentSerial = 0 }

  /// Drops `@release` and `@quit`. These orders are not part of the state: they are meant for the
  /// present listener, and never for a later one.
  package mutating func dropOrders() { entries.removeAll { $0.kind == .order } }

  /// Adds an entry for the update, and removes the entries that it replaces.
  private mutating func append(_ update: Update) {
    let kind = Kind(update.event)
    lastSerial += 1
    var entry = Entry(serial: lastSerial, update: update, kind: kind, task: update.event.task?.id)
    task = entry.task
    if !kind.isPassing { lastUrgentSerial = lastSerial }
    switch kind {
    case .progress: removeUnfrozen { $0 == .progress || $0 == .amount || $0 == .busy }
    case .amount: removeUnfrozen { $0 == .amount || $0 == .busy }
    case .enter: removeUnfrozen { $0 == .progress || $0 == .amount || $0 == .busy || $0 == .enter }
    case .busy, .done, .caption: removeUnfrozen { $0 == kind }
    case .failure: makeRoom(forFailure: update.event)
    case .message: remove([.message, .caption])
    case .title, .image, .qrCode, .visibility, .success, .skip: remove([kind])
    case .plan, .begin: makeRoomForNaming(entry)
    case .log: if count(of: .log) >= Limits.logLines { removeFirst { $0.kind == .log } }
    case .start:
      remove([.progress, .amount, .busy, .done, .start, .failure, .success, .skip])
    case .reset:
      entries.removeAll { !$0.kind.survivesReset }
    case .infoRow: makeRoomForRow(of: update.event)
    case .infoRemoval: entry.isLikelyNeedless = makeRoomForRemoval(of: update.event)
    case .order: entries.removeAll { $0.update.event == update.event }
    }
    entries.append(entry)
  }

  /// Removes the failures that a new one replaces. One without a text leaves the cause standing.
  private mutating func makeRoom(forFailure event: Event) {
    // Unlike the whole, a row can fail, be run again, and fail anew.
    let lastFrozen = task == nil ? firstFailureSerial : 0
    entries.removeAll { [task] old in
      guard old.kind == .failure, old.task == task, old.serial > lastFrozen else { return false }
      return !event.isBareFailure || old.update.event.isBareFailure
    }
  }

  /// Removes the entry that a new text for an `@info` row replaces. The row's first entry stays,
  /// because it gives the row its place among the others.
  private mutating func makeRoomForRow(of event: Event) {
    let indicesOfRow = entries.indices.filter {
      entries[$0].kind == .infoRow && entries[$0].update.event.rowName == event.rowName
    }
    if let previous = indicesOfRow.dropFirst().last { entries.remove(at: previous) }
  }

  /// Removes the earlier entries that say no more of a task's text and weight than `new` does. The
  /// task's first entry stays, because it gives the row its place.
  private mutating func makeRoomForNaming(_ new: Entry) {
    let first = entries.first { $0.task == new.task }?.serial
    let named = new.update.event.naming
    entries.removeAll { old in
      guard old.kind == new.kind, old.task == new.task, old.serial != first else { return false }
      let earlier = old.update.event.naming
      return (named.text != nil || earlier.text == nil)
        && (named.weight != nil || earlier.weight == nil)
    }
  }

  /// Removes all entries of the `@info` row that `event` removes, and keeps the number of removals
  /// within its limit. Returns whether the row was added after the last entries were sent.
  private mutating func makeRoomForRemoval(of event: Event) -> Bool {
    let first = entries.first { $0.update.event.rowName == event.rowName }
    entries.removeAll { $0.update.event.rowName == event.rowName }
    if count(of: .infoRemoval) >= JobState.infoRemovalLimit {
      let hasNeedless = entries.contains { $0.isLikelyNeedless }
      removeFirst { hasNeedless ? $0.isLikelyNeedless : $0.kind == .infoRemoval }
    }
    guard let first else { return false }
    return first.kind == .infoRow && first.serial > sentSerial
  }

  private var firstFailureSerial: Int64 {
    entries.first { $0.kind == .failure && $0.task == task }?.serial ?? 0
  }

  private func count(of kind: Kind) -> Int { entries.count { $0.kind == kind } }

  private mutating func remove(_ kinds: [Kind]) {
    entries.removeAll { [task] in kinds.contains($0.kind) && $0.task == task }
  }

  private mutating func removeFirst(where isChosen: (Entry) -> Bool) {
    if let index = entries.firstIndex(where: isChosen) { entries.remove(at: index) }
  }

  /// Removes the entries of the kinds that `isReplaced` picks. The first failure and all that came
  /// before it are spared, because they make up the picture that the failure froze.
  private mutating func removeUnfrozen(_ isReplaced: (Kind) -> Bool) {
    let lastFrozen = firstFailureSerial
    entries.removeAll { [task] in $0.serial > lastFrozen && isReplaced($0.kind) && $0.task == task }
  }
}

extension JobState.Kind {
  fileprivate init(_ event: Event) {
    self =
      switch event {
      case .progress: .progress
      case .amount: .amount
      case .busy: .busy
      case .done: .done
      case .enter: .enter
      case .caption: .caption
      case .message: .message
      case .title: .title
      case .image: .image
      case .qrCode: .qrCode
      case .hide, .show: .visibility
      case .log: .log
      case .info(_, let text): text.isEmpty ? .infoRemoval : .infoRow
      case .commandStarted: .start
      case .fail, .commandFailed: .failure
      case .commandSucceeded: .success
      case .reset: .reset
      case .inTask(_, let inner): Self(inner)
      case .plan: .plan
      case .begin: .begin
      case .skip: .skip
      case .quit, .release, .selectTask: .order
      }
  }

  /// Whether entries of this kind can come in a flood, and so may wait to be sent.
  fileprivate var isPassing: Bool {
    switch self {
    case .progress, .amount, .busy, .caption, .message, .log: true
    default: false
    }
  }

  fileprivate var survivesReset: Bool {
    switch self {
    case .title, .visibility, .infoRow, .infoRemoval, .start, .order: true
    default: false
    }
  }
}

extension Event {
  fileprivate var task: (id: String, event: Event)? {
    if case .inTask(let id, let event) = self { (id, event) } else { nil }
  }

  fileprivate var isBareFailure: Bool { (task?.event ?? self) == .fail() }

  /// The text and the weight that this event gives to a task.
  fileprivate var naming: (text: String?, weight: Double?) {
    switch task?.event {
    case .plan(let weight, let text): (text, weight)
    case .begin(let text): (text, nil)
    default: (nil, nil)
    }
  }

  /// The name of the `@info` row that this event sets or removes, or nil for other events.
  fileprivate var rowName: String? {
    if case .info(let name, _) = self { name } else { nil }
  }
}
