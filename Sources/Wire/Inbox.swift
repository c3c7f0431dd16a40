import Model
import System

/// One thing that a producer did, with who did it and when.
package struct Envelope {
  package enum Content {
    case greeting(Identity)
    /// With the picture that an `image` event names.
    case event(Event, image: File? = nil)
    /// Still to be decoded, which the listener does before it hands the envelope on.
    case lines([UInt8])
    case facts(SharedFacts)
    case confirm(Request.Confirmation)
    /// Something that it sent could not be used.
    case refusal(Refusal)
    case hangUp
  }

  package enum Timing {
    case exact(Seconds)
    /// The sender gave no time. It counts as newer than all that has been applied.
    case notBefore(Seconds)

    package var seconds: Seconds {
      switch self {
      case .exact(let time), .notBefore(let time): time
      }
    }
  }

  /// Nil for the FIFO, whose writers cannot be told apart.
  package let sender: JobID?
  package let timing: Timing
  package var content: Content

  package init(_ content: Content, from sender: JobID?, _ timing: Timing) {
    self.content = content
    self.sender = sender
    self.timing = timing
  }
}

/// Puts what several clients sent into the order in which it happened.
///
/// A listener that was stalled finds packets waiting in many sockets, and the kernel does not say
/// which came first. If one client sent `@reset` and then another `@fail`, reading them in the
/// wrong order would lose the failure.
package struct Inbox {
  /// What must be remembered of a client from one round of reading to the next.
  package struct Sender {
    package let id: JobID
    fileprivate var lastTime: Seconds = 0

    package init(_ id: JobID) { self.id = id }
  }

  /// Nothing that is read now was sent before this.
  private let earliest: Seconds
  private var envelopes: [Envelope] = []
  /// The last client that greeted in this round, and when. Those read after it connected later.
  private var greeted: (id: JobID, time: Seconds)?

  package init(earliest: Seconds) { self.earliest = earliest }

  /// Clients must be added in the order in which they connected.
  package mutating func add(
    _ request: Request, passing file: File?, from sender: inout Sender, at now: Seconds
  ) {
    // A sender whose clock differs from ours, as in a container, is taken to have sent in time.
    let possible = earliest...max(earliest, now)
    var stamp: Seconds?
    let content: Envelope.Content
    switch request {
    case .greeting(let identity, let sentAt):
      greeted = (sender.id, sentAt.clamped(to: possible))
      // Ahead of everything, since the events that follow it may be older than it is.
      return add(Envelope(.greeting(identity), from: sender.id, .exact(-.infinity)))
    case .facts(let facts):
      return add(Envelope(.facts(facts.noLater(than: now)), from: sender.id, .exact(-.infinity)))
    case .event(let event, let given):
      stamp = given.map { $0.sentAt.clamped(to: possible) - $0.age }
      content = .event(event, image: file)
    case .lines(let bytes): content = .lines(bytes)
    case .confirm(let kind): content = .confirm(kind)
    }
    if stamp == nil && greeted?.id == sender.id { stamp = greeted?.time }
    // A client's own messages keep their order, whatever times they give.
    sender.lastTime = max(sender.lastTime, stamp ?? greeted?.time ?? earliest)
    let timing: Envelope.Timing =
      stamp == nil ? .notBefore(sender.lastTime) : .exact(sender.lastTime)
    add(Envelope(content, from: sender.id, timing))
  }

  package mutating func addHangUp(of sender: Sender, at now: Seconds) {
    add(Envelope(.hangUp, from: sender.id, .notBefore(max(now, sender.lastTime))))
  }

  package mutating func add(_ envelope: Envelope) { envelopes.append(envelope) }

  /// Those of the same time stay in the order in which they were added. A confirmation comes
  /// last, so that it covers all that others sent before it.
  package var inOrder: [Envelope] {
    func place(_ index: Int) -> Seconds {
      switch envelopes[index].content {
      case .confirm, .hangUp: .infinity
      default: envelopes[index].timing.seconds
      }
    }
    return envelopes.indices.sorted { (place($0), $0) < (place($1), $1) }.map { envelopes[$0] }
  }
}

extension SharedFacts {
  /// A time in the future would shut out all that comes before it.
  fileprivate func noLater(than now: Seconds) -> SharedFacts {
    var facts = self
    facts.spanChangedAt = min(spanChangedAt, now)
    facts.clearedAt = min(clearedAt, now)
    facts.resetAt = min(resetAt, now)
    facts.failure?.time = min(failure?.time ?? now, now)
    return facts
  }
}
