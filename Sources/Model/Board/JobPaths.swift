/// The files that outlive a job. The paths are absolute.
package struct JobPaths: Equatable, Sendable {
  package var record: String?
  package var timing: String?
  /// Whether the job goes on from the record's last one.
  package var resumes = false
  /// The version numbers in the job's command, which the record's last job must not contradict.
  package var versions: [String] = []

  package init() {}

  package var isEmpty: Bool { record == nil && timing == nil }
}
