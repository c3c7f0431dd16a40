import Display
import Foundation
import Rig
import Scene
import Settings
import Testing

@Suite struct SettingsTests {
  private func loaded(_ text: String) throws -> SettingsLoader {
    let box = try ScratchFolder()
    try box.write("a.conf", text)
    return withExtendedLifetime(box) { load(file: box.path + "/a.conf") }
  }

  @Test(arguments: [
    "[bar]\r\ncolor = #FF8800\r\nshimmer = no\r\nduration = 0.5\r\n",
    "\u{FEFF}[bar]\ncolor=#f80\nshimmer=false\nduration=0,5",
    "[BAR]\nColor = \"#FF8800FF\"\nSHIMMER = 'OFF'\nDuration = 500ms",
    " [ bar ] ; why\n  color: 0xFF8800\n\tshimmer : 0\n  duration:.5 s",
    "[bar]\ncolor = #FF8800 # orange\nshimmer = no;really\nduration = 0.5 ; half",
    "[bar]\rcolor = rgb(255, 136, 0)\rshimmer = no\rduration = 0.5",
    "# " + String(repeating: "long ", count: 500)
      + "\nbar.color = rgba(255 136 0 / 1) #bad\nbar.shimmer = no\nbar.duration = 0.5",
  ])
  func filesAsPeopleSaveThem(text: String) throws {
    let loader = try loaded(text)
    #expect(loader.problems == [])
    #expect(
      loader.settings.bar.color == 0xFFFF_8800 && !loader.settings.bar.shimmers
        && loader.settings.bar.duration == .seconds(0.5))
  }

  @Test(arguments: [
    ("Build #5 ; note", "Build #5"), ("\"a ; b # c\" # note", "a ; b # c"),
    ("Wait; please", "Wait; please"), ("# none", ""), ("l'été: 50%", "l'été: 50%"),
  ])
  func textAndComments(written: String, meant: String) throws {
    #expect(try loaded("[footer]\ntext = " + written).settings.footer.text == meant)
  }

  @Test(arguments: [
    ("\n[bar]\ncolour = #fff", "a.conf:3: unknown key 'bar.colour'; did you mean 'bar.color'?"),
    (
      "[bar]\nsegments = 0",
      "a.conf:2: bad value '0' for bar.segments: expected a whole number from 1 to 360"
    ),
    ("[bar]\ncolor = #12345", "bad value '#12345' for bar.color"),
    ("[bar]\nduration = nan", "bad value"), ("[bar]\nwidth = 1e999", "bad value"),
    ("[bar]\nwidth = 101%", "0% to 100%"),
    ("just words", "a.conf:1: expected 'key = value'"),
    ("[output.SPI-1]\nrotat = 90", "did you mean 'output.spi-1.rotate'?"),
    ("[theme]\nname = aqa", "there is no theme 'aqa'"), ("[\0b\0", "UTF-16"),
  ])
  func aMistakeIsNamedAndLeftOut(text: String, complaint: String) throws {
    let loader = try loaded(text)
    #expect(
      loader.problems.count == 1 && loader.problems[0].contains(complaint), "\(loader.problems)")
    #expect(loader.settings.bar == settings().bar)
  }

  @Test func laterWins() throws {
    let box = try ScratchFolder()
    try FileManager.default.createDirectory(
      atPath: box.path + "/t", withIntermediateDirectories: true)
    try box.write(
      "t/theme", "[bar]\ncolor=#111\ntrack=#111\nveil=#111\ndone-color=#111\n[logo]\nimage=l.png")
    try box.write("a.conf", "theme.name = t/theme\n[bar]\ntrack=#222\nveil=#222\ndone-color=#222")
    let found = load(
      file: box.path + "/a.conf",
      kernel: "ro vitrine.bar.veil=#333 vitrine.bar.done_color=#333 vitrine.footer.text=\"a b\"",
      ["bar.done-color=#444"]
    ).settings
    #expect(
      [found.bar.color, found.bar.track, found.bar.veil, found.bar.doneColor] == [
        0xFF11_1111, 0xFF22_2222, 0xFF33_3333, 0xFF44_4444,
      ])
    #expect(found.logo.image == box.path + "/t/l.png" && found.footer.text == "a b")
  }

  @Test func classicHasEachControlsOwnFigures() {
    let ring = settings(["theme.name=classic", "bar.style=ring"]).bar
    #expect(ring.color == 0xFFC4_E538 && ring.track == 0xFF00_9432 && ring.duration == .distance)
    #expect(settings(["theme.name=classic", "bar.style=pie"]).bar.duration == .seconds(0.5))
    #expect(
      settings(["theme.name=classic", "bar.style=ring", "bar.color=#123"]).bar.color == 0xFF11_2233)
  }

  @Test func theShippedFilesAreValidAndTheDefaultThemeIsTheDefaults() throws {
    for theme in SettingsLoader.builtInThemes {
      #expect(load(["theme.name=" + theme.name]).problems == [])
    }
    #expect(settings(["theme.name=default"]) == KeyTable(styles: BarStyles.names).defaults)
    // The file's examples are commented out.
    let sample = try String(contentsOfFile: Project.root + "/config/vitrine.conf", encoding: .utf8)
    let examples = try loaded(sample.replacing(/\n#(?=\S)/, with: "\n"))
    #expect(examples.problems == [] && examples.settings.bar.style == "ring")
    for key in KeyTable(styles: BarStyles.names).keys {
      #expect(load(["\(key.name)=\(key.defaultText)"]).problems == [])
    }
  }

  @Test func aDeviceIsNamedByItsNumberNameOrPath() {
    for card in ["1", "card1", "/dev/dri/card1"] {
      #expect(OutputChoice("drm:" + card) == .drm("/dev/dri/card1"))
    }
    for framebuffer in ["1", "fb1", "/dev/fb1"] {
      #expect(OutputChoice("fbdev:" + framebuffer) == .fbdev("/dev/fb1"))
    }
  }

  @Test func aConnectorsSectionOverridesTheGeneralOne() {
    let display = settings(["display.rotate=90", "display.enable=no", "output.SPI-1.rotate=0"])
      .display
    #expect(
      display.screen(named: "SPI-1").rotation == 0
        && display.screen(named: "SPI-1").isEnabled == false)
    #expect(display.screen(named: "HDMI-A-1").rotation == 90)
  }
}
