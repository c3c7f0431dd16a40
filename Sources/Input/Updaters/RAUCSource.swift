import Formats
import Model
import System

/// Follows RAUC's installer on the system bus, whoever started the install.
final class RAUCSource: Watcher {
  private static let service = "de.pengutronix.rauc"

  private let emit: Emit
  private let reconnection = ServiceWait(paths: Bus.paths(of: Bus.systemAddress))
  private var bus: Bus?
  private var progress = RAUCProgress()

  init(emit: @escaping Emit) {
    self.emit = emit
  }

  func prepare(_ turn: inout Turn) {
    if let bus {
      bus.prepare(&turn)
    } else {
      reconnection.prepare(&turn)
    }
  }

  func handle(_ turn: Turn) {
    if bus == nil && reconnection.isDue(turn) { connect() }
    let isConnected = bus?.process(receive)
    guard isConnected == false else { return }
    bus = nil
    reconnection.disconnected(at: turn.now)
    serviceLeft()
  }

  /// Connects to the bus, and subscribes to RAUC's signals and to its coming and going.
  private func connect() {
    guard let opened = Bus(address: Bus.systemAddress) else { return }
    bus = opened
    reconnection.connected()
    opened.subscribe("sender='\(RAUCSource.service)',path='/'")
    opened.subscribe(
      "sender='\(Bus.daemon)',member='NameOwnerChanged',arg0='\(RAUCSource.service)'")
    askForState()
  }

  /// Asks for the installer's properties, in case an install is already under way.
  private func askForState() {
    bus?.call(
      service: RAUCSource.service, path: "/", interface: Bus.propertiesInterface, method: "GetAll",
      arguments: ["de.pengutronix.rauc.Installer"])
  }

  /// Fails an install that is under way, because RAUC or the bus has gone.
  private func serviceLeft() {
    guard progress.isUpdating else { return }
    progress.error("Lost the connection to RAUC")
    progress.completed(succeeded: false, emit: emit)
  }

  private func receive(_ message: BusMessage) {
    switch message.kind {
    case .nameOwnerChanged:
      // The last value is the name's new owner, which is empty if there is none.
      if message.values.last == .text("") {
        serviceLeft()
      } else {
        askForState()
      }
    case .completed:
      // The value is a result code, which is 0 for success.
      progress.completed(succeeded: message.values.first == .number(0), emit: emit)
    case .reply, .otherSignal: readProperties(in: message)
    }
  }

  private func readProperties(in message: BusMessage) {
    if let name = message.property("Operation")?.first?.text {
      progress.operation(name, emit: emit)
    }
    if let text = message.property("LastError")?.first?.text { progress.error(text) }
    if let fields = message.property("Progress"), let percent = fields.first?.number,
      let text = fields.dropFirst().first?.text
    {
      progress.progress(percent: percent, message: text, emit: emit)
    }
  }
}
