import CJPEG
import System

/// Reads a JPEG, which may be progressive, grey or CMYK.
final class JPEGReader: RowReader {
  /// libjpeg can decode at a half, a quarter or an eighth of the size, for that much less work.
  private static let largestDivisor = 8

  private(set) var size = Size(0, 0)
  private(set) var orientation = Orientation()
  private var convertsInks = true
  private let name: String
  /// The file's bytes, which `reader` points into.
  private let data: Mapping
  private let reader: OpaquePointer
  private let decoder: UnsafeMutablePointer<jpeg_decompress_struct>

  /// Reads the header of the file in `data`. Errors call the file `name`.
  init(_ data: Mapping, name: String) throws(Failure) {
    guard let reader = shim_jpeg_create() else { throw Failure("no memory is left for \(name)") }
    self.data = data
    self.name = name
    self.reader = reader
    decoder = shim_jpeg_decoder(reader)
    try check(shim_jpeg_read_header(reader, data.start, data.count))
    size = Size(Int(decoder.pointee.image_width), Int(decoder.pointee.image_height))
    try size.checkAsPicture(named: name)
    readSegments()
  }

  deinit { shim_jpeg_destroy(reader) }

  private func readSegments() {
    let exifLabel = "Exif\0\0"
    var next = decoder.pointee.marker_list
    while let marker = next?.pointee {
      let bytes = UnsafeRawBufferPointer(start: marker.data, count: Int(marker.data_length))
      let segment = ByteView(bytes, .bigEndian)
      if segment.has(exifLabel) {
        orientation = Orientation(exif: segment.part(from: exifLabel.utf8.count).bytes)
      }
      next = marker.next
    }
  }

  var colorProfile: ColorProfile? {
    var start: UnsafeMutablePointer<UInt8>?
    var count: UInt32 = 0
    guard shim_jpeg_read_profile(reader, &start, &count) != 0 else { return nil }
    defer { free(start) }
    let bytes = Array(UnsafeBufferPointer(start: start, count: Int(clamping: count)))
    let isGrey = decoder.pointee.jpeg_color_space == JCS_GRAYSCALE
    return .icc(bytes, isOfInks ? .inks : isGrey ? .grey : .color)
  }

  var isOfInks: Bool { decoder.pointee.out_color_space == JCS_CMYK }

  func leaveColorsAsStored() { convertsInks = false }

  func shrink(toward wanted: Size) {
    // Only a whole division keeps the picture's edges exactly where they are.
    var divisor = JPEGReader.largestDivisor
    while divisor > 1 {
      let isWhole = size.width % divisor == 0 && size.height % divisor == 0
      let isEnough = size.width / divisor >= wanted.width && size.height / divisor >= wanted.height
      if isWhole && isEnough { break }
      divisor /= 2
    }
    decoder.pointee.scale_num = 1
    decoder.pointee.scale_denom = UInt32(divisor)
    size = Size(size.width / divisor, size.height / divisor)
  }

  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) throws(Failure) {
    if !isOfInks { decoder.pointee.out_color_space = JCS_EXT_RGBA }
    try check(shim_jpeg_start_rows(reader))
    let row = UnsafeMutablePointer<RGBA>.allocate(capacity: Int(decoder.pointee.output_width))
    defer { row.deallocate() }
    for y in 0..<size.height {
      let bytes = UnsafeMutableRawPointer(row).assumingMemoryBound(to: UInt8.self)
      try check(shim_jpeg_read_row(reader, bytes))
      if isOfInks {
        for x in 0..<size.width {
          // Adobe's programs, and all that follow them, store how much light each ink lets through.
          let light = decoder.pointee.saw_Adobe_marker != 0 ? row[x] : ~row[x]
          row[x] = convertsInks ? color(ofInksLetting: light) : light
        }
      }
      body(y, row)
    }
  }

  /// Without a profile, cyan, magenta, yellow and black are taken for ideal inks.
  private func color(ofInksLetting light: SIMD4<UInt8>) -> RGBA {
    func darkened(_ level: UInt8) -> UInt8 { UInt8(Int(level) * Int(light.w) / 255) }
    return RGBA(darkened(light.x), darkened(light.y), darkened(light.z), .max)
  }

  /// Throws libjpeg's message if a function of the shim has returned 0, which stands for failure.
  private func check(_ result: Int32) throws(Failure) {
    if result == 0 {
      throw Failure("\(name) is a broken JPEG: \(String(cString: shim_jpeg_message(reader)))")
    }
  }
}
