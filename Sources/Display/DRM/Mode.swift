import CDRM
import Graphics
import System

/// A resolution with its timings. Two modes are equal if they have the same size and refresh rate.
package struct Mode: Equatable {
  var raw: drmModeModeInfo

  package init(raw: drmModeModeInfo) { self.raw = raw }

  package var size: Size { Size(Int(raw.hdisplay), Int(raw.vdisplay)) }
  /// The count is capped so that the bytes of a buffer still fit an `Int` of 32 bits.
  var pixelCount: Int { Int(min(Int64(size.width) * Int64(size.height), Int64(Int32.max / 4))) }
  /// Whether the screen says that this mode suits it best.
  var isPreferred: Bool { raw.type & UInt32(DRM_MODE_TYPE_PREFERRED) != 0 }
  /// Whether the mode comes from `video=` on the kernel command line.
  var isUserDefined: Bool { raw.type & UInt32(DRM_MODE_TYPE_USERDEF) != 0 }

  /// The refresh rate. An interlaced mode refreshes twice for each whole frame.
  var hertz: Double {
    let isInterlaced = raw.flags & UInt32(DRM_MODE_FLAG_INTERLACE) != 0
    let fieldsPerFrame: Double = isInterlaced ? 2 : 1
    // The kernel gives the pixel clock in kilohertz.
    let pixelsPerSecond = Double(raw.clock) * 1000
    let pixelsPerFrame = max(1, Double(raw.htotal) * Double(raw.vtotal))
    return pixelsPerSecond * fieldsPerFrame / pixelsPerFrame
  }

  /// The mode as the settings write it, such as "1920x1080@60".
  var text: String { "\(size.text)@\(hertz.decimal(places: 0))" }

  package static func == (first: Mode, second: Mode) -> Bool {
    first.size == second.size && first.hertz == second.hertz
  }
}
