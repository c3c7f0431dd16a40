import Rig
import Testing

@Suite struct BrandingTests {
  let box: Sandbox
  let plain = "--size 200x100 --style none --set background.color=#000"
  let noto = "/usr/share/fonts/truetype/noto/"

  init() throws { box = try Sandbox() }

  @Test(arguments: [
    "PNG8:", "PNG24:", "PNG32:", "PNG48:", "PNG64:", "-interlace PNG PNG32:",
    "-colorspace Gray -type GrayscaleAlpha PNG:",
    "-alpha off -monochrome PNG:", "-alpha off -colorspace Gray -depth 16 PNG:",
  ])
  func everyKindOfPNGLooksRight(kind: String) throws {
    try box.sh(
      "convert -size 200x100 gradient:red-blue -alpha set -channel A -fx 'i/w' +channel -strip \(kind)a.png"
    )
    let wanted = try box.picture("a.png -background black -flatten")
    #expect(
      try box.render("", plain + " --set background.image=a.png").differences(
        from: wanted, tolerance: 2) == 0)
  }

  @Test(arguments: [
    ("fill", 0..<200, 0..<100), ("fit", 50..<150, 0..<100), ("centre", 80..<120, 30..<70),
  ])
  func aBackgroundIsFitted(fit: String, x: Range<Int>, y: Range<Int>) throws {
    try box.sh("convert -size 40x40 xc:red a.png")
    let found = try #require(
      try box.render("", plain + " --set background.image=a.png --set background.fit=" + fit)
        .bounds(against: RGB(0, 0, 0)))
    #expect(found.x == x && found.y == y)
  }

  @Test func aLogoShrinksWithoutAliasingOrFringes() throws {
    // One pixel in two is white, and the others are transparent red.
    try box.sh(
      "convert -size 700x700 pattern:gray50 -colorspace sRGB -fill '#FF000000' -alpha set -channel RGBA -opaque black PNG32:a.png"
    )
    let picture = try box.render(
      "", plain + " --set logo.image=a.png --set logo.width=50px --set logo.x=25% --set logo.y=40px"
    )
    #expect(picture.count(of: RGB(128, 128, 128), tolerance: 2) == 2500)
    #expect(picture.bounds(against: RGB(0, 0, 0))! == (25..<75, 15..<65))
  }

  @Test(arguments: [
    ("echo '<svg/>' >a", "logo.image", "rsvg-convert"),
    ("convert rose: webp:a", "logo.image", "dwebp"),
    ("echo text >a", "logo.image", "not a PNG, JPEG, BMP or GIF"),
    ("mkdir a", "logo.image", "no numbered pictures"),
    ("convert rose: jpg:b; head -c 2000 b >a", "logo.image", "cut off"),
    ("convert rose: -interlace JPEG jpg:b; head -c 2000 b >a", "background.image", "cut off"),
    ("convert rose: gif:b; head -c 2000 b >a", "logo.image", "cut off"),
    ("convert rose: bmp:b; head -c 2000 b >a", "logo.image", "cut off"),
    ("convert rose: -colors 99 -compress RLE bmp3:b; head -c 2000 b >a", "logo.image", "cut off"),
    ("convert -size 8193x1 xc:red jpg:a", "logo.image", "8193x1, past the limit"),
    ("convert -size 1x8193 xc:red bmp:a", "logo.image", "1x8193, past the limit"),
    ("ln -s /usr/share/fonts/truetype/noto/NotoColorEmoji.ttf a", "text.font", "is a colour font"),
    ("printf 'STARTFONT 2.1\\n' >a", "text.font", "is a bitmap font"),
    ("convert rose: png:b; head -c 2000 b >a", "background.image", "cut off"),
    ("convert -size 8193x1 xc:red png:a", "logo.image", "8193x1, past the limit"),
    (":", "logo.image", "No such file"),
    ("echo text >a", "text.font", "not a TrueType"), ("mkfifo a", "logo.image", "not a file"),
    ("head -c 9000 /usr/share/fonts/truetype/noto/NotoSans-Regular.ttf >a", "text.font", "broken"),
  ])
  func aBadAssetIsNamedAndTheBarStillShows(make: String, key: String, cause: String) throws {
    try box.sh(make)
    try box.write("c.conf", "\n\(key) = a\n")
    for command in ["check", "render -o x.png"] {
      let result = try box.run("vitrine \(command) --config c.conf")
      #expect(
        result.status == 2 && result.errors.contains("c.conf:2: ") && result.errors.contains(cause),
        "\(result.errors)")
    }
    let shown = try box.run("echo 50 | vitrine --config c.conf --output png:x.png --size 320x240")
    #expect(shown.status == 0 && shown.errors.split(separator: "\n").count == 1)
    #expect(try box.picture("x.png") == box.render("50", "--size 320x240"))
  }

  @Test(arguments: [
    ("مرحبا بالعالم", "NotoSansArabic-Regular.ttf"), ("שלום", "NotoSansHebrew-Regular.ttf"),
    ("क्षितिज", "NotoSansDevanagari-Regular.ttf"),
    ("正在安装", "../wqy/wqy-microhei.ttc"),
  ])
  func textIsShapedAsHarfBuzzDrawsIt(text: String, font: String) throws {
    let fonts = "--set text.font=\(noto)NotoSansThai-Regular.ttf,\(noto)\(font)"
    _ = try box.render(
      "@title " + text,
      "--size 900x400 --style none --set background.color=#000 --set text.color=#fff --set title.size=100px "
        + (text.contains(" ") ? "--set text.font=\(noto)\(font)" : fonts))
    try box.sh(
      "hb-view --font-size=100 --foreground=FFFFFF --background=000000 -o wanted.png \(noto)\(font) '\(text)'"
    )
    let shrink = "-trim +repage -resize '48x12!'"
    #expect(
      try box.picture(".render.png", operations: shrink).differences(
        from: box.picture("wanted.png", operations: shrink), tolerance: 64) < 6)
  }

  @Test func aNumberInRightToLeftTextKeepsItsOrderAndStandsToTheLeft() throws {
    let flags =
      "--size 600x200 --style none --set background.color=#000 --set title.size=60px --set text.font=\(noto)NotoSansHebrew-Regular.ttf"
    func leftEnd(_ text: String) throws -> Picture {
      _ = try box.render("@title " + text, flags)
      return try box.picture(
        ".render.png", operations: "-trim +repage -crop 60x200+0+0 -trim +repage")
    }
    #expect(try leftEnd("שם 17").differences(from: leftEnd("17"), tolerance: 128) < 60)
  }

  @Test func rtlPutsASentencesLatinFirstWordAtTheRight() throws {
    let flags =
      "--size 600x200 --style none --set background.color=#000 --set title.size=60px --set text.font=\(noto)NotoSansHebrew-Regular.ttf"
    func rightEnd(_ text: String, _ direction: String) throws -> Picture {
      _ = try box.render("@title " + text, flags + " --set layout.direction=" + direction)
      return try box.picture(
        ".render.png", operations: "-trim +repage -gravity east -crop 60x200+0+0 -trim +repage")
    }
    // A capital is taller than these Hebrew letters.
    let capital = try rightEnd("HHH", "ltr").height
    #expect(try rightEnd("HHH שם", "rtl").height == capital)
    #expect(try rightEnd("HHH שם", "ltr").height < capital)
  }

  @Test func theProgramsOwnWordsAreSettings() throws {
    #expect(try box.render("@done", "--set words.done=Fertig") != box.render("@done"))
    #expect(try box.render("@step 1/2", "--set words.step=") == box.render("@span 0 50"))
  }

  @Test(arguments: [2, 3, 8]) func aQRCodeScansFromASmallScreen(scale: Int) throws {
    let address = "https://device.example/setup?serial=0123-4567-89AB"
    try box.sh("qrencode -s \(scale) -o qr.png '\(address)'")
    _ = try box.render(
      "@title Ready\n@info Serial: 0123-4567\n@image qr.png\n@done Scan to set up", "--size 320x240"
    )
    #expect(try box.sh("zbarimg -q --raw --nodbus .render.png") == address)
  }

  @Test(arguments: [
    "800x480", "240x240", "480x480 --set display.shape=round", "400x300 --set display.format=mono",
    "800x480 --set layout.direction=rtl --theme beam-light",
  ])
  func theCodeOfAQRLineScans(screen: String) throws {
    let address = "https://device.example/setup?serial=0123-4567-89AB"
    _ = try box.render(
      "@title Ready\n@info Serial: 0123-4567\n@qr \(address)\n@fail No network", "--size " + screen)
    #expect(try box.sh("zbarimg -q --raw --nodbus .render.png") == address)
    #expect(
      try box.render("@qr \(address)\n@qr\n5", "--size " + screen)
        == box.render("5", "--size " + screen))
  }
}
