import CDRM
import CSystem
import Graphics
import Settings
import System

/// An open card that has connectors and dumb buffers.
struct CardDevice {
  let path: String
  let file: File
  /// Whether the card is driven with atomic commits and not with the legacy calls.
  let isAtomic: Bool

  /// The paths of all cards, in numerical order.
  static var allPaths: [String] {
    Path.names(in: "/dev/dri").filter { $0.starts(withText: "card") }.map { "/dev/dri/" + $0 }
  }

  init(path: String, allowsAtomic: Bool) throws(Failure) {
    self.path = path
    file = try attempt("open \(path)", File.open(path, O_RDWR | O_NONBLOCK))
    guard drmIsKMS(file.descriptor) != 0 else {
      throw Failure("\(path) only renders; it has no outputs")
    }
    drmSetClientCap(file.descriptor, UInt64(DRM_CLIENT_CAP_UNIVERSAL_PLANES), 1)
    if allowsAtomic {
      isAtomic = drmSetClientCap(file.descriptor, UInt64(DRM_CLIENT_CAP_ATOMIC), 1) == 0
    } else {
      isAtomic = false
    }
    guard capability(DRM_CAP_DUMB_BUFFER) != 0 else { throw Failure("\(path) has no dumb buffers") }
  }

  /// The value of one of the `DRM_CAP_…` capabilities, or 0 if the driver does not know it.
  private func capability(_ which: Int32) -> UInt64 {
    var value: UInt64 = 0
    return drmGetCap(file.descriptor, UInt64(which), &value) == 0 ? value : 0
  }

  var prefers16Bits: Bool { capability(DRM_CAP_DUMB_PREFERRED_DEPTH) == 16 }

  /// The driver's name, or nil once the driver has let go of the device.
  var driver: String? {
    guard let version = drmGetVersion(file.descriptor) else { return nil }
    defer { drmFreeVersion(version) }
    return String(cString: version.pointee.name)
  }

  /// Whether the driver uploads the whole screen whenever it is given another buffer.
  private var uploadsWholeScreenOnFlip: Bool { driver == "virtio_gpu" || driver == "vmwgfx" }

  /// Tries to become the one process that may change the card's screens. Returns whether this
  /// process is that master now.
  func becomeMaster() -> Bool {
    drmIsMaster(file.descriptor) != 0 || drmSetMaster(file.descriptor) == 0
  }

  func dropMaster() { drmDropMaster(file.descriptor) }

  /// What to tell the user when `becomeMaster` fails.
  var busyMessage: String { "another program is showing on \(path) (it is DRM master)" }
}

extension CardDevice {
  /// How a route is to be driven.
  struct Plan {
    let mode: Mode
    let setup: KMSOutput.Setup
  }

  /// Chooses the mode, rotation, pixel formats and buffers for a route, and changes nothing on the
  /// card. Returns nil if the connector has no mode.
  ///
  /// `keepsActiveMode` lets the screen stay in the mode that it shows already.
  func plan(_ route: Route, settings: Settings.Display, keepsActiveMode: Bool) -> Plan? {
    let connector = route.connector
    let screenSettings = settings.screen(named: connector.name)
    let mayKeepMode = keepsActiveMode && connector.currentCRTC == route.crtc
    let activeMode = mayKeepMode ? route.currentContent(on: file)?.mode : nil
    guard let mode = connector.mode(for: screenSettings.mode ?? .current, active: activeMode) else {
      return nil
    }
    var setup = KMSOutput.Setup(name: connector.name, hertz: mode.hertz)
    setup.rotation = screenSettings.fixedRotation ?? connector.uprightRotation
    setup.formats = ScanoutFormat.ranked(
      for: route, choice: screenSettings.format, prefers16Bits: prefers16Bits)
    setup.isSixBit = screenSettings.format == .rgb666
    setup.bufferCount = settings.buffers ?? (uploadsWholeScreenOnFlip ? 1 : nil)
    return Plan(mode: mode, setup: setup)
  }
}

/// Whether another program, such as a compositor, is master of any card.
package func isAnyCardInUse() -> Bool {
  CardDevice.allPaths.contains { path in
    guard let device = try? CardDevice(path: path, allowsAtomic: false) else { return false }
    return !device.becomeMaster()
  }
}
