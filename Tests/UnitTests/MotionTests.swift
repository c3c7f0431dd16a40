import Model
import Rig
import Scene
import Settings
import Testing

@Suite struct MotionTests {
  private func motion(_ easing: String, _ duration: String = "0.8") -> Motion {
    let bar = settings(["bar.easing=" + easing, "bar.duration=" + duration]).bar
    return Motion(easing: bar.easing, duration: bar.duration)
  }

  /// The values of CSS's curves.
  @Test(arguments: [
    ("linear", 0.25), ("ease-in", 0.0935), ("ease-out", 0.3781), ("ease-in-out", 0.1292),
    ("cubic-bezier(0.25,0.1,0.25,1)", 0.4085), ("none", 1),
  ])
  func curvesAtAQuarter(easing: String, value: Double) {
    var motion = motion(easing, "2")
    motion.move(to: 1, at: 10)
    #expect(abs(motion.value(at: 10.5) - value) < 0.0005)
  }

  @Test func byDistanceATenthTakesATenth() {
    var motion = motion("linear", "distance")
    motion.move(to: 0.1, at: 0)
    #expect(abs(motion.end - 0.1) < 1e-12)
  }

  @Test(arguments: ["smooth", "linear", "ease-in-out", "cubic-bezier(0.3,-1,0.5,2.5)"], 0..<10)
  func itNeverJumpsNeverPassesAndAlwaysArrives(easing: String, seed: Int) {
    var random = Seeded(seed)
    var motion = motion(easing)
    var time = 0.0
    for _ in 0..<200 {
      let before = motion.value(at: time)
      let target = Double.random(in: 0...1, using: &random)
      motion.move(to: target, at: time)
      #expect(motion.value(at: time) == before && motion.value(at: time + 1) == target)
      time += Double.random(in: 0...0.6, using: &random)
      #expect((min(before, target)...max(before, target)).contains(motion.value(at: time)))
    }
  }

  @Test func smoothKeepsItsSpeedAndKeepsUpWithAFastStream() {
    var motion = motion("smooth")
    for step in 1...500 {
      let time = Double(step) / 100
      let before = (motion.value(at: time) - motion.value(at: time - 1e-6)) / 1e-6
      motion.move(to: Double(step) / 1000, at: time)
      #expect(abs((motion.value(at: time + 1e-6) - motion.value(at: time)) / 1e-6 - before) < 1e-4)
    }
    #expect(motion.value(at: 5) > 0.4)
  }

  @Test(arguments: ["@busy", "50", "@done", "@fail"]) func withNoShimmerAllComesToRest(
    input: String
  ) {
    let timeline = Timeline(settings: settings(["bar.shimmer=no"]), start: 0)
    timeline.update(to: screen(after: input), at: 0)
    #expect(timeline.nextChange(after: 1) == .infinity)
  }

  @Test func theShimmerRestsAndAStallGetsASignOfLife() {
    let timeline = Timeline(settings: settings(["bar.style=retro"]), start: 0)
    timeline.update(to: screen(after: "50"), at: 0)
    #expect(timeline.nextChange(after: 1.4) == 1.4 && timeline.nextChange(after: 1.6) == 4.5)
    #expect(
      timeline.moment(at: 19).note == nil && timeline.moment(at: 21.5).note == .stalled(seconds: 21)
    )
  }

  @Test func doneShowsOnlyOnceTheBarHasArrived() {
    let timeline = Timeline(settings: settings(["bar.duration=2"]), start: 0)
    timeline.update(to: screen(after: "@done"), at: 0)
    #expect(timeline.moment(at: 1.9).status == .running)
    #expect(timeline.moment(at: 2).status == .done)
  }

  @Test func theTimeLeftIsThatOfTheCurrentStep() {
    var estimator = Estimator()
    // At 2% a second, the step's last 58% take 29 s, which is rounded up to a multiple of five.
    for second in 0...21 {
      estimator.note(work(after: "@step 1/4\n\(2 * second)"), at: Double(second))
    }
    #expect(estimator.estimate(at: 21)?.secondsLeft == 30)
  }

  @Test func theEstimateIsSteadyAndHiddenUntilItMeansSomethingOrWhenStalled() throws {
    var random = Seeded(1)
    var estimator = Estimator()
    var shown = [Int]()
    // 1 MB a second of 200 MB, give or take a half.
    var bytes = 0.0
    for second in 0...150 {
      estimator.note(work(after: "\(Int(bytes))", total: 200e6), at: Double(second))
      let estimate = estimator.estimate(at: Double(second))
      #expect((estimate == nil) == (second < 3))
      if second > 20, let estimate {
        #expect(abs(try #require(estimate.bytesPerSecond) - 1e6) < 0.2e6)
        shown.append(try #require(estimate.secondsLeft))
      }
      bytes += Double.random(in: 0.5e6...1.5e6, using: &random)
    }
    #expect(shown == shown.sorted(by: >) && shown.first == 180 && (40...60).contains(shown.last!))
    #expect(estimator.estimate(at: 156) == nil)
  }
}
