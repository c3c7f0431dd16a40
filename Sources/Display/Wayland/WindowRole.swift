import CWayland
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
  private static var name: String { "vitrine" }
  /// This exclusive zone asks to cover panels too.
  private static let overOtherZones: Int32 = -1

  /// The layer, or else the toplevel's shell surface.
  private let base: Proxy
  private var toplevel: Proxy?
  /// A size counts only from the `configure` that follows it.
  private var pendingSize = Size(0, 0)

  /// Returns nil where the compositor has neither shell.
  init?(for surface: Proxy, on output: Proxy, globals: Globals) {
    if let shell = globals.layerShell {
      base = shell.adopt(
        zwlr_layer_shell_v1_get_layer_surface(
          shell.raw, surface.raw, output.raw, ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY.rawValue,
          WindowRole.name),
        destroy: zwlr_layer_surface_v1_destroy, listener: .layer)
      let edges = [
        ZWLR_LAYER_SURFACE_V1_ANCHOR_TOP, ZWLR_LAYER_SURFACE_V1_ANCHOR_BOTTOM,
        ZWLR_LAYER_SURFACE_V1_ANCHOR_LEFT, ZWLR_LAYER_SURFACE_V1_ANCHOR_RIGHT,
      ]
      zwlr_layer_surface_v1_set_anchor(base.raw, edges.reduce(0) { $0 | $1.rawValue })
      zwlr_layer_surface_v1_set_exclusive_zone(base.raw, WindowRole.overOtherZones)
      // Keys must not reach the app that is covered.
      zwlr_layer_surface_v1_set_keyboard_interactivity(
        base.raw, ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_EXCLUSIVE.rawValue)
    } else if let shell = globals.shell {
      base = shell.adopt(
        xdg_wm_base_get_xdg_surface(shell.raw, surface.raw), destroy: xdg_surface_destroy,
        listener: .shellSurface)
      let toplevel = base.adopt(
        xdg_surface_get_toplevel(base.raw), destroy: xdg_toplevel_destroy, listener: .toplevel)
      xdg_toplevel_set_app_id(toplevel.raw, WindowRole.name)
      xdg_toplevel_set_title(toplevel.raw, WindowRole.name)
      xdg_toplevel_set_fullscreen(toplevel.raw, output.raw)
      self.toplevel = toplevel
    } else {
      return nil
    }
  }

  // The protocol wants a toplevel destroyed before its shell surface.
  deinit { toplevel = nil }

  /// Acknowledges a `configure`. Returns nil for an event that decides nothing.
  func receive(_ event: WaylandEvent) -> Change? {
    switch base.decode(event) ?? toplevel?.decode(event) {
    case .proposedSize(let size):
      pendingSize = size
      return nil
    case .configure(let serial):
      if toplevel == nil {
        zwlr_layer_surface_v1_ack_configure(base.raw, serial)
      } else {
        xdg_surface_ack_configure(base.raw, serial)
      }
      return .configured(pendingSize)
    case .closed: return .closed
    default: return nil
    }
  }
}
