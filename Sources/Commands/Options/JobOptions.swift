import Model
import Session
import SessionMachine
import Settings
import System

/// The flags for the files that outlive a job.
struct JobOptions {
  /// Where a boot keeps its timing, if its program has no flag for that.
  static var bootTiming: String { "/var/lib/vitrine/boot.timing" }

  var record: String?
  var timing: String?
  var resumes = false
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
  /// Returns the job's files, and the state to start with.
  func openJob(_ settings: Settings) -> (files: JobFiles, state: ProgressState) {
    // The settings name the files of a job. A boot, a shutdown, a question and the demo are none.
    let isJob = (command == .show || command == .run) && !look.isSplash
    func path(_ flag: String?, _ key: String) -> String? {
      flag ?? (isJob && !key.isEmpty ? Path.absolute(key) : nil)
    }
    let record = path(job.record, settings.job.record)
    var files = JobFiles(
      record: record, timing: path(job.timing, settings.job.timing),
      of: look.isSplash && place.listens ? .boot : .ordinary,
      group: place.group.flatMap { try? Accounts.group($0) })
    var state = ProgressState(settings, self)
    if job.resumes {
      if record == nil { warn("--resume needs --record FILE, so the job starts afresh") }
      files.resume(into: &state, interruption: Words.inEnglish[.interrupted])
    }
    return (files, state)
  }
}
