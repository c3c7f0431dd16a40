import CSystem
import Client
import Model
import System

/// A listener's FIFO and socket in the file system.
package struct ListenerFiles {
  /// Permissions and their masks, as `chmod` and `umask` take them.
  package enum Mode {
    /// The owner may write to the folder, and everyone may read and search it.
    static let folder: UInt32 = 0o755
    /// The owner alone may use the folder.
    static let secludedFolder: UInt32 = 0o700
    /// The group may reach the files in it too.
    static let secludedFolderOfGroup: UInt32 = 0o710
    /// The owner alone may read and write.
    package static let ownerOnly: UInt32 = 0o600
    /// The owner and the group may read and write.
    package static let ownerAndGroup: UInt32 = 0o660
    /// The mask under which a new file gets at most `ownerOnly`.
    static let ownerOnlyMask: UInt32 = 0o177
  }

  static let patienceForLock: Seconds = 0.5
  /// The user ID that makes `lchown` leave the owner as it is.
  static let unchangedOwner = UInt32.max

  package let place: ListenerPlace
  /// The folder is held open, because its path stops working when switch_root moves /run.
  let folder: File
  let fifoName: String
  let socket: File
  /// This is nil unless the listener may have a successor.
  private(set) var stateFile: StateFile?
  let starter = Starter()
  private let socketName: String

  /// Makes the FIFO and the socket, or takes over those that an earlier listener left. Throws if
  /// another listener is still using them.
  package init(_ place: ListenerPlace) throws(Failure) {
    let address = place.address
    let groupID = try place.group.map { name throws(Failure) in try Accounts.group(name) }
    let path = Path.folder(of: address.fifo)
    if mkdir(path, Mode.folder) != 0, case let cause = Errno.last, !Path.exists(path) {
      throw Failure("cannot make the folder \(path)", cause)
    }
    let folder = try attempt("use the folder \(path)", File.open(path, O_RDONLY | O_DIRECTORY))
    self.place = place
    self.folder = folder
    fifoName = Path.name(of: address.fifo)
    socketName = Path.name(of: address.socket)

    // Two listeners that start at once must not both find the place free.
    _ = folder.lock(within: ListenerFiles.patienceForLock)
    defer { folder.unlock() }
    // A script that still has the FIFO open belongs to the state that its listener has left.
    let inheritsState = place.kind == .lasting && Mailbox(path: address.mailbox).exists
    let interlude = inheritsState ? Interlude(at: address) : nil
    let stray = StrayFile(at: address)
    stray?.setAside()
    if inheritsState && !Path.exists(address.fifo) { rename(address.parkedFIFO, address.fifo) }
    var hasFIFO = try ListenerFiles.isLeftOver(address.fifo, .fifo)
    try ListenerFiles.removeDeadSocket(at: address)
    if hasFIFO && !inheritsState && FIFORelay.cutOff(at: address) { hasFIFO = false }

    let previousMask = umask(Mode.ownerOnlyMask)
    defer { umask(previousMask) }
    socket = try attempt("make the socket \(address.socket)", Socket.listen(at: address.socket))
    do throws(Failure) {
      if !hasFIFO {
        try attempt(
          "make the FIFO \(address.fifo)", systemCall { mkfifo(address.fifo, Mode.ownerOnly) })
        Path.markAsUnwritten(address.fifo)
      }
      try ListenerFiles.setRights(
        of: address.fifo, group: groupID, modeWithoutGroup: place.fifoMode)
      try ListenerFiles.setRights(
        of: address.socket, group: groupID, modeWithoutGroup: Mode.ownerOnly)
    } catch {
      remove()
      throw error
    }
    // A client may still be at work on the predecessor's files. No other will be, now that the socket is up.
    if address.hasOwnGuest { _ = Mailbox(path: address.mailbox).takeTurn() }
    if place.kind == .lasting {
      stateFile = StateFile(at: place, in: folder, group: groupID)
      interlude?.end()
      HeldFailure(at: address).handOver()
      stray?.passOnFailure(jobGoesOn: interlude?.hasRunningScript ?? inheritsState)
    } else {
      // This listener's job is newer than any that a later one could find here.
      address.removeLeftovers()
    }
  }

  /// Makes or removes the file that tells clients of the record that is kept.
  func put(_ sign: RecordSign?) {
    let name = Path.name(of: place.address.recordSign)
    unlinkat(folder.descriptor, name, 0)
    guard let sign else { return }
    try? File.createPrivate(name, in: folder).write(all: sign.bytes)
  }

  /// Removes a socket that an earlier listener left. Throws if that listener is still alive.
  private static func removeDeadSocket(at address: ListenerAddress) throws(Failure) {
    guard try isLeftOver(address.socket, .socket) else { return }
    if address.hasListener {
      throw Failure("another vitrine is already listening on \(address.fifo)")
    }
    unlink(address.socket)
  }

  private static func setRights(
    of path: String, group: UInt32?, modeWithoutGroup: UInt32
  ) throws(Failure) {
    guard let group else {
      chmod(path, modeWithoutGroup)
      return
    }
    try attempt("give \(path) to the group", systemCall { lchown(path, unchangedOwner, group) })
    chmod(path, Mode.ownerAndGroup)
  }

  /// Returns true if a file of this kind and of our own user is at `path`, as an earlier listener
  /// would leave it, and false if nothing is there. Throws if anything else is there.
  private static func isLeftOver(_ path: String, _ kind: FileStatus.Kind) throws(Failure) -> Bool {
    guard let status = FileStatus(path: path, followsLinks: false) else { return false }
    if status.kind == .link {
      throw Failure("\(path) is a symbolic link; remove it, or choose another --fifo")
    }
    if status.owner != geteuid() {
      throw Failure("\(path) belongs to another user; choose another --fifo")
    }
    if status.kind != kind {
      throw Failure("\(path) exists and is not a \(kind == .fifo ? "FIFO" : "socket")")
    }
    return true
  }

  /// Whether `address` still leads to these files.
  func areAt(_ address: ListenerAddress) -> Bool {
    guard let found = FileStatus(path: address.fifo),
      let ours = FileStatus(path: fifoName, in: folder)
    else { return false }
    return found.isSameFile(as: ours)
  }

  /// The FIFO stays with the state, for a `FIFORelay` to look after.
  func remove(leavingState: Bool = false) {
    // A run's record goes on without the listener.
    if !leavingState || !place.address.hasOwnGuest { put(nil) }
    // Once the socket has gone, a successor may start, and the other files would be its own.
    if !leavingState { stateFile?.remove() }
    let leavesFIFO = leavingState && stateFile != nil && areAt(place.address)
    if !leavesFIFO { unlinkat(folder.descriptor, fifoName, 0) }
    unlinkat(folder.descriptor, socketName, 0)
    if place.kind == .secluded { rmdir(Path.folder(of: place.address.fifo)) }
  }
}
