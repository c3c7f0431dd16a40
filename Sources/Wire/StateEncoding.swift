import Model

// These parts of the state go both to the renderer and into the listener's file.

extension Work {
  func write(to wire: inout WireWriter) {
    wire.byte(status.rawValue)
    wire.integer(Int64(generation))
    wire.optionalShare(value)
    wire.number(overall)
    wire.optionalCount(bytes)
    wire.optionalCount(totalBytes)
    wire.span(span)
    wire.text(message)
    wire.optionalText(coveredMessage)
    if status == .notice { wire.text(notice) }
    guard status == .failed else { return }
    wire.optionalText(fault.cause)
    wire.exitStatus(fault.exitStatus)
    wire.texts(fault.lastLines)
    wire.flag(fault.hasOwnMessage)
  }

  init(from wire: inout WireReader) {
    self.init()
    status = Status(rawValue: wire.byte()) ?? .busy
    generation = UInt32(truncatingIfNeeded: wire.integer())
    value = wire.optionalShare()
    overall = wire.number().asShare
    bytes = wire.optionalCount()
    totalBytes = wire.optionalCount()
    span = wire.span()
    message = wire.text()
    coveredMessage = wire.optionalText()
    if status == .notice { notice = wire.text() }
    guard status == .failed else { return }
    fault.cause = wire.optionalText()
    fault.exitStatus = wire.optionalCount().map { Int(clamping: $0) }
    fault.lastLines = wire.texts(atMost: Limits.failureLines)
    fault.hasOwnMessage = wire.flag()
  }
}

extension TaskRow {
  func write(to wire: inout WireWriter) {
    wire.text(id)
    wire.text(text)
    wire.number(weight)
    wire.byte(phase.rawValue)
    work.write(to: &wire)
    wire.number(heardAt)
    wire.optional(attempt) { wire, attempt in
      wire.integer(Int64(attempt.number))
      wire.number(attempt.startedAt)
      wire.optional(attempt.endedAt) { $0.number($1) }
      wire.number(attempt.earlierDuration)
      wire.flag(attempt.isInherited)
    }
  }

  init(from wire: inout WireReader) {
    self.init(id: wire.text(limit: Limits.taskID))
    text = wire.text(limit: Limits.taskText)
    let writtenWeight = wire.number()
    weight = writtenWeight >= 0 ? min(writtenWeight, Limits.taskWeight) : 1
    phase = Phase(rawValue: wire.byte()) ?? .waiting
    work = Work(from: &wire)
    heardAt = wire.seconds()
    attempt = wire.optional { wire in
      var attempt = Attempt(number: Int(clamping: wire.integer()), startedAt: wire.seconds())
      attempt.endedAt = wire.optional { $0.seconds() }
      attempt.earlierDuration = wire.seconds()
      attempt.isInherited = wire.flag()
      return attempt
    }
  }
}

extension Labels {
  func write(to wire: inout WireWriter) {
    for label in Label.allCases { wire.text(self[label]) }
  }

  init(from wire: inout WireReader) {
    self.init()
    // A path is opened again by a successor, so it must stay as it is.
    for label in Label.allCases { self[label] = label == .image ? wire.exactText() : wire.text() }
  }
}

extension WireWriter {
  mutating func infoRows(_ rows: [InfoRow]) {
    list(rows) { wire, row in
      wire.text(row.name)
      wire.text(row.text)
    }
  }
}

extension WireReader {
  mutating func infoRows() -> [InfoRow] {
    list(atMost: Limits.infoRows) {
      InfoRow(name: $0.text(limit: Limits.infoRow), text: $0.text(limit: Limits.infoRow))
    }
  }
}
