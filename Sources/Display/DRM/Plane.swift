import CDRM
import System

/// A layer that a CRTC can show, as it was when read. vitrine draws only on primary planes.
struct Plane {
  let id: UInt32
  /// The CRTCs that can show this plane.
  let possibleCRTCs: CRTCMask
  /// The ID of the CRTC that shows this plane, or 0 if none does.
  let currentCRTC: UInt32
  /// The four-character codes of the pixel formats that the plane takes.
  let formats: [UInt32]
  let properties: Properties

  var isPrimary: Bool { properties.value(of: .planeType) == UInt64(DRM_PLANE_TYPE_PRIMARY) }

  /// Reads all planes of a card.
  static func all(on card: File) -> [Plane] {
    guard let list = drmModeGetPlaneResources(card.descriptor) else { return [] }
    defer { drmModeFreePlaneResources(list) }
    return (0..<Int(list.pointee.count_planes)).compactMap { index in
      Plane(list.pointee.planes[index], on: card)
    }
  }

  private init?(_ id: UInt32, on card: File) {
    guard let pointer = drmModeGetPlane(card.descriptor, id) else { return nil }
    defer { drmModeFreePlane(pointer) }
    let raw = pointer.pointee
    self.id = raw.plane_id
    possibleCRTCs = CRTCMask(bits: raw.possible_crtcs)
    currentCRTC = raw.crtc_id
    formats = (0..<Int(raw.count_formats)).map { raw.formats[$0] }
    properties = Properties(of: raw.plane_id, on: card)
  }
}
