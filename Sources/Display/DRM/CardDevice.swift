import CDRM
import CSystem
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

  var quirk: Quirk {
    let device = "/sys/class/drm/\(name)/device"
    return Quirk(driver: driver ?? "", deviceDescription: Path.text(of: device + "/uevent")) {
      Path.exists(device + "/of_node/" + $0)
    }
  }

  /// The kernel's name for the card, such as "card0". `path` may be a link.
  var name: String { Path.name(of: Path.resolved(path) ?? path) }

  /// Tries to become the one process that may change the card's screens. Returns whether this
  /// process is that master now.
  func becomeMaster() -> Bool {
    drmIsMaster(file.descriptor) != 0 || drmSetMaster(file.descriptor) == 0
  }

  /// Returns false if the kernel refuses. Before Linux 5.8, only root may do this.
  func dropMaster() -> Bool { drmDropMaster(file.descriptor) == 0 }

  /// Whether another program is master. Otherwise this process tries to become master itself.
  func isTakenByAnother() -> Bool { !becomeMaster() && driver != nil }

  /// What to tell the user when `becomeMaster` fails.
  static func busyMessage(for path: String) -> String {
    "another program is showing on \(path) (it is DRM master)"
  }

  /// Whether another program, such as a compositor, is master of the card at `path`.
  static func isInUse(_ path: String) -> Bool {
    guard let device = try? CardDevice(path: path, allowsAtomic: false) else { return false }
    return device.isTakenByAnother()
  }
}

/// Whether another program, such as a compositor, is master of any card.
package func isAnyCardInUse() -> Bool { CardDevice.allPaths.contains(where: CardDevice.isInUse) }
