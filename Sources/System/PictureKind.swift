/// The kinds of picture that vitrine reads.
package enum PictureKind {
  case png
  case jpeg
  case bmp
  case gif

  /// So many bytes at the start of a file tell its kind.
  package static let headLength = 1024

  /// Tells the kind from the start of a file, or throws what the file is instead. Errors call the
  /// file `name`.
  package init(head: [UInt8], name: String) throws(Failure) {
    func has(_ mark: String, at offset: Int = 0) -> Bool {
      head.dropFirst(offset).starts(with: mark.utf8)
    }
    let startOfJPEG: [UInt8] = [0xFF, 0xD8]
    let conversion = "which vitrine does not read; convert it with"
    if has("PNG", at: 1) {
      self = .png
    } else if head.starts(with: startOfJPEG) {
      self = .jpeg
    } else if has("BM") {
      self = .bmp
    } else if has("GIF8") {
      self = .gif
    } else if has("RIFF") && has("WEBP", at: 8) {
      throw Failure("\(name) is a WebP, \(conversion) 'dwebp FILE -o picture.png'")
    } else if head.indices.contains(where: { has("<svg", at: $0) }) {
      throw Failure("\(name) is an SVG, \(conversion) 'rsvg-convert -h 512 FILE -o picture.png'")
    } else {
      throw Failure("\(name) is not a PNG, JPEG, BMP or GIF picture")
    }
  }
}
