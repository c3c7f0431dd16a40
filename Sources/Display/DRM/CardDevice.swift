import CDRM
import CSystem
import Graphics
import Settings
import System

/// An open card that has connectors and dumb buffers.
struct CardDevice {
  let path: String
  let file: File
  let isAtomic: Bool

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
    isAtomic =
      allowsAtomic && drmSetClientCap(file.descriptor, UInt64(DRM_CLIENT_CAP_ATOMIC), 1) == 0
    guard capability(DRM_CAP_DUMB_BUFFER) != 0 else { throw Failure("\(path) has no dumb buffers") }
  }

  private func capability(_ which: Int32) -> UInt64 {
    var value: UInt64 = 0
    return drmGetCap(file.descriptor, UInt64(which), &value) == 0 ? value : 0
  }

  var prefers16Bits: Bool { capability(DRM_CAP_DUMB_PREFERRED_DEPTH) == 16 }

  /// Nil once the driver has let go of the device.
  var driver: String? {
    guard let version = drmGetVersion(file.descriptor) else { return nil }
    defer { drmFreeVersion(version) }
    return String(cString: version.pointee.name)
  }

  func becomeMaster() -> Bool {
    drmIsMaster(file.descriptor) != 0 || drmSetMaster(file.descriptor) == 0
  }
  func dropMaster() { drmDropMaster(file.descriptor) }

  var busyMessage: String { "another program is showing on \(path) (it is DRM master)" }
}

extension CardDevice {
  /// How a route would be driven.
  func plan(_ route: Route, settings: Settings.Display, keepsActiveMode: Bool) -> (
    mode: Mode, setup: KMSOutput.Setup
  )? {
    let connector = route.connector
    let own = settings.screen(named: route.connector.name)
    let active =
      keepsActiveMode && connector.currentCRTC == route.crtc ? route.current(on: file)?.mode : nil
    guard let mode = connector.mode(for: own.mode ?? .current, active: active) else { return nil }
    var setup = KMSOutput.Setup(name: connector.name, hertz: mode.hertz)
    setup.rotation = own.fixedRotation ?? connector.orientation
    setup.formats = ScanoutFormat.ranked(
      for: route, choice: own.format, prefers16Bits: prefers16Bits)
    setup.isSixBit = own.format == .rgb666
    // These two upload the whole screen whenever the buffer changes.
    setup.bufferCount = settings.buffers ?? (driver == "virtio_gpu" || driver == "vmwgfx" ? 1 : nil)
    return (mode, setup)
  }
}

/// Whether a compositor or the like has any card.
package func isAnyCardInUse() -> Bool {
  CardDevice.allPaths.contains {
    (try? CardDevice(path: $0, allowsAtomic: false))?.becomeMaster() == false
  }
}
