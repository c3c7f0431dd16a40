import Model
import Settings
import Testing

@testable import Scene

/// The words on the screen. The expected ones are those of the manual and the settings reference.
@Suite struct ContentTests {
  private func content(
    _ state: ProgressState, note: Moment.Note? = nil, _ pairs: [String] = []
  ) -> Content {
    let own = settings(pairs)
    let timeline = Timeline(settings: own, start: 0)
    timeline.update(to: state, at: 0)
    var moment = timeline.restingMoment
    moment.note = note
    return Content(state, moment, own)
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
      #expect(content(state(after: input)).caption == caption, "\(input)")
    }
    #expect(content(state(after: "40"), ["text.percent=no"]).caption == .none)
  }

  @Test(
    arguments: [
      (999, "999 B"), (1000, "1.0 kB"), (1540, "1.5 kB"), (99_940, "99.9 kB"), (99_960, "100 kB"),
      (999_499, "999 kB"), (999_500, "1.0 MB"), (6_442_450_944, "6.4 GB"),
      (2_000_000_000_000_000, "2000 TB"),
    ] as [(Int64, String)])
  func anAmountCountsInThousands(bytes: Int64, words: String) {
    var state = ProgressState()
    state.apply(.amount(bytes))
    #expect(content(state).caption == .amount(words))
  }

  @Test(arguments: [
    (5, "5 s left"), (55, "55 s left"), (60, "1 min left"), (3540, "59 min left"),
    (3600, "1 h 0 min left"), (9000, "2 h 30 min left"),
  ])
  func theDetailsAreStepTimeLeftAndRate(seconds: Int, words: String) {
    let estimate = Estimate(secondsLeft: seconds, bytesPerSecond: 12_300_000)
    let shown = content(state(after: "@step 2/5\n50"), note: .estimate(estimate))
    #expect(shown.details == ["Step 2 of 5", words, "12.3 MB/s"])
  }

  @Test(arguments: [(21, "0:21"), (65, "1:05"), (3725, "62:05")])
  func aStallCountsMinutesAndSeconds(seconds: Int, clock: String) {
    let shown = content(state(after: "50"), note: .stalled(seconds: seconds))
    #expect(shown.details == ["Still working", clock])
  }

  @Test func aStepIsNamedUntilAllIsDoneAndASpanNever() {
    #expect(content(state(after: "@step 2/2\n@done")).details == [])
    #expect(content(state(after: "@span 10 80\n50")).details == [])
  }

  @Test func aFailedCommandShowsItsStepStatusAndLastLines() {
    var failed = state(after: "@title Update\n@info Serial: 7\n@step 2/3 Writing")
    failed.apply(.commandFailed(status: 3, "Could not write", lastLines: ["No space left"]))
    let shown = content(failed, ["footer.text=Call support"])
    #expect(shown.title == "Update")
    #expect(shown.message == "Could not write")
    #expect(shown.footer == "Call support")
    #expect(shown.details == ["Step 2 of 3", "Exit status 3"])
    #expect(shown.failureLines == ["No space left"])
    #expect(shown.info == [ProgressState.InfoRow(name: "Serial", text: "7")])
  }

  @Test func everyWordCanBeTranslated() {
    let french = [
      "words.step=Étape {step} sur {steps}", "words.minutes-left=encore {minutes} min",
      "words.rate={amount} par seconde", "words.units=o, ko, Mo", "words.decimal-mark=,",
      "words.failed=Échec",
    ]
    let estimate = Estimate(secondsLeft: 120, bytesPerSecond: 2500)
    let shown = content(state(after: "@step 1/2\n50"), note: .estimate(estimate), french)
    #expect(shown.details == ["Étape 1 sur 2", "encore 2 min", "2,5 ko par seconde"])
    #expect(content(state(after: "@fail"), french).caption == .outcome("Échec", succeeded: false))
  }
}
