import Model

extension RecordNotes {
  package func write(to wire: inout WireWriter) {
    wire.text(path)
    wire.integer(Int64(attempt))
    wire.number(startedAt)
    wire.flag(hasOutcome)
    wire.list(rows) { $0.text($1) }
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
    writtenInfo = wire.infoRows()
    newInfo = wire.infoRows()
    unwritten = Array(wire.takeCounted())
  }
}
