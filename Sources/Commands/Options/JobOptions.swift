import Input
import Model
import Records
import Session
import SessionMachine
import Settings
import System

extension JobPaths {
  /// Where a boot keeps its timing, if its program has no flag for that.
  static var bootTiming: String { "/var/lib/vitrine/boot.timing" }
  /// The cause for a row that was running when the power went.
  static var interruption: String { Words.inEnglish[.interrupted] }
}

extension Flag {
  static var jobFlags: [Flag] {
    [
      text(
        "--timing FILE", [.show, .run], "Learn how long the job takes, for its bar and time left"
      ) {
        $0.job.timing = Path.absolute($1)
      },
      text("--record FILE", [.show, .run], "Append each start and outcome as a line of JSON") {
        $0.job.record = Path.absolute($1)
      },
      toggle("--resume", [.show, .run], "Go on with the record's last job, unless it is done") {
        $0.job.resumes = true
      },
    ]
  }
}

extension Options {
  /// The files that the flags name, or else the settings.
  func jobPaths(_ settings: Settings) -> JobPaths {
    var paths = job
    // A boot, a shutdown, a question, the demo, a row and a step are no jobs of their own.
    let isJob =
      (command == .show || command == .run) && !look.isSplash && input.task == nil
      && input.span == nil && !show.sources.contains { $0.isOfBoot }
    guard isJob else { return paths }
    if !settings.job.record.isEmpty {
      paths.record = job.record ?? Path.absolute(settings.job.record)
    }
    if !settings.job.timing.isEmpty {
      paths.timing = job.timing ?? Path.absolute(settings.job.timing)
    }
    if paths.record != nil { paths.edition = Edition(title: look.title ?? "") }
    return paths
  }

  func jobFiles(at paths: JobPaths) -> JobFiles {
    JobFiles(
      paths, of: look.isSplash && place.listens ? .boot : .ordinary,
      interruption: JobPaths.interruption,
      group: place.group.flatMap { try? Accounts.group($0) })
  }
}
