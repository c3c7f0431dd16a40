import Model

/// Joins SWUpdate's download and its steps into one bar.
///
/// The steps are equal parts of the install. A download, if there is one, is half of the bar, which
/// suits both a download that comes first and one that is installed as it arrives. For example,
/// with the download complete and step 2 of 4 at 50%, the bar is at (1 + 1.5 / 4) / 2, or 69%.
package struct SWUpdateProgress {
  package private(set) var isUpdating = false
  /// From 0 to 1. It is nil for an update that has no download.
  private var downloadShare: Double?
  private var installShare = 0.0
  /// The bar never goes back within one update.
  private var highestShare = 0.0

  package init() {}

  /// `errorText` is the cause of a failure, where SWUpdate has given one on its control socket.
  package mutating func read(_ record: SWUpdateRecord, errorText: String?, emit: (Event) -> Void) {
    switch record.status {
    case .start:
      // The update's download may have begun before this record.
      if !isUpdating || installShare > 0 { begin(emit: emit) }
    case .download: readDownload(record, emit: emit)
    case .run, .progress: readStep(record, emit: emit)
    case .success: end(with: .done(), emit: emit)
    case .failure:
      end(with: .fail(SWUpdateProgress.cause(in: record.info) ?? errorText), emit: emit)
    case .idle, .done, .subprocess: break
    }
  }

  private mutating func readDownload(_ record: SWUpdateRecord, emit: (Event) -> Void) {
    // After an HTTP error, SWUpdate reports the error page as a download that is complete at once.
    let isErrorPage = !isUpdating && record.downloadPercent == 100
    guard record.downloadPercent <= 100 && !isErrorPage else { return }
    if !isUpdating { begin(emit: emit) }
    downloadShare = Double(record.downloadPercent) / 100
    report(emit: emit)
  }

  private mutating func readStep(_ record: SWUpdateRecord, emit: (Event) -> Void) {
    // Some records carry only a notice and no step, and some releases end with a step past the last.
    guard record.step >= 1, record.step <= record.steps, record.percent <= 100 else { return }
    if !isUpdating { begin(emit: emit) }
    if record.status == .run && !record.image.isEmpty { emit(.log(record.image)) }
    installShare = (Double(record.step - 1) + Double(record.percent) / 100) / Double(record.steps)
    report(emit: emit)
  }

  private mutating func begin(emit: (Event) -> Void) {
    self = SWUpdateProgress()
    isUpdating = true
    emit(.commandStarted)
  }

  private mutating func end(with outcome: Event, emit: (Event) -> Void) {
    if !isUpdating { begin(emit: emit) }
    isUpdating = false
    emit(outcome)
  }

  private mutating func report(emit: (Event) -> Void) {
    let share = downloadShare.map { ($0 + installShare) / 2 } ?? installShare
    highestShare = max(highestShare, share)
    emit(.progress(Position(highestShare)))
  }

  /// Finds the cause of a failure in a record's `info`, which is plain text or JSON of no fixed
  /// shape. In JSON the longest string is taken, unless it is a single word such as a name.
  private static func cause(in info: String) -> String? {
    let bytes = Array(info.utf8)
    guard bytes.first == UInt8(ascii: "{") else { return Cursor(bytes).text }
    guard let longest = JSON.stringValues(in: bytes).max(by: { $0.count < $1.count }),
      longest.contains(UInt8(ascii: " "))
    else { return nil }
    return Cursor(longest).text
  }
}
