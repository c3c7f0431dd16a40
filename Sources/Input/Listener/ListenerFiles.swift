import CSystem
import Client
import Formats
import Model
import System

/// A listener's FIFO and socket in the file system.
package struct ListenerFiles {
  /// Held open, since the path stops working when switch_root moves /run.
  let folder: File
  let fifoName: String
  let socket: File
  private let socketName: String

  package init(_ address: ListenerAddress, group: String?, fifoMode: UInt32 = 0o600) throws(Failure)
  {
    let groupID = try group.map { name throws(Failure) in try ListenerFiles.groupID(name) }
    let path = Path.folder(of: address.fifo)
    mkdir(path, 0o755)
    let folder = try attempt("use the folder \(path)", File.open(path, O_RDONLY | O_DIRECTORY))
    self.folder = folder
    fifoName = Path.name(of: address.fifo)
    socketName = Path.name(of: address.socket)

    // Two that start at once must not both find the place free.
    for _ in 0..<100 where flock(folder.descriptor, LOCK_EX | LOCK_NB) != 0 { sleep(for: 0.005) }
    defer { flock(folder.descriptor, LOCK_UN) }
    ListenerFiles.setStrayFileAside(at: address)
    let hasFIFO = try ListenerFiles.isOurs(address.fifo, .fifo)
    if try ListenerFiles.isOurs(address.socket, .socket) {
      var isAlive = true
      do { _ = try Socket.connect(to: address.socket, .packets) } catch {
        isAlive = error.code == EAGAIN
      }
      if isAlive { throw Failure("another vitrine is already listening on \(address.fifo)") }
      unlink(address.socket)
    }

    let previousMask = umask(0o177)
    defer { umask(previousMask) }
    socket = try attempt("make the socket \(address.socket)", Socket.listen(at: address.socket))
    do throws(Failure) {
      if !hasFIFO {
        try attempt("make the FIFO \(address.fifo)", systemCall { mkfifo(address.fifo, 0o600) })
      }
      for (file, mode) in [(address.fifo, fifoMode), (address.socket, 0o600)] {
        if let groupID {
          try attempt("give \(file) to the group", systemCall { lchown(file, .max, groupID) })
        }
        chmod(file, groupID == nil ? mode : 0o660)
      }
    } catch {
      remove()
      throw error
    }
  }

  /// A script's `echo 100 >FIFO` that comes after the last listener has gone makes a plain file.
  private static func setStrayFileAside(at address: ListenerAddress) {
    let status = FileStatus(path: address.fifo, followsLinks: false)
    guard status?.kind == .regular, address.isDefault || holdsOnlyProgress(address.fifo) else {
      return
    }
    rename(address.fifo, address.fifo + ".stray")
  }

  private static func holdsOnlyProgress(_ path: String) -> Bool {
    guard let bytes = try? Path.read(path, limit: 1 << 20) else { return false }
    var hasOtherLine = false
    var decoder = Decoder(isFIFO: true, reportsOtherLines: true)
    decoder.feed((bytes + [UInt8(ascii: "\n")])[...]) { event in
      if case .log = event { hasOtherLine = true }
    }
    return !hasOtherLine
  }

  /// False where nothing is there. Throws for anything that an earlier listener did not leave.
  private static func isOurs(_ path: String, _ kind: FileStatus.Kind) throws(Failure) -> Bool {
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

  /// Read from the file, because the static build has no name service.
  private static func groupID(_ name: String) throws(Failure) -> UInt32 {
    let entry = Path.text(of: "/etc/group").fields(separatedBy: "\n").first {
      $0.starts(withText: name + ":")
    }
    let number = entry?.cut(at: ":")?.after.cut(at: ":")?.after.cut(at: ":")?.before
    guard let id = UInt32(number ?? name) else { throw Failure("there is no group '\(name)'") }
    return id
  }

  func remove() {
    unlinkat(folder.descriptor, fifoName, 0)
    unlinkat(folder.descriptor, socketName, 0)
  }
}
