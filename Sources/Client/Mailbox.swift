import CSystem
import Model
import System
import Wire

/// The file beside a listener's FIFO that bridges the time between that listener and its successor.
///
/// A client that cannot deliver its requests leaves them here as a `Letter`. And each feeder holds a
/// lock on the byte whose offset is its ID, which the kernel drops when the feeder dies. So a
/// successor can tell a run that will reconnect from one that has vanished, in any PID namespace.
///
/// A listener makes the file, and removes it when it ends with nothing to pass on. Nobody keeps it
/// open for writing, since its file system could not be made read-only then.
package struct Mailbox {
  /// A mailbox of this many bytes takes no more letters.
  static let capacity = 4 << 20
  /// How long to wait for another process that is using the mailbox.
  private static let patience: Seconds = 0.05

  private let path: String
  private let folder: File?
  package private(set) var bookmark = Bookmark()

  /// `path` is relative to `folder`, if one is given.
  package init(path: String, in folder: File? = nil) {
    self.path = path
    self.folder = folder
  }

  private var status: FileStatus? { FileStatus(path: path, in: folder, followsLinks: false) }

  package func open(_ access: Int32) -> File? {
    guard exists else { return nil }
    return try? File.open(path, access | O_NOFOLLOW | O_NONBLOCK, in: folder)
  }

  package var exists: Bool { status?.kind == .regular }

  package var isCrowded: Bool { status?.size ?? 0 > Mailbox.capacity / 2 }

  // MARK: The client's side

  /// Shows that this feeder lives, for as long as the file that is returned stays open.
  package func signIn(as id: JobID) -> File? {
    guard let file = open(O_RDONLY), shim_lock_byte(file.descriptor, id.number) == 0 else {
      return nil
    }
    return file
  }

  /// Returns whether the letter is in the mailbox.
  @discardableResult
  package func leave(_ requests: [Request]) -> Bool {
    guard let file = open(O_WRONLY | O_APPEND), file.lock(within: Mailbox.patience) else {
      return false
    }
    defer { file.unlock() }
    let letter = Letter.bytes(of: requests)
    guard let size = file.status?.size, size + Int64(letter.count) <= Mailbox.capacity else {
      return false
    }
    if (try? file.write(some: letter[...])) == letter.count { return true }
    // Half a letter would hide all later ones.
    _ = ftruncate(file.descriptor, off_t(size))
    return false
  }

  // MARK: The listener's side

  /// Waits until nobody else works on the files that a listener has left. The turn lasts until the file that
  /// is returned is closed. Returns nil if it does not come in time.
  package func takeTurn() -> File? {
    guard let file = open(O_RDWR) else { return nil }
    var hasTurn = false
    _ = keepTrying(within: ListenerAddress.longestWaitForRecord) {
      // No feeder has the ID 0.
      hasTurn = shim_lock_byte_alone(file.descriptor, 0) == 0
      return hasTurn || Errno.last.code != EAGAIN
    }
    return hasTurn ? file : nil
  }

  /// Those of these feeders that no longer live.
  package func departed(among feeders: [JobID]) -> [JobID] {
    guard let file = open(O_RDONLY) else { return feeders }
    return feeders.filter { shim_is_byte_locked(file.descriptor, $0.number) == 0 }
  }

  /// Passes over the letters that a predecessor has taken in, if they are still there.
  package mutating func skip(to earlier: Bookmark) {
    guard earlier.bytes > 0, let file = open(O_RDONLY), earlier.bytes <= file.status?.size ?? 0,
      Mailbox.bookmark(at: earlier.bytes, in: file) == earlier
    else { return }
    bookmark = earlier
  }

  /// Returns the packets of each new letter. The letters stay until `removeReadLetters`, because the listener
  /// may be killed before it has saved what they say.
  package mutating func readLetters() -> [[ArraySlice<UInt8>]] {
    guard status?.size ?? 0 > bookmark.bytes, let file = openForListener() else { return [] }
    defer { file.unlock() }
    let size = file.status?.size ?? 0
    let count = Int(clamping: size - bookmark.bytes).clamped(to: 0...Mailbox.capacity)
    let new = file.bytes(at: bookmark.bytes, atMost: count)
    bookmark = Mailbox.bookmark(at: size, in: file)
    return Letter.all(in: new)
  }

  /// Empties the mailbox, unless another letter has come.
  package mutating func removeReadLetters() {
    guard bookmark.bytes > 0, let file = openForListener() else { return }
    defer { file.unlock() }
    if file.status?.size ?? 0 <= bookmark.bytes && ftruncate(file.descriptor, 0) == 0 {
      bookmark = Bookmark()
    }
  }

  /// Goes on without the lock if need be, because a client may have been stopped with that in its hand.
  private func openForListener() -> File? {
    let file = open(O_RDWR)
    _ = file?.lock(within: Mailbox.patience)
    return file
  }

  /// No two mailboxes start alike, because each letter's greeting has its time.
  private static func bookmark(at bytes: Int64, in file: File) -> Bookmark {
    var bookmark = Bookmark()
    bookmark.bytes = bytes
    bookmark.start = checksum(of: file.bytes(at: 0, atMost: Int(min(bytes, 4096))))
    return bookmark
  }
}

extension ListenerAddress {
  /// Leaves requests that no listener has confirmed for the next one, if one is expected. Returns
  /// whether it did.
  @discardableResult
  package func leaveLetter(_ requests: [Request]) -> Bool {
    waitForRelay()
    return expectsListener && post(requests)
  }

  /// Lets what has been written to the FIFO so far reach the mailbox first, so that the letters are in order.
  private func waitForRelay() {
    let patience: Seconds = 0.25
    guard FileStatus(path: fifo)?.kind == .fifo, isDeserted,
      let file = try? File.open(fifo, O_WRONLY | O_NONBLOCK)
    else { return }
    var waiting: Int32 = 0
    _ = keepTrying(within: patience) { !file.control(FIONREAD, &waiting) || waiting == 0 }
    // The relay holds this lock from reading lines until it has left them.
    whileFolderIsLocked(within: patience) {}
  }

  /// Leaves a letter at once, if there is a mailbox.
  package func post(_ requests: [Request]) -> Bool {
    guard Mailbox(path: mailbox).leave(requests) else { return false }
    // A successor may have started just now. It looks for letters whenever a client connects.
    _ = try? ListenerConnection(self)
    return true
  }

  /// Obeys `@quit` for a listener that has gone. Returns false if the record of a run that is under way must
  /// outlast that.
  @discardableResult
  package func dismissSuccessor() -> Bool {
    guard !hasOwnGuest else { return false }
    removeLeftovers()
    return true
  }

  /// Removes what a listener that is no longer up has left for a successor.
  package func removeLeftovers() {
    HeldFailure(at: self).drop()
    guard Mailbox(path: mailbox).exists else { return }
    for path in inheritance { unlink(path) }
  }
}
