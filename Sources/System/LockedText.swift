import CSystem

/// What a person has typed in answer to a prompt, which may be a secret.
///
/// It lives in one page that is never swapped out, dumped or inherited by a new process, and that
/// is wiped with its last reference. It goes in byte by byte and is sent straight from the page,
/// because strings and arrays leave copies behind.
package final class LockedText {
  /// The most bytes. This is also the most that systemd takes.
  package static let capacity = 2048
  /// This much room is left before the text, for the start of a message.
  private static let headroom = 16
  private static let pageSize = 4096

  private let page: Mapping
  package private(set) var byteCount = 0
  private var isFull = false

  package init() throws(Errno) {
    page = try Mapping.memory(count: LockedText.pageSize)
    // An old kernel or a low limit may refuse these. The prompt must work all the same.
    mlock(page.start, page.count)
    madvise(page.start, page.count, MADV_DONTDUMP)
    madvise(page.start, page.count, MADV_WIPEONFORK)
  }

  /// Copies `bytes`, and wipes them where they lie. Throws EMSGSIZE if they are too many.
  package convenience init(wiping bytes: ArraySlice<UInt8>) throws(Errno) {
    defer {
      bytes.withUnsafeBytes { source in
        guard let start = UnsafeMutableRawPointer(mutating: source.baseAddress) else { return }
        explicit_bzero(start, source.count)
      }
    }
    guard bytes.count <= LockedText.capacity else { throw Errno(EMSGSIZE) }
    try self.init()
    for byte in bytes { append(byte) }
  }

  deinit { explicit_bzero(page.start, page.count) }

  private var start: UnsafeMutableRawPointer { page.start + LockedText.headroom }

  package var bytes: UnsafeRawBufferPointer {
    UnsafeRawBufferPointer(start: start, count: byteCount)
  }

  /// The text for libc. All of the page after it is zero.
  var terminated: UnsafePointer<CChar> { UnsafePointer(start.assumingMemoryBound(to: CChar.self)) }

  package var characterCount: Int { bytes.count { !UTF8.isContinuation($0) } }

  /// Adds one byte of UTF-8. A character for which there may be no room is left out whole.
  package func append(_ byte: UInt8) {
    let longestCharacter = 4
    let wantedRoom = UTF8.isASCII(byte) || UTF8.isContinuation(byte) ? 1 : longestCharacter
    if byteCount + wantedRoom > LockedText.capacity { isFull = true }
    guard !isFull else { return }
    start.storeBytes(of: byte, toByteOffset: byteCount, as: UInt8.self)
    byteCount += 1
  }

  package func removeLastCharacter() {
    let last = bytes.lastIndex { !UTF8.isContinuation($0) }
    keep(last ?? 0)
  }

  package func removeAll() { keep(0) }

  private func keep(_ count: Int) {
    explicit_bzero(start + count, byteCount - count)
    byteCount = count
    isFull = false
  }

  /// Sends `head` and the text as one message. Returns whether the socket took all of it.
  @discardableResult
  package func send(after head: [UInt8], on socket: File) -> Bool {
    let head = Array(head.suffix(LockedText.headroom))
    let message = start - head.count
    message.copyMemory(from: head, byteCount: head.count)
    let count = head.count + byteCount
    return CSystem.send(socket.descriptor, message, count, Int32(MSG_NOSIGNAL)) == count
  }

  /// Writes the text, and waits for the reader if need be.
  package func write(to file: File) throws(Errno) {
    var written = 0
    while written < byteCount {
      _ = file.wait(for: .writing, atMost: .infinity)
      written += try systemCall {
        CSystem.write(file.descriptor, start + written, byteCount - written)
      }
    }
  }
}
