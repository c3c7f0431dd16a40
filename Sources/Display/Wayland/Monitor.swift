import Graphics
import System

/// One of the compositor's outputs.
struct Monitor {
  private static let scales = 1...16

  /// The number by which the registry knows it.
  let name: UInt32
  let output: Proxy
  private(set) var scale = 1
  /// In pixels. The initial value stands until the compositor names a mode.
  private var modeSize = Size(1280, 800)
  private var isOnItsSide = false

  /// The size in pixels, as a window sees it.
  var size: Size { isOnItsSide ? Size(modeSize.height, modeSize.width) : modeSize }

  init(name: UInt32, output: Proxy) {
    self.name = name
    self.output = output
  }

  mutating func receive(_ event: WaylandEvent) {
    switch output.decode(event) {
    case .scale(let factor): scale = factor.clamped(to: Monitor.scales)
    case .currentMode(let size): modeSize = size
    case .transform(let transform):
      // The odd transforms turn by 90 or 270 degrees, with or without a mirror.
      isOnItsSide = !transform.isMultiple(of: 2)
    default: break
    }
  }

  /// Whether the event ends a series of changes to this monitor.
  func isCompleted(by event: WaylandEvent) -> Bool {
    guard case .done = output.decode(event) else { return false }
    return true
  }
}
