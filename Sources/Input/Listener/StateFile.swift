import CSystem
import Client
import Model
import System
import Wire

/// The files that a listener leaves for its successor: what it knows, and the `Mailbox`. Nothing
/// that goes wrong with them stops the listener.
struct StateFile {
  /// No state is as large as this.
  static let sizeLimit = 16 << 20

  var mailbox: Mailbox
  private let folder: File
  private let path: String
  private let name: String
  private let mailboxName: String
  private let place: ListenerPlace
  private let group: UInt32?
  private var saved = SavedBoard(boot: Boot.id)
  private var savedRecords = SavedRecords()
  private var savedReporters = Reporters()

  /// Makes the mailbox, unless a predecessor has left one.
  init(at place: ListenerPlace, in folder: File, group: UInt32?) {
    self.place = place
    self.folder = folder
    self.group = group
    path = place.address.state
    name = Path.name(of: path)
    mailboxName = Path.name(of: place.address.mailbox)
    mailbox = Mailbox(path: mailboxName, in: folder)
    // Letters are requests, so whoever may not use the socket may leave none.
    let mode = group == nil ? ListenerFiles.Mode.ownerOnly : ListenerFiles.Mode.ownerAndGroup
    if let file = openOwn(mailboxName, O_RDONLY) {
      setRights(of: file, mode: mode)
    } else {
      _ = try? create(mailboxName, mode: mode)
    }
  }

  static func timeOfSaving(at address: ListenerAddress) -> Seconds {
    SavedBoard.time(of: (try? Path.read(address.state, limit: sizeLimit)) ?? [])
  }

  private var draftName: String { Path.name(of: place.address.draftOfState) }
  private var pathsName: String { Path.name(of: place.address.guestPaths) }
  private var notesName: String { Path.name(of: place.address.recordNotes) }
  private var reportersName: String { Path.name(of: place.address.reporters) }
  private var sharedMode: UInt32 {
    group == nil ? place.fifoMode : ListenerFiles.Mode.ownerAndGroup
  }

  var writersOfLetters: Senders { openOwn(mailboxName, O_RDONLY).map(Senders.init) ?? Senders() }

  /// Returns `fresh` with all that a predecessor has saved.
  mutating func restore(onto fresh: Board) -> Board {
    guard let bytes = openOwn(name, O_RDONLY)?.contents(limit: StateFile.sizeLimit) else {
      unlinkat(folder.descriptor, notesName, 0)
      return fresh
    }
    savedRecords = readPrivate(notesName) { SavedRecords(from: &$0) } ?? SavedRecords()
    var board = saved.board(from: bytes, onto: fresh, at: monotonicTime())
    mailbox.skip(to: saved.bookmark)
    board.recordNotes = savedRecords.notes
    board.overdueLines = savedRecords.overdue
    guard let job = board.guest?.job else { return board }
    let paths = readPrivate(pathsName) { $0.integer() == job.number ? JobPaths(from: &$0) : nil }
    if let paths { board.guest = (job, paths) }
    return board
  }

  /// These files say what the listener writes where, with its own rights. So nobody else may have made them.
  private func readPrivate<Content>(_ name: String, _ read: (inout WireReader) -> Content?)
    -> Content?
  {
    guard let file = openOwn(name, O_RDONLY), file.status?.mode == ListenerFiles.Mode.ownerOnly,
      let bytes = file.contents(limit: StateFile.sizeLimit)
    else { return nil }
    var wire = WireReader(bytes[...])
    let content = read(&wire)
    return wire.isIntact ? content : nil
  }

  private mutating func save(_ records: SavedRecords) throws(Errno) {
    guard records != savedRecords else { return }
    savedRecords = records
    guard !records.isEmpty else {
      unlinkat(folder.descriptor, notesName, 0)
      return
    }
    var wire = WireWriter()
    records.write(to: &wire)
    try replace(notesName, with: wire.bytes, mode: ListenerFiles.Mode.ownerOnly)
  }

  private func savePaths(of guest: (job: JobID, paths: JobPaths)) throws(Errno) {
    var wire = WireWriter()
    wire.integer(guest.job.number)
    guest.paths.write(to: &wire)
    try replace(pathsName, with: wire.bytes, mode: ListenerFiles.Mode.ownerOnly)
  }

  /// Brings the file up to date. It is not flushed, because it need not outlive the kernel.
  mutating func save(_ board: inout Board, at now: Seconds) {
    if mailbox.bookmark.bytes > 0 && mailbox.bookmark != saved.bookmark {
      saved.bookmark = mailbox.bookmark
      board.unsaved = .all
    }
    do throws(Errno) {
      if board.recordNotes != nil || !board.overdueLines.isEmpty || !savedRecords.isEmpty {
        try save(SavedRecords(of: board))
      }
      switch saved.takePiece(of: &board, at: now) {
      case .addition(let bytes):
        if (try? openOwn(name, O_WRONLY | O_APPEND)?.write(some: bytes[...])) == bytes.count {
          break
        }
        board.unsaved = .all
        save(&board, at: now)
      case .replacement(let bytes):
        // A saved board never names a guest whose paths are missing.
        if let guest = board.guest { try savePaths(of: guest) }
        try replace(name, with: bytes, mode: sharedMode)
        if board.guest == nil { unlinkat(folder.descriptor, pathsName, 0) }
      case nil: break
      }
    } catch {
      // An old state would mislead a successor more than none does.
      for name in [name, draftName] { unlinkat(folder.descriptor, name, 0) }
      warnOnce(Failure("cannot keep the state in \(path)", error).message)
    }
  }

  /// Returns the reporters that a predecessor has known.
  mutating func restoreReporters() -> Reporters {
    savedReporters = Reporters(at: place.address)
    var reporters = savedReporters
    reporters.areWaitedFor = false
    return reporters
  }

  /// Returns whether the file is up to date.
  @discardableResult
  mutating func save(_ reporters: Reporters) -> Bool {
    guard reporters != savedReporters else { return true }
    savedReporters = reporters
    return (try? replace(reportersName, with: reporters.bytes, mode: sharedMode)) != nil
  }

  private func replace(_ name: String, with bytes: [UInt8], mode: UInt32) throws(Errno) {
    try create(draftName, mode: mode).write(all: bytes)
    try systemCall { renameat(folder.descriptor, draftName, folder.descriptor, name) }
  }

  func remove() {
    for path in place.address.inheritance { unlinkat(folder.descriptor, Path.name(of: path), 0) }
  }

  private func openOwn(_ name: String, _ access: Int32) -> File? {
    File.openOwn(name, access, in: folder)
  }

  private func create(_ name: String, mode: UInt32) throws(Errno) -> File {
    let file = try File.createPrivate(name, in: folder)
    setRights(of: file, mode: mode)
    return file
  }

  private func setRights(of file: File, mode: UInt32) {
    if let group { _ = fchown(file.descriptor, ListenerFiles.unchangedOwner, group) }
    fchmod(file.descriptor, mode)
  }
}
