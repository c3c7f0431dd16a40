import Model
import System

extension RecordNotes {
  package func write(to wire: inout WireWriter) {
    wire.text(path)
    wire.integer(Int64(attempt))
    wire.number(startedAt)
    wire.flag(hasOutcome)
    wire.list(rows) { $0.text($1) }
    wire.list(formerAttempts.keys) { wire, id in
      wire.text(id)
      wire.integer(Int64(formerAttempts[id] ?? 0))
    }
    wire.infoRows(writtenInfo)
    wire.infoRows(newInfo)
    wire.counted(unwritten)
  }

  package init(from wire: inout WireReader) {
    self.init()
    path = wire.exactText()
    attempt = Int(UInt16(clamping: wire.integer()))
    startedAt = wire.seconds()
    hasOutcome = wire.flag()
    rows = wire.list(atMost: Limits.tasks) { $0.exactText() }
    for (id, count) in wire.list(atMost: Limits.tasks, { ($0.exactText(), $0.integer()) }) {
      formerAttempts[id] = Int(UInt16(clamping: count))
    }
    writtenInfo = wire.infoRows()
    newInfo = wire.infoRows()
    unwritten = Array(wire.takeCounted())
  }
}
