import Formats
import Model
import System

/// RAUC's installer on the system bus, whoever started the install.
final class RAUCSource: Watcher {
  private static let service = "de.pengutronix.rauc"

  private let library: BusLibrary
  private let emit: Emit
  private let wait = ServiceWait(paths: Bus.paths(of: Bus.systemAddress))
  private var bus: Bus?
  private var progress = RAUCProgress()

  init(library: BusLibrary, emit: @escaping Emit) {
    self.library = library
    self.emit = emit
  }

  func prepare(_ turn: inout Turn) {
    if let bus { bus.prepare(&turn) } else { wait.prepare(&turn) }
  }

  func handle(_ turn: Turn) {
    if bus == nil, wait.isDue(turn), let new = Bus(library, address: Bus.systemAddress) {
      bus = new
      wait.connected()
      new.subscribe("sender='\(RAUCSource.service)',path='/'")
      new.subscribe(
        "sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='\(RAUCSource.service)'")
      askForState()
    }
    guard bus?.process(receive) == false else { return }
    bus = nil
    wait.disconnected(at: turn.now)
    serviceLeft()
  }

  /// For an install that is already under way.
  private func askForState() {
    bus?.call(
      RAUCSource.service, "/", "org.freedesktop.DBus.Properties", "GetAll",
      ["de.pengutronix.rauc.Installer"])
  }

  private func serviceLeft() {
    if progress.isUpdating { progress.completed(succeeded: false, emit: emit) }
  }

  private func receive(_ message: BusMessage) {
    switch message.signal {
    case "NameOwnerChanged":
      if message.values.last == .text("") { serviceLeft() } else { askForState() }
    case "Completed": progress.completed(succeeded: message.values.first == .number(0), emit: emit)
    default:
      if let name = message.property("Operation")?.first?.text {
        progress.operation(name, emit: emit)
      }
      if let text = message.property("LastError")?.first?.text { progress.error(text) }
      if let fields = message.property("Progress"), fields.count >= 2,
        let percent = fields[0].number, let text = fields[1].text
      {
        progress.progress(percent: percent, message: text, emit: emit)
      }
    }
  }
}
