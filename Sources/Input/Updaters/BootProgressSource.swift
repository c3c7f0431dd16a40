import Model
import System

/// Follows systemd's boot progress. systemd sends no signal when that changes, so it is asked again
/// and again until the progress is 1.
final class BootProgressSource: Watcher {
  private static let interval: Seconds = 0.25
  /// systemd overlooks a call that comes in one piece with the end of the greeting, until more comes.
  /// So a question that has no answer after this time is asked again.
  private static let patience: Seconds = 1
  /// systemd's own socket is there before any bus daemon is, but only root may use it.
  private static let directAddress = "unix:path=/run/systemd/private"

  private let emit: Emit
  private var bus: Bus?
  private var nextQuestion: Seconds = 0
  /// No further question is sent before this time, unless the last one is answered.
  private var patienceEnd: Seconds = 0
  /// The highest progress that was reported. It starts below 0, so that a first 0 is reported too.
  private var highest = -1.0

  init(emit: @escaping Emit) {
    self.emit = emit
  }

  func prepare(_ turn: inout Turn) {
    bus?.prepare(&turn)
    turn.wake(at: nextQuestion)
  }

  func handle(_ turn: Turn) {
    if turn.now >= nextQuestion {
      nextQuestion = turn.now + BootProgressSource.interval
      ask(at: turn.now)
    }
    let isConnected = bus?.process(receive)
    if isConnected == false {
      bus = nil
      patienceEnd = 0
    }
    if highest >= 1 {
      bus = nil
      nextQuestion = .infinity
    }
  }

  /// Connects if need be, and asks for the progress unless an answer is still due.
  private func ask(at now: Seconds) {
    if bus == nil && environment("DBUS_SYSTEM_BUS_ADDRESS") == nil {
      bus = Bus(address: BootProgressSource.directAddress, isDirect: true)
    }
    bus = bus ?? Bus(address: Bus.systemAddress)
    guard let bus, now >= patienceEnd, !bus.hasUnsentCalls else { return }
    patienceEnd = now + BootProgressSource.patience
    bus.call(
      service: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
      interface: Bus.propertiesInterface, method: "Get",
      arguments: ["org.freedesktop.systemd1.Manager", "Progress"])
  }

  private func receive(_ message: BusMessage) {
    guard message.kind == .reply else { return }
    patienceEnd = 0
    // systemd's progress falls when it queues new jobs, and such a fall is not shown.
    guard let value = message.values.first?.number, value > highest else { return }
    highest = value
    emit(.progress(Position(value)))
  }
}
