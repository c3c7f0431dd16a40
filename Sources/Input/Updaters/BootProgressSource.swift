import Model
import System

/// systemd's boot progress. It sends no signal of a change, so it is asked until it says 1.
final class BootProgressSource: Watcher {
  private static let interval: Seconds = 0.25
  /// It is there before any bus daemon is, but only for root.
  private static let directAddress = "unix:path=/run/systemd/private"

  private let library: BusLibrary
  private let emit: Emit
  private var bus: Bus?
  private var nextQuestion: Seconds = 0
  private var isAwaitingAnswer = false
  private var highest = -1.0

  init(library: BusLibrary, emit: @escaping Emit) {
    self.library = library
    self.emit = emit
  }

  func prepare(_ turn: inout Turn) {
    bus?.prepare(&turn)
    turn.wake(at: nextQuestion)
  }

  func handle(_ turn: Turn) {
    if turn.now >= nextQuestion {
      nextQuestion = turn.now + BootProgressSource.interval
      ask()
    }
    if bus?.process(receive) == false {
      bus = nil
      isAwaitingAnswer = false
    }
    if highest >= 1 {
      bus = nil
      nextQuestion = .infinity
    }
  }

  private func ask() {
    if bus == nil && environment("DBUS_SYSTEM_BUS_ADDRESS") == nil {
      bus = Bus(library, address: BootProgressSource.directAddress, isDirect: true)
    }
    bus = bus ?? Bus(library, address: Bus.systemAddress)
    guard let bus, !isAwaitingAnswer else { return }
    isAwaitingAnswer = true
    bus.call(
      "org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.DBus.Properties",
      "Get",
      ["org.freedesktop.systemd1.Manager", "Progress"])
  }

  private func receive(_ message: BusMessage) {
    guard message.signal == nil else { return }
    isAwaitingAnswer = false
    // It falls when new jobs are queued.
    guard let value = message.values.first?.number, value > highest else { return }
    highest = value
    emit(.progress(Position(value)))
  }
}
