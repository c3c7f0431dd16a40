// The whole state in one message, which is all that a renderer needs, however much it missed.
extension ProgressState {
  package func write(to wire: inout WireWriter) {
    wire.byte(status.rawValue)
    wire.byte(isHidden ? 1 : 0)
    wire.integer(Int64(generation))
    wire.number(value ?? -1)
    wire.number(overall)
    wire.integer(bytes ?? -1)
    wire.integer(Int64(exitStatus ?? -1))
    wire.span(span)
    for text in [title, message, imagePath] { wire.text(text) }
    wire.texts(info.map { $0.name })
    wire.texts(info.map { $0.text })
    wire.texts(log)
    wire.texts(failureLines)
  }

  package init?(from wire: inout WireReader) {
    self.init()
    guard let status = Status(rawValue: wire.byte()) else { return nil }
    self.status = status
    isHidden = wire.byte() != 0
    generation = UInt32(truncatingIfNeeded: wire.integer())
    let value = wire.number()
    self.value = value >= 0 ? value.asShare : nil
    overall = wire.number().asShare
    bytes = wire.optionalCount()
    exitStatus = wire.optionalCount().map { Int(clamping: $0) }
    span = wire.span()
    (title, message, imagePath) = (wire.text(), wire.text(), wire.text())
    info = zip(wire.texts(atMost: Limits.infoRows), wire.texts(atMost: Limits.infoRows))
      .map { InfoRow(name: $0, text: $1) }
    log = wire.texts(atMost: Limits.logLines)
    failureLines = wire.texts(atMost: Limits.failureLines)
    guard wire.isIntact else { return nil }
  }
}
