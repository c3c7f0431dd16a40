import CDRM
import Settings
import System

/// A set of CRTCs in the kernel's form: bit N stands for the CRTC at index N of the card's list.
struct CRTCMask {
  var bits: UInt32

  func contains(index: Int) -> Bool { (bits >> index) & 1 == 1 }
}

/// The connectors, CRTCs and planes that a card had at one moment.
struct Topology {
  let connectors: [Connector]
  /// The IDs of the CRTCs, in the order to which a `CRTCMask` refers.
  private let crtcs: [UInt32]
  let planes: [Plane]

  /// Reads a card. `probing` makes the kernel ask each screen anew, which can take long.
  init(of card: File, probing: Bool) {
    planes = Plane.all(on: card)
    let ids = Topology.objectIDs(on: card)
    crtcs = ids.crtcs
    connectors = ids.connectors.compactMap { Connector($0, on: card, probing: probing) }
  }

  static func objectIDs(on card: File) -> (crtcs: [UInt32], connectors: [UInt32]) {
    guard let pointer = drmModeGetResources(card.descriptor) else { return ([], []) }
    defer { drmModeFreeResources(pointer) }
    let raw = pointer.pointee
    let crtcs = (0..<Int(raw.count_crtcs)).map { raw.crtcs[$0] }
    let connectors = (0..<Int(raw.count_connectors)).map { raw.connectors[$0] }
    return (crtcs, connectors)
  }

  /// The reason why nothing should be drawn on `connector`, or nil if the connector can be used.
  func objection(to connector: Connector, settings: Settings.Display) -> String? {
    if connector.status == .disconnected { return "nothing is connected" }
    if connector.modes.isEmpty { return "it offers no mode" }
    if connector.isNonDesktop { return "it is a headset or the like" }
    if settings.screen(named: connector.name).isEnabled == false {
      return "the settings turn it off"
    }
    let isDoubtful = connector.status == .unknown && connectors.contains { $0.status == .connected }
    guard isDoubtful && !settings.insists(on: connector.name) else { return nil }
    return "its state is unknown, and another is connected; output.\(connector.name).enable=yes "
      + "would use it"
  }

  /// The routes to `connector`, with the best first.
  ///
  /// The best CRTC is the one that drives the connector already. Next come those that drive no
  /// connected screen, and then all others.
  ///
  /// Suppose that a card has the CRTCs 40, 41 and 42, and that the firmware has left HDMI-A-1 on
  /// CRTC 40. DP-1 has no CRTC, and its mask of 0b011 allows 40 and 41. Its routes then go through
  /// 41 and 40, in that order. The plane for 41 is a primary one whose mask has bit 1 set, since 41
  /// is at index 1.
  func routes(to connector: Connector) -> [Route] {
    let possible = crtcs.indices.filter { connector.possibleCRTCs.contains(index: $0) }
    let current = possible.filter { crtcs[$0] == connector.currentCRTC }
    let others = possible.filter { !current.contains($0) }
    let unused = others.filter { index in
      !connectors.contains { $0.status == .connected && $0.currentCRTC == crtcs[index] }
    }
    return (current + unused + others.filter { !unused.contains($0) }).compactMap { index in
      guard let plane = primaryPlane(forCRTCAt: index) else { return nil }
      let formats = ScanoutFormat.all.filter { plane.formats.contains($0.code) }
      return Route(connector: connector.id, crtc: crtcs[index], plane: plane.id, formats: formats)
    }
  }

  /// On some cards every primary plane fits every CRTC. But no commit can move a plane straight
  /// from one CRTC to another, so those that are showing elsewhere are left out.
  private func primaryPlane(forCRTCAt index: Int) -> Plane? {
    let primaries = planes.filter { $0.isPrimary }
    let fitting = primaries.filter { $0.possibleCRTCs.contains(index: index) }
    if let showing = fitting.first(where: { $0.currentCRTC == crtcs[index] }) { return showing }
    let free = fitting.filter { $0.currentCRTC == 0 }
    // The kernel lists the primary planes in the order of their own CRTCs.
    let own = primaries.dropFirst(index).first
    return free.first { $0.id == own?.id } ?? free.first
  }
}
