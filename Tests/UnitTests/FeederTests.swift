import Client
import Model
import Testing
import Wire

@Suite struct FeederTests {
  private func events(in messages: [Message]) -> [Event] {
    messages.compactMap { if case .event(let event, _) = $0.request { event } else { nil } }
  }

  @Test func aQuitThatFoundNoListenerDoesNotEndALaterOne() {
    var feeder = Feeder(Identity(role: .stream))
    _ = feeder.apply(Update(.title("T"), at: 1))
    _ = feeder.apply(Update(.quit, at: 2))
    feeder.failedToConnect()
    feeder.connected()
    #expect(events(in: feeder.takeMessages(at: 3)) == [.title("T")])
  }

  /// A client in a container may have a clock that is far ahead of the listener's.
  @Test func factsFromTheFutureShutNothingOut() throws {
    var facts = SharedFacts()
    facts.spanChangedAt = 1000
    facts.clearedAt = 1000
    facts.resetAt = 1000
    var inbox = Inbox(earliest: 4)
    var sender = Inbox.Sender(JobID(1))
    inbox.add(.facts(facts), passing: nil, from: &sender, at: 5)
    guard case .facts(let read) = try #require(inbox.inOrder.first).content else {
      Issue.record("the facts were not handed on")
      return
    }
    #expect([read.spanChangedAt, read.clearedAt, read.resetAt] == [5, 5, 5])
  }
}
