import Rig
import Testing

@Suite struct TextTests {
  let box: Sandbox
  let large =
    "--size 1600x1200 --style none --set background.color=#000 --set text.color=#fff --set title.size=100px"
  let inter = "/usr/share/fonts/opentype/inter/Inter-"
  let serif = "/usr/share/fonts/truetype/freefont/FreeSerif.ttf"

  init() throws { box = try Sandbox() }

  private func inkWidth(_ text: String, _ flags: String) throws -> Int {
    try box.render("@title " + text, large + " " + flags).bounds(against: RGB(0, 0, 0))?.x.count
      ?? 0
  }

  private func widthByHarfBuzz(_ text: String, _ arguments: String) throws -> Int {
    try box.sh(
      "hb-view --font-size=100 --foreground=FFFFFF --background=000000 -o wanted.png \(arguments) '\(text)'"
    )
    return try box.picture("wanted.png").bounds(against: RGB(0, 0, 0))?.x.count ?? 0
  }

  @Test(arguments: ["", "opentype/inter/Inter-Italic.otf", "truetype/noto/NotoSerif-Regular.ttf"])
  func kerningIsThatOfHarfBuzz(font: String) throws {
    let text = "AVÁTAR Tö ГА, WAY."
    let path = font.isEmpty ? inter + "SemiBold.otf" : "/usr/share/fonts/" + font
    let wanted = try widthByHarfBuzz(text, path)
    #expect(try widthByHarfBuzz(text, "--features=-kern " + path) > wanted + 20)
    #expect(try abs(inkWidth(text, font.isEmpty ? "" : "--set text.font=" + path) - wanted) <= 3)
  }

  @Test func aVariableFontIsSemiBoldInTheTitleAndMayHaveACommaInItsName() throws {
    try box.sh("cp /usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf 'Inter[slnt,wght].ttf'")
    let wanted = try widthByHarfBuzz("Hamburg Hamburg", "--variations=wght=600 Inter*.ttf")
    #expect(try widthByHarfBuzz("Hamburg Hamburg", "Inter*.ttf") < wanted - 10)
    #expect(
      try abs(
        inkWidth("Hamburg Hamburg", "--set 'text.font=Inter[slnt,wght].ttf, \(serif)'") - wanted)
        <= 3)
  }

  @Test func aFaceOfACollectionIsChosenByNumberOrName() throws {
    let collection = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
    let wanted = try widthByHarfBuzz("illicit", "--face-index=1 " + collection)
    for face in ["1", "WenQuanYi Micro Hei Mono"] {
      #expect(try abs(inkWidth("illicit", "--set 'text.font=\(collection)#\(face)'") - wanted) <= 3)
    }
    let missing = try box.run("vitrine check --set text.font=\(collection)#7")
    #expect(missing.status == 2 && missing.errors.contains("1 (WenQuanYi Micro Hei Mono Regular)"))
  }

  @Test(arguments: [
    ("NotoSansArabic", "تثبيت التحديث"), ("NotoSansHebrew", "מתקין עדכון"),
    ("NotoSansDevanagari", "क्षिताब"), ("NotoSansThai", "ติดตั้ง"),
  ])
  func shapedTextLooksAsHarfBuzzDrawsIt(family: String, text: String) throws {
    let font = "/usr/share/fonts/truetype/noto/\(family)-Regular.ttf"
    _ = try widthByHarfBuzz(text, font)
    _ = try box.render("@title " + text, large + " --set text.font=" + font)
    let small = "-trim +repage -resize '80x20!'"
    let found = try box.picture(".render.png", operations: small)
    #expect(
      try found.differences(from: box.picture("wanted.png", operations: small), tolerance: 90) < 20)
  }

  @Test func aPathInHebrewStartsWithItsSlash() throws {
    let flags = "--set text.font=" + serif
    #expect(try box.render("# שם /a/b", flags) == box.render("# שם \u{2066}/a/b\u{2069}", flags))
  }

  @Test func aFontMakesNoArrowOfAToolsText() throws {
    let font = inter + "Regular.otf"
    let wanted = try widthByHarfBuzz("a->b --> c", "--features=-calt " + font)
    #expect(try abs(widthByHarfBuzz("a->b --> c", font) - wanted) > 10)
    #expect(try abs(inkWidth("a->b --> c", "--set text.font=" + font) - wanted) <= 3)
  }

  @Test func aLatinWordDoesNotSpoilTheShapingAfterIt() throws {
    func end(of text: String) throws -> Picture {
      _ = try box.render("@title " + text, large + " --set text.font=" + serif)
      return try box.picture(
        ".render.png",
        operations: "-trim +repage -gravity east -crop 200x0+0+0 +repage -trim +repage")
    }
    #expect(try end(of: "Linux क्षिताब").differences(from: end(of: "क्षिताब"), tolerance: 128) < 100)
  }

  @Test func aWOFFIsShapedAsItsOriginalIsAndAWOFF2NamesItsCure() throws {
    try box.sh(
      """
      cp /usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf a.ttf; woff2_compress a.ttf
      /usr/bin/python3 -c "from fontTools.ttLib import TTFont
      font = TTFont('a.ttf'); font.flavor = 'woff'; font.save('a.woff')"
      """)
    let wanted = try box.render("@title مرحبا", "--set text.font=a.ttf")
    #expect(try box.render("@title مرحبا", "--set text.font=a.woff") == wanted)
    let refusal = try box.run("vitrine check --set text.font=a.woff2")
    #expect(refusal.status == 2 && refusal.errors.contains("woff2_decompress"))
    try box.sh("rm a.ttf; woff2_decompress a.woff2")
    #expect(try box.render("@title مرحبا", "--set text.font=a.ttf") == wanted)
  }

  @Test func aMissingGlyphGetsOneWarningAndTheUsualSymbolsNone() throws {
    let show = "| vitrine --output png:a.png --size 320x240"
    #expect(try box.run("echo '# ✔ ✘ ⚠ ℃ ≥ ≤ ₺ ₹ → ●' " + show).errors == "")
    let errors = try box.run("printf '@title 中\\n# 文\\n' " + show).errors
    #expect(errors.contains("no font has '中' (U+4E2D)") && errors.split(separator: "\n").count == 1)
  }

  @Test(arguments: [
    ("--set 'qr.text=http://{ip}/'", "{ip} is shown as it is"),
    ("--set words.done=完", "no font has '完'"),
    ("--set when.failed.footer.text=完", "no font has '完'"),
    ("--set text.secondary-color=#333", "has a contrast of 1.6:1"),
    (
      "--set title.y=50% --set bar.y=50% --size 320x240",
      "at 320x240, the title and the bar overlap"
    ),
  ])
  func checkWarnsOfWhatWouldBeSeenTooLate(flags: String, warning: String) throws {
    let result = try box.run("vitrine check " + flags)
    #expect(result.status == 0 && result.errors.contains(warning), "\(result.errors)")
  }

  @Test(arguments: ["default", "beam-light", "retro", "aqua", "classic", "light"])
  func theBuiltInThemesGetNoWarning(theme: String) throws {
    try box.sh("convert rose: a.png")
    for style in try box.styles() {
      for size in ["800x480", "240x240", "128x64"] {
        let flags =
          "--theme \(theme) --style \(style) --size \(size) --set logo.image=a.png --set footer.text=Acme"
        #expect(try box.run("vitrine check " + flags).errors == "", "\(flags)")
      }
    }
  }

  @Test func sendMakesBreaksOfEscapesOnlyIfAsked() throws {
    try box.sh("vitrine --listen --daemon --output png:a.png --size 320x240")
    try box.sh(#"vitrine send --wait --escapes '# a\nb\\c'"#)
    #expect(try box.picture("a.png") == box.render(#"# a\nb\\c"#, "--size 320x240 --format zenity"))
    try box.sh(#"vitrine send --wait '# a\nb'"#)
    #expect(try box.picture("a.png") == box.render(#"# a\nb"#, "--size 320x240"))
  }

  @Test func aCommandsOwnFailLineIsTheCauseOfItsFailure() throws {
    func picture(_ flags: String, _ line: String) throws -> Picture {
      try box.run(
        "vitrine run --output png:a.png --format lines \(flags) -- sh -c 'echo \(line); exit 3'")
      return try box.picture("a.png")
    }
    #expect(try picture("", "@fail No room") == picture("--fail-message 'No room'", ""))
  }
}
