import CDRM
import System

/// The properties of one KMS object (a connector, a CRTC or a plane), as they were when read.
struct Properties {
  /// The kernel's names for the properties that vitrine uses. A driver may lack any of them.
  enum Name: String {
    // Connectors and planes have this one.
    case crtc = "CRTC_ID"

    // Connectors have these.
    case colorSpace = "Colorspace"
    case hdrMetadata = "HDR_OUTPUT_METADATA"
    case linkStatus = "link-status"
    case nonDesktop = "non-desktop"
    case panelOrientation = "panel orientation"

    // CRTCs have these.
    case active = "ACTIVE"
    case colorMatrix = "CTM"
    case degammaTable = "DEGAMMA_LUT"
    case gammaTable = "GAMMA_LUT"
    case mode = "MODE_ID"

    // Planes have these.
    case planeType = "type"
    case framebuffer = "FB_ID"
    case damageClips = "FB_DAMAGE_CLIPS"
    case rotation = "rotation"
    case sourceX = "SRC_X"
    case sourceY = "SRC_Y"
    case sourceWidth = "SRC_W"
    case sourceHeight = "SRC_H"
    case destinationX = "CRTC_X"
    case destinationY = "CRTC_Y"
    case destinationWidth = "CRTC_W"
    case destinationHeight = "CRTC_H"
  }

  private struct Entry {
    let name: String
    let id: UInt32
    let value: UInt64
  }

  /// The ID of the object that has these properties.
  let object: UInt32
  private var entries: [Entry] = []

  init(of object: UInt32, on card: File) {
    self.object = object
    let anyType = UInt32(DRM_MODE_OBJECT_ANY)
    guard let list = drmModeObjectGetProperties(card.descriptor, object, anyType) else { return }
    defer { drmModeFreeObjectProperties(list) }
    for index in 0..<Int(list.pointee.count_props) {
      guard let property = drmModeGetProperty(card.descriptor, list.pointee.props[index]) else {
        continue
      }
      defer { drmModeFreeProperty(property) }
      let name = withUnsafeBytes(of: property.pointee.name) { String(bytes: $0.prefix { $0 != 0 }) }
      entries.append(
        Entry(name: name, id: property.pointee.prop_id, value: list.pointee.prop_values[index]))
    }
  }

  /// The ID by which a commit names the property, or nil if the object lacks the property.
  func id(of name: Name) -> UInt32? { entry(named: name)?.id }

  /// The property's value, or nil if the object lacks the property.
  func value(of name: Name) -> UInt64? { entry(named: name)?.value }

  /// The ID of the CRTC that a connector or a plane is on. Only an atomic client is told.
  var crtc: UInt32? { value(of: .crtc).map { UInt32(truncatingIfNeeded: $0) } }

  private func entry(named name: Name) -> Entry? {
    let text = name.rawValue
    return entries.first { $0.name == text }
  }
}
