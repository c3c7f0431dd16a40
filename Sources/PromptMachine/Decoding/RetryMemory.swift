import System

/// Knows when a password is asked for again because the last one was wrong. The same words alone do
/// not show that, since a second disk may be asked for with them.
package struct RetryMemory {
  private struct Answered {
    let words: String
    let request: PasswordRequest?
    let time: Seconds
    var isKnownWrong = false
  }

  /// A question that comes later than this is a new one.
  private static let retryTime: Seconds = 30

  private var last: Answered?

  package init() {}

  /// `request` is systemd's file for the question, if there is one.
  package mutating func noteAnswer(to words: String, _ request: PasswordRequest?, at now: Seconds) {
    last = Answered(words: words, request: request, time: now)
  }

  package mutating func noteWrongAnswer() { last?.isKnownWrong = true }

  /// Debian's cryptsetup tells of a wrong passphrase in a message.
  package mutating func note(message: String) {
    if message.contains(text: "bad password") { noteWrongAnswer() }
  }

  package func isRetry(_ words: String, _ request: PasswordRequest?, at now: Seconds) -> Bool {
    guard let last, last.words == words, now < last.time + RetryMemory.retryTime else {
      return false
    }
    guard let earlier = last.request, let request, !last.isKnownWrong else {
      return last.isKnownWrong
    }
    // One process unlocks one disk.
    let isSameAsker = request.asker != nil && request.asker == earlier.asker
    return request.id == earlier.id && (!request.id.isEmpty || isSameAsker)
  }
}
