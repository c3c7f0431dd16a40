import CSystem
import Client
import System

/// The start of a line whose rest is still to come through a FIFO. Between two listeners it lies in a
/// file, so that it goes to whoever reads that FIFO next, and to nobody else.
struct UnfinishedLine {
  private let path: String
  private let fifo: File

  init(of fifo: File, at address: ListenerAddress) {
    path = address.unfinishedLine
    self.fifo = fifo
  }

  /// The file starts with this, because the FIFO may have been replaced by another.
  private var heading: [UInt8] { Array("\(fifo.status?.inode ?? 0) ".utf8) }

  func take() -> [UInt8] {
    guard let file = try? File.open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK),
      file.status?.owner == geteuid(),
      let bytes = file.contents(limit: heading.count + UnsavedBytes.longestLine),
      bytes.starts(with: heading), unlink(path) == 0
    else { return [] }
    return Array(bytes.dropFirst(heading.count))
  }

  func leave(_ start: [UInt8]) {
    guard !start.isEmpty else { return }
    unlink(path)
    let file = try? File.open(path, O_WRONLY | O_CREAT | O_EXCL, mode: ListenerFiles.Mode.ownerOnly)
    try? file?.write(all: heading + start.prefix(UnsavedBytes.longestLine))
  }
}
