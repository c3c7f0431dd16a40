/// Bounds on what a producer can make vitrine hold.
package enum Limits {
  /// The most bytes of a line that are read. The rest of the line is dropped.
  package static let lineBytes = 4096
  /// The most bytes that are kept of a title or a message.
  package static let textBytes = 1024
  /// The most bytes of an `@info` row, with its name and its text together.
  package static let infoRow = 256
  /// The most `@info` rows.
  package static let infoRows = 16
  /// The most bytes of the text of a `@qr`. A longer one would not be readable on most screens.
  package static let qrCodeBytes = 1000
  /// The most rows of the checklist.
  package static let tasks = 256
  /// The most bytes of a task's ID.
  package static let taskID = 64
  /// The most bytes that are kept of a task's text, and of its message.
  package static let taskText = 256
  /// The largest weight of a task, with which no sum of weights can overflow.
  package static let taskWeight = 1e18
  /// The most rows of the checklist that a screen shows during work, beside those that have failed.
  package static let shownTasks = 40
  /// The most versions in a job's titles, and the most checksums of its inputs, that are kept.
  package static let editionMarks = 16
  package static let inputMarks = 256
  /// So many records of runs that have gone may wait for their disks.
  package static let overdueRecords = 256
  /// For how many seconds a page stays, where nobody can turn it.
  package static let timeOfPage = 8.0
  /// The most choices of one question.
  package static let choices = 1024
  /// The most choices of a question in its public form. A renderer is told of so many on
  /// either side of the focus.
  package static let fewChoices = 64
  /// The most bytes of the text that explains a question.
  package static let detailBytes = 32768
  /// The most bytes of the value of a choice.
  package static let choiceValue = 256
  /// The most bytes of one choice.
  package static let choiceBytes = 160
  /// The most questions that wait at once, including the open one.
  package static let questions = 16
  /// The most bytes that are kept of a log line.
  package static let logLine = 256
  /// The most log lines that are kept.
  package static let logLines = Report.logLines
  /// The most lines of a failed command's stderr that are shown.
  package static let failureLines = 3
  /// The most `@release CONNECTOR` lines that can wait to be carried out.
  package static let releases = 16
  /// The warning for a `@release` beyond that limit.
  package static var tooManyReleases: String {
    "more than \(releases) @release lines came at once; the later ones are dropped"
  }
  // These are the warnings for the limits that both a line and an event on the socket can pass.
  package static var textCut: String {
    "a text has reached its limit of \(textBytes) bytes; any more is cut"
  }
  package static var infoRowTooLong: String {
    "an @info row is longer than \(infoRow) bytes, and is left out"
  }
  package static var qrCodeTooLong: String {
    "a @qr text is longer than \(qrCodeBytes) bytes, and is left out"
  }
  package static var taskIDTooLong: String {
    "a task's ID is longer than \(taskID) bytes, and is left out"
  }
  /// The most runs that a producer can be inside of.
  package static let ancestors = 64
  /// The most refusals that one confirmation lists.
  package static let refusals = 12
  /// The most bytes of one message between two vitrine processes.
  package static let packetBytes = 16384
  /// The most bytes of a message to the renderer. A whole state fits in this.
  package static let snapshotBytes = 300_000
}
