extension Vitrine {
  /// One row of the checklist, which ``Vitrine/plan(_:_:weight:)`` adds. Rows may run at once.
  public struct Row: Sendable {
    /// The row's name in scripts and in `vitrine status`.
    public let id: String
    let connection: Connection

    /// Says how far this row is, from 0 to 1. After a failure, this runs the row again.
    public func progress(_ share: Double, _ message: String? = nil) {
      connection.report(share: share, message, inRow: id)
    }

    /// Sets what this row says it is doing.
    public func message(_ text: String) { connection.report(.message, text, inRow: id) }

    /// Shows that this row is at work, and that its progress is not known.
    public func busy(_ message: String? = nil) { connection.report(.busy, message, inRow: id) }

    /// Marks this row as done. The whole is done only at ``Vitrine/done(_:)``.
    public func done(_ message: String? = nil) { connection.report(.done, message, inRow: id) }

    /// Marks this row as failed, until it is run again or skipped.
    public func fail(_ cause: String? = nil) { connection.report(.fail, cause, inRow: id) }

    /// Marks this row as skipped. It then counts in full.
    public func skip(_ reason: String? = nil) { connection.report(.skip, reason, inRow: id) }
  }
}
