import Model
import System
import Wire

/// Decides when the lines that a round has read from the FIFO count as having been written.
///
/// A FIFO keeps no time but that of its last write. So its last line counts from that time, and
/// the other lines count as early as they can have been. The exception is a failure that no later
/// line clears. It counts as late as it can have been, along with the lines after it, so that no
/// doubt about the order can clear it.
///
/// For example, of `10`, `20`, `@fail` and `30`, the first two are handed on at once. `@fail` and
/// `30` go into the inbox with the time of the last write.
final class FIFOOrder {
  /// The lines that may still turn out to count from the last write.
  private var late: [Envelope.Content] = []
  /// The time of this round's latest letter. No line may overtake that, so the early ones wait too.
  private var lastLetter: Seconds?
  private var behindLetters: [Envelope.Content] = []

  func noteLetter(at time: Seconds) { lastLetter = max(lastLetter ?? time, time) }
  func endRound() { lastLetter = nil }

  /// `handOn` gets the lines that have now turned out to be early, unless they must wait.
  func add(_ content: Envelope.Content, handOn: (Envelope.Content) -> Void) {
    let holdsFailure = late.first?.event?.isFailure == true
    if !holdsFailure || content.event == .reset || content.event == .commandStarted {
      if lastLetter == nil {
        for early in late { handOn(early) }
      } else {
        behindLetters += late
      }
      late.removeAll(keepingCapacity: true)
    }
    late.append(content)
  }

  /// Call this when `fifo` has been emptied.
  func moveRest(of fifo: File, notBefore lastRound: Seconds, into inbox: inout Inbox) {
    guard !late.isEmpty else { return }
    let now = monotonicTime()
    let earliest = lastLetter ?? lastRound
    let writtenAt = (now - (fifo.status?.age ?? 0)).clamped(to: earliest...max(earliest, now))
    for early in behindLetters { inbox.add(Envelope(early, from: .fifo, .notBefore(earliest))) }
    for content in late { inbox.add(Envelope(content, from: .fifo, .notBefore(writtenAt))) }
    behindLetters = []
    late = []
  }
}

extension Envelope.Content {
  fileprivate var event: Event? {
    if case .event(let event, _, _) = self { event } else { nil }
  }
}
