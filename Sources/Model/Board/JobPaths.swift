/// The files that outlive a job. The paths are absolute.
package struct JobPaths: Equatable, Sendable {
  package var record: String?
  package var timing: String?
  /// Whether the job goes on from the record's last one.
  package var resumes = false
  /// By these two, a record's last job may prove to be another one. The first is that of the title.
  package var edition = Edition()
  /// These come from the command's arguments, which may be secret. So they never go into the record.
  package var inputs = JobInputs()

  package init() {}

  package var isEmpty: Bool { record == nil && timing == nil }
}
