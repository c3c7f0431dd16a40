/// The files that outlive a job. The paths are absolute.
package struct JobPaths: Equatable, Sendable {
  package var record: String?
  package var timing: String?
  /// Whether the job goes on from the record's last one.
  package var resumes = false
  /// By this, a record's last job may prove to be another one.
  package var edition = Edition()

  package init() {}

  package var isEmpty: Bool { record == nil && timing == nil }
}
