import System

/// What a record's later lines need and its earlier ones do not hold. A listener saves this with its board.
package struct RecordNotes: Equatable {
  /// When the job's present attempt began.
  package var startedAt: Seconds
  /// The `@info` rows that have been set or removed since the last line that had any.
  package var newInfo: [InfoRow]

  package init(startedAt: Seconds = 0, newInfo: [InfoRow] = []) {
    self.startedAt = startedAt
    self.newInfo = newInfo
  }
}
