import Rig
import Testing

/// ImageMagick and Pillow write the files, and say what they should look like.
@Suite struct PictureTests {
  let box: Sandbox
  let plain = "--style none --set background.color=#000"
  let asLogo = "--size 64x64 --set logo.width=64px --set logo.y=50% --set logo.image="

  init() throws { box = try Sandbox() }

  @Test(arguments: [
    "jpg:", "-interlace JPEG jpg:", "-colorspace CMYK jpg:", "-colorspace Gray jpg:", "gif:",
    "-interlace GIF gif:", "bmp:", "bmp2:", "bmp3:", "-colors 200 -compress RLE bmp3:",
    "-colors 200 -compress None bmp3:", "-colors 16 bmp3:", "-monochrome bmp3:",
    "-define bmp:subtype=RGB565 bmp:", "-alpha set -channel A -fx i/w +channel bmp:",
  ])
  func everyKindLooksRightWhateverItsName(kind: String) throws {
    try box.sh("convert rose: -resize '71x46!' \(kind)a.png; cp a.png file")
    let wanted = try box.picture("file -colorspace sRGB -background black -flatten")
    let found = try box.render("", plain + " --size 71x46 --set background.image=a.png")
    #expect(found.differences(from: wanted, tolerance: 2) == 0)
  }

  @Test(arguments: 1...8, ["a.jpg", "a.png"])
  func aPhotographIsTurnedAsItsEXIFSaysAndCropped(orientation: Int, file: String) throws {
    try box.sh(
      "convert rose: -resize '60x40!' a.jpg; convert a.jpg a.png; exiftool -q -n -EXIF:Orientation=\(orientation) a.jpg a.png"
    )
    let wanted = try box.picture(
      "a.jpg -auto-orient +repage -gravity center -crop 30x20+0+0 +repage")
    let found = try box.render(
      "", plain + " --size 30x20 --set background.image=\(file) --set background.fit=center")
    #expect(found.differences(from: wanted, tolerance: 2) == 0)
  }

  @Test(arguments: [2, 3, 5, 6, 8]) func anAnimationIsTurnedToo(orientation: Int) throws {
    try box.sh(
      """
      convert rose: -resize '100x80!' 1.png; convert 1.png -fill blue -draw 'rectangle 5,9 30,70' 2.png
      /usr/bin/python3 -c 'from PIL import Image
      Image.open("1.png").save("a.png", save_all=True, append_images=[Image.open("2.png")], duration=1000)'
      exiftool -q -n -EXIF:Orientation=\(orientation) a.png 2.png
      """)
    let logo =
      "--size 200x200 --time 1.5 --set logo.width=\(orientation < 5 ? 100 : 80)px --set logo.image="
    #expect(
      try box.render("40", logo + "a.png").differences(
        from: box.render("40", logo + "2.png"), tolerance: 0) == 0)
  }

  @Test(arguments: [("jpg:", 2), ("jpg:", 1), ("-interlace JPEG jpg:", 2), ("gif:", 1)])
  func aFileThatLacksOnlyItsEndMarkerIsShown(kind: String, lacking: Int) throws {
    try box.sh("convert rose: \(kind)whole; head -c -\(lacking) whole >a")
    #expect(try box.sh("vitrine check --set logo.image=a").hasSuffix("are fine."))
    #expect(try box.render("", asLogo + "a") == box.render("", asLogo + "whole"))
  }

  @Test func aZeroBeforeAGIFsEndMarkerIsPassedOver() throws {
    try box.sh("convert rose: gif:whole; { head -c -1 whole; printf '\\0;'; } >a")
    #expect(try box.sh("vitrine check --set logo.image=a").hasSuffix("are fine."))
  }

  @Test func aProgressiveJPEGThatLacksItsLastScanIsCutOff() throws {
    try pillow(
      """
      Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 50).save("whole.jpg", progressive=True)
      data = open("whole.jpg", "rb").read()
      open("a", "wb").write(data[:data.rindex(bytes([0xFF, 0xC4]))])
      """)
    let result = try box.run("vitrine check --set logo.image=a")
    #expect(result.status == 2 && result.errors.contains("cut off"))
  }

  @Test(arguments: [
    ("convert rose: tiff:FILE", "a TIFF"), ("convert rose: ico:FILE", "an ICO"),
    ("convert rose: psd:FILE", "PSD"), ("convert rose: xpm:FILE", "an XPM"),
    ("convert rose: ppm:FILE", "a PPM"), ("convert rose: a.avif; mv a.avif FILE", "an AVIF"),
    ("convert rose: a.heic; mv a.heic FILE", "a HEIC"),
    ("convert rose: bmp:- | gzip >FILE", "gzip"),
  ])
  func anUnreadKindIsNamedWithACommandThatConvertsIt(make: String, kind: String) throws {
    try box.sh(make)
    let errors = try box.run("vitrine check --set logo.image=FILE").errors
    try #require(errors.contains(kind), "\(errors)")
    try box.sh(String(errors.split(separator: "; run: ")[1]))
    #expect(try box.sh("vitrine check --set logo.image=$(ls picture*)").hasPrefix("The settings"))
  }

  private func pillow(_ script: String) throws {
    try box.write("make.py", "from PIL import Image, ImageDraw\n" + script)
    try box.sh("/usr/bin/python3 make.py")
  }

  /// Four frames of a square that moves, each shown for a second.
  private let frames = """
    frames = [Image.new("RGBA", (64, 64)) for _ in range(4)]
    for n, frame in enumerate(frames):
        ImageDraw.Draw(frame).rectangle([9 * n, 5 * n, 9 * n + 20, 5 * n + 20], (250, 60 * n, 0, 255))
    def save(name, **options):
        frames[0].save(name, save_all=True, append_images=frames[1:], duration=1000, **options)

    """

  @Test(arguments: [
    "'a.png', disposal=0, blend=0", "'a.png', disposal=1, blend=1",
    "'a.png', disposal=[0, 2, 1, 0], blend=1",
    "'a.gif', disposal=1, loop=0", "'a.gif', disposal=2, loop=0",
  ])
  func anAnimationShowsEachFrameAtItsTimeAndLoops(arguments: String) throws {
    try pillow(
      frames + """
        save(\(arguments))
        film = Image.open([\(arguments.prefix(7))][0])
        for n in range(4):
            film.seek(n)
            film.convert("RGBA").save(f"{n}.png")
        """)
    for (time, frame) in [(0.5, 0), (1.5, 1), (2.5, 2), (3.5, 3), (4.5, 0), (40_000_002.5, 2)] {
      let found = try box.render(
        "", "\(plain) --time \(time) \(asLogo)\(arguments.dropFirst().prefix(5))")
      #expect(
        try found.differences(from: box.picture("\(frame).png -background black -flatten")) == 0,
        "at \(time)")
    }
  }

  @Test func anAnimationStopsWhereItsFileSaysAndNotWithTheShimmer() throws {
    try pillow(frames + "save('a.png', loop=2)")
    func picture(at time: Double, _ more: String = "") throws -> Picture {
      try box.render("", "\(plain) --time \(time) \(asLogo)a.png \(more)")
    }
    #expect(try picture(at: 5.5) == picture(at: 1.5) && picture(at: 1000.5) == picture(at: 3.5))
    #expect(try picture(at: 1.5, "--set bar.shimmer=no") == picture(at: 1.5))
  }

  @Test func aFoldersFramesArePlayedByNumberAndGoIntoAnInitramfs() throws {
    try box.sh(
      "mkdir f; touch f/notes.txt; for n in 1 2 10; do convert -size 64x64 \"xc:rgb($n,0,0)\" f/frame-$n.png; done"
    )
    let reds = try [0.01, 0.04, 0.07, 0.11].map {
      try box.render("", "\(plain) --time \($0) \(asLogo)f")[32, 32].red
    }
    #expect(reds == [1, 2, 10, 1])
    #expect(
      try box.sh("vitrine assets --set logo.image=f | xargs basename -a | xargs")
        == "frame-1.png frame-2.png frame-10.png")
  }

  @Test func checkReadsEveryFrame() throws {
    try pillow(frames + "save('whole.png')")
    try box.sh("head -c -40 whole.png >a.png")
    let result = try box.run("vitrine check --set logo.image=a.png")
    #expect(result.status == 2 && result.errors.contains("cut off"))
  }

  @Test(arguments: ["png", "gif"]) func aHundredLargeFramesTakeUnderFourMegabytes(kind: String)
    throws
  {
    try pillow(
      """
      frames = [Image.new("RGB", (512, 512), (2 * n, 0, 90)) for n in range(100)]
      frames[0].save("a.\(kind)", save_all=True, append_images=frames[1:], duration=100)
      frames[0].save("still.png")
      """)
    func peakKilobytes(_ logo: String) throws -> Int {
      let command =
        "vitrine render -o out.png --size 800x600 --time 9.95 --set logo.height=512px --set logo.image="
      return try #require(Int(box.sh("/usr/bin/time -f %M \(command)\(logo) 2>&1 </dev/null")))
    }
    #expect(try peakKilobytes("a." + kind) - peakKilobytes("still.png") < 2900)
  }
}
