import Formats
import Model
import System

/// Follows SWUpdate through its progress socket, and through its control socket, which alone has
/// the text of an error. Both are always read without delay, because SWUpdate waits for a client
/// that does not read.
final class SWUpdateSource: Watcher {
  /// The message that subscribes to the notifications of the control socket.
  private enum ControlRequest {
    /// SWUpdate's IPC_MAGIC, with which every control message starts.
    static let magic: UInt32 = 0x1405_2001
    /// SWUpdate's message type NOTIFY_STREAM.
    static let notifyStream: UInt32 = 11
    /// The message is padded with zeroes to this many bytes, which is past its size in any release.
    static let size = 4096

    static var bytes: [UInt8] {
      var bytes: [UInt8] = []
      for field in [magic, notifyStream] {
        withUnsafeBytes(of: field.littleEndian) { bytes += $0 }
      }
      return bytes + [UInt8](repeating: 0, count: size - bytes.count)
    }
  }

  /// An updater that stays away this long in the middle of an update has not finished that update.
  private static let absenceLimit: Seconds = 10
  private static let mostControlReadsInATurn = 64

  /// The places at which the progress socket may be.
  private let paths: [String]
  private let emit: Emit
  private let reconnection: ServiceWait
  private var progressSocket: File?
  private var controlSocket: File?
  private var connectedPath = ""
  private var buffer = [UInt8](roomFor: 16384)
  private var records = SWUpdateRecordSplitter()
  private var progress = SWUpdateProgress()
  private var notices = SWUpdateNoticeFinder()
  /// When an update whose updater has gone counts as failed, or infinity.
  private var givesUpAt = Seconds.infinity

  /// `socket` is the path of the progress socket. If it is nil, the usual places are tried.
  init(socket: String?, emit: @escaping Emit) {
    if let socket {
      paths = [socket]
    } else {
      let folders = [
        environment("RUNTIME_DIRECTORY"), environment("TMPDIR"), "/run/swupdate", "/tmp",
      ]
      paths = folders.compactMap { folder in folder.map { $0 + "/swupdateprog" } }
    }
    self.emit = emit
    reconnection = ServiceWait(paths: paths)
  }

  func prepare(_ turn: inout Turn) {
    if progressSocket == nil { reconnection.prepare(&turn) }
    turn.watch(progressSocket)
    turn.watch(controlSocket)
    turn.wake(at: min(givesUpAt, progress.deadline))
  }

  func handle(_ turn: Turn) {
    if progressSocket == nil && reconnection.isDue(turn) { connect() }
    if turn.isReady(progressSocket) {
      readProgress(at: turn.now)
    } else if turn.isReady(controlSocket) {
      readNotices(at: turn.now)
    }
    if turn.now >= min(givesUpAt, progress.deadline) {
      givesUpAt = .infinity
      progress.giveUp(emit: emit)
    }
  }

  /// Connects to the first of the paths that accepts, if any does.
  private func connect() {
    for path in paths where progressSocket == nil {
      progressSocket = try? Socket.connect(to: path, .stream)
      connectedPath = path
    }
    guard progressSocket != nil else { return }
    reconnection.connected()
    records = SWUpdateRecordSplitter()
    if !progress.isUpdating { progress = SWUpdateProgress() }
    subscribeToNotices()
  }

  /// Connects to the control socket, which lies beside the progress socket.
  private func subscribeToNotices() {
    let path = Path.folder(of: connectedPath) + "/sockinstctrl"
    controlSocket = try? Socket.connect(to: path, .stream)
    notices = SWUpdateNoticeFinder()
    _ = try? controlSocket?.write(some: ControlRequest.bytes[...])
  }

  private func readNotices(at now: Seconds) {
    for _ in 0..<SWUpdateSource.mostControlReadsInATurn {
      switch controlSocket?.read(into: &buffer) {
      case .bytes(let count):
        notices.feed(buffer[..<count]) { progress.read($0, at: now, emit: emit) }
      case .end:
        controlSocket = nil
        return
      case .nothingYet, nil: return
      }
    }
  }

  private func readProgress(at now: Seconds) {
    var received: [SWUpdateRecord] = []
    let result = progressSocket?.read(into: &buffer)
    if case .bytes(let count) = result { records.feed(buffer[..<count]) { received.append($0) } }
    // Only now is it certain that every notice which was sent before these records has arrived.
    readNotices(at: now)
    for record in received {
      givesUpAt = .infinity
      progress.read(record, at: now, emit: emit)
      // The control socket may have come up after the progress socket.
      if record.status == .start && controlSocket == nil { subscribeToNotices() }
    }
    if records.isBroken {
      warnOnce("\(connectedPath) sent something that is not a progress record")
    }
    if result == .end || records.isBroken { disconnect(at: now) }
  }

  private func disconnect(at now: Seconds) {
    progressSocket = nil
    controlSocket = nil
    reconnection.disconnected(at: now)
    if progress.isUpdating { givesUpAt = min(givesUpAt, now + SWUpdateSource.absenceLimit) }
  }
}
