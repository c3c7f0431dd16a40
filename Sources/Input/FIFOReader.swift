import CSystem
import Formats
import Model
import System

/// Reads a FIFO through one writer after another.
final class FIFOReader {
  /// So many reads empty a pipe, and a flood cannot starve the loop.
  private static let mostReadsInATurn = 5
  private static let retryInterval: Seconds = 0.1

  private(set) var file: File
  private let name: String
  private let folder: File?
  private var decoder: Decoder
  private var buffer = [UInt8](roomFor: 16384)
  /// When to try again to reopen it. Never, once it has been removed. Nil while all is well.
  private var retryAt: Seconds?

  init(name: String, in folder: File?, decoder: Decoder) throws(Errno) {
    file = try File.open(name, O_RDONLY | O_NONBLOCK, in: folder)
    self.name = name
    self.folder = folder
    self.decoder = decoder
  }

  func prepare(_ turn: inout Turn) {
    if let retryAt { turn.wake(at: retryAt) } else { turn.watch(file) }
  }

  func needsReading(_ turn: Turn) -> Bool { turn.isReady(file) || turn.now >= retryAt ?? .infinity }

  func drain(_ turn: Turn, emit: Emit) {
    var hasHadWriter = needsReading(turn)
    for _ in 0..<FIFOReader.mostReadsInATurn {
      switch file.read(into: &buffer) {
      case .bytes(let count):
        decoder.feed(buffer[..<count], emit: emit)
        hasHadWriter = true
      case .nothingYet:
        retryAt = nil
        return
      case .end:
        guard hasHadWriter else { return }
        decoder.endLine(emit: emit)
        return reopen(at: turn.now)
      }
    }
  }

  /// Whether some process still has it open for writing. It throws away what it reads.
  func probeForWriter() -> Bool { file.read(into: &buffer) != .end }

  /// A descriptor that has seen its writers go reports that for ever. The new one is opened
  /// before the old one closes, so that no writer finds the FIFO without a reader.
  private func reopen(at now: Seconds) {
    guard let ours = file.status, FileStatus(path: name, in: folder)?.isSameFile(as: ours) == true
    else {
      retryAt = .infinity
      return
    }
    let fresh = try? File.open(name, O_RDONLY | O_NONBLOCK, in: folder)
    file = fresh ?? file
    retryAt = fresh == nil ? now + FIFOReader.retryInterval : nil
  }
}
