import Graphics
import Model
import Settings
import Testing

@testable import Scene

/// The words on the screen. The expected ones are those of the manual and the settings reference.
@Suite struct ContentTests {
  private func content(
    _ state: Screen, note: Moment.Note? = nil, _ pairs: [String] = []
  ) -> Content {
    let own = settings(["bar.style=retro"] + pairs)
    let timeline = Timeline(settings: own, start: 0)
    timeline.update(to: state, at: 0)
    var moment = timeline.restingMoment
    moment.note = note
    return Content(
      state, moment,
      Stage(
        size: Size(800, 480), settings: own.inState(StateName(state.work.status)),
        assets: assets(own),
        isOneBit: false))
  }

  @Test func eachStateHasItsCaption() {
    let cases: [(input: String, caption: Content.Caption)] = [
      ("", .none),
      ("0", .percent),
      ("40\n@busy", .percent),
      ("100", .percent),
      ("@done", .outcome("Done", succeeded: true)),
      ("40\n@fail", .outcome("Failed", succeeded: false)),
    ]
    for (input, caption) in cases {
      #expect(content(screen(after: input)).caption == caption, "\(input)")
    }
    #expect(content(screen(after: "40"), ["text.percent=no"]).caption == .none)
  }

  @Test(
    arguments: [
      (999, "999 B"), (1000, "1.0 kB"), (1540, "1.5 kB"), (99_940, "99.9 kB"), (99_960, "100 kB"),
      (999_499, "999 kB"), (999_500, "1.0 MB"), (6_442_450_944, "6.4 GB"),
      (2_000_000_000_000_000, "2000 TB"),
    ] as [(Int64, String)])
  func anAmountCountsInThousands(bytes: Int64, words: String) {
    let state = screen(after: [.amount(bytes)])
    #expect(content(state).caption == .amount(words))
  }

  @Test(arguments: [
    (5, "5 s left"), (55, "55 s left"), (60, "1 min left"), (3540, "59 min left"),
    (3600, "1 h 0 min left"), (9000, "2 h 30 min left"),
  ])
  func theDetailsAreStepTimeLeftAndRate(seconds: Int, words: String) throws {
    let estimate = Estimate(secondsLeft: seconds, bytesPerSecond: 12_300_000)
    #expect(
      try details(of: "@step 2/5\n50", with: estimate) == [
        "Step 2 of 5", words + " in this step", "12.3 MB/s",
      ])
    #expect(try details(of: "@step 5/5\n50", with: estimate)[1] == words)
    #expect(try details(of: "50", with: estimate)[0] == words)
  }

  private func details(of input: String, with estimate: Estimate, _ pairs: [String] = []) throws
    -> [String]
  {
    var state = screen(after: input)
    state.estimate = estimate
    state.estimateExpiry = .infinity
    return try content(state, note: .estimate(#require(state.estimate(at: 0))), pairs).details
  }

  @Test(arguments: [(21, "0:21"), (65, "1:05"), (3725, "62:05")])
  func aStallCountsMinutesAndSeconds(seconds: Int, clock: String) {
    let shown = content(screen(after: "50"), note: .stalled(seconds: seconds))
    #expect(shown.details == ["Still working", clock])
  }

  @Test func aStepIsNamedUntilAllIsDoneAndASpanNever() {
    #expect(content(screen(after: "@step 2/2\n@done")).details == [])
    #expect(content(screen(after: "@span 10 80\n50")).details == [])
  }

  @Test func aFailedCommandShowsItsStepStatusAndLastLines() {
    let failed = screen(
      after: events("@title Update\n@info Serial: 7\n@step 2/3 Writing") + [
        .work(.commandFailed(status: 3, lastLines: ["No space left"]), "Could not write")
      ])
    let shown = content(failed)
    #expect(shown.title == "Update")
    #expect(shown.message == "Could not write")
    #expect(shown.details == ["Step 2 of 3", "Exit status 3"])
    #expect(shown.log == ["No space left"])
    #expect(shown.info == [InfoRow(name: "Serial", text: "7")])
  }

  @Test func beamSaysWhatMattersNowInItsTitle() {
    func beam(_ input: String, _ more: [String] = []) -> Content {
      content(screen(after: input), ["bar.style=beam"] + more)
    }
    #expect(beam("").message == "Starting" && beam("").phase == .waiting)
    #expect(beam("@title A").message == "" && beam("@step 1/2").phase == .working)
    #expect(beam("@title A\n@done B").title == "Done" && beam("@title A\n@done B").details == ["A"])
    let failed = beam("@title A\n@step 4/5\n10% Writing\n@fail No space")
    #expect(
      failed.cause == "No space" && failed.failureFacts.map(\.text) == ["A", "62%, Step 4 of 5"])
    // What the job was doing is not why it failed.
    let bare = beam("10% Writing\n@fail")
    #expect(
      bare.cause == nil && bare.title == "Failed"
        && bare.failureFacts.map(\.text) == ["10%, Writing"])
    let later = beam("@fail Why\n# Cleaning up")
    #expect(
      later.cause == "Why" && later.message == "Cleaning up" && beam("@fail\n# Late").cause == nil)
    #expect(
      content(screen(after: "@fail Why"), ["when.failed.message.text=Call"]).message == "Why\nCall")
    let forced = beam(
      "@fail Why", ["when.failed.title.text=Sorry", "when.failed.message.text=Call"])
    #expect(forced.title == "Sorry" && forced.message == "Why\nCall")
  }

  @Test func beamTakesACommandsLastErrorForTheCause() {
    let failed = screen(
      after: events("8% Unpacking") + [
        .work(.commandFailed(status: 2, lastLines: ["a", "tar: no room"]), nil)
      ])
    let shown = content(failed, ["bar.style=beam"])
    #expect(
      shown.cause == "tar: no room" && shown.failureFacts.map(\.text) == ["8%, Unpacking", "2"])
  }

  @Test(arguments: [("1300000000", "1.3 of 2.1 GB"), ("500000000", "500 MB of 2.1 GB")])
  func beamShowsTheAmountOfTheTotal(input: String, words: String) {
    #expect(content(screen(after: input, total: 2.1e9), ["bar.style=beam"]).details == [words])
  }

  @Test func everyWordCanBeTranslated() throws {
    let french = [
      "words.step=Étape {step} sur {steps}", "words.minutes-left=encore {minutes} min",
      "words.rate={amount} par seconde", "words.units=o, ko, Mo", "words.decimal-mark=,",
      "words.failed=Échec", "words.left-in-step={time} (étape)",
    ]
    let estimate = Estimate(secondsLeft: 120, bytesPerSecond: 2500)
    let shown = try details(of: "@step 1/2\n50", with: estimate, french)
    #expect(shown == ["Étape 1 sur 2", "encore 2 min (étape)", "2,5 ko par seconde"])
    #expect(content(screen(after: "@fail"), french).caption == .outcome("Échec", succeeded: false))
  }
}
