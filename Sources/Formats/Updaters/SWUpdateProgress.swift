import Model
import System

/// Joins SWUpdate's download and its steps into one bar, and its first error into the outcome.
///
/// The steps are equal parts of the install. A download, if there is one, is half of the bar, which
/// suits both a download that comes first and one that is installed as it arrives. For example,
/// with the download complete and step 2 of 4 at 50%, the bar is at (1 + 1.5 / 4) / 2, or 69%.
///
/// The installer, the downloader and the hawkBit client send their records independently, so a
/// download's figure, a cancellation or an error can come after the outcome.
package struct SWUpdateProgress {
  private enum Phase: Equatable {
    case idle
    /// There have been only a download's records, which may be left over from an install that is
    /// over.
    case downloading
    case installing
    /// Until another install starts, a download's records are left over from the last one.
    case over(Ending)
  }

  private enum Ending: Equatable {
    case explained
    /// The install has failed, and its cause may still come.
    case unexplained
    /// The installer is yet to report the cancellation as a failure of its own.
    case cancelled
  }

  /// An install of which the control socket tells while the last one's outcome is still on its way.
  private struct NextInstall {
    var firstError: String?
  }

  /// A script in an update may well work for many minutes without a word.
  private static let longestSilenceOfInstall: Seconds = 1800
  private static let longestSilenceOfDownload: Seconds = 30
  /// An error or a step that comes this soon after an outcome belongs to the update that is over.
  private static let longestDelay: Seconds = 1
  /// The info of a cancellation is JSON under the number of SWUpdate's CANCELUPDATE.
  private static var cancellationMark: String { "{\"6\":" }

  private var phase = Phase.idle
  /// Whether the control socket has told of an install whose outcome has not come yet.
  private var isAnnounced = false
  /// The first error of the latest install. Later errors are its effects.
  private var firstError: String?
  /// Whether the control socket had told of the present update before its first record came.
  private var beganAnnounced = false
  private var next: NextInstall?
  private var lastHeard: Seconds = 0
  private var endedAt: Seconds = 0
  /// From 0 to 1. It is nil for an update that has no download.
  private var downloadShare: Double?
  private var installShare = 0.0
  /// The bar never goes back within one update.
  private var highestShare = 0.0

  package init() {}

  package var isUpdating: Bool { phase == .downloading || phase == .installing }

  /// When an update that has gone silent should be given up, or infinity if there is no update.
  package var deadline: Seconds {
    guard isUpdating else { return .infinity }
    let isCertain = phase == .installing || isAnnounced
    return lastHeard + (isCertain ? Self.longestSilenceOfInstall : Self.longestSilenceOfDownload)
  }

  /// Ends the update as failed, because SWUpdate has gone or has gone silent.
  package mutating func giveUp(emit: (Event) -> Void) {
    emit(.fail(firstError))
    self = SWUpdateProgress()
  }

  /// Notices must be read before the records that came at the same time.
  package mutating func read(_ notice: SWUpdateNotice, at now: Seconds, emit: (Event) -> Void) {
    switch notice {
    case .started where isUpdating && beganAnnounced:
      next = NextInstall()
    case .error(let text) where next != nil:
      next = NextInstall(firstError: next?.firstError ?? text)
    case .started:
      firstError = nil
      isAnnounced = true
      if !isUpdating { phase = .idle }
    case .waiting:
      isAnnounced = false
    case .error(let text):
      firstError = firstError ?? text
      guard phase == .over(.unexplained) else { return }
      phase = .over(.explained)
      if now - endedAt < Self.longestDelay { emit(.fail(text)) }
    }
  }

  package mutating func read(_ record: SWUpdateRecord, at now: Seconds, emit: (Event) -> Void) {
    lastHeard = now
    let mayBeLeftOver = now - endedAt < Self.longestDelay && !isUpdating && phase != .idle
    switch record.status {
    case .start where mayBeLeftOver && phase == .over(.cancelled): break
    case .start:
      // The update's download may have begun before this record.
      if !isUpdating || installShare > 0 { begin(emit: emit) }
      phase = .installing
    case .download: readDownload(record, emit: emit)
    case .run, .progress: if !mayBeLeftOver { readStep(record, emit: emit) }
    case .success: end(.explained, with: .done(), emit: emit)
    case .failure: readFailure(record, emit: emit)
    case .idle, .done, .subprocess: break
    }
  }

  private mutating func readDownload(_ record: SWUpdateRecord, emit: (Event) -> Void) {
    if case .over = phase { return }
    // After an HTTP error, SWUpdate reports the error page as a download that is complete at once.
    let isErrorPage = !isUpdating && record.downloadPercent == 100
    guard record.downloadPercent <= 100 && !isErrorPage else { return }
    if !isUpdating { begin(emit: emit) }
    downloadShare = Double(record.downloadPercent) / 100
    report(emit: emit)
  }

  private mutating func readStep(_ record: SWUpdateRecord, emit: (Event) -> Void) {
    // Some records carry only a notice and no step, and some releases end with a step past the
    // last.
    guard record.step >= 1, record.step <= record.steps, record.percent <= 100 else { return }
    if !isUpdating { begin(emit: emit) }
    phase = .installing
    if record.status == .run && !record.image.isEmpty { emit(.log(record.image)) }
    installShare = (Double(record.step - 1) + Double(record.percent) / 100) / Double(record.steps)
    report(emit: emit)
  }

  private mutating func readFailure(_ record: SWUpdateRecord, emit: (Event) -> Void) {
    if record.info.starts(withText: Self.cancellationMark) {
      // hawkBit's cancellation is reported even if nothing was under way.
      if isUpdating { end(.cancelled, with: .fail("Cancelled"), emit: emit) }
    } else if phase == .over(.cancelled) {
      phase = .over(.explained)
    } else {
      let cause = SWUpdateProgress.cause(in: record.info) ?? firstError
      end(cause == nil ? .unexplained : .explained, with: .fail(cause), emit: emit)
    }
  }

  private mutating func begin(emit: (Event) -> Void) {
    turnToNextInstall()
    phase = .downloading
    beganAnnounced = isAnnounced
    downloadShare = nil
    installShare = 0
    highestShare = 0
    emit(.commandStarted)
  }

  private mutating func end(_ ending: Ending, with outcome: Event, emit: (Event) -> Void) {
    if !isUpdating { begin(emit: emit) }
    phase = .over(ending)
    endedAt = lastHeard
    isAnnounced = false
    emit(outcome)
    turnToNextInstall()
  }

  private mutating func turnToNextInstall() {
    guard let next else { return }
    self.next = nil
    phase = .idle
    isAnnounced = true
    firstError = next.firstError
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
    guard bytes.first == UInt8(ascii: "{") else { return Cursor.text(of: bytes) }
    guard let longest = JSON.stringValues(in: bytes).max(by: { $0.count < $1.count }),
      longest.contains(UInt8(ascii: " "))
    else { return nil }
    return Cursor.text(of: longest)
  }
}
