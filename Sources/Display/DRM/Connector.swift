import CDRM
import Graphics
import Settings
import System

struct Mode: Equatable {
  var raw: drmModeModeInfo

  var size: Size { Size(Int(raw.hdisplay), Int(raw.vdisplay)) }
  var isPreferred: Bool { raw.type & UInt32(DRM_MODE_TYPE_PREFERRED) != 0 }
  /// From `video=` on the kernel command line.
  var isUserDefined: Bool { raw.type & UInt32(DRM_MODE_TYPE_USERDEF) != 0 }

  var hertz: Double {
    let fields: Double = raw.flags & UInt32(DRM_MODE_FLAG_INTERLACE) != 0 ? 2 : 1
    return Double(raw.clock) * 1000 * fields / max(1, Double(raw.htotal) * Double(raw.vtotal))
  }

  var text: String { "\(size.text)@\(hertz.decimal(places: 0))" }

  static func == (a: Mode, b: Mode) -> Bool { a.size == b.size && a.hertz == b.hertz }
}

struct Connector {
  enum Status {
    case connected
    case unknown
    case disconnected
  }

  let id: UInt32
  let name: String
  let status: Status
  let modes: [Mode]
  let properties: Properties
  /// Bits for indices into the card's list of CRTCs.
  private(set) var possibleCRTCs: UInt32 = 0
  private(set) var currentCRTC: UInt32 = 0

  /// Probing can take long, so without `probing` it is done only where the kernel knows no modes.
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
      raw.connection == DRM_MODE_CONNECTED
      ? .connected : raw.connection == DRM_MODE_DISCONNECTED ? .disconnected : .unknown
    modes = (0..<Int(raw.count_modes)).map { Mode(raw: raw.modes[$0]) }
    properties = Properties(of: id, on: card)
    for index in 0..<Int(raw.count_encoders) {
      guard let encoder = drmModeGetEncoder(card.descriptor, raw.encoders[index]) else { continue }
      defer { drmModeFreeEncoder(encoder) }
      possibleCRTCs |= encoder.pointee.possible_crtcs
      if encoder.pointee.encoder_id == raw.encoder_id { currentCRTC = encoder.pointee.crtc_id }
    }
  }

  /// What makes the picture upright on a panel that is mounted turned.
  var orientation: Rotation {
    switch properties.value("panel orientation") {
    case 1: .half
    case 2: .left
    case 3: .right
    default: .none
    }
  }

  var preferredMode: Mode? {
    modes.first { $0.isUserDefined } ?? modes.first { $0.isPreferred } ?? modes.first
  }

  func mode(for choice: ModeChoice, active: Mode?) -> Mode? {
    guard case .size(let width, let height, let hertz) = choice else {
      // An active mode that the monitor does not list is left over from another monitor.
      let usable = active.flatMap { mode in modes.contains { $0.size == mode.size } ? mode : nil }
      return (choice == .current ? usable : nil) ?? preferredMode
    }
    let wanted = Size(width, height)
    if let mode = modes.first(where: {
      $0.size == wanted && abs($0.hertz - (hertz ?? $0.hertz)) < 0.6
    }) {
      return mode
    }
    warnOnce("\(name) has no such mode as \(wanted.text); 'vitrine outputs' lists those it has")
    return mode(for: .current, active: active)
  }
}
