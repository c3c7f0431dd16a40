import CSystem
import Formats
import Model
import System

/// Reads a FIFO through one writer after another.
final class FIFOReader {
  /// This many reads empty a pipe. The limit keeps a flood from starving the loop.
  static let mostReadsInATurn = 5
  private static let retryInterval: Seconds = 0.1

  private(set) var file: File
  /// This is nil unless the reader may have a successor.
  let unsaved: UnsavedBytes?
  /// Whether some process had the FIFO open for writing at the last read.
  private(set) var hasWriter = false
  private var hasRead = false
  private let name: String
  private let folder: File?
  private var decoder: Decoder
  private var buffer = [UInt8](roomFor: 16384)
  /// When to try again to reopen the FIFO. This is nil while all is well, and infinity once the
  /// FIFO has been removed.
  private var retryAt: Seconds?

  init(name: String, in folder: File?, decoder: Decoder, unsaved: UnsavedBytes? = nil) throws(Errno)
  {
    self.unsaved = unsaved
    file = try File.open(name, O_RDONLY | O_NONBLOCK, in: folder)
    self.name = name
    self.folder = folder
    self.decoder = decoder
  }

  func prepare(_ turn: inout Turn) {
    if let retryAt {
      turn.wake(at: retryAt)
    } else {
      turn.watch(file)
    }
  }

  func needsReading(_ turn: Turn) -> Bool {
    turn.isReady(file) || turn.now >= (retryAt ?? .infinity)
  }

  /// Takes the start of a line that an earlier reader has read, unless that comes too late.
  func begin(with start: [UInt8]) {
    guard !hasRead && !start.isEmpty else { return }
    hasRead = true
    hasWriter = true
    unsaved?.append(start.prefix(UnsavedBytes.longestLine))
    decoder.feed(start[...]) { _ in }
  }

  /// Reads and decodes what is waiting. When the last writer has gone, this ends its last line and
  /// reopens the FIFO.
  func drain(_ turn: Turn, emit: Emit) {
    var hasHadWriter = hasWriter || needsReading(turn)
    for _ in 0..<FIFOReader.mostReadsInATurn {
      switch unsaved?.read(file, into: &buffer, at: turn.now) ?? file.read(into: &buffer) {
      case .bytes(let count):
        decoder.feed(buffer[..<count], emit: emit)
        hasHadWriter = true
        hasWriter = true
        hasRead = true
      case .nothingYet:
        hasWriter = true
        retryAt = nil
        return
      case .end:
        hasWriter = false
        // A FIFO that has had no writer since it was opened also reads as ended.
        guard hasHadWriter else { return }
        unsaved?.endLine()
        decoder.endLine(emit: emit)
        reopen(at: turn.now)
        return
      }
    }
  }

  /// Returns whether some process may still have the FIFO open for writing. This throws away what
  /// it reads.
  func probeForWriter() -> Bool { file.read(into: &buffer) != .end }

  /// Replaces the descriptor, because one that has seen its writers go reports that for ever. The
  /// new one is opened before the old one closes, so that no writer finds the FIFO without a
  /// reader.
  private func reopen(at now: Seconds) {
    guard file.isAt(name, in: folder) else {
      retryAt = .infinity
      return
    }
    let fresh = try? File.open(name, O_RDONLY | O_NONBLOCK, in: folder)
    file = fresh ?? file
    retryAt = fresh == nil ? now + FIFOReader.retryInterval : nil
  }
}
