import CLCMS
import CSystem

/// What a picture's file says that its numbers mean.
enum ColorProfile {
  /// What the four bytes of a pixel hold.
  enum Channels {
    case color
    /// Red, green and blue are equal.
    case grey
    /// Each byte is the light that cyan, magenta, yellow or black lets through.
    case inks
  }

  case icc([UInt8], Channels)
  case coded(CodedColors)

  /// Returns Little CMS's handle, which the caller closes, or nil if the profile is broken.
  func open() -> cmsHPROFILE? {
    switch self {
    case .icc(let bytes, _): cmsOpenProfileFromMem(bytes, UInt32(bytes.count))
    case .coded(let colors): colors.makeProfile()
    }
  }

  var channels: Channels {
    if case .icc(_, let channels) = self { channels } else { .color }
  }
}

/// The colours that a PNG's cICP chunk names, by the numbers of ITU-T H.273.
struct CodedColors {
  private enum Primaries: UInt8 {
    case bt709 = 1
    case pal = 5
    case ntsc = 6
    case bt2020 = 9
    case cinemaP3 = 11
    case displayP3 = 12
  }

  private let primaries: cmsCIExyYTRIPLE
  private let white: cmsCIExyY
  /// The light of each of the 256 levels, from 0 to that of white.
  private var curve: [UInt16] = []

  /// Returns nil for numbers that leave the colours open, or that no camera or editor writes.
  init?(chunk: ByteView) {
    func color(_ x: Double, _ y: Double) -> cmsCIExyY { cmsCIExyY(x: x, y: y, Y: 1) }
    func triple(_ red: cmsCIExyY, _ green: cmsCIExyY, _ blue: cmsCIExyY) -> cmsCIExyYTRIPLE {
      cmsCIExyYTRIPLE(Red: red, Green: green, Blue: blue)
    }
    let system = Primaries(rawValue: chunk.byte(at: 0))
    switch system {
    case .bt709: primaries = triple(color(0.64, 0.33), color(0.3, 0.6), color(0.15, 0.06))
    case .pal: primaries = triple(color(0.64, 0.33), color(0.29, 0.6), color(0.15, 0.06))
    case .ntsc: primaries = triple(color(0.63, 0.34), color(0.31, 0.595), color(0.155, 0.07))
    case .bt2020: primaries = triple(color(0.708, 0.292), color(0.17, 0.797), color(0.131, 0.046))
    case .cinemaP3, .displayP3:
      primaries = triple(color(0.68, 0.32), color(0.265, 0.69), color(0.15, 0.06))
    case nil: return nil
    }
    white = system == .cinemaP3 ? color(0.314, 0.351) : color(0.3127, 0.329)
    // Video has its black at 16 and its white at 235.
    let levels: ClosedRange<Double> = chunk.byte(at: 3) == 0 ? 16...235 : 0...255
    for level in 0...255 {
      let signal = (Double(level) - levels.lowerBound) / (levels.upperBound - levels.lowerBound)
      guard let light = CodedColors.light(of: min(max(signal, 0), 1), curve: chunk.byte(at: 1))
      else { return nil }
      curve.append(UInt16(min(light, 1) * Double(UInt16.max) + 0.5))
    }
  }

  /// The constants are those of each standard. Of a picture with a high dynamic range, whatever is
  /// brighter than the white of paper is cut to white.
  private static func light(of signal: Double, curve: UInt8) -> Double? {
    switch curve {
    // These are the curves of television, which screens show by BT.1886.
    case 1, 6, 14, 15: return pow(signal, 2.4)
    case 4: return pow(signal, 2.2)
    case 8: return signal
    // This is the curve of sRGB.
    case 13: return signal <= 0.04045 ? signal / 12.92 : pow((signal + 0.055) / 1.055, 2.4)
    // This is PQ, which ends at 10,000 cd/m² and has paper at 203.
    case 16:
      let root = pow(signal, 1 / 78.84375)
      let ratio = max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
      return pow(ratio, 1 / 0.1593017578125) * 10000 / 203
    // This is HLG, on a screen of 1,000 cd/m².
    case 18:
      let upper = (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
      return pow(signal <= 0.5 ? signal * signal / 3 : upper, 1.2) * 1000 / 203
    default: return nil
    }
  }

  fileprivate func makeProfile() -> cmsHPROFILE? {
    guard let tones = cmsBuildTabulatedToneCurve16(nil, UInt32(curve.count), curve) else {
      return nil
    }
    defer { cmsFreeToneCurve(tones) }
    return cmsCreateRGBProfile([white], [primaries], [tones, tones, tones])
  }
}
