import Model

/// The bytes of one line, in memory that never moves. Thus a `Cursor` over them cannot be left
/// pointing at freed memory when the line changes.
final class LineBuffer {
  private let start = UnsafeMutablePointer<UInt8>.allocate(capacity: Limits.lineBytes)
  private(set) var count = 0

  deinit { start.deallocate() }

  var cursor: Cursor { Cursor(UnsafeBufferPointer(start: start, count: count)) }
  /// How many more bytes the line can take.
  var room: Int { Limits.lineBytes - count }

  /// Appends as many of the bytes as there is room for, and returns that number.
  func append(_ bytes: UnsafeBufferPointer<UInt8>) -> Int {
    guard let source = bytes.baseAddress else { return 0 }
    let keptCount = min(bytes.count, room)
    UnsafeMutableRawPointer(start + count).copyMemory(from: source, byteCount: keptCount)
    count += keptCount
    return keptCount
  }

  /// Returns false if the line is full.
  func append(_ byte: UInt8) -> Bool {
    guard room > 0 else { return false }
    start[count] = byte
    count += 1
    return true
  }

  func removeLast() { count = max(0, count - 1) }
  func removeAll() { count = 0 }

  func removeFirst(_ wantedCount: Int) {
    let removedCount = min(wantedCount, count)
    count -= removedCount
    UnsafeMutableRawPointer(start).copyMemory(from: start + removedCount, byteCount: count)
  }
}
