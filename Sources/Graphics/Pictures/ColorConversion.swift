import CLCMS

/// Converts rows of a picture from its own colours to sRGB, which is all that vitrine draws in.
final class ColorConversion {
  private let transform: cmsHTRANSFORM
  private let isOfInks: Bool
  private var changesColors = true
  private var row: [RGBA] = []

  /// Returns nil if the profile is broken, or is for another kind of picture.
  init?(from profile: ColorProfile) {
    guard let source = profile.open() else { return nil }
    defer { cmsCloseProfile(source) }
    let format: cmsUInt32Number
    switch (cmsGetColorSpace(source), profile.channels) {
    case (cmsSigRgbData, .color), (cmsSigRgbData, .grey): format = shim_rgba
    case (cmsSigGrayData, .grey): format = shim_grey
    case (cmsSigCmykData, .inks): format = shim_inks
    default: return nil
    }
    guard let screen = cmsCreate_sRGBProfile() else { return nil }
    defer { cmsCloseProfile(screen) }
    guard
      let transform = cmsCreateTransform(
        source, format, screen, shim_rgba, UInt32(INTENT_PERCEPTUAL), 0)
    else { return nil }
    self.transform = transform
    isOfInks = profile.channels == .inks
    changesColors = format != shim_rgba || !isSameAsSRGB()
  }

  deinit { cmsDeleteTransform(transform) }

  /// Most profiles are one of the many copies of sRGB, whose rounding would move a brand's colour by
  /// a level. A profile's name does not tell, so some colours are tried.
  private func isSameAsSRGB() -> Bool {
    let levels: [UInt8] = [0, 16, 64, 128, 192, 255]
    var samples: [RGBA] = []
    for red in levels {
      for green in levels { samples += levels.map { RGBA(red, green, $0, .max) } }
    }
    var isSame = true
    convert(samples, count: samples.count) { converted in
      for (index, sample) in samples.enumerated() {
        for channel in 0..<3 where abs(Int(converted[index][channel]) - Int(sample[channel])) > 2 {
          isSame = false
        }
      }
    }
    return isSame
  }

  /// Calls `body` with the converted pixels.
  func convert(_ pixels: UnsafePointer<RGBA>, count: Int, _ body: (UnsafePointer<RGBA>) -> Void) {
    guard changesColors else { return body(pixels) }
    // Little CMS leaves the fourth byte of each result as it is.
    row.removeAll(keepingCapacity: true)
    if isOfInks {
      row.append(contentsOf: repeatElement(RGBA(repeating: .max), count: count))
    } else {
      row.append(contentsOf: UnsafeBufferPointer(start: pixels, count: count))
    }
    cmsDoTransform(transform, pixels, &row, UInt32(count))
    body(row)
  }
}
