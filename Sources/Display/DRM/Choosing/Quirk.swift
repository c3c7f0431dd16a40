import System

/// What is special about a driver, where no call can tell.
package enum Quirk: Sendable {
  case none
  /// Another buffer makes the driver upload the whole screen, so one buffer is cheaper than two.
  case uploadsWholeScreenOnFlip
  /// The driver accepts another pixel format in a flip, but goes on scanning out in the old one.
  case setsFormatOnlyAtPowerOn
  /// Without `blue-and-red-wiring` in its device tree, tilcdc offers RGB565 and XRGB8888, although
  /// the wiring can suit only one of them.
  case maySwapRedAndBlue
  /// The driver cuts each pixel to black or white by its brightness, without dither.
  case blackAndWhite

  /// `deviceDescription` is the device's `uevent` file, which names the chip. `hasProperty` tells
  /// whether its node in the device tree has a property.
  package init(
    driver: String, deviceDescription: String, hasProperty: (String) -> Bool = { _ in false }
  ) {
    // The later chips that ssd130x drives have grey levels or colours.
    let isDeeperChip = ["ssd132", "ssd133"].contains { deviceDescription.cut(at: $0) != nil }
    switch driver {
    case "virtio_gpu", "vmwgfx": self = .uploadsWholeScreenOnFlip
    case "mxsfb-drm", "imx-lcdif", "hdlcd", "aspeed-gfx-drm", "arcpgu":
      self = .setsFormatOnlyAtPowerOn
    case "tilcdc": self = .maySwapRedAndBlue
    case "repaper", "sharp_memory_display", "sitronix_st7920": self = .blackAndWhite
    case "st7571": self = hasProperty("sitronix,grayscale") ? .none : .blackAndWhite
    case "ssd130x": self = isDeeperChip ? .none : .blackAndWhite
    default: self = .none
    }
  }
}
