import CSystem
import Formats
import Model
import System

/// Reads a regular file as it changes, and tells an append from a rewrite.
///
/// A change is an append only if the tail that was already read is still in its place. After any
/// other change, the file is read from the start. For example:
///
///     the file held  a writer runs      the file holds  the reader decodes
///     "10\n"         echo 20 >>FILE     "10\n20\n"      20, since the tail is still there
///     "10\n"         echo 25 >FILE      "25\n"          25, from the start
///     "5"            printf 50 >FILE    "50"            50, the whole line again
///     "5"            printf 0 >>FILE    "50"            0, as a line of its own
///
/// The last two rows leave the same bytes, so there the number of changes decides. An append is one
/// change, but a rewrite is two, because it empties the file first.
final class FileReader {
  /// The most bytes that `tail` holds.
  private static let tailLength = 4096

  let file: File
  private var decoder: Decoder
  private var buffer = [UInt8](roomFor: 16384)
  /// The position in the file up to which it has been read.
  private var offset: Int64 = 0
  /// The bytes just before `offset`.
  private var tail: [UInt8] = []
  /// The position at which a line was last appended to one that had no terminator.
  private var lastAppendOffset: Int64 = 0
  /// Whether the last line had no terminator, and was taken as whole by `endLine`.
  private(set) var hasEndedLine = false

  init(_ file: File, decoder: Decoder) {
    self.file = file
    self.decoder = decoder
  }

  private static func isTerminator(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") || byte == UInt8(ascii: "\0")
  }

  /// The length in bytes of the last line that was read, or 0 if that line has a terminator.
  private var unterminatedLength: Int {
    let length = tail.reversed().prefix { !FileReader.isTerminator($0) }.count
    return Int(min(Int64(length), offset - lastAppendOffset))
  }

  /// Whether the last line has no terminator, and so may be half written.
  var hasOpenLine: Bool { !hasEndedLine && unterminatedLength > 0 }

  /// Whether some process has the file open for writing, as far as can be told. The kernel refuses
  /// a read lease on such a file.
  var hasWriter: Bool {
    // A writer that opens the file during the lease makes the kernel send us SIGIO.
    Signals.ignore([SIGIO])
    guard shim_fcntl(file.descriptor, F_SETLEASE, F_RDLCK) == 0 else {
      return Errno.last.code == EAGAIN
    }
    _ = shim_fcntl(file.descriptor, F_SETLEASE, F_UNLCK)
    return false
  }

  /// Takes the last line as whole, although it has no terminator.
  func endLine(emit: Emit) {
    decoder.endLine(emit: emit)
    hasEndedLine = true
  }

  /// Decodes what has changed since the last call.
  ///
  /// `countChanges` returns how often the first writer since `endLine` has changed the file, or nil
  /// if that is unknown. It is called only if the bytes cannot tell an append from a rewrite.
  func catchUp(emit: Emit, countChanges: () -> Int?) {
    // One read fetches what is now in the tail's place, and the start of whatever follows.
    var length = 0
    if case .bytes(let count) = file.read(into: &buffer, at: offset - Int64(tail.count)) {
      length = count
    }
    let isTailIntact = buffer[..<length].starts(with: tail)
    if !isTailIntact {
      lastAppendOffset = 0
      rewind(to: 0)
    } else if length == tail.count {
      return
    } else if hasEndedLine {
      // The new bytes are a line of their own if they came in one change, or if they begin a
      // command. Otherwise the line was rewritten, and is read again as a whole.
      let isSingleChange = countChanges() == 1
      let beginsCommand = buffer[tail.count] == UInt8(ascii: "@")
      if isSingleChange || beginsCommand { lastAppendOffset = offset }
      rewind(to: offset - Int64(unterminatedLength))
    }
    readToEnd(emit: emit)
  }

  private func readToEnd(emit: Emit) {
    // The end is fixed first, because a writer that is faster than we are must not keep us here.
    let end = file.status?.size ?? 0
    repeat {
      guard case .bytes(let count) = file.read(into: &buffer, at: offset) else { return }
      decoder.feed(buffer[..<count], emit: emit)
      offset += Int64(count)
      let extendedTail = tail + buffer[..<count].suffix(FileReader.tailLength)
      tail = Array(extendedTail.suffix(FileReader.tailLength))
    } while offset < end
  }

  /// Goes back to an earlier position in the file, and drops any half-read line.
  private func rewind(to start: Int64) {
    tail.removeLast(Int(min(Int64(tail.count), offset - start)))
    offset = start
    hasEndedLine = false
    decoder.dropLine()
  }
}
