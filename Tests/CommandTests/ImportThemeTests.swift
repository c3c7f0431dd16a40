import Foundation
import Rig
import Testing

@Suite struct ImportThemeTests {
  let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.sh(
      """
      mkdir 'my theme'; cd 'my theme'; convert -size 30x10 xc:yellow watermark.png
      convert -size 40x40 xc:red throbber-0001.png; convert -size 40x40 xc:lime throbber-0002.png
      for n in 0 1 3 4; do convert -size 20x20 "xc:rgb(0,0,25$n)" progress-$n.png; done
      """)
  }

  private func screen(at time: Double) throws -> Picture {
    try box.sh(
      "vitrine import-theme 'my theme/' >imported.conf; vitrine check --config imported.conf")
    return try box.render("", "--config imported.conf --size 400x400 --time \(time)")
  }

  @Test func aTwoStepThemeKeepsItsFramesItsWatermarkAndItsColours() throws {
    try box.write(
      "my theme/x.plymouth",
      """
      [Plymouth Theme]\r
      ModuleName = two-step
      [two-step]
      ImageDir=/usr/share/plymouth/themes/my theme
      BackgroundStartColor=0x102030
      HorizontalAlignment=.25
      VerticalAlignment=.5
      WatermarkHorizontalAlignment=1
      WatermarkVerticalAlignment=1
      """)
    // Two frames share the two seconds of a round.
    let first = try screen(at: 0.5)
    #expect(first[80, 180] == RGB(255, 0, 0) && first.count(of: RGB(255, 0, 0)) == 1600)
    #expect(first[0, 0] == RGB(0x10, 0x20, 0x30) && first[370, 390] == RGB(255, 255, 0))
    #expect(try screen(at: 1.5)[80, 180] == RGB(0, 255, 0))
    #expect(try box.sh("cat imported.conf").contains("Left out: progress-N.png"))
  }

  @Test func aScriptsLoopHasItsOwnCountAndRateAndMayLackAFrame() throws {
    try box.write(
      "my theme/x.plymouth",
      "[Plymouth Theme]\nModuleName=script\n[script]\nScriptFile=/gone/x.script\n")
    try box.write(
      "my theme/x.script",
      """
      Window.SetBackgroundTopColor (1, 1, 1.0); Window.SetBackgroundBottomColor(1, 1, 1);
      for (i = 0; i < 4; i++) pictures[i] = Image("progress-" + i + ".png");
      fun tick() { sprite.SetImage(pictures[Math.Int(ticks / 5) % 4]); ticks++; }
      """)
    let blues = try [0.05, 0.15, 0.25, 0.35].map { try screen(at: $0)[200, 200] }
    #expect(blues == [250, 251, 253, 250].map { RGB(0, 0, $0) })
    #expect(try screen(at: 0)[0, 0] == RGB(255, 255, 255))
  }

  @Test(arguments: [
    ("ModuleName=space-flares", "space-flares"),
    ("ModuleName=script\n[script]\nScriptFile=x.plymouth", "plain loop"),
  ])
  func anyOtherThemeIsRefused(lines: String, cause: String) throws {
    try box.write("my theme/x.plymouth", "[Plymouth Theme]\n" + lines)
    let result = try box.run("vitrine import-theme 'my theme'")
    #expect(result.status == 2 && result.errors.contains(cause) && result.output.isEmpty)
  }
}
