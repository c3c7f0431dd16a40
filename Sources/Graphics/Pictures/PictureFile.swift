import System

/// A picture of any kind that vitrine reads. The kind is told from the content.
///
/// Of an animation, this is the picture to show where nothing may move. The pixels can be read only
/// once.
package struct PictureFile {
  private let data: Mapping
  private let name: String
  private let kind: PictureKind
  private let reader: any RowReader

  /// Reads the header of the file in `data`. Errors call the file `name`.
  package init(_ data: Mapping, name: String) throws(Failure) {
    self.data = data
    self.name = name
    kind = try PictureKind(head: Array(data.bytes.prefix(PictureKind.headLength)), name: name)
    switch kind {
    case .png: reader = try PNGReader(data, name: name)
    case .jpeg: reader = try JPEGReader(data, name: name)
    case .bmp: reader = try BMPReader(data, name: name)
    case .gif:
      let frames = try GIFFrames(data, name: name)
      let canvas = try FrameCanvas(firstFrameOf: frames, in: data)
      canvas.colorProfile = frames.colorProfile
      reader = canvas
    }
  }

  /// Reads `copy` in the file's place, if there is one.
  package init(path: String, copy: Mapping? = nil) throws(Failure) {
    let data = if let copy { copy } else { try Asset.load(path, copying: false) }
    try self.init(data, name: path)
  }

  /// The size of the upright picture.
  package var size: Size { reader.orientation.turn(reader.size) }

  var orientation: Orientation { reader.orientation }

  /// Why the colours may not be those that the picture's maker saw, or nil if they are.
  package var colorDoubt: String? {
    if reader.colorProfile == nil {
      return reader.isOfInks ? "is in CMYK with no colour profile" : nil
    }
    return makeConversion() == nil ? "has a colour profile that cannot be used" : nil
  }

  private func makeConversion() -> ColorConversion? {
    reader.colorProfile.flatMap { ColorConversion(from: $0) }
  }

  /// Whether the file is an animated PNG, or a GIF, which may be animated.
  package var mayBeAnimated: Bool { (try? storedFrames()) != nil }

  /// Returns a reader of the file's frames, or nil if the file cannot hold more than one.
  func frames() throws(Failure) -> (any FrameReader)? {
    let frames = try storedFrames()
    frames?.conversion = makeConversion()
    return frames
  }

  private func storedFrames() throws(Failure) -> (any FrameReader)? {
    switch kind {
    case .png: try APNGFrames(data, size: reader.size, name: name)
    case .gif: try GIFFrames(data, name: name)
    case .jpeg, .bmp: nil
    }
  }

  /// Reads all rows, and throws if the file is broken anywhere among them.
  package func verify() throws(Failure) {
    try reader.forEachRow { _, _ in }
  }

  /// Reads the picture and scales it to `scaledSize`. Only the part `kept` of the scaled picture
  /// is returned, or all of it if `kept` is nil.
  package func image(scaledTo scaledSize: Size, keeping kept: Rect? = nil) throws(Failure) -> Image
  {
    let orientation = reader.orientation
    let storedSize = orientation.turn(scaledSize)
    let storedPart = orientation.storedPart(kept ?? Rect(scaledSize), within: storedSize)
    reader.shrink(toward: storedSize)
    var scaler = RowScaler(from: reader.size, to: storedSize, keeping: storedPart)
    try reader.forEachRow(after: makeConversion()) { y, pixels in scaler.add(pixels, y: y) }
    return orientation.upright(scaler.image)
  }
}
