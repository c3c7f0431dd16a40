import CSystem
import System

/// What a listener tells its clients of the record that it keeps, in a file beside its FIFO.
package struct RecordSign: Equatable {
  package let record: String
  /// The job's attempt that is under way, or else the one that comes.
  package let attempt: Int

  package init(record: String, attempt: Int) {
    self.record = record
    self.attempt = attempt
  }

  package var bytes: [UInt8] { Array("\(attempt) \(record)".utf8) }

  /// Returns the sign of a record that is kept for this process's user, and when it was put up.
  package static func find(at address: ListenerAddress) -> (sign: RecordSign, time: Seconds)? {
    guard let file = File.openOwn(address.recordSign, O_RDONLY),
      let time = file.status.map({ monotonicTime() - $0.age }),
      Path.exists(address.socket) || address.hasOwnGuest,
      let (number, record) = String(bytes: file.contents(limit: 2 * Int(PATH_MAX)) ?? []).cut(
        at: " "),
      let attempt = Int(number)
    else { return nil }
    return (RecordSign(record: record, attempt: attempt), time)
  }
}
