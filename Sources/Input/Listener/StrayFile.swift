import CSystem
import Client
import Formats
import Model
import System

/// A regular file in the FIFO's place. A script's `echo 100 >FIFO` makes one if it comes after the last
/// listener has gone.
struct StrayFile {
  /// A file of more bytes than this is never taken for a script's output.
  private static let sizeLimit = 1 << 20

  private let address: ListenerAddress
  private let status: FileStatus
  private let lines: [UInt8]?

  /// At a path that the user chose, a file counts as stray only if it holds nothing but progress.
  init?(at address: ListenerAddress) {
    guard let status = FileStatus(path: address.fifo, followsLinks: false), status.kind == .regular
    else { return nil }
    self.address = address
    self.status = status
    lines = (try? Path.read(address.fifo, limit: StrayFile.sizeLimit)).map {
      $0 + [UInt8(ascii: "\n")]
    }
    guard address.isDefault || lines.map(StrayFile.areOnlyProgress) == true else { return nil }
  }

  /// Renames the file. Its lines are kept, as a letter, for a listener that goes on with their job.
  func setAside(keepingLines: Bool) {
    guard rename(address.fifo, address.fifo + ".stray") == 0, keepingLines,
      status.owner == geteuid(), let lines
    else { return }
    let savedAt = StateFile.timeOfSaving(at: address)
    address.leaveLetter(linesOfFIFO: lines, age: status.age, after: savedAt)
  }

  private static func areOnlyProgress(_ lines: [UInt8]) -> Bool {
    var hasOtherLine = false
    var decoder = Decoder(isFIFO: true, reportsOtherLines: true)
    decoder.feed(lines[...]) { event in
      if case .log = event { hasOtherLine = true }
    }
    return !hasOtherLine
  }
}
