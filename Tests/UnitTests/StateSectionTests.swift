import Graphics
import Rig
import Settings
import Testing

@Suite struct StateSectionTests {
  private func loadFile(_ text: String) throws -> SettingsLoader {
    let box = try ScratchFolder()
    try box.write("a.conf", text)
    return load(file: box.path + "/a.conf")
  }

  @Test func aSectionCountsOnlyInItsStateAndWinsThere() throws {
    let loader = try loadFile(
      "[When.Done]\nfooter.text = Bye\nbar.ring.color = #F00\n[footer]\ntext = Hi\n[bar]\nstyle = ring\n"
    )
    #expect(loader.problems == [])
    #expect(loader.settings.inState(.running).footer.text == "Hi")
    #expect(
      loader.settings.inState(.done).footer.text == "Bye"
        && loader.settings.inState(.done).bar.color == 0xFFFF_0000)
    let size = Size(200, 120)
    let red = ["when.failed.background.color=#F00"]
    #expect(try frame("@fail", size: size, red)[0, 0] == RGB(255, 0, 0))
    #expect(try frame("5", size: size, red) == frame("5", size: size))
  }

  @Test(arguments: [
    ("[when.finished]\nfooter.text = a", "there is no state 'finished'"),
    ("[when.done]\ndisplay.rotate = 90", "cannot depend on the state"),
    ("[when.done]\nfooter.txt = a", "did you mean 'footer.text'"),
    ("[when.done]\nfooter.text = a\n[bar]\ncolor = x", "bad value 'x'"),
  ])
  func aMistakeIsNamedOnce(text: String, complaint: String) throws {
    let problems = try loadFile(text).problems
    #expect(problems.count == 1 && problems[0].contains(complaint), "\(problems)")
  }

  @Test func aThemeOrTheStylesKeyChoosesTheStyle() throws {
    for name in ["aqua", "classic", "light"] {
      #expect(settings(["theme.name=\(name)"]).bar.style == "retro", "\(name)")
    }
    #expect(settings(["retro.radius=2"]).bar.style == "beam")
    #expect(settings(["theme.name=beam-light"]).bar.style == "beam")
  }
}
