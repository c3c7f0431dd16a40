import Model

/// What the screen must say, worked out from the promises and from all that really happened, in
/// the order in which it happened. It shares no code with `Board`.
struct Truth {
  struct Run: Equatable {
    let id: JobID
    let origin: Identity.Origin
    let row: String?
    let isStep: Bool
  }

  struct Row {
    let id: String
    var weight = 1.0
    var status = TaskRow.Status.waiting
    var share = 0.0
    /// The innermost whole run inside which it was named, and how many runs had started by then.
    var owner: (run: JobID, starts: Int)?
    /// How many runs had started when it was last named.
    var startsAtNews = 0
  }

  enum Ending {
    case notOver
    /// All runs have succeeded, but a script has not ended.
    case awaitingScripts
    case done
    case doneAtEndOfScript
    /// Whether rows that were left over keep Done away depends on who has left them.
    case either
  }

  /// Whether the listener can know all this. It cannot tell when a run was killed, and it may read
  /// what a feeder could not send after newer news. Only a `@reset` ends the doubt.
  private(set) var isKnowable = true
  /// Whether the whole has failed, as opposed to a row.
  private(set) var hasFailed = false
  /// The text of that failure, if it is the last thing that happened.
  private(set) var cause: String?
  /// Whether a run has started that would have cleared the failure, if it were not its script's own.
  private(set) var hasKeptStatement = false
  private(set) var ending = Ending.notOver
  /// Where the bar must stand. This is nil unless the last thing that happened was a value.
  private(set) var value: Double?
  private(set) var rows: [Row] = []
  /// The run that has had all rows inside it. If it fails, they go with its failure.
  private var runOfRows: JobID?
  private(set) var underWay: [Run] = []
  private var startedRuns: [JobID] = []
  /// The runs that have had another run fail beside them.
  private var besideFailure: [Run] = []
  /// Who has said the `@fail`s that stand.
  private var statements: [Identity.Origin] = []
  /// Whether a `@done` has come while there were rows.
  private(set) var hasEndedChecklist = false
  private var awaitedScripts: [Int32] = []
  /// Whether a `@done` has come while runs were under way, and they have not all ended.
  private var hasEarlyDone = false

  var hasAnyFailure: Bool { hasFailed || rows.contains { $0.status == .failed } }

  private func runs(beside run: Run) -> [Run] {
    underWay.filter { $0 != run && !run.origin.runs.contains($0.id) }
  }

  mutating func runStarts(_ run: Run) {
    defer { underWay.append(run) }
    startedRuns.append(run.id)
    if let row = run.row { return setRow(row, .busy, share: 0, from: run.origin) }
    let before = ending
    goOn()
    guard runs(beside: run).isEmpty else { return }
    // New work after Done has no rows.
    if before == .either && !rows.isEmpty { loseTrack() }
    if before == .done || before == .doneAtEndOfScript, !hasFailed { rows = [] }
    hasKeptStatement = statements.contains { isOfSameScript($0, run.origin) }
    guard !hasKeptStatement else { return }
    if hasFailed, let runOfRows, !underWay.contains(where: { $0.id == runOfRows }) { rows = [] }
    hasFailed = false
    statements = []
    awaitedScripts.removeAll { $0 != run.origin.script?.process }
  }

  private func isOfSameScript(_ sender: Identity.Origin, _ run: Identity.Origin) -> Bool {
    if let around = sender.runs.last, underWay.contains(where: { $0.id == around }) {
      return run.runs.contains(around)
    }
    return sender.script != nil && sender.script == run.script
  }

  /// `cause` is nil for a run that succeeds or is killed.
  mutating func runEnds(_ run: Run, succeeded: Bool, cause: String? = nil) {
    underWay.removeAll { $0 == run }
    if succeeded && runOfRows == run.id { runOfRows = nil }
    defer {
      if hasEarlyDone && underWay.isEmpty {
        ending = .either
        if !awaitedScripts.isEmpty { loseTrack() }
      }
      if underWay.isEmpty { hasEarlyDone = false }
    }
    if besideFailure.contains(run) { hasFailed = true }
    if let row = run.row {
      return setRow(row, succeeded ? .done : .failed, share: succeeded ? 1 : nil, from: run.origin)
    }
    goOn()
    guard succeeded else {
      besideFailure += runs(beside: run)
      return fail(cause)
    }
    let isInner = underWay.contains { run.origin.runs.contains($0.id) }
    guard !hasFailed && !run.isStep && !isInner else { return }
    if let script = run.origin.script { awaitedScripts.append(script.process) }
    guard underWay.isEmpty else { return }
    ending = awaitedScripts.isEmpty ? .done : .awaitingScripts
    if rows.contains(where: { !$0.status.isFinished }) { ending = .either }
  }

  mutating func scriptEnds(_ process: Int32) {
    awaitedScripts.removeAll { $0 == process }
    if ending == .awaitingScripts && awaitedScripts.isEmpty { ending = .doneAtEndOfScript }
    value = nil
  }

  mutating func state(failure cause: String, from origin: Identity.Origin) {
    goOn()
    fail(cause)
    statements.append(origin)
  }

  private mutating func fail(_ cause: String?) {
    hasFailed = true
    self.cause = cause
  }

  mutating func sayDone() {
    goOn()
    hasEarlyDone = !underWay.isEmpty
    if !rows.isEmpty { hasEndedChecklist = true }
    guard !hasFailed && !hasEarlyDone else { return }
    ending = .done
    awaitedScripts = []
  }

  mutating func reset() {
    let earlier = self
    self = Truth()
    underWay = earlier.underWay
    startedRuns = earlier.startedRuns
  }

  /// Notes a value. `overall` is nil if its place on the bar is not known.
  mutating func move(to overall: Double?) {
    let standingCause = cause
    goOn()
    cause = standingCause
    if !hasFailed && rows.isEmpty { value = overall }
  }

  mutating func plan(_ id: String, weight: Double) {
    let index = place(of: id)
    rows[index].weight = weight
    rows[index].startsAtNews = startedRuns.count
    runOfRows = nil
    value = nil
    if ending != .notOver { ending = .either }
  }

  mutating func setRow(
    _ id: String, _ status: TaskRow.Status, share: Double?, from origin: Identity.Origin? = nil
  ) {
    let outermost = origin?.runs.first
    let isWhole = underWay.contains { $0.id == outermost && $0.row == nil && !$0.isStep }
    let owner = claim(id, from: origin)
    runOfRows = (rows.isEmpty ? isWhole : runOfRows == outermost) ? outermost : nil
    let wasOver = ending != .notOver
    goOn()
    if wasOver && status.isFinished { ending = .either }
    let index = place(of: id)
    rows[index].owner = owner ?? rows[index].owner
    rows[index].startsAtNews = startedRuns.count
    rows[index].status = status
    rows[index].share = share ?? rows[index].share
  }

  /// A later run that does a finished row again takes the earlier run's results away.
  private mutating func claim(_ id: String, from origin: Identity.Origin?) -> (JobID, Int)? {
    let around = underWay.last {
      origin?.runs.contains($0.id) == true && $0.row == nil && !$0.isStep
    }
    guard let around else { return nil }
    if let row = rows.first(where: { $0.id == id }) {
      guard let owner = row.owner, !underWay.contains(where: { $0.id == owner.run }),
        startedRuns.dropFirst(owner.starts).contains(around.id)
      else { return nil }
      if row.status.isFinished {
        rows = rows.compactMap { old in
          guard old.owner?.run == owner.run && old.status.isFinished else { return old }
          let isNamedAgain = startedRuns.prefix(old.startsAtNews).contains(around.id)
          guard old.id == id || isNamedAgain else { return old.status == .skipped ? old : nil }
          return Row(id: old.id, weight: old.weight, owner: old.owner)
        }
        if rows.count == 1 { rows = [] }
      }
    }
    return (around.id, startedRuns.count)
  }

  private mutating func place(of id: String) -> Int {
    if !rows.contains(where: { $0.id == id }) { rows.append(Row(id: id)) }
    return rows.firstIndex { $0.id == id }!
  }

  mutating func loseTrack() { isKnowable = false }

  private mutating func goOn() {
    ending = .notOver
    value = nil
    cause = nil
    hasKeptStatement = false
  }
}
