import Model

/// All that a renderer needs, however much it has missed. Whatever must outlive a renderer
/// belongs here.
package struct Snapshot: Equatable {
  /// Grows with each change of the state.
  package let serial: Int64
  package let state: ProgressState
  /// Devices that were handed over, which no renderer may open again.
  package let releasedDevices: [String]

  package init(serial: Int64, state: ProgressState, releasedDevices: [String]) {
    self.serial = serial
    self.state = state
    self.releasedDevices = releasedDevices
  }

  func write(to wire: inout WireWriter) {
    wire.integer(serial)
    wire.texts(releasedDevices)
    state.write(to: &wire)
  }

  init?(from wire: inout WireReader) {
    serial = wire.integer()
    releasedDevices = wire.paths()
    guard let state = ProgressState(from: &wire) else { return nil }
    self.state = state
  }
}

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
    title = wire.text()
    message = wire.text()
    imagePath = wire.text()
    info = zip(wire.texts(atMost: Limits.infoRows), wire.texts(atMost: Limits.infoRows))
      .map { InfoRow(name: $0, text: $1) }
    log = wire.texts(atMost: Limits.logLines)
    failureLines = wire.texts(atMost: Limits.failureLines)
    guard wire.isIntact else { return nil }
  }
}
