import Model
import System

/// Follows systemd's boot: its progress, the units that have started, and the one that takes too long.
/// systemd sends no signal when the progress changes, so it is asked again and again until that is 1.
final class BootProgressSource: Watcher {
  /// systemd overlooks a call that comes in one piece with the end of the greeting, until more comes.
  /// So a question that has no answer after this time is asked again.
  private static let patience: Seconds = 1
  /// systemd's own socket is there before any bus daemon is, but only root may use it.
  private static let directAddress = "unix:path=/run/systemd/private"
  private static let service = "org.freedesktop.systemd1"
  private static let managerPath = "/org/freedesktop/systemd1"
  private static let manager = "org.freedesktop.systemd1.Manager"

  private let emit: Emit
  private let describe: (BootDelay) -> String
  /// Otherwise only delays are reported, which needs fewer questions.
  private let reportsProgress: Bool
  private var bus: Bus?
  private var nextQuestion: Seconds = 0
  /// No further question is sent before this time, unless the last one is answered.
  private var patienceEnd: Seconds = 0
  /// The highest progress that was reported. It starts below 0, so that a first 0 is reported too.
  private var highest = -1.0
  private var jobs = BootJobs()
  private var shownDelay: BootDelay?
  // These are the numbers of the last calls.
  private var callForJobs: UInt32?
  private var callForUnit: (number: UInt32, unit: String)?

  init(reportsProgress: Bool, describe: @escaping (BootDelay) -> String, emit: @escaping Emit) {
    self.reportsProgress = reportsProgress
    self.describe = describe
    self.emit = emit
  }

  func prepare(_ turn: inout Turn) {
    bus?.prepare(&turn)
    turn.wake(at: nextQuestion)
  }

  func handle(_ turn: Turn) {
    if turn.now >= nextQuestion {
      nextQuestion = turn.now + (reportsProgress ? 0.25 : 1)
      ask(at: turn.now)
    }
    let isConnected = bus?.process { receive($0, at: turn.now) }
    // The systemd of an initramfs is followed by another.
    let isOver = highest >= 1 && (reportsProgress || !Path.exists("/etc/initrd-release"))
    if isConnected == false || isOver {
      bus = nil
      patienceEnd = 0
      jobs = BootJobs()
    }
    if isOver { nextQuestion = .infinity } else if highest >= 1 { highest = -1 }
    let delay = jobs.delay(at: turn.now)
    if delay != shownDelay { emit(.label(.delay, delay.map(describe) ?? "")) }
    shownDelay = delay
  }

  /// Connects if need be, and asks unless an answer is still due.
  private func ask(at now: Seconds) {
    if bus == nil && environment("DBUS_SYSTEM_BUS_ADDRESS") == nil {
      bus = Bus(address: BootProgressSource.directAddress, isDirect: true)
    }
    bus = bus ?? Bus(address: Bus.systemAddress)
    guard let bus, now >= patienceEnd, !bus.hasUnsentCalls else { return }
    patienceEnd = now + BootProgressSource.patience
    func call(_ method: String, _ arguments: [String], of interface: String, at path: String)
      -> UInt32
    {
      bus.call(
        service: BootProgressSource.service, path: path, interface: interface, method: method,
        arguments: arguments)
    }
    let manager = BootProgressSource.manager
    let path = BootProgressSource.managerPath
    callForJobs = call("ListJobs", [], of: manager, at: path)
    if let job = jobs.overdue(at: now), job.details == nil {
      callForUnit = (call("GetAll", [""], of: Bus.propertiesInterface, at: job.path), job.unit)
    }
    _ = call("Get", [manager, "Progress"], of: Bus.propertiesInterface, at: path)
  }

  private func receive(_ message: BusMessage, at now: Seconds) {
    guard message.kind == .reply else { return }
    if message.call == callForJobs {
      let ended = jobs.note(list: message, at: now)
      if reportsProgress { for unit in ended { emit(.mark(unit.displayable())) } }
    } else if let (number, unit) = callForUnit, message.call == number {
      jobs.note(properties: message, of: unit)
    } else {
      // This is the progress, or the answer to an earlier round of questions.
      patienceEnd = 0
      // systemd's progress falls when it queues new jobs, and such a fall is not shown.
      guard message.values.count == 1, let value = message.values[0].number, value > highest else {
        return
      }
      if reportsProgress && highest < 0 { emit(.mark(Timekeeper.markOfSystemd)) }
      highest = value
      if reportsProgress { emit(.progress(Position(value))) }
    }
  }
}
