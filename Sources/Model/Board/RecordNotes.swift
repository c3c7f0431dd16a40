import System

/// Where a record stands, apart from what the board says of each row. A successor goes on from this, since
/// the record itself may be a pipe, or on a disk that has not come yet.
package struct RecordNotes: Equatable {
  package var path = ""
  /// Whether the record is kept with `--resume`. A successor knows this by itself.
  package var resumes = false
  /// The whole's attempt, which is 0 between two jobs.
  package var attempt = 0
  package var startedAt: Seconds = 0
  /// Whether the last attempt has had its outcome.
  package var hasOutcome = false
  /// The rows that have a line in this job.
  package var rows: [String] = []
  /// How many attempts a row had in earlier jobs, which have left it on the screen.
  package var formerAttempts = SortedTable<String, Int>()
  /// The `@info` rows that are known to be the job's, and those that have been set or removed since.
  package var info: [InfoRow] = []
  package var newInfo: [InfoRow] = []
  /// The lines that wait for a disk that is full or not there yet.
  package var unwritten: [UInt8] = []

  package init() {}
}

/// The lines of a record that is no longer kept, which still wait for their disk.
package struct OverdueLines: Equatable {
  package let path: String
  package var bytes: [UInt8]

  package init(path: String, bytes: [UInt8]) {
    self.path = path
    self.bytes = bytes
  }
}
