import Foundation
import Graphics
import Input
import Model
import Rig
import Scene
import Settings
import Testing

private let sizes = [
  (128, 64), (128, 128), (240, 240), (320, 240), (240, 320), (480, 800), (1920, 360), (1280, 800),
  (3840, 2160), (1080, 1920),
]

private func isBar(_ part: Part) -> Bool {
  if case .bar = part.kind { true } else { false }
}

@Suite struct LayoutTests {
  private func parts(_ state: Screen, _ size: Size, _ settings: Settings) -> [Part] {
    let timeline = Timeline(settings: settings, start: 0)
    timeline.update(to: state, at: 0)
    let assets = assets(settings)
    let image = ImageFile(path: state.labels[.image], from: Senders())
    #expect(image.problem == nil)
    assets.usePicture(image.file, name: state.labels[.image])
    let scene = scene(size, settings, assets)
    _ = scene.advance(to: timeline.restingMoment, of: timeline)
    return scene.parts
  }

  @Test(arguments: sizes) func nothingOverlapsOrIsCutOff(width: Int, height: Int) throws {
    let box = try ScratchFolder()
    try box.write("logo.png", Data(frame("", size: Size(300, 100)).png()))
    try box.write("qr.png", Data(frame("", size: Size(33, 33)).png()))
    let long = String(repeating: "Installing the update ", count: 12)
    let inputs = [
      "@title \(long)\n@step 2/3\n42% \(long)", "@title Update\n@fail \(long)",
      "@title Update\n@info Serial: 0123-4567\n@info IP: 192.0.2.1\n@image \(box.path)/qr.png\n42% x",
      "@title Update\n" + (1...16).map { "@info Row \($0): \($0)\n" }.joined()
        + "@qr a\n@fail \(long)",
    ]
    for style in ["beam", "retro", "ring", "pie", "none"] {
      for input in inputs {
        let own = settings([
          "bar.style=" + style, "logo.image=\(box.path)/logo.png", "footer.text=Do not switch off",
          "display.margin=2px",
        ])
        let all = parts(screen(after: input), Size(width, height), own).filter { !$0.frame.isEmpty }
        let bar = all.first(where: isBar)
        #expect((bar != nil) == (style != "none"))
        for (index, part) in all.enumerated() {
          #expect(
            Rect(Size(width, height)).inset(x: 2, y: 2).contains(part.ink) || part.role == .tray
              || part.ink.isEmpty,
            "\(style) \(part) in \(input.suffix(20))")
          for other in all[..<index] where other.ink.intersects(part.ink) && other.role != .tray {
            // Only a round bar holds something, and only the bar shares its place.
            let isHeld =
              ["ring", "pie"].contains(style) && [other, part].contains(bar!)
              && bar!.frame.contains(part.frame.union(other.frame))
            #expect(
              isHeld || (part.role == .bar && other.role == .bar), "\(style): \(part) over \(other)"
            )
          }
          if case .text = part.kind { #expect(part.frame.height >= 8) }
        }
      }
    }
  }

  @Test func aMessageThatHasRoomNeverMovesTheBar() {
    for style in ["beam", "retro", "ring"] {
      let frames = [
        "@busy", "50% Short", "@step 1/2\n50% " + String(repeating: "word ", count: 30), "@done",
      ].map { input in
        parts(screen(after: input), Size(800, 480), settings(["bar.style=" + style])).first(
          where: isBar)?.frame
      }
      #expect(frames.allSatisfy { $0 != nil && $0 == frames[0] })
    }
  }

  @Test func pastTheLinesThatAreSetATextLosesItsEndAndAPathItsMiddle() throws {
    func picture(_ message: String) throws -> Picture {
      try frame("# " + message, size: Size(320, 240), ["message.lines=3"])
    }
    let words = String(repeating: "word ", count: 100)
    let folders = String(repeating: "/folder", count: 30)
    #expect(try picture(words + "one") == picture(words + "two"))
    #expect(
      try picture("Copying /a\(folders)/one\(folders)/z")
        == picture("Copying /a\(folders)/two\(folders)/z"))
    #expect(try picture("Copying \(folders)/one") != picture("Copying \(folders)/two"))
  }

  @Test func anInfoRowIsNeverCut() throws {
    let serial = String(repeating: "0123456789", count: 20)
    #expect(
      try frame("@info Key: \(serial)A", size: Size(320, 240))
        != frame("@info Key: \(serial)B", size: Size(320, 240)))
  }

  @Test func thePercentageRoundsDown() throws {
    func label(_ value: String) throws -> Picture {
      try frame(value, size: Size(320, 240), ["bar.style=segmented-line", "bar.segments=1"])
    }
    #expect(try label("99.9") == label("99") && label("28.99") != label("29"))
  }

  @Test(arguments: 0..<12) func anySizeSettingAndTextLaysOut(seed: Int) throws {
    var random = Seeded(seed)
    let keys = KeyTable(styles: BarStyles.names).keys.filter {
      !$0.expectation.contains("path") && $0.name != "theme.name"
    }
    let values = [
      "0", "1", "360", "4000", "100%", "0%", "16384px", "0.001", "", "{percent}{percent}", "#0000",
      "no", "10",
    ]
    for _ in 0..<8 {
      let pairs = (0..<60).map { _ in
        "\(keys.randomElement(using: &random)!.name)=\(values.randomElement(using: &random)!)"
      }
      let valid =
        pairs.filter { load([$0]).problems.isEmpty } + [
          "bar.style=" + BarStyles.names.randomElement(using: &random)!
        ]
      let text = String(
        String.UnicodeScalarView(
          (0..<40).compactMap { _ in Unicode.Scalar(UInt32.random(in: 32...0x3000, using: &random))
          }))
      let size = Size(
        Int.random(in: 1...300, using: &random), Int.random(in: 1...200, using: &random))
      let input =
        "@title \(text)\n@info a: \(text)\n@step 2/3\n" + [
          "50% \(text)", "@busy", "@fail \(text)", "5000",
        ].randomElement(using: &random)!
      // Drawing must not trap, and the manual promises that the bar stays on the screen.
      _ = try frame(input, size: size, at: 0.7, valid)
      let bar = try #require(parts(screen(after: input), size, settings(valid)).first(where: isBar))
      #expect(Rect(size).contains(bar.frame), "\(bar) on \(size) with \(valid)")
    }
  }
}
