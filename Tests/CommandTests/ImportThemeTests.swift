import Foundation
import Rig
import Testing

private let red = RGB(255, 0, 0)
private let green = RGB(0, 255, 0)
private let yellow = RGB(255, 255, 0)

/// A theme in the folder `my theme`, with a few pictures of one colour.
private struct Theme {
  let box: Sandbox

  init(_ module: String, _ lines: String) throws {
    box = try Sandbox()
    try box.sh(
      """
      mkdir 'my theme'; cd 'my theme'; convert -size 600x145 xc:yellow wide.png
      convert -size 40x40 xc:red throbber-0001.png; convert -size 40x40 xc:lime throbber-0002.png
      """)
    try box.write(
      "my theme/x.plymouth",
      "[Plymouth Theme]\r\nModuleName = \(module)\n[\(module)]\nImageDir=/usr/share/plymouth/themes/x\n\(lines)"
    )
  }

  init(script: String) throws {
    try self.init("script", "ScriptFile=/usr/share/plymouth/themes/x/assets/x.script")
    try box.sh("mkdir 'my theme/assets'")
    try box.write("my theme/assets/x.script", script)
  }

  /// Returns the settings, about which neither the import nor `check` may have anything to say.
  @discardableResult func imported(_ size: String = "1280x800") throws -> String {
    let result = try box.run(
      "vitrine import-theme --size \(size) 'my theme/' | tee c; vitrine check --splash --size \(size) c >/dev/null"
    )
    #expect(result.status == 0 && result.errors == "")
    return result.output
  }

  func screen(_ input: String = "@busy", _ flags: String = "") throws -> Picture {
    try box.render(input, "--splash --config c " + flags)
  }

  func prompt() throws -> Picture {
    try box.sh(
      """
      vitrine --listen --daemon --splash --config c --output png:live.png
      vitrine ask --secret 'Please unlock disk sda3_crypt' >/dev/null 2>&1 &
      asked ''; vitrine screenshot -o prompt.png; vitrine send @quit
      """)
    return try box.picture("prompt.png")
  }
}

@Suite struct TwoStepImportTests {
  @Test func itKeepsItsFramesItsWatermarkAndItsColoursOnAnyScreen() throws {
    let theme = try Theme(
      "two-step",
      """
      BackgroundStartColor=0x102030
      BackgroundEndColor=0x102030ff
      HorizontalAlignment=.25
      WatermarkHorizontalAlignment=1
      WatermarkVerticalAlignment=1
      """)
    try theme.box.sh("convert -size 30x10 xc:yellow 'my theme/watermark.png'")
    try theme.imported()
    // Two frames share the two seconds of a round.
    let frames = try [0.5, 1.5].map { try theme.screen("", "--size 400x400 --time \($0)") }
    #expect(Set(frames.map { $0[80, 180] }) == [red, green])
    for frame in frames {
      #expect(frame.count(of: red) + frame.count(of: green) == 1600 && frame[370, 390] == yellow)
      #expect(frame[0, 0] == RGB(0x10, 0x20, 0x30) && frame[0, 399] == frame[0, 0])
    }
  }

  @Test(arguments: [
    ("watermark", "WatermarkHorizontalAlignment=.5\nWatermarkVerticalAlignment=.45", 294),
    ("header-image", "", 400 - 20 - 145),
    ("bgrt-fallback", "VerticalAlignment=.7\n[boot-up]\nUseFirmwareBackground=true", 233),
  ])
  func itsLogoIsInItsPlaceAndNothingCoversIt(name: String, lines: String, top: Int) throws {
    let theme = try Theme("two-step", "BackgroundStartColor=0\nBackgroundEndColor=0\n" + lines)
    try theme.box.sh(
      "cd 'my theme'; mv wide.png \(name).png; [ \(name) != watermark ] || rm throbber*")
    try theme.imported()
    let busy = try theme.screen()
    #expect(busy[340, top] == yellow && busy[340, top - 1] != yellow && busy[339, top] != yellow)
    for screen in [busy, try theme.screen("40% Checking the disk"), try theme.prompt()] {
      #expect(screen.count(of: yellow) == 600 * 145)
    }
  }

  @Test func itsDialogKeepsItsPlaceAndIsReadableOnALightGround() throws {
    let theme = try Theme(
      "two-step",
      "BackgroundStartColor=0xeff1f5\nBackgroundEndColor=0xeff1f5\nDialogVerticalAlignment=.3")
    try theme.imported()
    let prompt = try theme.prompt()
    let rows = try #require(prompt.bounds(against: RGB(0xEF, 0xF1, 0xF5))).y
    #expect(rows.contains(240) && rows.upperBound < 400)
    #expect(prompt.count(of: RGB(0, 0, 0), tolerance: 80) > 1000)
  }

  @Test func withNoColourItHasDebiansGradientAndAnotherThemesPicturesAreFound() throws {
    let theme = try Theme("two-step", "ImageDir=/usr/share/plymouth/themes/other")
    try theme.box.sh("mkdir other; mv 'my theme'/*.png other; chmod -R a+rX other")
    try theme.imported()
    let screen = try theme.screen()
    // These colours are from a screenshot of Plymouth.
    #expect(screen[5, 0].distance(to: RGB(0x81, 0x7D, 0x72)) <= 3)
    #expect(screen[5, 799].distance(to: RGB(0x3A, 0x37, 0x30)) <= 3)
    #expect([red, green].contains(screen[640, 400]))
    let lost = try theme.box.run("rm -r other 'my theme'/*.png; vitrine import-theme 'my theme'")
    #expect(lost.errors.contains("themes/other") && lost.output.contains("themes/other"))
  }
}

@Suite struct ScriptImportTests {
  private let centred = """
    fun centred(image) {
      local.sprite = Sprite(image);
      sprite.SetPosition(Window.GetWidth() / 2 - image.GetWidth() / 2, Window.GetHeight() / 2 - image.GetHeight() / 2, 1);
      return sprite;
    }

    """

  /// Each script must leave 7 in `result`. Plymouth 22.02 gives that, but lacks `Length`.
  @Test(arguments: [
    "result = 1 + 2 * 4 - 6 / 3 % 5;", "i = 5; result = i++ + 2; if (i != 6) result = 0;",
    "result = 0; for (i = 0; i < 99; i++) { if (i % 2) continue; if (i > 12) break; result++; }",
    "result = 6; do result++; while (0);", "result = NULL || 0 || \"\" || (1 && 7);",
    "fun f(n) { if (n < 2) return n; return f(n - 1) + f(n - 2); } result = f(6) - 1;",
    "result = 7; fun f() { local.result = 1; result = 2; } f();",
    "fun f() { fresh = 1; global.result = 7; } f(); if (fresh) result = 0;",
    "fun f() { local.a = 7; global.kept = local; } fun g() { local = kept; return a; } f(); result = g();",
    "A.get = fun () { return this.x + y; }; A.y = 3; b = [] | A; b.x = 4; result = b.get();",
    "a.b[2].c = 7; d = a; result = d[\"b\"][\"2\"].c;",
    "list = [3, 4]; result = list[0] + list[1];",
    "result = (\"a\" + 1.5 + 1 / 4).Length() - 1;",
    "fun f() { _args.count + 4; } result = f(1, 2, 3);",
    "if (String(\"hello\").SubString(1, 3) + \"x\".CharAt(0) + \"x\".CharAt(1) == \"elx\") result = 7;",
    "result = Math.Clamp(9, 0, 3) + MathInt(4.9) + Math.Abs(Math.Min(-0.5, 1)) - Math.Cos(0) / 2;",
    "/* a /* b */ c */ # d\r\nresult = 7; // e",
    "if (Window.GetWidth(1) == NULL && !Image(\"none.png\") && (s = Sprite(Image(\"throbber-0001.png\")))) result = 7;",
    "if (Plymouth.GetMode() == \"boot\" && Image.Text(\" \").GetHeight() > 10) result = 7;",
    "nothing.Call(1 - \"a\"); for (i = 0; i < 50000; i++) chain = [chain]; chain = NULL; result = 7;",
  ])
  func theLanguageIsPlymouths(script: String) throws {
    let theme = try Theme(
      script: script + "\nWindow.SetBackgroundTopColor(0, 0, (result + 0.5) / 255);")
    #expect(try theme.imported("160x100").contains("background.color = #000007, #000000\n"))
  }

  @Test func aLoopKeepsItsFramesItsRateAndItsPlace() throws {
    let theme = try Theme(
      script: centred + """
        Window.SetBackgroundTopColor(1, 1, 1); Window.SetBackgroundBottomColor(1, 1, 1);
        for (i = 0; i < 2; i++) shots[i] = Image("throbber-000" + (i + 1) + ".png");
        actor = centred(shots[0]); ticks = 0; centred(Image("wide.png"));
        fun tick() { actor.SetImage(shots[Math.Int(ticks++ / 10) % 2]); }
        Plymouth.SetRefreshFunction(tick);
        """)
    try theme.imported()
    // Plymouth ticks 50 times a second, and a sprite that nothing holds goes.
    let frames = try [0.1, 0.3, 0.5].map { try theme.screen("@busy", "--time \($0)") }
    #expect(Set(frames.map { $0[620, 380] }) == [red, green] && frames[0] == frames[2])
    #expect(frames[0].count(of: RGB(255, 255, 255)) == 1280 * 800 - 1600)
  }

  @Test func picturesAreScaledTurnedCroppedFadedAndStacked() throws {
    let theme = try Theme(
      script: """
        fun put(image, x, y, z) { local.s = Sprite(image); s.SetPosition(x, y, z); return s; }
        wide = Image("wide.png"); square = Image("throbber-0001.png");
        front = put(square.Scale(20, 10), 100, 100, 5); back = put(wide.Crop(590, 0, 30, 30), 95, 100, -5);
        turned = put(wide.Crop(-50, 0, 100, 100).Rotate(Math.Pi / 2), 300, 100, 0);
        faint = put(square.Tile(50, 60), 500, 100, 0); faint.SetOpacity(0.5);
        """)
    try theme.imported()
    let screen = try theme.screen()
    #expect(
      screen.count(of: red) == 200 && screen[104, 110] == yellow && screen[105, 110] != yellow)
    // The right half of the square has become its lower half.
    #expect(screen[310, 190] == yellow && screen[390, 110] == RGB(0, 0, 0))
    #expect(screen.count(of: RGB(128, 0, 0), tolerance: 1) == 3000)
  }

  @Test(arguments: ["1280x800", "800x480", "600x1024"])
  func textKeepsClearOfTheArtworkOnAWallpaper(size: String) throws {
    let theme = try Theme(
      script: centred + """
        paper = centred(Image("paper.png").Scale(Window.GetWidth(), Window.GetHeight())); paper.SetZ(-1);
        logo = centred(Image("wide.png").Scale(Window.GetWidth() / 4, Window.GetHeight() / 4));
        """)
    try theme.box.sh("convert -size 64x64 gradient:'#304060-#8090B0' 'my theme/paper.png'")
    try theme.imported(size)
    let busy = try theme.screen("@busy", "--size " + size)
    #expect(busy.count(of: yellow) == (busy.width / 4) * (busy.height / 4))
    let running = try theme.screen("@title Installing\n40% Checking the disk", "--size " + size)
    #expect(running.count(of: yellow) == busy.count(of: yellow) && running != busy)
    #expect(running[0, busy.height - 1] == busy[0, busy.height - 1])
  }

  @Test func itsOwnBarBecomesVitrinesAndItsStatusTheMessage() throws {
    let theme = try Theme(
      script: centred + """
        logo = centred(Image("wide.png")); words = Sprite();
        track = Sprite(Image("throbber-0001.png").Scale(200, 8)); track.SetPosition(540, 600, 1);
        fill = Sprite(); fill.SetPosition(540, 600, 2);
        Plymouth.SetBootProgressFunction(fun (time, share) { fill.SetImage(Image("throbber-0002.png").Scale(200 * share, 8)); });
        Plymouth.SetUpdateStatusFunction(fun (text) { words.SetImage(Image.Text(text, 1, 1, 1)); });
        """)
    let settings = try theme.imported()
    #expect(settings.contains("bar.color = #00FF00") && settings.contains("message.status = yes"))
    let screen = try theme.screen("0")
    #expect(screen.count(of: red) == 0 && screen.count(of: green) == 0)
    #expect(screen.count(of: yellow) == 600 * 145)
  }

  @Test(arguments: [
    ("while (1) a++;", "steps"),
    ("fun f() { while (1); } Plymouth.SetRefreshFunction(f);", "steps"),
    ("fun f() { f(); } f();", "deep"), ("a = " + String(repeating: "(", count: 9999), "deep"),
    ("a = 1" + String(repeating: "+1", count: 99999) + ";", "deep"),
    ("a = \"x\"; while (1) a += a;", "the script takes more than"),
    (
      "fun f() { for (i = 0; i < 9999; i++) global.all[global.n++] = []; } n = 0; Plymouth.SetRefreshFunction(f);",
      "memory"
    ),
    ("a = []; while (1) a |= a;", "joins"), ("for (i = 0; 1; i++) a[i] = Sprite();", "sprites"),
    ("a = Sprite(Image(\"wide.png\").Scale(9999, 9999));", "9999x9999"),
    (
      "a = Image(\"wide.png\").Scale(4096, 4096); for (i = 0; i < 99; i++) a = a.Rotate(1); s = Sprite(a);",
      "million pixels"
    ),
    ("a = 1;\nb = ;", "x.script: line 2"), ("a = \"open", "closing quote"),
  ])
  func pastALimitItIsRefused(script: String, cause: String) throws {
    let result = try Theme(script: script).box.run("vitrine import-theme 'my theme'")
    #expect(
      result.status == 2 && result.errors.contains(cause) && result.output.isEmpty,
      "\(result.errors)")
  }

  @Test func itReadsOnlyPicturesThatItMayHaveAndWritesOnlyItsOwn() throws {
    let names = ["../private/a.png", "x.plymouth", "fifo.png", "/dev/zero", "link.png"]
    let theme = try Theme(
      script: names.indices.map { "s[\($0)] = Sprite(Image(\"\(names[$0])\"));" }.joined()
        + "own = Sprite(Image(\"throbber-0001.png\"));")
    try theme.box.sh(
      """
      mkdir -m 700 private; cd 'my theme'; cp wide.png ../private/a.png; mkfifo fifo.png
      ln -s ../private/a.png link.png; echo kept >../victim; ln -s ../victim vitrine-backdrop.png
      """)
    let settings = try theme.imported()
    for name in names { #expect(settings.contains("Left out: " + name)) }
    #expect(try theme.screen().count(of: yellow) == 0 && theme.box.sh("cat victim") == "kept")
    try theme.box.sh("vitrine import-theme -o 'a/b #c' 'my theme' >c; rm -r 'my theme'")
    #expect(try theme.screen().count(of: red) == 1600)
  }

  @Test(arguments: ["ImageDir=.", "ImageDir=/opt/gone"])
  func itsPicturesAreFoundAndWhatIsLostIsSaid(folder: String) throws {
    let theme = try Theme("script", "ScriptFile=x.script\n" + folder)
    try theme.box.write(
      "my theme/x.script",
      """
      s = Sprite(Image("throbber-0001.png")); unused = Image("wide.png").Scale(30000, 9); n = 0;
      Plymouth.SetRefreshFunction(fun () { if (n < 100) s.SetX(++n); });
      Plymouth.SetRootMountedFunction(fun () { global.mounted = Sprite(Image("wide.png")); });
      """)
    #expect(try theme.imported().contains("Left out: the motion with which the theme opens"))
    #expect(try theme.screen()[100, 0] == red && theme.screen().count(of: yellow) == 0)
    #expect(
      try theme.box.run("rm 'my theme'/*.png; vitrine import-theme 'my theme'").errors.contains(
        "draws nothing"))
  }

  @Test func anotherModuleIsRefused() throws {
    let result = try Theme("space-flares", "").box.run("vitrine import-theme 'my theme'")
    #expect(result.status == 2 && result.errors.contains("space-flares") && result.output.isEmpty)
  }

  @Test(arguments: Project.debianThemes) func debiansThemesImportWithNoDoubt(name: String) throws {
    let box = try Sandbox()
    let result = try box.run(
      """
      vitrine import-theme --size 800x500 -o . \(Project.themeKit)/usr/share/plymouth/themes/\(name) >c
      vitrine check --splash --size 800x500 c
      """)
    #expect(result.status == 0 && result.errors == "")
    #expect(try !box.sh("ls vitrine-*.png; cat c").contains("is missing"))
  }
}
