import Model
import Testing

@testable import Formats

private enum Item: Equatable {
  case notice(SWUpdateNotice)
  case record(SWUpdateRecord.Status, download: UInt32 = 0, step: UInt32 = 0, info: String = "")
}

/// Every way to merge the lists that keeps the order within each.
private func interleavings(_ lists: [[Item]]) -> [[Item]] {
  let lists = lists.filter { !$0.isEmpty }
  if lists.isEmpty { return [[]] }
  return lists.indices.flatMap { index in
    var rest = lists
    let first = rest[index].removeFirst()
    return interleavings(rest).map { [first] + $0 }
  }
}

private struct Follower {
  var progress = SWUpdateProgress()
  var events = [Event]()

  init(_ items: [Item]) {
    for item in items {
      switch item {
      case .notice(let notice): progress.read(notice, at: 0) { events.append($0) }
      case .record(let status, let download, let step, let info):
        let record = SWUpdateRecord(
          status: status, downloadPercent: download, steps: 2, step: step, percent: 50, image: "",
          info: info)
        progress.read(record, at: 0) { events.append($0) }
      }
    }
  }
}

private let cancellation = Item.record(.failure, info: #"{"6": { "id" : "7", "stopId" : "7"}}"#)
private let history = [Item.notice(.started), .notice(.error("Old")), .notice(.waiting)]
private let downloads = [Item.record(.download, download: 10), .record(.download, download: 20)]

/// The installer, the downloader and the hawkBit client each keep their own order, and no other.
@Suite struct SWUpdateOrderTests {
  @Test func aFailureEndsWithItsOwnCauseInEveryOrder() {
    let installer = [Item.record(.start), .record(.progress, step: 1), .record(.failure)]
    let errors = [Item.notice(.error("Cause")), .notice(.error("Effect"))]
    for order in interleavings([installer, downloads, errors]) {
      let follower = Follower(history + [.notice(.started)] + order)
      #expect(follower.events.last == .fail("Cause") && !follower.progress.isUpdating, "\(order)")
      #expect(follower.events.count { $0 == .commandStarted } == 1, "\(order)")
    }
  }

  @Test func aSuccessStaysInEveryOrderAndTheNextDownloadShows() {
    let installer = [Item.record(.start), .record(.progress, step: 1), .record(.success)]
    for order in interleavings([installer, downloads]) {
      #expect(Follower([.notice(.started)] + order).events.last == .done(), "\(order)")
      let next = Follower([.notice(.started)] + order + [.notice(.started), downloads[0]])
      #expect(next.events.suffix(2) == [.commandStarted, .progress(Position(0.05))], "\(order)")
    }
  }

  @Test func anOldErrorIsNotTheCauseOfABadSignature() {
    let items = history + [.notice(.error("Idle")), .notice(.started), .record(.failure)]
    #expect(Follower(items).events == [.commandStarted, .fail()])
  }

  @Test func aCancellationCountsOnlyDuringAnUpdate() {
    #expect(Follower(history + [cancellation]).events == [])
    let installer = [Item.notice(.error("Cut short")), .record(.failure)]
    for order in interleavings([installer, downloads, [cancellation]]) {
      let events = Follower([.notice(.started), .record(.start)] + order).events
      let isCancelledFirst =
        order.firstIndex(of: cancellation)! < order.firstIndex(of: installer[1])!
      #expect(events.last == .fail(isCancelledFirst ? "Cancelled" : "Cut short"), "\(order)")
      #expect(events.count { $0.isFailure } == 1, "\(order)")
    }
  }

  @Test func aRecordThatIsLeftOverDoesNotUndoTheOutcome() {
    let step = Item.record(.progress, step: 1)
    let cancelled = [.notice(.started), downloads[0], cancellation]
    #expect(
      Follower(cancelled + [.record(.start), step, .record(.failure)]).events.last
        == .fail("Cancelled"))
    #expect(Follower([.record(.start), .record(.success), step]).events.last == .done())
  }

  @Test func aRetryWhoseNoticesOvertakeTheFailure() {
    let notices = [Item.notice(.error("Cause")), .notice(.waiting), .notice(.started)]
    let items = [.notice(.started), .record(.start)] + notices + [.record(.failure), downloads[0]]
    #expect(
      Follower(items).events.suffix(3) == [
        .fail("Cause"), .commandStarted, .progress(Position(0.05)),
      ])
  }

  @Test func aStrayDownloadIsGivenUpSoonerThanAnInstall() {
    #expect(Follower(history).progress.deadline == .infinity)
    #expect(Follower(history + downloads).progress.deadline == 30)
    #expect(Follower([.notice(.started)] + downloads).progress.deadline == 1800)
    #expect(Follower([.record(.start)]).progress.deadline == 1800)
  }
}
