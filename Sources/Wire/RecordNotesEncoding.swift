import Model
import System

extension RecordNotes {
  fileprivate func write(to wire: inout WireWriter) {
    wire.text(path)
    wire.integer(Int64(attempt))
    wire.number(startedAt)
    wire.flag(hasOutcome)
    wire.list(rows) { $0.text($1) }
    wire.list(formerAttempts.keys) { wire, id in
      wire.text(id)
      wire.integer(Int64(formerAttempts[id] ?? 0))
    }
    wire.infoRows(info)
    wire.infoRows(newInfo)
    wire.counted(unwritten)
  }

  fileprivate init(from wire: inout WireReader) {
    self.init()
    path = wire.exactText()
    attempt = Int(UInt16(clamping: wire.integer()))
    startedAt = wire.seconds()
    hasOutcome = wire.flag()
    rows = wire.list(atMost: Limits.tasks) { $0.exactText() }
    for (id, count) in wire.list(atMost: Limits.tasks, { ($0.exactText(), $0.integer()) }) {
      formerAttempts[id] = Int(UInt16(clamping: count))
    }
    info = wire.infoRows()
    newInfo = wire.infoRows()
    unwritten = Array(wire.takeCounted())
  }
}

/// All that a successor must know of a board's records.
package struct SavedRecords: Equatable {
  package var notes: RecordNotes?
  package var overdue: [OverdueLines] = []

  package init() {}

  package init(of board: Board) {
    notes = board.recordNotes
    overdue = board.overdueLines
  }

  package init(from wire: inout WireReader) {
    notes = wire.optional { RecordNotes(from: &$0) }
    overdue = wire.list(atMost: Limits.overdueRecords) {
      OverdueLines(path: $0.exactText(), bytes: Array($0.takeCounted()))
    }
  }

  package var isEmpty: Bool { notes == nil && overdue.isEmpty }

  package func write(to wire: inout WireWriter) {
    wire.optional(notes) { $1.write(to: &$0) }
    wire.list(overdue) { wire, lines in
      wire.text(lines.path)
      wire.counted(lines.bytes)
    }
  }
}
