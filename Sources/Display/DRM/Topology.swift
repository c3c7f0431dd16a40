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
  private(set) var connectors: [Connector] = []
  /// The IDs of the CRTCs, in the order to which a `CRTCMask` refers.
  private(set) var crtcs: [UInt32] = []
  let planes: [Plane]

  /// Reads a card. `probing` makes the kernel ask each screen anew, which can take long.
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

  /// The reason why nothing should be drawn on `connector`, or nil if the connector can be used.
  func objection(to connector: Connector, settings: Settings.Display) -> String? {
    if connector.status == .disconnected { return "nothing is connected" }
    if connector.modes.isEmpty { return "it offers no mode" }
    if connector.isNonDesktop { return "it is a headset or the like" }
    if settings.screen(named: connector.name).isEnabled == false {
      return "the settings turn it off"
    }
    let isDoubtful = connector.status == .unknown && connectors.contains { $0.status == .connected }
    return isDoubtful ? "its state is unknown, and another is connected" : nil
  }

  /// Finds a CRTC and a primary plane for `connector` that none of the `taken` routes uses. Returns
  /// nil if either is lacking.
  ///
  /// The best CRTC is the one that drives the connector already. The next best is one that drives
  /// no connected screen, and the last resort is any other. Likewise, the best plane is the one
  /// that is on the chosen CRTC already.
  ///
  /// Suppose that a card has the CRTCs 40, 41 and 42, and that no route is taken yet. The firmware
  /// has left HDMI-A-1 on CRTC 40. DP-1 has no CRTC, and its mask of 0b011 allows 40 and 41.
  ///
  /// - DP-1 gets CRTC 41, because 40 drives a connected screen. Its plane is a primary one whose
  ///   mask has bit 1 set, since 41 is at index 1.
  /// - HDMI-A-1 then keeps CRTC 40, and can keep its mode.
  /// - If the mask of DP-1 were 0b001, DP-1 would take CRTC 40, and HDMI-A-1 would need another.
  func route(for connector: Connector, avoiding taken: [Route]) -> Route? {
    guard let index = indexOfBestCRTC(for: connector, avoiding: taken),
      let plane = bestPlane(forCRTCAt: index, avoiding: taken)
    else { return nil }
    return Route(connector: connector, crtc: crtcs[index], plane: plane)
  }

  private func indexOfBestCRTC(for connector: Connector, avoiding taken: [Route]) -> Int? {
    let free = crtcs.indices.filter { index in
      connector.possibleCRTCs.contains(index: index) && !taken.contains { $0.crtc == crtcs[index] }
    }
    let current = free.first { crtcs[$0] == connector.currentCRTC }
    let unused = free.first { index in
      !connectors.contains { $0.status == .connected && $0.currentCRTC == crtcs[index] }
    }
    return current ?? unused ?? free.first
  }

  private func bestPlane(forCRTCAt index: Int, avoiding taken: [Route]) -> Plane? {
    let usable = planes.filter { plane in
      plane.isPrimary && plane.possibleCRTCs.contains(index: index)
        && !taken.contains { $0.plane.id == plane.id }
    }
    return usable.first { $0.currentCRTC == crtcs[index] } ?? usable.first
  }
}
