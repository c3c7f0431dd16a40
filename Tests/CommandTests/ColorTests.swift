import Rig
import Testing

/// ImageMagick saves a brand's colours in other colour spaces, and says what they should look like.
@Suite struct ColorTests {
  let box: Sandbox
  let sRGB = "/usr/share/color/icc/colord/sRGB.icc"

  init() throws {
    box = try Sandbox()
    try box.sh(
      "convert -size 16x64 xc:'#FF8A00' xc:'#E60013' xc:'#1CB955' xc:'#808080' +append PNG24:brand.png"
    )
  }

  private func shown(_ file: String) throws -> Picture {
    #expect(try box.run("vitrine check --set logo.image=" + file).errors == "")
    return try box.render(
      "", "--style none --set background.color=#000 --size 64x64 --set background.image=" + file)
  }

  private func python(_ script: String) throws {
    try box.write("make.py", "import zlib\nfrom PIL import Image\n" + script)
    try box.sh("/usr/bin/python3 make.py")
  }

  @Test(arguments: [
    ("colord/AdobeRGB1998", "PNG24:"), ("colord/AdobeRGB1998", "-set gamma 1 PNG48:"),
    ("colord/ProPhotoRGB", "-quality 100 jpg:"), ("colord/SwappedRedAndGreen", "PNG8:"),
    ("colord/SwappedRedAndGreen", "-type TrueColor bmp:"), ("ghostscript/default_cmyk", "jpg:"),
    ("ghostscript/ps_gray", "jpg:"), ("colord/AdobeRGB1998", "gif:"), ("ghostscript/sgray", "png:"),
    ("colord/AdobeRGB1998", "-alpha set -channel A -evaluate set 50% +channel PNG32:"),
  ])
  func aProfileIsFollowed(profile: String, kind: String) throws {
    try box.sh(
      "convert brand.png -profile \(sRGB) -profile /usr/share/color/icc/\(profile).icc \(kind)file")
    try box.sh(
      """
      convert file -black-point-compensation -profile \(sRGB) -strip PNG32:wanted.png
      convert file -strip -colorspace sRGB PNG32:stored.png
      """)
    let wanted = try box.picture("wanted.png -background black -flatten")
    let asStored = try box.picture("stored.png -background black -flatten")
    #expect(asStored.differences(from: wanted, tolerance: 7) > 0)
    // ImageMagick calculates with 16 bits, which shows in a dark channel of a bright colour.
    #expect(try shown("file").differences(from: wanted, tolerance: 7) == 0)
  }

  @Test(arguments: ["colord/sRGB", "ghostscript/srgb"])
  func aProfileOfSRGBChangesNoPixel(profile: String) throws {
    try box.sh("convert brand.png -profile /usr/share/color/icc/\(profile).icc PNG24:a.png")
    #expect(try shown("a.png") == box.picture("brand.png"))
  }

  /// The first is #FF8A00 in Display P3. With PQ, the levels 148 and 126 are 203 and 87 cd/m², and with
  /// HLG, 191 is the white of paper.
  @Test(arguments: [
    ("12, 13, 0, 1", "#F09035", RGB(0xFF, 0x8A, 0)),
    ("1, 13, 0, 1", "#F09035", RGB(0xF0, 0x90, 0x35)),
    ("1, 8, 0, 1", "#808080", RGB(188, 188, 188)), ("1, 13, 0, 0", "#EB10EB", RGB(255, 0, 255)),
    ("9, 16, 0, 1", "#949494", RGB(255, 255, 255)), ("9, 16, 0, 1", "#7E7E7E", RGB(175, 175, 175)),
    ("2, 2, 0, 1", "#F09035", RGB(0xF0, 0x90, 0x35)),
    ("6, 13, 0, 1", "#808080", RGB(128, 128, 128)),
    ("9, 18, 0, 1", "#BFBFBF", RGB(255, 255, 255)),
  ])
  func aCICPChunkIsFollowed(codes: String, stored: String, wanted: RGB) throws {
    try python(
      """
      Image.new("RGB", (64, 64), "\(stored)").save("b.png")
      data, chunk = open("b.png", "rb").read(), b"cICP" + bytes([\(codes)])
      chunk = (4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
      open("a.png", "wb").write(data[:33] + chunk + data[33:])
      """)
    #expect(try shown("a.png").count(of: wanted, tolerance: 3) == 64 * 64)
  }

  @Test func aGreyPictureMayHaveAProfileForColours() throws {
    try python(
      "Image.new('L', (64, 64), 99).save('a.png', icc_profile=open('\(sRGB)', 'rb').read())")
    #expect(try shown("a.png").count(of: RGB(99, 99, 99)) == 64 * 64)
  }

  @Test func everyFrameOfAnAnimationIsConverted() throws {
    try python(
      """
      profile = open("/usr/share/color/icc/colord/SwappedRedAndGreen.icc", "rb").read()
      first, second = (Image.new("RGB", (32, 32), name) for name in ("red", "magenta"))
      first.save("a.png", save_all=True, append_images=[second], duration=1000, icc_profile=profile)
      """)
    for (time, wanted) in [(0.5, RGB(0, 255, 0)), (1.5, RGB(0, 255, 255))] {
      let found = try box.render(
        "40", "--size 200x200 --set logo.width=32px --set logo.image=a.png --time \(time)")
      #expect(found.count(of: wanted, tolerance: 8) == 32 * 32)
    }
  }

  @Test func aGIFsBrokenProfileAndInksWithNoneAreNamed() throws {
    try box.sh(
      """
      convert brand.png -profile \(sRGB) gif:- | sed s/acsp/xxxx/ >a.gif
      convert brand.png -colorspace CMYK a.jpg
      """)
    #expect(try box.run("vitrine check --set logo.image=a.gif").errors.contains("cannot be used"))
    #expect(try box.run("vitrine check --set logo.image=a.jpg").errors.contains("is in CMYK"))
  }

  @Test(arguments: ["png", "jpg"]) func aBrokenProfileIsNamedAndThePictureIsShown(kind: String)
    throws
  {
    try python("Image.open('brand.png').save('a.\(kind)', icc_profile=bytes(300))")
    let result = try box.run("vitrine check --set logo.image=a." + kind)
    #expect(result.status == 0 && result.errors.contains("colour profile that cannot be used"))
    let found = try box.render("", "--style none --size 64x64 --set background.image=a." + kind)
    #expect(try found.differences(from: box.picture("a." + kind), tolerance: 2) == 0)
  }
}
