import Graphics

/// What makes a surface a window that covers a monitor.
///
/// The overlay layer is used where the compositor has layer-shell, because a running kiosk app is
/// then left as it is. Elsewhere the surface becomes a fullscreen toplevel.
final class WindowRole {
  /// What the compositor has decided about the window.
  enum Change {
    /// The size is in the compositor's logical units. A side of 0 is ours to choose.
    case configured(Size)
    case closed
  }

  /// The layer's namespace, and the toplevel's app ID and title.
  private static let name: StaticString = "vitrine"
  /// This exclusive zone asks to cover panels too.
  private static let overOtherZones = -1

  private var layer: ZwlrLayerSurfaceV1?
  private var shellSurface: XdgSurface?
  private var toplevel: XdgToplevel?
  /// A toplevel's size counts only from the `configure` of its shell surface, which follows it.
  private var pendingSize = Size(0, 0)

  /// Returns nil where the compositor has neither shell.
  init?(for surface: WlSurface, on output: WlOutput, globals: Globals) {
    if let layerShell = globals.layerShell {
      layer = layerShell.getLayerSurface(
        surface: surface, output: output, layer: .overlay, namespace: WindowRole.name)
      layer?.setAnchor(anchor: [.top, .bottom, .left, .right])
      layer?.setExclusiveZone(zone: WindowRole.overOtherZones)
      // Keys must not reach the app that is covered.
      layer?.setKeyboardInteractivity(keyboardInteractivity: .exclusive)
    } else if let shell = globals.shell {
      shellSurface = shell.getXdgSurface(surface: surface)
      toplevel = shellSurface?.getToplevel()
      toplevel?.setAppId(appId: WindowRole.name)
      toplevel?.setTitle(title: WindowRole.name)
      toplevel?.setFullscreen(output: output)
    } else {
      return nil
    }
  }

  // The protocol wants a toplevel destroyed before its shell surface.
  deinit { toplevel = nil }

  /// Acknowledges a `configure`. Returns nil for an event that decides nothing.
  func receive(_ event: WaylandEvent) -> Change? {
    if case .configure(let width, let height) = toplevel?.decode(event) {
      pendingSize = Size(width, height)
    }
    if case .configure(let serial) = shellSurface?.decode(event) {
      shellSurface?.ackConfigure(serial: serial)
      return .configured(pendingSize)
    }
    switch layer?.decode(event) {
    case .configure(let serial, let width, let height):
      layer?.ackConfigure(serial: serial)
      return .configured(Size(Int(clamping: width), Int(clamping: height)))
    case .closed: return .closed
    case nil: return nil
    }
  }
}
