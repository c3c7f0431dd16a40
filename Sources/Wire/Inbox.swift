import Model
import System

/// Puts what several clients sent into the order in which it happened.
///
/// A listener that was stalled finds packets waiting in many sockets, and the kernel does not say
/// which came first. If one client sent `@reset` and then another `@fail`, reading them in the
/// wrong order would lose the failure.
///
/// The listener makes one inbox for each round of reading. For example, a listener that last read
/// at time 10 and wakes at time 14 may read this from three clients:
///
///     client            request                  counts as
///     A, a feeder       @fail, stamped with 13   exactly 13
///                       confirm                  last
///     B, a script       greeting, sent at 12     first
///                       @reset, with no stamp    exactly 12, the time of B's greeting
///     C, in Python      50%, with no stamp       not before 12, since C connected after B
///
/// `inOrder` then gives B's greeting, `@reset`, `50%`, `@fail`, and A's request to confirm.
package struct Inbox {
  /// What must be remembered of a client from one round of reading to the next.
  package struct Sender {
    package let id: JobID
    /// Whether the requests come from a letter, which may have lain in the mailbox for long.
    fileprivate let isLetter: Bool
    /// The time that was given to the client's last request.
    fileprivate var lastTime: Seconds = 0

    package init(_ id: JobID, isLetter: Bool = false) {
      self.id = id
      self.isLetter = isLetter
    }
  }

  private struct Arrival {
    let sender: JobID
    let time: Seconds
  }

  /// Nothing that is read in this round was sent before this time.
  private let earliest: Seconds
  private var envelopes: [Envelope] = []
  /// The last greeting of this round. The clients that are read after its sender connected later.
  private var lastGreeting: Arrival?
  /// Whether a job with files of its own has greeted in this round.
  private var hasNewJob = false

  package init(earliest: Seconds) { self.earliest = earliest }

  /// Adds one request, with the file that was passed along with it. Clients must be added in the
  /// order in which they connected.
  package mutating func add(
    _ request: Request, passing file: File?, from sender: inout Sender, at now: Seconds
  ) {
    // A sender's clock may differ from ours, as in a container. So the time of sending is moved
    // into the range in which it must have been.
    let possibleTimes = (sender.isLetter ? 0 : earliest)...max(earliest, now)
    var knownTime: Seconds?
    let content: Envelope.Content
    switch request {
    case .greeting(let greeting):
      lastGreeting = Arrival(sender: sender.id, time: greeting.sentAt.clamped(to: possibleTimes))
      if !greeting.identity.paths.isEmpty { hasNewJob = true }
      // It goes first, because the events that a feeder sends after it may have happened before it.
      add(Envelope(.greeting(greeting), from: sender.id, .exact(-.infinity)))
      return
    case .event(let event, let stamp):
      knownTime = stamp.map { $0.sentAt.clamped(to: possibleTimes) - $0.age }
      content = .event(event, serial: stamp?.serial, image: file)
    case .directive(let directive): content = .directive(directive)
    case .lines(let bytes): content = .lines(bytes)
    case .confirm(let kind): content = .confirm(kind)
    case .status(let time): content = .status(time)
    case .screenshot(let width, let height): content = .screenshot(width: width, height: height)
    }
    if knownTime == nil && lastGreeting?.sender == sender.id { knownTime = lastGreeting?.time }
    // A client's own messages keep their order, whatever times they give.
    let time = max(sender.lastTime, knownTime ?? lastGreeting?.time ?? earliest)
    sender.lastTime = time
    let timing: Envelope.Timing = knownTime == nil ? .notBefore(time) : .exact(time)
    add(Envelope(content, from: sender.id, timing))
  }

  /// Adds something that has no time of its own, after all that its sender has sent before.
  package mutating func add(_ content: Envelope.Content, from sender: Sender) {
    add(Envelope(content, from: sender.id, .notBefore(max(earliest, sender.lastTime))))
  }

  package mutating func addHangUp(of sender: Sender, at now: Seconds) {
    add(Envelope(.hangUp, from: sender.id, .notBefore(max(now, sender.lastTime))))
  }

  package mutating func add(_ envelope: Envelope) { envelopes.append(envelope) }

  /// The envelopes in the order of their times. Envelopes of the same time stay in the order in
  /// which they were added. Requests for an answer come last, with the hang-ups, so that an
  /// answer covers all that other clients sent before it.
  package var inOrder: [Envelope] {
    func sortingTime(_ index: Int) -> Seconds {
      switch envelopes[index].content {
      case .confirm, .status, .screenshot, .hangUp: .infinity
      case .greeting, .event, .directive, .lines, .ask, .news, .answer, .refusal:
        envelopes[index].timing.seconds
      }
    }
    let sortedIndices = envelopes.indices.sorted { (sortingTime($0), $0) < (sortingTime($1), $1) }
    let sorted = sortedIndices.map { envelopes[$0] }
    guard hasNewJob else { return sorted }
    // Otherwise the new job would find the last one still under way, and join it.
    let first = olderClientsThatHaveGone
    return sorted.filter { first.contains($0.sender) }
      + sorted.filter { !first.contains($0.sender) }
  }

  private var olderClientsThatHaveGone: [JobID] {
    var newcomers: [JobID] = []
    var departed: [JobID] = []
    for envelope in envelopes {
      if case .hangUp = envelope.content { departed.append(envelope.sender) }
      if case .greeting = envelope.content { newcomers.append(envelope.sender) }
    }
    return departed.filter { !newcomers.contains($0) }
  }
}
