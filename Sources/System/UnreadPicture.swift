/// A kind of file that people bring as a picture, and that vitrine does not read.
struct UnreadPicture {
  /// What the file is, with its article.
  let kind: String
  /// A command that makes of it something that vitrine reads.
  let command: String

  private init(_ kind: String, _ command: String = "convert 'FILE[0]' picture.png") {
    self.kind = kind
    self.command = command
  }

  /// Tells the kind from the start of a file. Returns nil if it is none that is known.
  init?(head: [UInt8]) {
    func has(_ mark: String, at offset: Int = 0) -> Bool {
      head.dropFirst(offset).starts(with: mark.utf8)
    }
    func contains(_ mark: String) -> Bool { head.indices.contains { has(mark, at: $0) } }
    let fromSVG = "rsvg-convert -h 512 FILE -o picture.png"
    let fromVideo = "ffmpeg -i FILE -plays 0 -f apng picture.png"
    let isNetpbm = (1...7).contains { has("P\($0)\n") || has("P\($0) ") }

    if has("RIFF") && has("WEBP", at: 8) {
      self.init("a WebP", "dwebp FILE -o picture.png")
    } else if has("ftypavi", at: 4) {
      self.init("an AVIF")
    } else if ["ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"].contains(where: { has($0, at: 4) }) {
      self.init("a HEIC")
    } else if has("ftyp", at: 4) || head.starts(with: [0x1A, 0x45, 0xDF, 0xA3]) {
      self.init("a video", fromVideo)
    } else if has("II*\0") || has("MM\0*") {
      self.init("a TIFF")
    } else if has("\0\0\u{1}\0") {
      self.init("an ICO icon", "convert 'ico:FILE[0]' picture.png")
    } else if has("8BPS") {
      self.init("a Photoshop PSD")
    } else if has("%PDF") {
      self.init("a PDF", "pdftocairo -png -transp -singlefile FILE picture")
    } else if has("/* XPM") {
      self.init("an XPM")
    } else if isNetpbm {
      self.init("a PPM or another Netpbm picture")
    } else if head.starts(with: [0x1F, 0x8B]) {
      self.init("a gzip file, such as an SVGZ", "zcat <FILE >picture")
    } else if has("PK\u{3}\u{4}") {
      self.init("a ZIP archive, such as a bootanimation.zip", "unzip FILE -d frames")
    } else if has("version https://git-lfs") {
      self.init("a Git LFS pointer", "git lfs pull")
    } else if has("{") && contains("\"fr\"") {
      self.init("a Lottie animation", "lottie_convert.py FILE picture.gif")
    } else if contains("<svg") || has("<?xml") || has("<!--") {
      // A long comment can push the tag out of the head.
      self.init(contains("<svg") ? "an SVG" : "an SVG or other XML", fromSVG)
    } else {
      return nil
    }
  }
}
