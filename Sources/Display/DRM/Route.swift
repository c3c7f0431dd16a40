/// The way from a buffer to a screen: a plane holds the buffer, a CRTC scans the plane out, and a
/// connector carries the signal. Each of them is given by its ID.
package struct Route: Equatable {
  package let connector: UInt32
  package let crtc: UInt32
  package let plane: UInt32
  /// The formats that the plane takes and vitrine can draw in.
  let formats: [ScanoutFormat]

  package init(connector: UInt32, crtc: UInt32, plane: UInt32, formats: [ScanoutFormat]) {
    self.connector = connector
    self.crtc = crtc
    self.plane = plane
    self.formats = formats
  }

  func sharesAnything(with other: Route) -> Bool {
    connector == other.connector || crtc == other.crtc || plane == other.plane
  }
}
