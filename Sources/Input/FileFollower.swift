import CSystem
import Formats
import Model
import System

/// Follows a path: a status file, a growing log or a FIFO, which may come, go or be replaced.
package final class FileFollower: Watcher {
  /// Where inotify cannot tell of a change.
  private static let pollingInterval: Seconds = 0.05

  private let path: String
  private let makeDecoder: (_ isFIFO: Bool) -> Decoder
  private let deliver: (Event, Senders) -> Void
  private let watch: PathWatch
  private var identity: FileStatus?
  private var senders = Senders()
  private var fifo: FIFOReader?
  private var text: FileReader?
  private var nextLook = Seconds.infinity

  /// Reads what the file already holds before it returns. `deliver` gets each event, and who
  /// could have written it.
  package init(
    path: String, makeDecoder: @escaping (_ isFIFO: Bool) -> Decoder,
    deliver: @escaping (Event, Senders) -> Void
  ) {
    self.path = path
    self.makeDecoder = makeDecoder
    self.deliver = deliver
    watch = PathWatch(path)
    look(at: monotonicTime())
  }

  package func prepare(_ turn: inout Turn) {
    watch.prepare(&turn)
    turn.wake(at: nextLook)
    fifo?.prepare(&turn)
  }

  package func handle(_ turn: Turn) {
    if let fifo, fifo.needsReading(turn) { fifo.drain(turn, emit: emit) }
    if watch.hasNews(turn) || turn.now >= nextLook { look(at: turn.now) }
  }

  private func emit(_ event: Event) { deliver(event, senders) }

  private func look(at now: Seconds) {
    // The folder is watched first, or a file that comes just now could be missed.
    if identity == nil { _ = watch.renew(followsWrites: false, isNewFile: false) }
    let status = FileStatus(path: path)
    let isSame = status.flatMap { identity?.isSameFile(as: $0) } ?? false
    let isWatched = watch.renew(followsWrites: status?.kind == .regular, isNewFile: !isSame)
    if !isSame {
      // A log that was rotated may have got lines after our last look.
      text?.catchUp(emit: emit) { nil }
      open(status)
    }
    let hasMissedNothing = text.map(read) ?? true
    let isOpenOrAbsent = status == nil || identity != nil
    nextLook =
      isWatched && hasMissedNothing && isOpenOrAbsent
      ? .infinity : now + FileFollower.pollingInterval
  }

  /// False where it has taken events from the watch, which call for another look.
  private func read(_ text: FileReader) -> Bool {
    var hasTakenEvents = false
    text.catchUp(emit: emit) {
      hasTakenEvents = watch.readEvents()
      return watch.changes
    }
    if !text.hasEndedLine { watch.stopCounting() }
    guard text.hasOpenLine else { return !hasTakenEvents }
    watch.countChanges()
    if watch.readEvents() { return false }
    if watch.isClosedByWriter ?? !text.hasWriter { text.endLine(emit: emit) }
    return !hasTakenEvents
  }

  private func open(_ status: FileStatus?) {
    identity = nil
    fifo = nil
    text = nil
    do {
      switch status?.kind {
      case nil: return
      case .fifo: fifo = try FIFOReader(name: path, in: nil, decoder: makeDecoder(true))
      case .regular:
        text = FileReader(try File.open(path, O_RDONLY | O_NONBLOCK), decoder: makeDecoder(false))
      default: warnOnce("\(path) is neither a file nor a FIFO")
      }
      if let file = fifo?.file ?? text?.file { senders = Senders(writersOf: file) }
      identity = status
    } catch {
      if error.code != ENOENT { warnOnce(Failure("cannot read \(path)", error).message) }
    }
  }
}
