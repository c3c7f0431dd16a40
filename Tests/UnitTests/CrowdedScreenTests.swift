import Foundation
import Model
import Renderer
import Rig
import Settings
import Testing

@testable import Graphics
@testable import Scene

/// Screens with much to say, of all sizes, shapes and directions.
@Suite struct CrowdedScreenTests {
  /// A scene whose words can be read back. Each word in a sample's texts is different from all others.
  struct Sample {
    var size: Size
    var pairs: [String] = []
    var state = Screen()
    /// The words that must be seen on some page.
    var essential: [String] = []
    var description = ""
  }

  private static let sizes = [
    (128, 64), (240, 240), (320, 240), (240, 320), (480, 272), (800, 480), (480, 800), (1024, 600),
    (1280, 400), (1920, 1080), (720, 720),
  ].map(Size.init)

  private func sample(seed: Int, logo: String) -> Sample {
    var random = Seeded(seed)
    func pick<Value>(_ values: [Value]) -> Value { values.randomElement(using: &random)! }
    func chance(_ share: Double) -> Bool { Double.random(in: 0..<1, using: &random) < share }
    var count = 0
    func text(_ lengths: [Int]) -> String {
      (0..<pick(lengths)).map { _ in
        count += 1
        return "w\(count)x"
      }.joined(separator: " ")
    }
    var sample = Sample(size: pick(Self.sizes))
    let isSquare = sample.size.width == sample.size.height
    for (share, pair) in [
      (0.6, "logo.image=" + logo), (0.25, "layout.direction=rtl"), (0.15, "display.format=mono"),
      (isSquare ? 0.6 : 0, "display.shape=round"), (0.35, "layout.outcome=results"),
      (0.3, "footer.warning=Keep on"), (0.2, "footer.text=Acme"), (0.1, "layout.align=start"),
      (0.1, "layout.anchors=splash"), (0.15, "bar.style=" + pick(["retro", "ring", "none"])),
    ] where chance(share) { sample.pairs.append(pair) }
    func need(_ text: String) {
      sample.essential += text.split(whereSeparator: \.isWhitespace).map(String.init)
    }

    var lines: [Event] = [
      .title(text([0, 2, 3, 8])), .progress(Position(0.4), text([0, 0, 3, 30])),
    ]
    lines += (0..<pick([0, 0, 2, 5])).map { _ in .info(name: text([1]), text: text([1, 3])) }
    if chance(0.25) { lines.append(.label(.qrCode, "TL-2611")) }
    let ending = pick(["work", "done", "fail", "command", "notice"])
    var failedNames: [String] = []
    var others: [String] = []
    for index in 0..<(ending == "notice" ? 0 : pick([0, 0, 3, 7, 12, 40, 70])) {
      let name = text([1, 2])
      lines.append(.plan(id: "r\(index)", weight: nil, name: name))
      let change = pick([
        Change.done, .done, .done, .done, .skip, .message, ending == "done" ? .done : .fail,
      ])
      if change != .message {
        lines.append(
          .row(id: "r\(index)", change, text([1, 2]) + pick(["", "\n" + text([3, 12])])))
      }
      if change == .fail {
        failedNames.append(String(name.prefix { $0 != " " }))
      } else if change != .done {
        others.append(name)
      }
    }
    let cause = text([2, 12, 40])
    switch ending {
    case "done": lines.append(.done(cause))
    case "fail": lines.append(.fail(cause))
    case "command":
      lines.append(
        .work(.commandFailed(status: 1, lastLines: [text([4, 30]), text([4, 30])]), cause))
    case "notice": lines.append(.notice(text([2, 6]) + "\n" + cause))
    default:
      if !failedNames.isEmpty { lines.append(.row(id: "last", .progress(Position(0.5)), nil)) }
    }
    sample.state = screen(after: lines)
    let isTiny = sample.size.height < 100
    if chance(0.4) {
      let choices = Choices(
        (0..<pick([1, 2, 3, 5, 12])).map { _ in
          Choice(text([1, 1, 4]) + pick(["", "", "\n" + text([2, 6])]))
        })
      var several = choices
      several.ticks = []
      var question = Question(
        pick([
          .confirm(Choices([Choice("No"), Choice("Yes")])), .choice(choices), .choice(several),
          .secret(Question.Field(), isSilent: false),
        ]),
        text([2, 5, 20]))
      question.detail = text([0, 5, 30, 200])
      question.timeout = chance(0.2) ? 30 : nil
      var prompt = Prompt(number: 1, question)
      prompt.focus = question.choices.map { Int.random(in: 0..<$0.all.count, using: &random) }
      prompt.countdown = question.timeout.map { .standing(left: $0) } ?? .off
      prompt.means = pick([.keyboard, .keyboard, .touch, .buttons])
      sample.state.overlay = .prompt(prompt)
      need(question.text + " " + question.detail)
      sample.description =
        "\(question.kind)".prefix(7) + " \(prompt.means) timeout \(question.timeout ?? 0)"
    } else {
      // A tiny screen has only a few letters for the name of a running row.
      if ending != "work" || !isTiny { need(failedNames.joined(separator: " ")) }
      // On a tiny screen, the first four facts go before all else, as the manual says.
      if ending == "notice" || ending != "work" && !(isTiny && sample.state.info.count > 2) {
        need(others.joined(separator: " ") + " " + cause)
      }
    }
    sample.description +=
      " seed \(seed): \(sample.size.text) \(ending) \(sample.state.tasks.rows.count) rows \(sample.state.info.count) facts \(sample.state.labels[.qrCode]) \(sample.pairs.map { $0.prefix(22) })"
    return sample
  }

  /// Returns the parts of each page, whether time or a person turns it.
  private func pages(of sample: Sample) -> [[Part]] {
    let settings = settings(sample.pairs)
    let assets = assets(settings)
    assets.keyboardLayout = "Deutsch"
    let scene = scene(sample.size, settings, assets)
    let timeline = Timeline(settings: settings, start: 0)
    var pages: [[Part]] = []
    var state = sample.state
    timeline.update(to: state, at: 0, animated: false)
    var first: [String]?
    for turn in 0..<600 {
      _ = scene.advance(to: timeline.moment(at: Double(turn) * 8 + 1), of: timeline)
      if words(in: scene.parts) == first { break }
      first = first ?? words(in: scene.parts)
      pages.append(scene.parts)
    }
    for page in 1..<(scene.targetMap()?.pageCount ?? 1) {
      var prompt = state.overlay!.prompt!
      prompt.page = page
      state.overlay = .prompt(prompt)
      timeline.update(to: state, at: 0, animated: false)
      _ = scene.advance(to: timeline.restingMoment, of: timeline)
      pages.append(scene.parts)
    }
    return pages
  }

  private func words(in parts: [Part]) -> [String] {
    parts.flatMap { part -> [String] in
      guard case .text(let text, _) = part.kind, part.role != .details || !text.shown.contains(":")
      else { return [] }
      return text.shown.split(whereSeparator: \.isWhitespace).map(String.init)
    }
  }

  /// A box, an outline or a fill is the ground of something else, and the spinner shows only in place of the bar.
  private func isFigure(_ part: Part) -> Bool {
    switch part.kind {
    case .box, .outline, .fill, .spinner: false
    default: !part.ink.isEmpty
    }
  }

  @Test(arguments: 0..<6) func nothingOverlapsLeavesTheScreenOrIsLost(batch: Int) throws {
    let box = try Sandbox()
    try box.sh("convert -size 90x60 xc:orange logo.png")
    let count = Int(ProcessInfo.processInfo.environment["SCREEN_SEEDS"] ?? "") ?? 15
    for seed in batch * count..<(batch + 1) * count {
      let sample = sample(seed: seed, logo: box.path + "/logo.png")
      let pages = pages(of: sample)
      var faults: [String] = []
      for parts in pages.map({ $0.filter(isFigure) }) {
        for (index, part) in parts.enumerated() {
          if !Rect(sample.size).contains(part.ink) {
            faults.append("the \(part.role) leaves the screen at \(part.ink)")
          }
          let disc = Annulus(in: Rect(sample.size), inset: 0, thickness: 0)
          if sample.pairs.contains("display.shape=round"), case .text = part.kind,
            disc.distanceToFarthestCorner(of: part.ink) > disc.outerRadius + 2
          {
            faults.append("the \(part.role) leaves the circle at \(part.ink)")
          }
          for other in parts[..<index] where part.ink.inset(x: 1, y: 1).intersects(other.ink) {
            // The seal and a meter's fill lie on their bars, and a ring holds what is inside it.
            if case .pill = part.kind, case .pill = other.kind { continue }
            if part.role == other.role ? part.role != .bar : part.overlaps(other) {
              faults.append("the \(part.role) at \(part.ink) covers the \(other.role)")
            }
          }
        }
      }
      let seen = pages.flatMap(words(in:)).joined()
      if let lost = sample.essential.first(where: { !seen.contains($0) }) {
        faults.append("\(lost) is on no page")
      }
      #expect(faults.isEmpty, "\(sample.description): \(faults.prefix(2))")
      if !faults.isEmpty, ProcessInfo.processInfo.environment["SCREEN_SEEDS"] != nil {
        try keep(sample, seed)
      }
    }
  }

  private func keep(_ sample: Sample, _ seed: Int) throws {
    let settings = settings(sample.pairs)
    let timeline = Timeline(settings: settings, start: 0)
    timeline.update(to: sample.state, at: 0)
    let picture = try Offscreen(size: sample.size, settings: settings, assets: assets(settings))
    picture.paint(timeline.restingMoment, of: timeline)
    try Data(picture.pixels.png()).write(
      to: URL(fileURLWithPath: "\(Project.root)/.build/crowded-\(seed).png"))
  }
}
