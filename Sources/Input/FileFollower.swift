import CSystem
import ProgressModel
import System

/// Follows a path: a status file, a growing log or a FIFO, which may come, go or be replaced.
package final class FileFollower: Watcher {
  /// Where inotify cannot tell of a change.
  private static let pollingInterval: Seconds = 0.05

  private let path: String
  private let makeDecoder: (_ isFIFO: Bool) -> Decoder
  private let emit: Emit
  private let watch: PathWatch
  private var identity: FileStatus?
  private var fifo: FIFOReader?
  private var text: FileReader?
  private var nextLook = Seconds.infinity

  /// Reads what the file already holds before it returns.
  package init(
    path: String, makeDecoder: @escaping (_ isFIFO: Bool) -> Decoder, emit: @escaping Emit
  ) {
    (self.path, self.makeDecoder, self.emit) = (path, makeDecoder, emit)
    watch = PathWatch(path)
    look(at: monotonicTime())
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(watch.file)
    turn.wake(at: nextLook)
    fifo?.prepare(&turn)
  }

  package func handle(_ turn: Turn) {
    if let fifo, turn.isReady(fifo.file) { fifo.drain(wasReady: true) }
    if (turn.isReady(watch.file) && watch.readEvents()) || turn.now >= nextLook {
      look(at: turn.now)
    }
  }

  private func look(at now: Seconds) {
    // The folder is watched first, or a file that comes just now could be missed.
    if identity == nil { _ = watch.renew(followsWrites: false, isNewFile: false) }
    let status = FileStatus(path: path)
    let isSame = status.flatMap { identity?.isSameFile(as: $0) } ?? false
    var isWatched = watch.renew(followsWrites: status?.kind == .regular, isNewFile: !isSame)
    if !isSame {
      // A log that was rotated may have got lines after our last look.
      text?.catchUp(emit: emit)
      open(status)
    }
    if let text {
      text.catchUp(emit: emit)
      let hasNewEvents = text.hasOpenLine && watch.readEvents()
      if hasNewEvents {
        isWatched = false
      } else if text.hasOpenLine && (watch.isClosedByWriter ?? !text.hasWriter) {
        text.endLine(emit: emit)
      }
    }
    nextLook =
      isWatched && (status == nil || identity != nil)
      ? .infinity : now + FileFollower.pollingInterval
  }

  private func open(_ status: FileStatus?) {
    (identity, fifo, text) = (nil, nil, nil)
    do {
      switch status?.kind {
      case nil: return
      case .fifo: fifo = try FIFOReader(name: path, in: nil, decoder: makeDecoder(true), emit: emit)
      case .regular:
        text = FileReader(try File.open(path, O_RDONLY | O_NONBLOCK), decoder: makeDecoder(false))
      default: warnOnce("\(path) is neither a file nor a FIFO")
      }
      identity = status
    } catch {
      if error.code != ENOENT { warnOnce(Failure("cannot read \(path)", error).message) }
    }
  }
}
