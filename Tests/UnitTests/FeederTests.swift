import Client
import Model
import Rig
import Testing
import Wire

@Suite struct FeederTests {
  private static let lines = [
    "10", "55% Copying", "80", "5000", "# Hello", "@title A", "@title B", "@step 1/2",
    "@span 10 80 Part", "@busy", "@done", "@done Ready", "@fail", "@fail Bad", "@info a: 1",
    "@info a: 2", "@info a", "@info b: 1", "@hide", "@show", "@reset", "@qr q", "@task a",
    "@task b Bee", "@task", "@task", "@plan a:3", "@plan c See", "@skip", "Other", "Another",
  ]
  private let id = JobID(JobID.firstOfFeeders)

  private func connectedFeeder() -> Feeder {
    var feeder = Feeder(id, Identity(.stream), process: 1)
    feeder.connected()
    return feeder
  }

  /// Has a listener read what the feeder sends now, and confirm it.
  private func tell(_ board: inout Board, from feeder: inout Feeder, at now: Double) throws {
    for message in feeder.takeMessages(at: now) {
      let read = try #require(Request(message.request.bytes, isFromFeeder: true))
      guard case .event(let event, let stamp?) = read else { continue }
      let update = Update(event, at: stamp.sentAt - stamp.age, serial: stamp.serial)
      if !board.hasRead(update, from: id) { board.apply(update, from: id) }
    }
    _ = feeder.receive(.confirmed(refusals: ""))
  }

  /// A listener that is told now and then, or only at the end, must show what `parse` does.
  @Test(arguments: 0..<600) func aFeederHasTheEffectOfAllItsLines(seed: Int) throws {
    var random = Seeded(seed)
    let text = (0..<40).map { _ in Self.lines.randomElement(using: &random)! }.joined(
      separator: "\n")
    let initial = ProgressState(isMonotonic: seed % 3 == 0, logLength: 3)
    var parse = Board(initial)
    var listener = Board(initial)
    var feeder = connectedFeeder()
    for (index, event) in events([Array(text.utf8)[...]], others: true).enumerated() {
      let now = Double(index + 1)
      parse.take([event], at: now)
      _ = feeder.apply(Update(event, at: now))
      guard seed % 2 == 0 && Int.random(in: 0..<8, using: &random) == 0 else { continue }
      try tell(&listener, from: &feeder, at: now)
      if Bool.random(using: &random) {
        feeder.disconnected()
        feeder.connected()
      }
    }
    try tell(&listener, from: &feeder, at: 100)
    #expect(Screen(listener).json() == Screen(parse).json(), "\(text)")
    #expect(Screen(listener).log == Screen(parse).log)
  }

  @Test func aNewListenerGetsTheValueAtWhichTheJobFailed() {
    var report = Report()
    for event in events("@fail Old\n@reset\n10\n50\n@fail\n70\n90") { report.add(event, at: 0) }
    report.forgetHistory(upTo: report.lastSerial)
    let told = report.entries(after: 0).map { $0.event }
    #expect(
      !told.contains(.reset) && screen(after: told).json() == screen(after: "50\n@fail").json())
  }

  @Test func aReportStaysSmallAndKeepsItsFailure() {
    var report = Report()
    let flood = (1...20000).map {
      "\($0)/20000 File \($0)\n@info n\($0): x\n@info n\($0)\n@step 1/2"
    }
    for event in events("30\n@fail Bad\n" + flood.joined(separator: "\n")) {
      report.add(event, at: 0)
    }
    let told = report.entries(after: 0).map { $0.event }
    #expect(told.count < 2100)
    #expect(screen(after: told).json() == screen(after: "30\n@fail Bad").json())
  }

  @Test func aQuitThatFoundNoListenerDoesNotEndALaterOne() {
    var feeder = Feeder(id, Identity(.stream), process: 1)
    _ = feeder.pass(.quit)
    feeder.failedToConnect()
    feeder.connected()
    #expect(!feeder.takeMessages(at: 3).contains { $0.request == .directive(.quit) })
  }
}
