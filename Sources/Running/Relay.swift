import CSystem
import Formats
import Model
import System

/// Passes one output stream of a command on, unchanged, and reads it for progress on the way.
final class Relay {
  private static let bufferSize = 65536
  /// After this many rounds of reading and writing, the rest of the loop gets its turn.
  private static let mostRoundsInATurn = 16
  /// The command cannot be told that its output is refused, and one such as `yes` would go on for
  /// ever. So after this many bytes in a row (256 MiB) have been discarded, it gets a broken pipe.
  private static let mostDiscarded: Int64 = 256 << 20
  /// A read error that comes this many times in a row counts as permanent.
  private static let mostFailedReads = 3

  /// The descriptor of the stream that is passed on, which is that of stdout or of stderr.
  var stream: Int32 { target.descriptor }
  /// Our end of the command's channel, or nil once that has ended or has been closed.
  private(set) var source: File?
  /// Why some of the output did not arrive, or nil if none was lost.
  private(set) var loss: Errno?
  /// The number of bytes that the target has taken.
  private(set) var passedOn: Int64 = 0
  /// This is called before each write, and is told whether the bytes end with a whole line.
  var willWrite: ((_ endsLine: Bool) -> Void)?
  private let target: File
  /// Whether a write can wait for a reader, which a write to a regular file never does.
  private let canTargetBlock: Bool
  private let isSourceTerminal: Bool
  private var skimmer: Skimmer
  private let emit: Emit
  private var buffer = [UInt8](roomFor: Relay.bufferSize)
  /// The part of the buffer that the target has not taken yet.
  private var pending = 0..<0
  /// The number of bytes that were discarded since the last write that worked.
  private var discarded: Int64 = 0
  /// How many more of the command's bytes can be in the source. This is nil until the command has
  /// ended.
  private var bytesLeft: Int?

  init(_ channel: Channel, decoder: Decoder, emit: @escaping Emit) {
    source = channel.ours
    target = File(borrowing: channel.stream)
    canTargetBlock = target.status?.kind != .regular
    isSourceTerminal = channel.isTerminal
    skimmer = Skimmer(decoder)
    self.emit = emit
  }

  /// Whether all that the command wrote has been passed on, or lost.
  var isDrained: Bool {
    guard pending.isEmpty else { return false }
    guard source != nil else { return true }
    guard let bytesLeft else { return false }
    return bytesLeft <= 0
  }

  func prepare(_ turn: inout Turn) {
    turn.wake(at: skimmer.deadline)
    if !pending.isEmpty {
      turn.watch(target, for: .writing)
    } else if bytesLeft == nil {
      turn.watch(source)
    } else if !isDrained {
      turn.wake(at: 0)
    }
  }

  func handle(_ turn: Turn) {
    if turn.now >= skimmer.deadline { skimmer.catchUp(emit: emit) }
    guard canMakeProgress(turn) else { return }
    for _ in 0..<Relay.mostRoundsInATurn {
      if pending.isEmpty && !isDrained { read(at: turn.now) }
      guard !pending.isEmpty else { return }
      write()
      guard pending.isEmpty else { return }
    }
  }

  private func canMakeProgress(_ turn: Turn) -> Bool {
    guard pending.isEmpty else { return turn.isReady(target, for: .writing) }
    return turn.isReady(source) || bytesLeft != nil
  }

  /// Begins to pass on the last output, because the command has ended. A child of the command may
  /// never stop writing, so the relay waits only for as much as the source can hold.
  func startDraining() {
    let capacity = source.map { Int(shim_fcntl($0.descriptor, F_GETPIPE_SZ, 0)) } ?? 0
    bytesLeft = max(capacity, Relay.bufferSize) + Relay.bufferSize
  }

  /// Ends the relay's work, and closes the source. If the relay is not drained, the rest is lost.
  func finish() {
    skimmer.endInput(emit: emit)
    if !isDrained {
      noteLoss(Errno(EINTR))
    } else if let source {
      passOnLaterOutput(from: source)
    }
    source = nil
  }

  /// Leaves a process behind for whatever the command's children still write.
  private func passOnLaterOutput(from source: File) {
    do {
      try passOnInBackground(from: source, to: target)
    } catch {
      // The failure counts as a loss only if there is output waiting.
      if case .bytes = source.read(into: &buffer) { noteLoss(error) }
    }
  }

  private func read(at now: Seconds) {
    switch readSource() {
    case .bytes(let count):
      skimmer.feed(buffer[..<count], at: now, emit: emit)
      pending = 0..<count
      bytesLeft = bytesLeft.map { $0 - count }
    case .nothingYet: if bytesLeft != nil { bytesLeft = 0 }
    case .end:
      source = nil
      // Whoever reads the command's output must see its end when the command closes it.
      if stream == STDOUT_FILENO { Descriptors.closeUnlessTerminal(STDOUT_FILENO) }
    }
  }

  /// Reads into the buffer, and tries again after an error. A permanent error counts as the end.
  private func readSource() -> File.ReadResult {
    var cause = Errno(0)
    for _ in 0..<Relay.mostFailedReads {
      do {
        return try source?.readOrThrow(into: &buffer) ?? .end
      } catch {
        cause = error
      }
    }
    // A pseudo-terminal reports its ordinary end as EIO.
    let isOrdinaryEnd = isSourceTerminal && cause.code == EIO
    if !isOrdinaryEnd { noteLoss(cause) }
    return .end
  }

  private func write() {
    do throws(Errno) {
      let bytes = buffer[pending]
      willWrite?(bytes.last == UInt8(ascii: "\n"))
      let count = try canTargetBlock ? target.write(briefly: bytes) : target.write(some: bytes)
      pending = pending.dropFirst(count)
      passedOn += Int64(count)
      discarded = 0
    } catch {
      discardPending(because: error)
    }
  }

  /// Drops the bytes that the target has refused, and decides whether the command gets a broken
  /// pipe.
  ///
  /// Without vitrine, the command would outlive a full disk or a terminal that hung up, but not a
  /// reader that has gone. So later output is usually tried again, as the command's own would be.
  private func discardPending(because error: Errno) {
    noteLoss(error)
    discarded += Int64(pending.count)
    // A log can be spared, but a script must not go on as if its disk image had been written. A NUL
    // byte on stdout shows that the output is such data.
    let isData = stream == STDOUT_FILENO && buffer[pending].contains(0)
    pending = 0..<0
    if error.code == EPIPE || isData || discarded > Relay.mostDiscarded { source = nil }
  }

  /// Keeps the cause of the first loss.
  private func noteLoss(_ cause: Errno) { loss = loss ?? cause }
}
