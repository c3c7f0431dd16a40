import CDRM
import CSystem
import Graphics
import Settings
import System

/// A socket or built-in panel of a card, and what the kernel knew about its screen when asked.
struct Connector {
  /// Whether a screen is plugged in.
  enum Status {
    case connected
    case unknown
    case disconnected
  }

  /// The values of the property "panel orientation", which tells how a panel is mounted.
  private enum PanelOrientation: UInt64 {
    case normal = 0
    case upsideDown = 1
    case leftSideUp = 2
    case rightSideUp = 3
  }

  /// A mode has the wanted refresh rate if it is off by less than this, so 59.94 Hz counts as 60.
  private static let hertzTolerance = 0.6

  let id: UInt32
  /// The name that the kernel also uses, such as "HDMI-A-1".
  let name: String
  /// The size of the screen in inches, if it has said so.
  let diagonal: Double?
  let status: Status
  let modes: [Mode]
  let properties: Properties
  /// The CRTCs that can drive this connector.
  private(set) var possibleCRTCs = CRTCMask(bits: 0)
  /// The ID of the CRTC that drives this connector, or 0 if none does.
  private(set) var currentCRTC: UInt32 = 0

  /// Reads a connector, or returns nil if the card has none with this ID.
  ///
  /// Probing a screen can take long. If `probing` is false, the screen is therefore probed only
  /// when the kernel knows no modes for it.
  init?(_ id: UInt32, on card: File, probing: Bool) {
    let read = probing ? drmModeGetConnector : drmModeGetConnectorCurrent
    guard let pointer = read(card.descriptor, id) else { return nil }
    defer { drmModeFreeConnector(pointer) }
    let raw = pointer.pointee
    if !probing && raw.count_modes == 0 {
      self.init(id, on: card, probing: true)
    } else {
      self.init(raw, on: card)
    }
  }

  private init(_ raw: drmModeConnector, on card: File) {
    id = raw.connector_id
    let type = drmModeGetConnectorTypeName(raw.connector_type).map { String(cString: $0) }
    name = "\(type ?? "Unknown")-\(raw.connector_type_id)"
    status =
      switch raw.connection {
      case DRM_MODE_CONNECTED: .connected
      case DRM_MODE_DISCONNECTED: .disconnected
      default: .unknown
      }
    modes = (0..<Int(raw.count_modes)).map { Mode(raw: raw.modes[$0]) }
    let millimetresPerInch = 25.4
    let inches = hypot(Double(raw.mmWidth), Double(raw.mmHeight)) / millimetresPerInch
    // Some screens give 0, or their proportions such as 16x9.
    diagonal = inches >= 1 ? inches : nil
    properties = Properties(of: id, on: card)
    // A connector reaches its CRTCs through encoders.
    for index in 0..<Int(raw.count_encoders) {
      guard let encoder = drmModeGetEncoder(card.descriptor, raw.encoders[index]) else { continue }
      defer { drmModeFreeEncoder(encoder) }
      possibleCRTCs.bits |= encoder.pointee.possible_crtcs
      if encoder.pointee.encoder_id == raw.encoder_id { currentCRTC = encoder.pointee.crtc_id }
    }
  }

  /// The rotation that the settings ask for, or else the one that the kernel gives its console.
  func rotation(settings: Settings.Display) -> Rotation {
    settings.screen(named: name).fixedRotation
      ?? KernelRotation.current.rotation(ofConnector: name, panel: uprightRotation)
  }

  /// The rotation that makes the picture upright on a panel that is mounted turned.
  private var uprightRotation: Rotation {
    let value = properties.value(of: .panelOrientation)
    let orientation = value.flatMap { PanelOrientation(rawValue: $0) } ?? .normal
    switch orientation {
    case .normal: return .none
    case .upsideDown: return .half
    case .leftSideUp: return .left
    case .rightSideUp: return .right
    }
  }

  /// Whether the link to the screen has failed, so that the mode must be set again.
  var hasBadLink: Bool { properties.value(of: .linkStatus) == UInt64(DRM_MODE_LINK_STATUS_BAD) }

  /// Whether the screen is not meant for ordinary pictures, as a headset is not.
  var isNonDesktop: Bool { properties.value(of: .nonDesktop) == 1 }

  /// The mode from the kernel command line, or else the screen's own preference, or else the first.
  var preferredMode: Mode? {
    modes.first { $0.isUserDefined } ?? modes.first { $0.isPreferred } ?? modes.first
  }

  /// The mode that the settings ask for, or nil if the connector has no mode at all.
  ///
  /// `active` is the mode that the screen shows already, if that mode may be kept.
  func mode(for choice: ModeChoice, active: Mode?) -> Mode? {
    switch choice {
    case .preferred:
      return preferredMode
    case .current:
      return active ?? preferredMode
    case .size(let width, let height, let hertz):
      let size = Size(width, height)
      if let listed = listedMode(size: size, hertz: hertz) { return listed }
      warnOnce("\(name) has no such mode as \(size.text); 'vitrine outputs' lists those it has")
      return mode(for: .current, active: active)
    }
  }

  /// The first mode that has this size and refresh rate. If `hertz` is nil, any rate will do.
  private func listedMode(size: Size, hertz: Double?) -> Mode? {
    modes.first { mode in
      let wantedHertz = hertz ?? mode.hertz
      return mode.size == size && abs(mode.hertz - wantedHertz) < Connector.hertzTolerance
    }
  }
}
