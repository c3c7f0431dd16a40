import CSystem
import ProgressModel
import System

/// Passes one output stream of a command on, unchanged, and decodes it on the way.
final class Relay {
  private(set) var source: File?
  private var target: File?
  /// Its bytes matter: where they cannot be written, the command must find out.
  private let isData: Bool
  private var decoder: Decoder
  private let emit: Emit
  private var buffer = [UInt8](roomFor: 65536)
  /// The part of the buffer that the target has not taken yet.
  private var pending = 0..<0
  private(set) var loss: Errno?

  init(from source: File, to target: File, isData: Bool, decoder: Decoder, emit: @escaping Emit) {
    source.stopBlocking()
    (self.source, self.target, self.isData, self.decoder, self.emit) = (
      source, target, isData, decoder, emit
    )
  }

  func prepare(_ turn: inout Turn) {
    if pending.isEmpty { turn.watch(source) } else { turn.watch(target, for: .writing) }
  }

  func handle(_ turn: Turn) {
    if pending.isEmpty && turn.isReady(source) { _ = read() }
    if !pending.isEmpty && target?.wait(for: .writing, atMost: 0) != false { write() }
  }

  /// Returns how many bytes there were.
  private func read() -> Int {
    guard let result = source?.read(into: &buffer) else { return 0 }
    guard case .bytes(let count) = result else {
      if result == .end { source = nil }
      return 0
    }
    decoder.feed(buffer[..<count], emit: emit)
    pending = 0..<count
    return count
  }

  private func write() {
    do {
      pending = pending.dropFirst(try target?.write(some: buffer[pending]) ?? pending.count)
    } catch {
      (target, pending) = (nil, 0..<0)
      // A terminal that hung up is no reason to stop a job.
      guard isData, error.code != EIO else { return }
      source = nil
      if error.code != EPIPE { loss = error }
    }
  }

  /// Passes on all that the command wrote before it exited: at most what a pipe can hold, since
  /// a child of it may never stop writing.
  func finish(isInterrupted: () -> Bool) {
    var allowance =
      source.map { max(65536, Int(shim_fcntl($0.descriptor, F_GETPIPE_SZ, 0))) + 65536 } ?? 0
    repeat {
      while !pending.isEmpty && !isInterrupted() {
        if target?.wait(for: .writing, atMost: .infinity) != false { write() }
      }
      guard pending.isEmpty, allowance > 0 else { break }
      allowance -= read()
    } while !pending.isEmpty
    decoder.endInput(emit: emit)
    if let source { passOnInBackground(from: source, to: target) }
  }
}
