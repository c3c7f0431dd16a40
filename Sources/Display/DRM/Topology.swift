import CDRM
import Settings
import System

struct Plane {
  let id: UInt32
  let possibleCRTCs: UInt32
  let currentCRTC: UInt32
  let formats: [UInt32]
  let properties: Properties

  var isPrimary: Bool { properties.value("type") == UInt64(DRM_PLANE_TYPE_PRIMARY) }

  static func all(on card: File) -> [Plane] {
    guard let list = drmModeGetPlaneResources(card.descriptor) else { return [] }
    defer { drmModeFreePlaneResources(list) }
    return (0..<Int(list.pointee.count_planes)).compactMap { index in
      guard let pointer = drmModeGetPlane(card.descriptor, list.pointee.planes[index]) else {
        return nil
      }
      defer { drmModeFreePlane(pointer) }
      let raw = pointer.pointee
      return Plane(
        id: raw.plane_id, possibleCRTCs: raw.possible_crtcs, currentCRTC: raw.crtc_id,
        formats: (0..<Int(raw.count_formats)).map { raw.formats[$0] },
        properties: Properties(of: raw.plane_id, on: card))
    }
  }
}

/// What a card has, at one time.
struct Topology {
  private(set) var connectors: [Connector] = []
  private(set) var crtcs: [UInt32] = []
  let planes: [Plane]

  init(of card: File, probing: Bool) {
    planes = Plane.all(on: card)
    guard let pointer = drmModeGetResources(card.descriptor) else { return }
    defer { drmModeFreeResources(pointer) }
    let raw = pointer.pointee
    crtcs = (0..<Int(raw.count_crtcs)).map { raw.crtcs[$0] }
    connectors = (0..<Int(raw.count_connectors)).compactMap {
      Connector(raw.connectors[$0], on: card, probing: probing)
    }
  }

  /// Why nothing should be drawn on it, if so.
  func objection(to connector: Connector, settings: Settings.Display) -> String? {
    if connector.status == .disconnected { return "nothing is connected" }
    if connector.modes.isEmpty { return "it offers no mode" }
    if connector.properties.value("non-desktop") == 1 { return "it is a headset or the like" }
    if settings.screen(named: connector.name).isEnabled == false {
      return "the settings turn it off"
    }
    let isDoubtful = connector.status == .unknown && connectors.contains { $0.status == .connected }
    return isDoubtful ? "its state is unknown, and another is connected" : nil
  }

  /// The CRTC it has, or else a free one, and that CRTC's primary plane.
  func route(for connector: Connector, avoiding taken: [Route]) -> Route? {
    let free = crtcs.indices.filter { index in
      connector.possibleCRTCs >> index & 1 == 1 && !taken.contains { $0.crtc == crtcs[index] }
    }
    let unclaimed = free.first { index in
      !connectors.contains { $0.status == .connected && $0.currentCRTC == crtcs[index] }
    }
    guard
      let index = free.first(where: { crtcs[$0] == connector.currentCRTC }) ?? unclaimed
        ?? free.first
    else { return nil }
    let usable = planes.filter { plane in
      plane.isPrimary && plane.possibleCRTCs >> index & 1 == 1
        && !taken.contains { $0.plane.id == plane.id }
    }
    return (usable.first { $0.currentCRTC == crtcs[index] } ?? usable.first).map {
      Route(connector: connector, crtc: crtcs[index], plane: $0)
    }
  }
}

/// The way from a buffer to a screen.
struct Route {
  let connector: Connector
  let crtc: UInt32
  let plane: Plane

  /// What the CRTC is showing, whoever set it.
  func current(on card: File) -> (mode: Mode?, framebuffer: UInt32)? {
    guard let pointer = drmModeGetCrtc(card.descriptor, crtc) else { return nil }
    defer { drmModeFreeCrtc(pointer) }
    let raw = pointer.pointee
    return (raw.mode_valid != 0 ? Mode(raw: raw.mode) : nil, raw.buffer_id)
  }
}
