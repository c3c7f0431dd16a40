import Model
import System

/// How one start of a command with `--resume` stands to the job that its record ends in.
///
/// A script does its rows again if its inputs have changed. If they change at each boot and the script reboots,
/// it would do so for ever. To skip the rows could be a lie, so such a loop ends in a failure that says why.
package enum Rerun {
  package enum Decision {
    /// The command starts, and the job's files get these paths.
    case start(JobPaths, warning: String?)
    /// The command does not start. With these paths, the record gets the failure and keeps its job.
    case refuse(JobPaths, cause: String)
  }

  /// How many boots in a row may do the same rows. A few updates may well follow each other quickly.
  /// The second number holds after a change of another kind than the last, which may be the loop's repair.
  private static let mostRounds = (sameChange: 10, otherChange: 20)
  /// Starts that lie further apart are taken for updates of their own.
  private static let longestReboot: Seconds = 900

  /// `names` are those of the command's stamps, in words for the user. A listener has none.
  package static func decide(_ paths: JobPaths, names: [String], interruption: String) -> Decision {
    guard paths.resumes, !names.isEmpty, let record = paths.record,
      let job = try? RecordedJob.last(in: record),
      !job.finishedRows.isEmpty, let earlier = try? InputsFile(beside: record)?.read()
    else { return .start(paths, warning: nil) }
    var changes = names.filter { earlier.hasOtherStamp(of: $0, than: paths.inputs) }
    if changes.isEmpty && earlier.differs(from: paths.inputs) { changes = ["the command"] }
    let warning = changes.isEmpty ? nil : "finished rows do not count after " + describe(changes)

    // A title that the script sends can make it start afresh too, which shows only in the record.
    let namesOtherRelease =
      paths.edition.marks.isEmpty
      ? earlier.start?.hasEdition(job.edition) != true : job.edition.differs(from: paths.edition)
    if changes.isEmpty && namesOtherRelease { changes = ["the title"] }
    var start = JobInputs.Start(
      boot: Boot.idOfUserSpace, finished: job.finishedRows, edition: job.edition, changes: changes)

    // The last start has done rows again, and has stopped without a failure a moment ago.
    let hasRedoneRows =
      job.hasFinishedRow(sinceAttempt: earlier.firstOwnAttempt)
      && !job.hasRowThatFailedByItself(interruption: interruption)
      && FileStatus(path: record)?.age ?? .infinity < longestReboot
    if let last = earlier.start, start.isRepeat(of: last), !changes.isEmpty, hasRedoneRows {
      start.rounds = last.rounds + 1
    }
    var chosen = paths
    let isSameChange = start.changes == earlier.start?.changes
    guard start.rounds >= (isSameChange ? mostRounds.sameChange : mostRounds.otherChange) else {
      chosen.inputs.start = start
      return .start(chosen, warning: warning)
    }
    chosen.inputs = earlier
    chosen.edition = Edition()
    return .refuse(
      chosen,
      cause: "each reboot brings \(describe(changes)); leave out --resume to start afresh")
  }

  private static func describe(_ changes: [String]) -> String {
    "a change in " + changes.joined(separator: ", ").displayable().abridged()
  }
}

extension JobInputs.Start {
  /// Whether a reboot has led back to the same rows. The halves of a job may differ, but each gets further.
  fileprivate func isRepeat(of last: JobInputs.Start) -> Bool {
    boot != last.boot && finished == last.finished
  }
}
