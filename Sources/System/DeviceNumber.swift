import CSystem

/// The two numbers by which the kernel knows a device or a file system.
package struct DeviceNumber: Equatable {
  package let major: UInt32
  package let minor: UInt32

  package init(_ packed: UInt64) {
    major = gnu_dev_major(.init(packed))
    minor = gnu_dev_minor(.init(packed))
  }

  /// Reads a text such as "254:1".
  package init?(_ text: String) {
    guard let (before, after) = text.cut(at: ":"), let major = UInt32(before),
      let minor = UInt32(after)
    else { return nil }
    self.major = major
    self.minor = minor
  }
}
