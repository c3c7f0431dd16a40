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
    guard let file = File.openOwn(path, O_RDONLY),
      let bytes = file.contents(limit: heading.count + UnsavedBytes.longestLine),
      bytes.starts(with: heading), unlink(path) == 0
    else { return [] }
    return Array(bytes.dropFirst(heading.count))
  }

  func leave(_ start: [UInt8]) {
    guard !start.isEmpty else { return }
    try? File.createPrivate(path).write(all: heading + start.prefix(UnsavedBytes.longestLine))
  }
}
