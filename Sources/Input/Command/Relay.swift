import CSystem
import Formats
import Model
import System

/// Passes one output stream of a command on, unchanged, and reads it for progress on the way.
final class Relay {
  private static let bufferSize = 65536
  /// Then the loop gets its turn.
  private static let mostRoundsInATurn = 16
  /// The command cannot be told that its output is refused, and one such as `yes` would go on for
  /// ever. After so many bytes in a row, it gets a broken pipe.
  private static let mostDiscarded: Int64 = 256 << 20
  /// An error that comes this often in a row is no passing one.
  private static let mostFailedReads = 3

  private(set) var source: File?
  /// Why some of the output did not arrive, if so.
  private(set) var loss: Errno?
  private let target: File
  /// A write to a file never waits for a reader.
  private let canTargetBlock: Bool
  private let isSourceTerminal: Bool
  private var skimmer: Skimmer
  private let emit: Emit
  private var buffer = [UInt8](roomFor: Relay.bufferSize)
  /// The part of the buffer that the target has not taken yet.
  private var pending = 0..<0
  private var discarded: Int64 = 0
  /// Once the command has ended: how much more of what it wrote can be in the source.
  private var bytesLeft: Int?

  init(_ channel: Channel, decoder: Decoder, emit: @escaping Emit) {
    source = channel.ours
    target = File(borrowing: channel.stream)
    canTargetBlock = target.status?.kind != .regular
    isSourceTerminal = channel.isTerminal
    skimmer = Skimmer(decoder)
    self.emit = emit
  }

  /// All that the command wrote has been passed on, or lost.
  var isDrained: Bool { pending.isEmpty && (source == nil || bytesLeft ?? 1 <= 0) }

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
    let canGoOn =
      pending.isEmpty
      ? turn.isReady(source) || bytesLeft != nil : turn.isReady(target, for: .writing)
    guard canGoOn else { return }
    for _ in 0..<Relay.mostRoundsInATurn {
      if pending.isEmpty && !isDrained { read(at: turn.now) }
      guard !pending.isEmpty else { return }
      write()
      guard pending.isEmpty else { return }
    }
  }

  /// The command has ended. A child of it may never stop writing, so only what the source can
  /// hold is waited for.
  func drain() {
    let capacity = source.map { Int(shim_fcntl($0.descriptor, F_GETPIPE_SZ, 0)) } ?? 0
    bytesLeft = max(capacity, Relay.bufferSize) + Relay.bufferSize
  }

  /// Ends the relay's part, drained or not.
  func finish() {
    skimmer.endInput(emit: emit)
    defer { source = nil }
    guard isDrained else { return lose(Errno(EINTR)) }
    guard let source else { return }
    do { try passOnInBackground(from: source, to: target) } catch {
      if case .bytes = source.read(into: &buffer) { lose(error) }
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
      if target.descriptor == STDOUT_FILENO { Descriptors.release(STDOUT_FILENO) }
    }
  }

  private func readSource() -> File.ReadResult {
    var cause = Errno(0)
    for _ in 0..<Relay.mostFailedReads {
      do { return try source?.readOrThrow(into: &buffer) ?? .end } catch { cause = error }
    }
    // EIO is how a terminal tells of its end.
    if !(isSourceTerminal && cause.code == EIO) { lose(cause) }
    return .end
  }

  private func write() {
    do throws(Errno) {
      let bytes = buffer[pending]
      let count = try canTargetBlock ? target.write(briefly: bytes) : target.write(some: bytes)
      pending = pending.dropFirst(count)
      discarded = 0
    } catch {
      // Alone, the command would outlive a full disk or a terminal that hung up, but not a reader
      // that has gone. Later output is tried again, as its own would be.
      lose(error)
      discarded += Int64(pending.count)
      // A log can be spared, but a script must not go on as if its disk image had been written.
      let isData = target.descriptor == STDOUT_FILENO && buffer[pending].contains(0)
      pending = 0..<0
      if error.code == EPIPE || isData || discarded > Relay.mostDiscarded { source = nil }
    }
  }

  private func lose(_ cause: Errno) { loss = loss ?? cause }
}
