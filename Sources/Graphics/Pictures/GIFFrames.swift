import CGIF
import System

/// Reads the frames of a GIF.
final class GIFFrames: FrameReader {
  /// Where giflib reads from. The bytes are valid only during one call of this class.
  private struct Source {
    var bytes = UnsafeRawBufferPointer(start: nil, count: 0)
    var position = 0
    var isCutOff = false
  }

  /// A delay is in hundredths of a second. Browsers take one of 0 or 1 to mean a tenth of a second.
  private static let shortestDelay: Int32 = 2
  private static let usualDuration: Seconds = 0.1

  let name: String
  private(set) var size = Size(0, 0)
  private(set) var plays: Int? = 1
  private let source = UnsafeMutablePointer<Source>.allocate(capacity: 1)
  private var file: UnsafeMutablePointer<GifFileType>?
  /// The offset of the first record after the header.
  private var firstRecord = 0
  var conversion: ColorConversion?
  /// This is known after the first frame.
  private(set) var colorProfile: ColorProfile?

  /// Reads the header of the file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    self.name = name
    source.initialize(to: Source(bytes: data.bytes))
    var error: Int32 = 0
    file = DGifOpen(source, { GIFFrames.supply(to: $0, at: $1, count: Int($2)) }, &error)
    guard let file else { throw broken(error) }
    firstRecord = source.pointee.position
    size = Size(Int(file.pointee.SWidth), Int(file.pointee.SHeight))
    try size.checkAsPicture(named: name)
  }

  deinit {
    DGifCloseFile(file, nil)
    source.deallocate()
  }

  private static func supply(
    to file: UnsafeMutablePointer<GifFileType>?, at target: UnsafeMutablePointer<UInt8>?, count: Int
  ) -> Int32 {
    guard let source = file?.pointee.UserData.assumingMemoryBound(to: Source.self) else { return 0 }
    let piece = source.pointee.bytes.dropFirst(source.pointee.position).prefix(count)
    UnsafeMutableRawBufferPointer(start: target, count: count)
      .copyMemory(from: UnsafeRawBufferPointer(rebasing: piece))
    source.pointee.position += piece.count
    source.pointee.isCutOff = piece.count < count
    return Int32(piece.count)
  }

  func rewind() { source.pointee.position = firstRecord }

  func drawNextFrame(of data: Mapping, on canvas: FrameCanvas) throws(Failure) -> Seconds? {
    source.pointee.bytes = data.bytes
    // Some programs leave out the byte that marks the end, or put a zero before it.
    let rest = data.bytes.dropFirst(source.pointee.position).drop { $0 == 0 }
    let isOver = rest.isEmpty || rest.first == UInt8(ascii: ";")
    if isOver && source.pointee.position > firstRecord { return nil }
    var control = GraphicsControlBlock()
    control.TransparentColor = NO_TRANSPARENT_COLOR
    while true {
      var record = UNDEFINED_RECORD_TYPE
      try check(DGifGetRecordType(file, &record))
      switch record {
      case EXTENSION_RECORD_TYPE: try readExtension(into: &control)
      case IMAGE_DESC_RECORD_TYPE: return try drawImage(with: control, on: canvas)
      default: return nil
      }
    }
  }

  /// An extension is a series of blocks, each of which starts with its length.
  private func readExtension(into control: inout GraphicsControlBlock) throws(Failure) {
    let numberOfLoopBlock: UInt8 = 1
    var code: Int32 = 0
    var next: UnsafeMutablePointer<UInt8>?
    var isAboutLoops = false
    var profile: [UInt8]?
    try check(DGifGetExtension(file, &code, &next))
    while let start = next {
      let bytes = UnsafeRawBufferPointer(start: start + 1, count: Int(start.pointee))
      let block = ByteView(bytes, .littleEndian)
      if code == GRAPHICS_EXT_FUNC_CODE {
        DGifExtensionToGCB(block.count, start + 1, &control)
      } else if isAboutLoops && block.byte(at: 0) == numberOfLoopBlock {
        let repeats = block.unsigned16(at: 1)
        plays = repeats == 0 ? nil : repeats + 1
      }
      profile?.append(contentsOf: bytes)
      if code == APPLICATION_EXT_FUNC_CODE && block.has("ICCRGBG1012") { profile = [] }
      isAboutLoops = code == APPLICATION_EXT_FUNC_CODE && block.has("NETSCAPE2.0")
      try check(DGifGetExtensionNext(file, &next))
    }
    if let profile { colorProfile = .icc(profile, .color) }
  }

  private func drawImage(with control: GraphicsControlBlock, on canvas: FrameCanvas) throws(Failure)
    -> Seconds
  {
    try check(DGifGetImageHeader(file))
    guard let image = file?.pointee.Image, let map = image.ColorMap ?? file?.pointee.SColorMap
    else {
      throw broken(D_GIF_ERR_NO_COLOR_MAP)
    }
    let rect = Rect(
      x: Int(image.Left), y: Int(image.Top), width: Int(image.Width), height: Int(image.Height))
    try rect.size.checkAsPicture(named: name)
    var frame = FrameHeader(rect: rect, duration: Seconds(control.DelayTime) / 100)
    if control.DelayTime < GIFFrames.shortestDelay { frame.duration = GIFFrames.usualDuration }
    if control.DisposalMode == DISPOSE_BACKGROUND { frame.disposal = .clear }
    if control.DisposalMode == DISPOSE_PREVIOUS { frame.disposal = .restore }
    try canvas.begin(frame, of: name)

    var palette = [RGBA](repeating: .zero, count: Int(UInt8.max) + 1)
    for index in 0..<Int(map.pointee.ColorCount) where index != control.TransparentColor {
      let color = map.pointee.Colors[index]
      palette[index] = RGBA(color.Red, color.Green, color.Blue, .max)
    }
    let stored = palette
    conversion?.convert(stored, count: stored.count) {
      palette = Array(UnsafeBufferPointer(start: $0, count: stored.count))
    }
    var indices = [UInt8](repeating: 0, count: rect.width)
    var row = [RGBA](repeating: .zero, count: rect.width)
    // An interlaced image has every eighth row first, and then fills the gaps in three more passes.
    let passes = image.Interlace ? [(0, 8), (4, 8), (2, 4), (1, 2)] : [(0, 1)]
    for (firstRow, step) in passes {
      for y in stride(from: firstRow, to: rect.height, by: step) {
        try check(DGifGetLine(file, &indices, image.Width))
        for x in row.indices { row[x] = palette[Int(indices[x])] }
        canvas.draw(row, y: y)
      }
    }
    return frame.duration
  }

  private func check(_ result: Int32) throws(Failure) {
    if result == GIF_ERROR { throw broken(file?.pointee.Error ?? 0) }
  }

  private func broken(_ error: Int32) -> Failure {
    let reason = GifErrorString(error).map { String(cString: $0) } ?? "it cannot be decoded"
    return Failure(
      "\(name) is a broken GIF: \(source.pointee.isCutOff ? "the file is cut off" : reason)")
  }
}
