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
    let hasOtherLine = lines == nil || hasEvent { if case .log = $0 { true } else { false } }
    guard address.isDefault || !hasOtherLine else { return nil }
  }

  func setAside() { rename(address.fifo, address.fifo + ".stray") }

  /// Each `echo` has replaced the one before, so what is left proves no success. A failure holds all the
  /// same, and is kept for a listener that may go on with its job.
  func passOnFailure(jobGoesOn: Bool) {
    guard status.owner == geteuid(), let lines, hasEvent(where: { $0.isFailure }) else { return }
    guard jobGoesOn || Interlude.mayBeSameJob(silentFor: status.age) else {
      return warn(
        "\(address.fifo).stray has a failure from before this listener, which is not shown")
    }
    let savedAt = StateFile.timeOfSaving(at: address)
    address.leaveLetter(linesOfFIFO: lines, age: status.age, after: savedAt)
  }

  private func hasEvent(where isWanted: @escaping (Event) -> Bool) -> Bool {
    var isFound = false
    var decoder = Decoder(isFIFO: true, reportsOtherLines: true)
    decoder.feed((lines ?? [])[...]) { isFound = isFound || isWanted($0) }
    return isFound
  }
}
