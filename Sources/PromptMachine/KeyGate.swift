import Model
import System

/// Keeps one source's keys from a question that they were not typed for.
///
/// Keys carry no address, so the gate goes by lines and pauses. A line that was begun before a question
/// showed is thrown away up to its Enter, or up to a pause. For example:
///
///     time  what happens                        the gate
///     10.0  "correct-" is typed for a secret    lets it through
///     10.1  the secret is withdrawn             closes until 12.1
///     10.4  "horse" is typed                    throws it away, and stays closed until 12.4
///     10.9  Enter                               throws it away, and opens at 11.0
struct KeyGate {
  /// A person who types nothing for this long has looked at the screen.
  static let pause: Seconds = 2
  /// A scanner's next line, and a held key's next repeat, come sooner than this.
  private static let burstGap: Seconds = 0.1
  /// How long to listen whether someone is typing, where nothing shows it yet.
  private static let doubt: Seconds = 0.5

  /// A question is not said to take keys before this time, so that no answer to it is lost.
  private(set) var settlesAt: Seconds
  private(set) var isLineOpen = false
  /// Whether the last key that counted has ended a question. A scanner may have more lines.
  private var followsAnswer = false
  /// Whether the last key was to move the focus, and has been thrown away.
  private var followsLostMove = false
  private var opensAt: Seconds
  private var lastKeyAt = -Seconds.infinity

  /// `mayBeInLine` says that someone may have been typing until just now.
  init(at now: Seconds, mayBeInLine: Bool = false) {
    settlesAt = now + (mayBeInLine ? KeyGate.doubt : KeyGate.burstGap)
    opensAt = settlesAt
  }

  /// Until when a line that nobody may have is being thrown away, or nil if none is.
  func drainsUntil(at now: Seconds) -> Seconds? {
    (isLineOpen || followsAnswer) && now < opensAt ? opensAt : nil
  }

  /// Returns whether the key counts. `isWanted` says whether anybody would take it.
  mutating func admits(_ press: Press, isWanted: Bool, at now: Seconds) -> Bool {
    let isAdmitted = isWanted && now >= opensAt
    if !isAdmitted && now >= opensAt { isLineOpen = false }
    // An Enter is to follow a move of the focus too.
    isLineOpen = press.leavesLineOpen ?? (isLineOpen || (isAdmitted && press.step != 0))
    followsLostMove = !isAdmitted && press.step != 0
    lastKeyAt = now
    if isAdmitted { followsAnswer = false }
    if !isAdmitted { opensAt = now + (isLineOpen ? KeyGate.pause : KeyGate.burstGap) }
    return isAdmitted
  }

  /// The person may not have noticed, however long ago their last key was.
  mutating func questionEnds(at now: Seconds) {
    let isByKey = lastKeyAt == now
    let wasAdmitted = lastKeyAt >= opensAt
    // The Enter after a move is meant for this question, even if the move came too early to count.
    let awaitsEnter = followsLostMove && now < lastKeyAt + KeyGate.pause
    if awaitsEnter { isLineOpen = true }
    if isLineOpen && (wasAdmitted || awaitsEnter) { opensAt = now + KeyGate.pause }
    if isByKey {
      followsAnswer = true
      opensAt = max(opensAt, now + KeyGate.burstGap)
    }
    guard !isLineOpen && !isByKey else { return }
    // A finger may be on its way to Enter.
    settlesAt = now + KeyGate.doubt
    opensAt = max(opensAt, settlesAt)
  }

  mutating func questionBegins(at now: Seconds) {
    opensAt = max(opensAt, lastKeyAt + (isLineOpen ? KeyGate.pause : KeyGate.burstGap))
    settlesAt = max(settlesAt, lastKeyAt + KeyGate.burstGap)
    if now >= opensAt { isLineOpen = false }
  }

  /// Another process has stopped reading at this time, in the middle of a line.
  mutating func inheritOpenLine(leftAt time: Seconds) {
    guard time + KeyGate.pause > opensAt else { return }
    isLineOpen = true
    opensAt = time + KeyGate.pause
  }

  /// Ctrl-C has ended the line, but has come as a signal and not as a key.
  mutating func noteInterrupt() { isLineOpen = false }
}

extension Press {
  /// Whether a line is unfinished after this key, or nil if it stays as it was.
  package var leavesLineOpen: Bool? {
    switch self {
    case .byte, .backspace: true
    case .enter, .escape, .interrupt, .select: false
    case .clear, .next, .previous, .arrow, .choose, .focus, .page, .layer, .other: nil
    }
  }
}
