import CSystem
import ProgressModel
import System

/// Reads a FIFO through one writer after another.
final class FIFOReader {
  private(set) var file: File
  private let reopen: () -> File?
  private var decoder: Decoder
  private let emit: Emit
  private var buffer = [UInt8](roomFor: 16384)
  /// The FIFO was removed, so no writer can come any more.
  private var isDeaf = false

  init(name: String, in folder: File?, decoder: Decoder, emit: @escaping Emit) throws(Errno) {
    let first = try File.open(name, O_RDONLY | O_NONBLOCK, in: folder)
    let identity = first.status
    reopen = {
      guard let file = try? File.open(name, O_RDONLY | O_NONBLOCK, in: folder), let identity,
        file.status?.isSameFile(as: identity) == true
      else { return nil }
      return file
    }
    (file, self.decoder, self.emit) = (first, decoder, emit)
  }

  func prepare(_ turn: inout Turn) { if !isDeaf { turn.watch(file) } }

  /// Reads what is there, but no more than a pipe holds, so that a flood cannot starve the loop.
  func drain(wasReady: Bool) {
    var hasRead = false
    for _ in 0..<5 {
      switch file.read(into: &buffer) {
      case .bytes(let count):
        decoder.feed(buffer[..<count], emit: emit)
        hasRead = true
      case .nothingYet: return
      case .end:
        guard wasReady || hasRead else { return }
        decoder.endLine(emit: emit)
        // A descriptor that has seen its writers go reports that for ever. The new one is opened
        // before the old one closes, so that no writer finds the FIFO without a reader.
        if let fresh = reopen() { file = fresh } else { isDeaf = true }
        return
      }
    }
  }
}
