import Model
import System

/// How one start of a command with `--resume` stands to the job that its record ends in.
///
/// A script does its rows again if its inputs have changed. If they change at each boot and the script reboots,
/// it would do so for ever. To skip the rows could be a lie, so such a loop ends in a failure that says why.
package struct Restart {
  /// A job of several halves may have another command after each reboot, but it gets further each time.
  private static let mostRepeats = 1
  /// Starts that lie further apart are taken for updates of their own.
  private static let longestReboot: Seconds = 900

  /// The command's inputs, with what the next start must know of this one.
  package private(set) var inputs: JobInputs
  package private(set) var warning: String?
  /// Why the command must not start, or nil if it may.
  package private(set) var refusal: String?

  /// `names` are those of the command's stamps, in words for the user.
  package init(record: String, inputs own: JobInputs, names: [String]) {
    inputs = own
    guard let job = try? RecordedJob.last(in: record), !job.finishedRows.isEmpty,
      let earlier = try? InputsFile(beside: record)?.read()
    else { return }
    var start = JobInputs.Start(boot: Boot.id, finished: job.finishedRows, edition: job.edition)
    var changes = names.filter { earlier.hasOtherStamp(of: $0, than: own) }
    if changes.isEmpty && earlier.differs(from: own) { changes = ["the command"] }
    if !changes.isEmpty {
      warning = "finished rows do not count after a change in " + Restart.list(changes)
    }
    // A title that the script sends can make it start afresh too, which shows only in the record.
    if changes.isEmpty && earlier.start?.edition != start.edition { changes = ["the title"] }
    if let last = earlier.start, last.boot != start.boot, last.finished == start.finished,
      !changes.isEmpty, !job.hasTrouble,
      FileStatus(path: record)?.age ?? .infinity < Restart.longestReboot
    {
      start.repeats = last.repeats + 1
    }
    if start.repeats > Restart.mostRepeats {
      refusal = "cannot resume, because each reboot brings a change in " + Restart.list(changes)
      warning = nil
      start.repeats = 0
    }
    inputs.start = start
  }

  private static func list(_ names: [String]) -> String {
    names.joined(separator: ", ").displayable().abridged()
  }
}
