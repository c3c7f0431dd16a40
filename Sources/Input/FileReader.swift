import CSystem
import Formats
import Model
import System

/// Reads a regular file as it changes. A change is an append only if the tail already read is
/// still there; anything else is read from the start.
final class FileReader {
  private static let tailLength = 4096

  let file: File
  private var decoder: Decoder
  private var buffer = [UInt8](roomFor: 16384)
  private var offset: Int64 = 0
  /// The bytes just before `offset`.
  private var tail: [UInt8] = []
  /// Where a line was last appended to one that had no terminator.
  private var lastAppend: Int64 = 0
  /// The last line had no terminator, and was taken as whole.
  private(set) var hasEndedLine = false

  init(_ file: File, decoder: Decoder) {
    self.file = file
    self.decoder = decoder
  }

  private var openLength: Int {
    let length = tail.reversed().prefix { $0 != 10 && $0 != 13 && $0 != 0 }.count
    return Int(min(Int64(length), offset - lastAppend))
  }

  /// The last line has no terminator, and may be half written.
  var hasOpenLine: Bool { !hasEndedLine && openLength > 0 }

  /// Whether some process has the file open for writing, as far as can be told. The kernel
  /// refuses a read lease on such a file.
  var hasWriter: Bool {
    Signals.ignore([SIGIO])
    guard shim_fcntl(file.descriptor, F_SETLEASE, F_RDLCK) == 0 else {
      return Errno.last.code == EAGAIN
    }
    _ = shim_fcntl(file.descriptor, F_SETLEASE, F_UNLCK)
    return false
  }

  func endLine(emit: Emit) {
    decoder.endLine(emit: emit)
    hasEndedLine = true
  }

  /// `countChanges` tells how often the first writer since `endLine` has changed the file, if known.
  func catchUp(emit: Emit, countChanges: () -> Int?) {
    var present = 0
    if case .bytes(let count) = file.read(into: &buffer, at: offset - Int64(tail.count)) {
      present = count
    }
    if !buffer[..<present].starts(with: tail) {
      lastAppend = 0
      rewind(to: 0)
    } else if present == tail.count {
      return
    } else if hasEndedLine {
      // `5` rewritten as `50` looks like an append of `0`. But an append is one change, where a
      // rewrite is two: it empties the file first. A rewritten line is read again, whole.
      let isAppend = countChanges() == 1 || buffer[tail.count] == UInt8(ascii: "@")
      if isAppend { lastAppend = offset }
      rewind(to: offset - Int64(openLength))
    }
    // A writer that is faster than we are must not keep us here.
    let end = file.status?.size ?? 0
    repeat {
      guard case .bytes(let count) = file.read(into: &buffer, at: offset) else { return }
      decoder.feed(buffer[..<count], emit: emit)
      offset += Int64(count)
      tail = Array(
        (tail + buffer[..<count].suffix(FileReader.tailLength)).suffix(FileReader.tailLength))
    } while offset < end
  }

  private func rewind(to start: Int64) {
    tail.removeLast(Int(min(Int64(tail.count), offset - start)))
    offset = start
    hasEndedLine = false
    decoder.dropLine()
  }
}
