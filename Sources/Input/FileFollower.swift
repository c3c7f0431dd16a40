import CSystem
import Formats
import Model
import System

/// Follows a path: a status file, a growing log or a FIFO, which may come, go or be replaced.
package final class FileFollower: Watcher {
  /// How often to look at the file if inotify cannot tell of a change.
  private static let pollingInterval: Seconds = 0.05

  private let path: String
  private let makeDecoder: (_ isFIFO: Bool) -> Decoder
  private let deliver: (Event, Senders) -> Void
  private let watch: PathWatch
  /// The status of the file that is being followed, or nil if there is none or it cannot be opened.
  private var followed: FileStatus?
  private var senders = Senders()
  // At most one of these two readers is set, depending on the kind of file.
  private var fifoReader: FIFOReader?
  private var fileReader: FileReader?
  private var nextLook = Seconds.infinity

  /// Starts to follow `path`, and reads what the file already holds before returning. `deliver`
  /// gets each event, together with who could have written it.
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
    fifoReader?.prepare(&turn)
  }

  package func handle(_ turn: Turn) {
    if let fifoReader, fifoReader.needsReading(turn) { fifoReader.drain(turn, emit: emit) }
    let hasNews = watch.takeNews(turn)
    if hasNews || turn.now >= nextLook { look(at: turn.now) }
  }

  private func emit(_ event: Event) { deliver(event, senders) }

  /// Finds out what the path leads to now, reads what is new, and decides when to look again.
  private func look(at now: Seconds) {
    // The folder is watched first, or a file that comes just now could be missed.
    if followed == nil { _ = watch.renew(followsWrites: false, isNewFile: false) }
    let status = FileStatus(path: path)
    let isSameFile = status.flatMap { followed?.isSameFile(as: $0) } ?? false
    let isWatched = watch.renew(followsWrites: status?.kind == .regular, isNewFile: !isSameFile)
    if !isSameFile {
      // A log that was rotated may have got lines after our last look.
      fileReader?.catchUp(emit: emit, countChanges: { nil })
      open(status)
    }
    var isUpToDate = true
    if let fileReader { isUpToDate = readChanges(with: fileReader) }
    let isOpenOrAbsent = status == nil || followed != nil
    let canRelyOnWatch = isWatched && isUpToDate && isOpenOrAbsent
    nextLook = canRelyOnWatch ? .infinity : now + FileFollower.pollingInterval
  }

  /// Reads what is new in a regular file. A last line with no terminator counts as whole once its
  /// writer has closed the file.
  ///
  /// Returns false if this took events from the watch. Those events will not wake the loop, so they
  /// call for another look.
  private func readChanges(with reader: FileReader) -> Bool {
    var hasTakenEvents = false
    reader.catchUp(emit: emit) {
      hasTakenEvents = watch.readEvents()
      return watch.changeCount
    }
    if !reader.hasEndedLine { watch.stopCounting() }
    guard reader.hasOpenLine else { return !hasTakenEvents }
    watch.startCounting()
    let hasChangedMeanwhile = watch.readEvents()
    if hasChangedMeanwhile { return false }
    let isWriterGone = watch.isClosedByWriter ?? !reader.hasWriter
    if isWriterGone { reader.endLine(emit: emit) }
    return !hasTakenEvents
  }

  /// Closes the file that was followed, and opens the one that `status` describes, if any.
  private func open(_ status: FileStatus?) {
    followed = nil
    fifoReader = nil
    fileReader = nil
    do {
      switch status?.kind {
      case nil: return
      case .fifo: fifoReader = try FIFOReader(name: path, in: nil, decoder: makeDecoder(true))
      case .regular:
        let file = try File.open(path, O_RDONLY | O_NONBLOCK)
        fileReader = FileReader(file, decoder: makeDecoder(false))
      default: warnOnce("\(path) is neither a file nor a FIFO")
      }
      if let file = fifoReader?.file ?? fileReader?.file { senders = Senders(writersOf: file) }
      followed = status
    } catch {
      if error.code != ENOENT { warnOnce(Failure("cannot read \(path)", error).message) }
    }
  }
}
