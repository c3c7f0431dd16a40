import Model
import System

/// How one start of a command with `--resume` stands to the job that its record ends in.
///
/// A script does its rows again if its inputs have changed. If they change at each boot and the script reboots,
/// it would do so for ever. To skip the rows could be a lie, so such a loop ends in a failure that says why.
/// The command is then refused until the next boot, where the count starts again.
package struct Rerun {
  package enum Decision {
    /// The command starts, and the job's files get these paths.
    case start(JobPaths, warning: String?)
    /// The command does not start. With these paths, the record gets the failure and keeps its job.
    case refuse(JobPaths, cause: String)
  }

  /// How many boots in a row may do the same rows, while others wait.
  private static let mostRounds = 10
  /// With no row that waits, or one that has failed, each boot may just as well bring another update.
  private static let mostDoubtfulRounds = 100
  /// Starts that lie further apart are taken for updates of their own.
  private static let longestReboot: Seconds = 900

  private let paths: JobPaths
  /// The names of the command's stamps, in words for the user.
  private let names: [String]
  private let job: RecordedJob
  private let earlier: JobInputs
  private let ageOfRecord: Seconds
  /// How often a row has found that its image had changed.
  private let changedImages: Int

  /// A listener has no `names`.
  package static func decide(_ paths: JobPaths, names: [String]) -> Decision {
    guard paths.resumes, !names.isEmpty, let record = paths.record,
      let job = try? RecordedJob.last(in: record),
      let earlier = try? InputsFile(beside: record)?.read()
    else { return .start(paths, warning: nil) }
    let age = FileStatus(path: record)?.age ?? .infinity
    return Rerun(
      paths: paths, names: names, job: job, earlier: earlier, ageOfRecord: age,
      changedImages: ImagesFile(beside: record)?.changes ?? 0
    ).decision
  }

  private var mostRounds: Int {
    job.hasRow(.waiting) && !job.hasRow(.failed) ? Rerun.mostRounds : Rerun.mostDoubtfulRounds
  }

  private var decision: Decision {
    let start = startOfThisBoot
    var chosen = paths
    // A change of another kind than the loop's may be its repair.
    let isRefused = start.isRefused && start.hasChanges(changes)
    if isRefused {
      chosen.inputs = earlier
      chosen.edition = Edition()
    }
    chosen.inputs.start = start
    guard isRefused else { return .start(chosen, warning: warning) }
    return .refuse(
      chosen,
      cause: "each reboot brings \(Rerun.describe(changes)); leave out --resume to start afresh")
  }

  /// What the first start since the boot has found. A later one is only another try.
  private var startOfThisBoot: JobInputs.Start {
    var start = JobInputs.Start(
      boot: Boot.idOfUserSpace, finished: job.finishedRows, edition: lateFindings, changes: changes)
    guard let last = earlier.start, ageOfRecord < Rerun.longestReboot else { return start }
    guard last.boot != start.boot else { return last }
    // The halves of a job may differ, but each gets further.
    let hasRedoneRows =
      start.finished == last.finished && job.hasFinishedRow(sinceAttempt: earlier.firstOwnAttempt)
    guard hasRedoneRows && !changes.isEmpty && !last.isRefused else { return start }
    start.rounds = last.rounds + 1
    start.isRefused = start.rounds >= mostRounds
    // The next try in this boot must find the same late change.
    if start.isRefused { start.edition = last.edition }
    return start
  }

  private var changesOfCommand: [String] {
    let named = names.filter { earlier.hasOtherStamp(of: $0, than: paths.inputs) }
    return named.isEmpty && earlier.differs(from: paths.inputs) ? ["the command"] : named
  }

  /// A title that the script sends, or an image that it mounts, can make it do its rows again too. That shows
  /// only in what its last start has left.
  private var lateFindings: Edition {
    Edition(marks: (changedImages > 0 ? [String(changedImages)] : []) + job.edition.marks)
  }

  private var changes: [String] {
    guard changesOfCommand.isEmpty && earlier.start?.hasEdition(lateFindings) != true else {
      return changesOfCommand
    }
    if changedImages > 0 { return ["an image"] }
    return paths.edition.marks.isEmpty ? ["the title"] : []
  }

  /// A job that starts afresh has a warning of its own.
  private var warning: String? {
    let startsAfresh =
      earlier.areReplaced(by: paths.inputs) || job.edition.differs(from: paths.edition)
    guard !changesOfCommand.isEmpty && !job.finishedRows.isEmpty && !startsAfresh else {
      return nil
    }
    return "finished rows do not count after " + Rerun.describe(changesOfCommand)
  }

  private static func describe(_ changes: [String]) -> String {
    "a change in " + changes.joined(separator: ", ").displayable().abridged()
  }
}
