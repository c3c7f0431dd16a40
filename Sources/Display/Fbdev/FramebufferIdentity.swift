import CSystem
import System

/// Tells what a framebuffer device is for.
package struct FramebufferIdentity {
  package enum Role {
    /// The device is a second way to the screens of a DRM card.
    case emulated
    /// The firmware has left the device, and a real driver takes its screen over.
    case firmware
    /// The device is a layer over another one's screen.
    case overlay
    /// The device has a screen of its own.
    case panel
  }

  private static var firmwareDrivers: [String] {
    ["BCM2708 FB", "EFI VGA", "OFfb", "VESA VGA", "VGA16 VGA", "simple"]
  }

  let path: String
  /// The name that the driver gives itself. The kernel cuts it off at 15 bytes.
  let driver: String
  /// The hardware's folder in sysfs, or nil if that is unknown.
  private let hardware: String?
  /// The name of the DRM card on the same hardware, such as "card0".
  let card: String?

  package init(path: String, driver: String, hardware: String?, card: String?) {
    self.path = path
    self.driver = driver
    self.hardware = hardware
    self.card = card
  }

  init(path: String) throws(Failure) {
    // Opening it for writing would look like a successor to a vitrine that keeps its picture up.
    let file = try attempt("open \(path)", File.open(path, O_RDONLY | O_NONBLOCK))
    var fixed = fb_fix_screeninfo()
    guard file.control(FBIOGET_FSCREENINFO, &fixed) else {
      throw Failure("\(path) is not a framebuffer")
    }
    let folder = FramebufferIdentity.folder(of: path)
    self.init(
      path: path, driver: withUnsafeBytes(of: fixed.id) { String(bytes: $0.prefix { $0 != 0 }) },
      hardware: Path.resolved(folder + "/device"),
      card: Path.names(in: folder + "/device/drm").first { $0.starts(withText: "card") })
  }

  /// The paths of all framebuffer devices, in numerical order.
  static var allPaths: [String] {
    Path.names(in: "/dev").filter { $0.removing(prefix: "fb")?.number != nil }.map { "/dev/" + $0 }
  }

  /// The device that the kernel's console uses on the card with this name, if there is one.
  static func emulated(by card: String) -> FramebufferIdentity? {
    allPaths.compactMap { try? FramebufferIdentity(path: $0) }.first { $0.card == card }
  }

  private static func folder(of path: String) -> String {
    "/sys/class/graphics/" + Path.name(of: Path.resolved(path) ?? path)
  }

  var name: String { Path.name(of: path) }
  var bitsPerPixel: Int? { Int(Path.text(of: Self.folder(of: path) + "/bits_per_pixel")) }
  var isEmulated: Bool { card != nil || driver.asciiLowercased.cut(at: "drm") != nil }

  /// `earlier` holds the devices with lower numbers.
  package func role(after earlier: [FramebufferIdentity]) -> Role {
    if isEmulated { return .emulated }
    if Self.firmwareDrivers.contains(where: { driver.starts(withText: $0) }) { return .firmware }
    // NXP's drivers call a layer "DISP3 FG" or "FG". Others give it the name of its screen.
    let isForeground = driver.removing(suffix: "FG") != nil
    let hasTwin =
      hardware != nil && earlier.contains { $0.hardware == hardware && $0.driver == driver }
    return isForeground || hasTwin ? .overlay : .panel
  }
}
