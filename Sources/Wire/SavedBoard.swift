import Model
import System

/// Writes a board for the listener's successor, and reads it again.
///
/// The file is a row of `Parcel`s. The first holds the whole board, and replaces the file in one
/// step. Each later one is appended, and holds only the rows and the jobs that have changed, so an
/// update costs the same however many there are. A kill in the middle of one loses only that one.
///
/// A guest's paths and the notes on a record are left out, because a group may write to the file.
package struct SavedBoard {
  /// The bytes to write next.
  package enum Piece {
    case replacement([UInt8])
    case addition([UInt8])
  }

  /// A file that starts with other words is not ours, or is from another release.
  private static var heading: String { "vitrine state 1" }
  /// The file is replaced once its additions have this many bytes.
  private static let mostAddedBytes = 131_072
  private static let mostJobs = 4096

  /// What tells this boot from others, or an empty text if that is not known.
  private let boot: String
  private var addedBytes = 0
  /// Which letters the board has taken in, so that a successor neither loses nor repeats one.
  package var bookmark = Bookmark()

  package init(boot: String) { self.boot = boot }

  /// Returns what must be written to bring the file up to date, or nil if it is.
  package mutating func takePiece(of board: inout Board, at now: Seconds) -> Piece? {
    guard let changes = board.unsaved else { return nil }
    board.unsaved = nil
    if case .some(let rows, let jobs) = changes, addedBytes < SavedBoard.mostAddedBytes {
      let parcel = parcel(of: board, rows: rows.sorted(), jobs: jobs, at: now)
      addedBytes += parcel.count
      return .addition(parcel)
    }
    addedBytes = 0
    let rows = Array(board.state.tasks.rows.indices)
    return .replacement(parcel(of: board, rows: rows, jobs: board.jobs.keys, at: now))
  }

  /// Returns `fresh` with all that a file holds. What is damaged or from another boot is left out.
  package mutating func board(from bytes: [UInt8], onto fresh: Board, at now: Seconds) -> Board {
    var board = fresh
    for content in Parcel.contents(of: bytes[...]) {
      var wire = WireReader(content)
      let heading = wire.exactText()
      let writersBoot = wire.exactText()
      let isOfThisBoot = writersBoot == boot || writersBoot.isEmpty || boot.isEmpty
      guard heading == SavedBoard.heading, isOfThisBoot, wire.seconds() <= now else { break }
      var mark = Bookmark()
      mark.bytes = wire.integer()
      mark.start = wire.exactText()
      var updated = board
      SavedBoard.read(from: &wire, into: &updated)
      guard wire.isIntact else { break }
      board = updated
      bookmark = mark
    }
    return board
  }

  /// When the last whole piece of a file was written, or 0 if it has none.
  package static func time(of bytes: [UInt8]) -> Seconds {
    var wire = WireReader(Parcel.contents(of: bytes[...]).last ?? [])
    guard wire.exactText() == heading else { return 0 }
    _ = wire.exactText()
    return wire.seconds()
  }

  private func parcel(of board: Board, rows: [Int], jobs: [JobID], at now: Seconds) -> [UInt8] {
    var wire = WireWriter()
    wire.text(SavedBoard.heading)
    wire.text(boot)
    wire.number(now)
    wire.integer(bookmark.bytes)
    wire.text(bookmark.start)
    board.state.whole.write(to: &wire)
    board.state.labels.write(to: &wire)
    wire.infoRows(board.state.info)
    wire.texts(board.state.log)
    wire.flag(board.state.isHidden)
    board.verdict.write(to: &wire)
    wire.optionalJob(board.guest?.job)
    wire.infoRows(board.recentFacts)
    wire.flag(board.isAbandoned)
    wire.optional(board.endOfLastGuest) { $0.number($1) }
    wire.list(rows) { wire, index in
      let row = board.state.tasks.rows[index]
      row.write(to: &wire)
      wire.optional(row.owner) { wire, owner in
        wire.integer(owner.run.number)
        wire.number(owner.since)
      }
    }
    // No other producer outlives the listener's connection to it.
    wire.list(jobs.filter { $0.isOfFeeder || $0 == .fifo }) { wire, id in
      wire.integer(id.number)
      wire.optional(board.jobs[id]) { $1.write(to: &$0) }
    }
    return Parcel.wrap(wire.bytes)
  }

  private static func read(from wire: inout WireReader, into board: inout Board) {
    board.state.whole = Work(from: &wire)
    board.state.labels = Labels(from: &wire)
    board.state.info = wire.infoRows()
    board.state.log = wire.texts(atMost: board.state.logLength)
    board.state.isHidden = wire.flag()
    board.verdict = Verdict(from: &wire)
    board.guest = wire.optionalJob().map { ($0, JobPaths()) }
    board.recentFacts = wire.infoRows()
    board.isAbandoned = wire.flag()
    board.endOfLastGuest = wire.optional { $0.seconds() }
    let rows = wire.list(atMost: Limits.tasks) { wire in
      var row = TaskRow(from: &wire)
      row.owner = wire.optional { TaskRow.Owner(run: JobID($0.integer()), since: $0.seconds()) }
      return row
    }
    for row in rows { board.state.tasks.put(row) }
    let jobs = wire.list(atMost: mostJobs) { wire in
      let id = JobID(wire.integer())
      return (id: id, job: wire.optional { Job(id, from: &$0) })
    }
    for (id, job) in jobs where id.isOfFeeder || id == .fifo { board.jobs[id] = job }
  }
}

extension Verdict {
  fileprivate func write(to wire: inout WireWriter) {
    wire.byte(pace.rawValue)
    for holder in [barHolder, messageHolder, runOfRows] {
      wire.optionalJob(holder?.isOfFeeder == true ? holder : nil)
    }
    wire.span(sharedSpan)
    wire.span(furthestSpan)
    wire.list(awaitedScripts) { $1.write(to: &$0) }
    for done in [waitingDone, lastDone] { wire.optional(done) { $0.optionalText($1.message) } }
    wire.list(statements) { wire, statement in
      wire.number(statement.time)
      wire.optional(statement.origin) { $1.write(to: &$0) }
      wire.flag(statement.isRecorded)
    }
    for time in [movedAt, failedAt, resetAt] { wire.number(time) }
  }

  fileprivate init(from wire: inout WireReader) {
    self.init()
    pace = Pace(rawValue: wire.byte()) ?? .working
    barHolder = wire.optionalJob()
    messageHolder = wire.optionalJob()
    runOfRows = wire.optionalJob()
    sharedSpan = wire.span()
    furthestSpan = wire.span()
    awaitedScripts = wire.list(atMost: Board.mostRemembered) { Script(from: &$0) }
    waitingDone = wire.optional { WaitingDone(message: $0.optionalText()) }
    lastDone = wire.optional { WaitingDone(message: $0.optionalText()) }
    statements = wire.list(atMost: Board.mostRemembered) { wire in
      var statement = Statement(
        time: wire.seconds(), origin: wire.optional { Identity.Origin(from: &$0) })
      statement.isRecorded = wire.flag()
      return statement
    }
    movedAt = wire.seconds()
    failedAt = wire.seconds()
    resetAt = wire.seconds()
  }
}

extension Job {
  fileprivate func write(to wire: inout WireWriter) {
    identity.write(to: &wire)
    wire.optionalText(router.current)
    wire.flag(router.hasFailedRow)
    wire.optional(run) { wire, run in
      wire.number(run.since)
      wire.flag(run.hasInnerSteps)
      wire.flag(run.hasInnerReports)
      wire.integer(Int64(run.innerRuns))
      wire.optional(run.failureBeside) { $1.write(to: &$0) }
    }
    wire.integer(lastSerial)
    wire.span(span)
    wire.optional(value) { $0.change($1, nil) }
    wire.optionalText(message)
    wire.number(heardAt)
    wire.optionalText(rowInHand)
  }

  fileprivate init(_ id: JobID, from wire: inout WireReader) {
    self.init(id, Identity(from: &wire))
    router.current = wire.optionalText()
    router.hasFailedRow = wire.flag()
    run = wire.optional { wire in
      var run = Run(since: wire.seconds())
      run.hasInnerSteps = wire.flag()
      run.hasInnerReports = wire.flag()
      run.innerRuns = Int(UInt16(clamping: wire.integer()))
      run.failureBeside = wire.optional { Work(from: &$0) }
      return run
    }
    lastSerial = wire.integer()
    span = wire.span()
    if wire.flag(), let tag = EventTag(rawValue: wire.byte()) {
      _ = wire.optionalText()
      value = try? wire.change(tag)
    }
    message = wire.optionalText()
    heardAt = wire.seconds()
    rowInHand = wire.optionalText()
  }
}
