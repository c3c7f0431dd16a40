import Model

/// Joins SWUpdate's download and its steps into one bar.
package struct SWUpdateProgress {
  package private(set) var isUpdating = false
  private var download: Double?
  private var install = 0.0
  private var highest = 0.0

  package init() {}

  /// `errorText` is what the updater has said of an error by other means.
  package mutating func read(_ record: SWUpdateRecord, errorText: String?, emit: (Event) -> Void) {
    switch record.status {
    case .start:
      // A download may have begun before it.
      if !isUpdating || install > 0 { begin(emit: emit) }
    case .download:
      // After an HTTP error, the error page is reported as a whole download.
      guard record.downloadPercent <= (isUpdating ? 100 : 99) else { return }
      if !isUpdating { begin(emit: emit) }
      download = Double(record.downloadPercent) / 100
      report(emit: emit)
    case .run, .progress:
      // Some records only carry news, and some releases end with a step past the last.
      guard record.step >= 1, record.step <= record.steps, record.percent <= 100 else { return }
      if !isUpdating { begin(emit: emit) }
      if record.status == .run && !record.image.isEmpty { emit(.log(record.image)) }
      install = (Double(record.step - 1) + Double(record.percent) / 100) / Double(record.steps)
      report(emit: emit)
    case .success, .failure:
      if !isUpdating { begin(emit: emit) }
      isUpdating = false
      emit(
        record.status == .success
          ? .done() : .fail(SWUpdateProgress.words(in: record.info) ?? errorText))
    case .idle, .done, .subprocess: break
    }
  }

  private mutating func begin(emit: (Event) -> Void) {
    self = SWUpdateProgress()
    isUpdating = true
    emit(.commandStarted)
  }

  /// Half each, which suits both a download that comes first and one that is installed as it comes.
  private mutating func report(emit: (Event) -> Void) {
    highest = max(highest, download.map { ($0 + install) / 2 } ?? install)
    emit(.progress(Position(highest)))
  }

  /// The text itself, or where it is JSON the longest string in it.
  private static func words(in info: String) -> String? {
    let bytes = Array(info.utf8)
    guard bytes.first == UInt8(ascii: "{") else { return Cursor(bytes).text }
    let pieces = bytes.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false)
    let strings = pieces.indices.filter { $0 % 2 == 1 }.map { pieces[$0] }
    return strings.max { $0.count < $1.count }.flatMap {
      $0.contains(32) ? Cursor(Array($0)).text : nil
    }
  }
}
