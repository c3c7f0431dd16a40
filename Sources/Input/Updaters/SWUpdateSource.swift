import Formats
import Model
import System

/// SWUpdate's progress socket, and its control socket, which alone has the text of an error.
/// Both are read at once, always: SWUpdate waits for a client that does not read.
final class SWUpdateSource: Watcher {
  /// An updater that stays away so long in the middle of an update has not finished it.
  private static let absenceLimit: Seconds = 10
  /// Errors come this soon after a connection, as history, or after a failure, as its echo.
  private static let echoTime: Seconds = 0.3

  private let paths: [String]
  private let emit: Emit
  private let wait: ServiceWait
  private var socket: File?
  private var control: File?
  private var connectedPath = ""
  private var buffer = [UInt8](roomFor: 16384)
  private var records = SWUpdateRecords()
  private var progress = SWUpdateProgress()
  private var errors = SWUpdateErrors()
  /// The first is the cause, and the later ones its effects.
  private var firstError: String?
  private var ignoresErrorsUntil: Seconds = 0
  private var givesUpAt = Seconds.infinity

  init(socket: String?, emit: @escaping Emit) {
    let folders = [
      environment("RUNTIME_DIRECTORY"), environment("TMPDIR"), "/run/swupdate", "/tmp",
    ]
    paths = socket.map { [$0] } ?? folders.compactMap { $0.map { $0 + "/swupdateprog" } }
    self.emit = emit
    wait = ServiceWait(paths: paths)
  }

  func prepare(_ turn: inout Turn) {
    if socket == nil { wait.prepare(&turn) }
    turn.watch(socket)
    turn.watch(control)
    turn.wake(at: givesUpAt)
  }

  func handle(_ turn: Turn) {
    if socket == nil && wait.isDue(turn) { connect(at: turn.now) }
    if turn.isReady(control) || turn.isReady(socket) { readErrors(at: turn.now) }
    if turn.isReady(socket) { readProgress(at: turn.now) }
    if turn.now >= givesUpAt {
      progress = SWUpdateProgress()
      givesUpAt = .infinity
      emit(.fail(firstError))
    }
  }

  private func connect(at now: Seconds) {
    for path in paths where socket == nil {
      socket = try? Socket.connect(to: path, .stream)
      connectedPath = path
    }
    guard socket != nil else { return }
    wait.connected()
    records = SWUpdateRecords()
    firstError = nil
    subscribe(at: now)
  }

  private func subscribe(at now: Seconds) {
    control = try? Socket.connect(to: Path.folder(of: connectedPath) + "/sockinstctrl", .stream)
    // The magic number and NOTIFY_STREAM, padded past the size of any release's message.
    let request: [UInt8] = [0x01, 0x20, 0x05, 0x14, 11] + [UInt8](repeating: 0, count: 4091)
    _ = try? control?.write(some: request[...])
    if !progress.isUpdating { ignoresErrorsUntil = now + SWUpdateSource.echoTime }
  }

  private func readErrors(at now: Seconds) {
    for _ in 0..<64 {
      guard let result = control?.read(into: &buffer), result != .nothingYet else { return }
      guard case .bytes(let count) = result else {
        control = nil
        return
      }
      errors.feed(buffer[..<count]) {
        if now >= ignoresErrorsUntil { firstError = firstError ?? $0 }
      }
    }
  }

  private func readProgress(at now: Seconds) {
    let result = socket?.read(into: &buffer)
    if case .bytes(let count) = result { records.feed(buffer[..<count]) { read($0, at: now) } }
    if records.isBroken {
      warnOnce("\(connectedPath) sent something that is not a progress record")
    }
    guard result == .end || records.isBroken else { return }
    socket = nil
    control = nil
    wait.disconnected(at: now)
    if progress.isUpdating { givesUpAt = min(givesUpAt, now + SWUpdateSource.absenceLimit) }
  }

  private func read(_ record: SWUpdateRecord, at now: Seconds) {
    givesUpAt = .infinity
    progress.read(record, errorText: firstError, emit: emit)
    if record.status == .start {
      firstError = nil
      ignoresErrorsUntil = 0
      // The control socket may have come up after the other.
      if control == nil { subscribe(at: now) }
    } else if record.status == .failure || record.status == .success {
      firstError = nil
      ignoresErrorsUntil = now + SWUpdateSource.echoTime
    }
  }
}
