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
    if has("PNG", at: 1) {
      self = .png
    } else if head.starts(with: startOfJPEG) {
      self = .jpeg
    } else if has("BM") {
      self = .bmp
    } else if has("GIF8") {
      self = .gif
    } else if let unread = UnreadPicture(head: head) {
      throw Failure(
        "\(name) is \(unread.kind), which vitrine does not read; run: \(unread.command)")
    } else {
      throw Failure("\(name) is not a PNG, JPEG, BMP or GIF picture")
    }
  }
}
