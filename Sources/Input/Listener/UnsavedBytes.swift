import CSystem
import System

/// What a listener has read from its FIFO, for as long as that is not in the saved state.
///
/// The kernel reads straight into memory that the listener's children share. So whenever the listener
/// is killed, each byte is in the FIFO, here or in the state. The memory starts with the time of the last
/// read and the positions of the first byte and of the end. It holds only zeros after that end.
final class UnsavedBytes {
  /// This is several times what a pipe holds. Only the pages that are used take memory.
  private static let capacity = 256 << 10
  private static let headSize = MemoryLayout<Seconds>.size + 2 * MemoryLayout<Int>.size
  /// The decoder cuts a line off long before this.
  static let longestLine = 16 << 10

  private let memory: Mapping

  init() throws(Errno) {
    memory = try Mapping.sharedWithChildren(count: UnsavedBytes.capacity)
    start = UnsavedBytes.headSize
    end = UnsavedBytes.headSize
  }

  private var positions: UnsafeMutablePointer<Int> {
    (memory.start + MemoryLayout<Seconds>.size).assumingMemoryBound(to: Int.self)
  }
  private var start: Int {
    get { positions[0] }
    set { shim_store_in_order(positions, newValue) }
  }
  private var end: Int {
    get { positions[1] }
    set { shim_store_in_order(positions + 1, newValue) }
  }

  /// Reads as `File.read` does, and keeps the bytes.
  @_optimize(speed)
  func read(_ fifo: File, into buffer: inout [UInt8], at now: Seconds) -> File.ReadResult {
    memory.start.storeBytes(of: now, as: Seconds.self)
    // The last byte is left for `endLine`.
    if end + buffer.count >= memory.count { forgetWholeLines() }
    let count = CSystem.read(fifo.descriptor, memory.start + end, buffer.count)
    guard count > 0 else { return count < 0 && Errno.last.meansTryAgain ? .nothingYet : .end }
    memcpy(&buffer, memory.start + end, count)
    end += count
    return .bytes(count)
  }

  /// Notes that the last line is whole, because its writer has gone.
  @_optimize(speed)
  func endLine() {
    guard end > start, !UnsavedBytes.endsLine(memory.bytes[end - 1]) else { return }
    append([UInt8(ascii: "\n")])
  }

  func append(_ bytes: ArraySlice<UInt8>) {
    for byte in bytes.prefix(memory.count - end) {
      memory.start.storeBytes(of: byte, toByteOffset: end, as: UInt8.self)
      end += 1
    }
  }

  /// Call this when the state has been saved.
  @_optimize(speed)
  func forgetWholeLines() {
    let used = end
    var lineStart = used
    while lineStart > start && !UnsavedBytes.endsLine(memory.bytes[lineStart - 1]) {
      lineStart -= 1
    }
    let kept = min(used - lineStart, UnsavedBytes.longestLine)
    guard kept < used - start else { return }
    // A kill between these steps must not find half a line.
    start = memory.count
    let first = UnsavedBytes.headSize
    memmove(memory.start + first, memory.start + lineStart, kept)
    memset(memory.start + first + kept, 0, used - first - kept)
    end = first + kept
    start = first
  }

  /// What is missing from a state that was last saved at `time`, once the listener has gone.
  func missing(fromStateOf time: Seconds) -> [UInt8] {
    // It may have had no time to forget what it had saved, or to note the end of its last read.
    if time > memory.start.load(as: Seconds.self) { forgetWholeLines() }
    let last = max(end, memory.bytes.lastIndex { $0 != 0 }.map { $0 + 1 } ?? 0)
    return Array(memory.bytes[min(start, last)..<last])
  }

  static func endsLine(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") || byte == 0
  }
}
