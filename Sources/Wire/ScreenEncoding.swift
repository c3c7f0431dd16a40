import Model

/// All that a renderer needs, however much it has missed. Whatever must outlive a renderer
/// belongs here.
package struct Snapshot: Equatable {
  /// A number that grows with each change of the screen.
  package let serial: Int64
  package let screen: Screen
  /// Devices that were handed over, which no renderer may open again.
  package let releasedDevices: [String]
  /// Whether the keys must go to a virtual terminal that no other program reads.
  package var needsOwnKeyboard = false

  package init(serial: Int64, screen: Screen, releasedDevices: [String]) {
    self.serial = serial
    self.screen = screen
    self.releasedDevices = releasedDevices
  }

  func write(to wire: inout WireWriter) {
    wire.integer(serial)
    wire.texts(releasedDevices)
    wire.flag(needsOwnKeyboard)
    screen.write(to: &wire)
  }

  init?(from wire: inout WireReader) {
    serial = wire.integer()
    releasedDevices = wire.paths()
    needsOwnKeyboard = wire.flag()
    screen = Screen(from: &wire)
    guard wire.isIntact else { return nil }
  }
}

extension Screen {
  /// Only the rows that can be drawn are written, so a frame of work costs the same however many there are.
  package func write(to wire: inout WireWriter) {
    work.write(to: &wire)
    let shown = shownTasks
    wire.list(shown.rows) { $1.asShown.write(to: &$0) }
    wire.integer(Int64(shown.hiddenFinished))
    wire.integer(Int64(shown.hiddenOthers))
    labels.write(to: &wire)
    wire.infoRows(info)
    wire.texts(log)
    wire.text(machine.address)
    wire.text(machine.hostname)
    for flag in [isHidden, isResting, isUpdate] { wire.flag(flag) }
    wire.optional(estimate) { wire, estimate in
      wire.optionalCount(estimate.secondsLeft.map { Int64($0) })
      wire.optional(estimate.bytesPerSecond) { $0.number($1) }
      wire.number(estimateExpiry)
    }
    wire.optional(forecast) { wire, forecast in
      for time in [forecast.end, forecast.leastLeft, forecast.expiry] { wire.number(time) }
    }
    Overlay.write(overlay, to: &wire)
  }

  package init(from wire: inout WireReader) {
    self.init()
    work = Work(from: &wire)
    for row in wire.list(atMost: Limits.tasks, { TaskRow(from: &$0) }) { tasks.put(row) }
    tasks.hiddenFinished = Int(UInt16(clamping: wire.integer()))
    tasks.hiddenOthers = Int(UInt16(clamping: wire.integer()))
    labels = Labels(from: &wire)
    info = wire.infoRows()
    log = wire.texts(atMost: Limits.logLines)
    machine.address = wire.text()
    machine.hostname = wire.text()
    isHidden = wire.flag()
    isResting = wire.flag()
    isUpdate = wire.flag()
    if wire.flag() {
      estimate = Estimate(
        secondsLeft: wire.optionalCount().map { Int(clamping: $0) },
        bytesPerSecond: wire.optional { $0.number() })
      estimateExpiry = wire.seconds()
    }
    forecast = wire.optional {
      Forecast(end: $0.seconds(), leastLeft: $0.seconds(), expiry: $0.seconds())
    }
    overlay = Overlay.read(from: &wire)
  }
}
