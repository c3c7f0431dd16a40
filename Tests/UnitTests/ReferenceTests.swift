import Foundation
import Graphics
import Model
import Renderer
import Rig
import Scene
import Settings
import Testing

/// Screens whose content fits keep the pixels that Tests/Screens holds. The pictures are from
/// release 0.2's layout. After a change that is meant, `RENEW_SCREENS=1` writes them anew.
@Suite struct ReferenceTests {
  struct Sample: CustomTestStringConvertible, Sendable {
    let testDescription: String
    let input: String
    var size = Size(600, 400)
    var pairs: [String] = []
    var question: Question?
  }

  private static let job = "@title Installing update\n@step 2/5\n62% Writing the system image\n"
  private static let facts = "@info Serial: TL-2611\n@info Address: 192.0.2.17\n@qr TL-2611\n"
  private static let rows =
    "@title Setting up\n@plan a Download\n@plan b Write\n@plan c Verify\n@plan d Restart\n"
    + "@task a\n@done 2.1 GB\n@task b\n48\n"
  private static let large = Size(800, 480)

  static let samples: [Sample] = [
    Sample(testDescription: "waiting", input: "@busy", pairs: ["LOGO"]),
    Sample(
      testDescription: "running", input: job, size: large,
      pairs: ["LOGO", "footer.warning=Keep on"]),
    Sample(testDescription: "tray", input: job + facts, size: large),
    Sample(
      testDescription: "done", input: job + "@done Remove the stick",
      pairs: ["theme.name=beam-light"]),
    Sample(testDescription: "failed", input: job + facts + "@fail The disk is full", size: large),
    Sample(testDescription: "checklist", input: rows, size: large, pairs: ["LOGO"]),
    Sample(testDescription: "failed-row", input: rows + "@fail No answer", size: large),
    Sample(
      testDescription: "tall", input: rows + facts, size: Size(480, 800),
      pairs: ["layout.direction=rtl"]),
    Sample(
      testDescription: "one-bit", input: job, size: Size(128, 64), pairs: ["display.format=mono"]),
    Sample(
      testDescription: "round", input: job, size: Size(360, 360), pairs: ["display.shape=round"]),
    Sample(
      testDescription: "ring", input: job + facts, size: Size(480, 272), pairs: ["bar.style=ring"]),
    Sample(
      testDescription: "confirmation", input: "@busy", size: large, pairs: ["LOGO"],
      question: {
        var question = Question(.confirm(Choices([Choice("No"), Choice("Yes")])), "Restart now?")
        question.detail = "This takes a minute."
        return question
      }()),
    Sample(
      testDescription: "passphrase", input: "@busy", size: large, pairs: ["LOGO"],
      question: Question(.secret(Question.Field(), isSilent: false), "Unlock the disk")),
  ]

  @Test(arguments: samples) func whatFitsKeepsItsPixels(_ sample: Sample) throws {
    let box = try Sandbox()
    try box.sh("convert -size 64x64 xc:'#FF8A00' logo.png")
    let settings = settings(
      sample.pairs.map { $0 == "LOGO" ? "logo.image=\(box.path)/logo.png" : $0 })
    var state = screen(after: sample.input)
    if let question = sample.question {
      var prompt = Prompt(number: 1, question)
      prompt.focus = question.choices == nil ? nil : 0
      prompt.length = question.isSecret ? 6 : 0
      state.overlay = .prompt(prompt)
    }
    let timeline = Timeline(settings: settings, start: 0)
    timeline.update(to: state, at: 0)
    let assets = assets(settings)
    assets.keyboardLayout = ""
    let found = try Offscreen(size: sample.size, settings: settings, assets: assets)
    found.paint(timeline.restingMoment, of: timeline)
    let path = "\(Project.root)/Tests/Screens/\(sample.testDescription).png"
    if ProcessInfo.processInfo.environment["RENEW_SCREENS"] != nil {
      try Data(found.pixels.png()).write(to: URL(fileURLWithPath: path))
    }
    // Two versions of FreeType may round the edge of a letter differently.
    #expect(try Picture(found.pixels).differences(from: box.picture(path), tolerance: 2) == 0)
  }
}
