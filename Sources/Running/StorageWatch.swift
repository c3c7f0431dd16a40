import CSystem
import Model
import Storage
import System

/// Makes a command's progress follow its data, and waits for that data when the command has succeeded.
package final class StorageWatch: Watcher {
  package enum Result {
    case stored
    case failed(Failure)
  }

  private enum Phase {
    case commandRuns
    case flushing(Flusher)
    case over(Result)
  }

  /// The least time between two looks. The looks get rarer while nothing is being written.
  private static let shortestInterval: Seconds = 0.1
  private static let longestInterval: Seconds = 2
  /// After so long with no sign of work, the looks stop until something happens.
  private static let idleTime: Seconds = 1
  /// A shorter wait is not worth a message.
  private static let quietWait: Seconds = 0.25
  /// A file is nudged once it has been written for this long, and will be for as long again.
  private static let slowWriting: Seconds = 1

  /// The message for a write error starts with this.
  private static var lossOfData: String { "cannot store the data" }

  private let tracker: WriteTracker
  private let flushedPath: String?
  private let waitingWords: String
  private let emit: Emit
  /// Whether values go through the estimate. A script's own lines are shown as they are.
  private let followsDevice: Bool
  private var estimate: WriteEstimate
  private var nudger = Nudger()
  private var plan = FlushPlan()
  private var phase = Phase.commandRuns
  private var command: Int32 = 0
  private var lastLook = -Seconds.infinity
  private var nextLook: Seconds
  private var lastActivity: Seconds
  private var doorbell: FileEvents?
  private var writingSince: Seconds?
  private var lastWritten: Int64 = 0
  private var shown: Change?
  /// The files that are flushed by themselves after the first round.
  private var files: [Flusher.Target] = []
  private var errors: [(volume: Volume, cause: Errno)] = []
  private var flushingSince = Seconds.infinity
  /// The message that says what is being waited for, or nil if none is shown.
  private var waitingMessage: String?

  /// This must come before the command starts.
  package init(
    _ options: WrappedCommand.Options, total: Double?, followsDevice: Bool, flushing: String?,
    waitingWords: String, emit: @escaping Emit
  ) {
    tracker = WriteTracker(
      arguments: options.arguments, paths: [options.reading, flushing].compactMap { $0 },
      relaysOutput: !options.leavesStdout)
    estimate = WriteEstimate(total: total.flatMap { Int64(exactly: $0.rounded()) })
    flushedPath = flushing
    self.followsDevice = followsDevice
    self.waitingWords = waitingWords
    self.emit = emit
    lastActivity = monotonicTime()
    nextLook = lastActivity + StorageWatch.shortestInterval
  }

  package func begin(command: Int32) {
    self.command = command
    tracker.begin(command: command)
  }

  package func note(relayed: Int64) {
    if relayed != tracker.relayed && nextLook == .infinity { lookSoon() }
    tracker.relayed = relayed
  }

  private func lookSoon() { nextLook = min(nextLook, lastLook + StorageWatch.shortestInterval) }

  /// How the wait has ended, or nil until it has.
  package var result: Result? {
    if case .over(let result) = phase { result } else { nil }
  }

  /// Takes an event from the command's output. A value is shown at the next look.
  package func take(_ event: Event, isReading: Bool) {
    if case .log(let line) = event {
      if line.starts(withText: "vitrine: " + StorageWatch.lossOfData) {
        tracker.dismissErrors(reportedIn: line)
      }
      if nextLook == .infinity { lookSoon() }
    }
    guard followsDevice, case .work(let change, let text) = event, change.sort == .value else {
      return emit(event)
    }
    estimate.note(change, isReading: isReading)
    if change == .busy {
      shown = nil
      return emit(event)
    }
    if let text { emit(.message(text)) }
    lookSoon()
  }

  package func prepare(_ turn: inout Turn) {
    if nextLook == .infinity { turn.watch(doorbell?.file) }
    if case .flushing(let flusher) = phase { turn.watch(flusher.link) }
    guard result == nil else { return }
    turn.wake(at: nextLook)
    tracker.prepare(&turn)
  }

  package func handle(_ turn: Turn) {
    guard result == nil else { return }
    tracker.handle(turn)
    if turn.isReady(doorbell?.file) { lookSoon() }
    if turn.now >= nextLook { look() }
    guard case .flushing(let flusher) = phase else { return }
    if turn.isReady(flusher.link) { flusher.readResults() }
    advance()
  }

  /// Shows how far the data has come.
  package func look() {
    let now = monotonicTime()
    let isOver = flushingSince.isFinite
    if doorbell != nil { lastActivity = now }
    doorbell = nil
    let sample = tracker.sample(at: now, isOver: isOver, flushing: plan.changedVolumes)
    if followsDevice, let change = estimate.change(for: sample), change != shown {
      shown = change
      emit(.work(change, nil))
    }
    if let sample, isOver || sample.written != lastWritten || !tracker.isDiskIdle {
      lastActivity = now
      if !isOver && followsDevice { nudgeIfSlow(sample) }
    }
    lastWritten = sample?.written ?? 0
    lastLook = now
    lastActivity = max(lastActivity, tracker.lastActivity)
    if !isOver && now - lastActivity >= StorageWatch.idleTime, let bell = tracker.doorbell() {
      doorbell = bell
      nextLook = .infinity
      return
    }
    let interval = isOver ? 0 : (now - lastActivity) / 8
    nextLook =
      monotonicTime()
      + interval.clamped(to: StorageWatch.shortestInterval...StorageWatch.longestInterval)
    if now >= flushingSince + StorageWatch.quietWait { sayWhatIsAwaited(hasFigure: sample != nil) }
  }

  private func nudgeIfSlow(_ sample: WriteEstimate.Sample) {
    let since = writingSince ?? sample.time
    writingSince = since
    guard let stream = tracker.stream, sample.time - since >= StorageWatch.slowWriting else {
      return
    }
    // Only a script would unmount the moment that its writer has finished.
    let isLoneWriter = stream.process == command || stream.process == getpid()
    guard isLoneWriter || estimate.willWrite(for: StorageWatch.slowWriting, after: sample) else {
      return
    }
    nudger.nudge(stream, isDiskIdle: tracker.isDiskIdle)
  }

  // MARK: Flushing

  /// Begins to wait for the data, because the command has succeeded.
  package func startFlushing() {
    flushingSince = monotonicTime()
    do {
      files = try tracker.conclude()
    } catch {
      return finish(with: .failed(error))
    }
    look()
    startRound(after: flushedPath.map { [.named($0)] } ?? [])
    advance()
  }

  private func startRound(after first: [Flusher.Target]) {
    let evidence = tracker.evidence()
    var targets = first
    switch plan.next(evidence) {
    case .volumes(let volumes): targets += volumes.map { .volume($0) }
    case .names(let volumes): targets += volumes.map { .names(of: $0) }
    case .everything: targets.append(.everything)
    case nil: break
    }
    targets += files
    files = []
    guard !targets.isEmpty else { return finish(with: verdict(on: evidence)) }
    phase = .flushing(
      Flusher(
        targets, heldOutput: tracker.heldOutput, heldFolders: tracker.heldFolders,
        fileErrors: tracker.fileErrors,
        handedOver: tracker.giveUpWatches()))
  }

  private func advance() {
    while case .flushing(let flusher) = phase, flusher.current == nil {
      for case (let target, let cause?) in zip(flusher.targets, flusher.results) {
        if case .volume(let volume) = target, volume.link != .own {
          errors.append((volume, cause))
        } else if case .names = target {
          // A command that has written nothing is not to blame.
        } else {
          return finish(with: .failed(StorageWatch.failure(of: target, cause)))
        }
      }
      startRound(after: [])
    }
  }

  private func verdict(on evidence: FlushPlan.Evidence) -> Result {
    let reported = evidence.volumes.filter { volume in
      errors.contains { $0.volume.isSame(as: volume) }
    }
    let failing = reported + tracker.failingInLog(among: evidence.volumes)
    guard let volume = plan.firstToBlame(among: failing, evidence) else {
      let unconfirmed = tracker.unconfirmed(among: evidence.volumes)
      guard let volume = plan.firstToBlame(among: unconfirmed, evidence) else { return .stored }
      // Here nothing speaks of an error. To fail would fail each such run, and all the good ones too.
      guard tracker.canReadLog else {
        warn("cannot check \(volume.path) for write errors after an unmount without /dev/kmsg")
        return .stored
      }
      return .failed(
        Failure(
          "\(StorageWatch.lossOfData) on \(volume.path) for certain: a disk has had many errors, "
            + "and the kernel has stopped logging them"))
    }
    let cause = errors.first { $0.volume.isSame(as: volume) }?.cause ?? Errno(EIO)
    return .failed(StorageWatch.failure(of: .volume(volume), cause))
  }

  private static func failure(of target: Flusher.Target, _ cause: Errno) -> Failure {
    switch target {
    case .volume(let volume) where volume.kind == .fileSystem && volume.name != volume.path:
      Failure("\(lossOfData) on /dev/\(volume.name) (\(volume.path))", cause)
    case .volume(let volume), .names(let volume): Failure("\(lossOfData) on \(volume.path)", cause)
    case .file(let path), .output(let path): Failure("cannot store \(path)", cause)
    case .named(let path): Failure("cannot flush \(path)", cause)
    case .everything: Failure(lossOfData, cause)
    }
  }

  private func sayWhatIsAwaited(hasFigure: Bool) {
    guard case .flushing(let flusher) = phase, let target = flusher.current else { return }
    var message = waitingWords
    switch target {
    case .volume(let volume), .names(let volume): message += " (\(volume.name))"
    case .file(let path), .output(let path), .named(let path): message += " (\(path))"
    case .everything: break
    }
    guard message != waitingMessage else { return }
    // A tool's last figure would say that all is done.
    if waitingMessage == nil && !hasFigure && shown != nil { emit(.busy()) }
    waitingMessage = message
    emit(.work(.waiting, message.displayable()))
  }

  /// Lets go of all file systems, since the outcome may stay on the screen for long.
  package func letGo() { tracker.heldFolders = [] }

  private func finish(with result: Result) {
    phase = .over(result)
    if waitingMessage != nil { emit(.work(.waiting, nil)) }
  }
}
