import Model

/// All that a renderer needs, however much it has missed. Whatever must outlive a renderer
/// belongs here.
package struct Snapshot: Equatable {
  /// A number that grows with each change of the state.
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
    state.forScreen.write(to: &wire)
  }

  init?(from wire: inout WireReader) {
    serial = wire.integer()
    releasedDevices = wire.paths()
    guard let state = ProgressState(from: &wire) else { return nil }
    self.state = state
  }
}

extension ProgressState {
  /// The work of a task has no tasks of its own.
  package func write(to wire: inout WireWriter, isTask: Bool = false) {
    wire.byte(status.rawValue)
    wire.flag(isHidden)
    wire.integer(Int64(generation))
    wire.optionalShare(value)
    wire.number(overall)
    wire.optionalCount(bytes)
    wire.optionalCount(totalBytes)
    wire.exitStatus(exitStatus)
    wire.span(span)
    for text in [title, message, imagePath, qrCode] { wire.text(text) }
    wire.flag(messageFollowsFailure)
    wire.optionalText(cause)
    wire.texts(info.map { $0.name })
    wire.texts(info.map { $0.text })
    wire.texts(log)
    wire.texts(failureLines)
    guard !isTask else { return }
    tasks.write(to: &wire)
    Overlay.write(overlay, to: &wire)
    wire.flag(isUpdate)
  }

  /// Reads a state. Returns nil if its status is unknown or the message is cut short.
  package init?(from wire: inout WireReader, isTask: Bool = false) {
    self.init()
    guard let status = Status(rawValue: wire.byte()) else { return nil }
    self.status = status
    isHidden = wire.flag()
    generation = UInt32(truncatingIfNeeded: wire.integer())
    value = wire.optionalShare()
    overall = wire.number().asShare
    bytes = wire.optionalCount()
    totalBytes = wire.optionalCount()
    exitStatus = wire.optionalCount().map { Int(clamping: $0) }
    span = wire.span()
    title = wire.text()
    message = wire.text()
    imagePath = wire.text()
    qrCode = wire.text()
    messageFollowsFailure = wire.flag()
    cause = wire.optionalText()
    let rowNames = wire.texts(atMost: Limits.infoRows)
    let rowTexts = wire.texts(atMost: Limits.infoRows)
    info = zip(rowNames, rowTexts).map { InfoRow(name: $0, text: $1) }
    log = wire.texts(atMost: Limits.logLines)
    failureLines = wire.texts(atMost: Limits.failureLines)
    guard let tasks = isTask ? Checklist() : Checklist(from: &wire), wire.isIntact else {
      return nil
    }
    self.tasks = tasks
    guard !isTask else { return }
    overlay = Overlay.read(from: &wire)
    isUpdate = wire.flag()
  }
}

extension Checklist {
  fileprivate func write(to wire: inout WireWriter) {
    wire.integer(Int64(hiddenFinished))
    wire.integer(Int64(hiddenOthers))
    wire.integer(Int64(rows.count))
    for row in rows {
      wire.text(row.id)
      wire.text(row.text)
      wire.byte(row.phase.rawValue)
      row.work.write(to: &wire, isTask: true)
    }
  }

  /// The weights are not sent, because the state's value has been worked out already.
  fileprivate init?(from wire: inout WireReader) {
    self.init()
    hiddenFinished = Int(UInt16(clamping: wire.integer()))
    hiddenOthers = Int(UInt16(clamping: wire.integer()))
    for _ in 0..<UInt8(clamping: wire.integer()) {
      var row = TaskRow(id: wire.text())
      row.text = wire.text()
      row.phase = TaskRow.Phase(rawValue: wire.byte()) ?? .waiting
      guard let work = ProgressState(from: &wire, isTask: true) else { return nil }
      row.work = work
      rows.append(row)
    }
  }
}
