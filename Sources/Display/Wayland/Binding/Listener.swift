import CWayland
import Graphics
import System

/// The functions that libwayland calls for the events of one interface. They only queue the event.
///
/// libwayland aborts at an event that has no function. So each event of the version that vitrine
/// binds has one, even if it does nothing.
struct Listener: @unchecked Sendable {
  let functions: UnsafeMutablePointer<(@convention(c) () -> Void)?>

  /// The table is kept for good, since libwayland points into it.
  private init<Table>(_ empty: Table, fill: (inout Table) -> Void) {
    let table = UnsafeMutablePointer<Table>.allocate(capacity: 1)
    table.initialize(to: empty)
    fill(&table.pointee)
    functions = UnsafeMutableRawPointer(table).assumingMemoryBound(
      to: (@convention(c) () -> Void)?.self)
  }

  static let registry = Listener(wl_registry_listener()) {
    $0.global = { context, sender, name, interface, version in
      let interface = interface.map { String(cString: $0) } ?? ""
      queue(context, sender, .global(name: name, interface: interface, version: version))
    }
    $0.global_remove = { queue($0, $1, .globalRemoved(name: $2)) }
  }

  static let callback = Listener(wl_callback_listener()) {
    $0.done = { context, sender, _ in queue(context, sender, .done) }
  }

  static let output = Listener(wl_output_listener()) {
    $0.geometry = { context, sender, _, _, _, _, _, _, _, transform in
      queue(context, sender, .transform(transform))
    }
    $0.mode = { context, sender, flags, width, height, _ in
      guard flags & WL_OUTPUT_MODE_CURRENT.rawValue != 0 else { return }
      queue(context, sender, .currentMode(Size(Int(width), Int(height))))
    }
    $0.scale = { queue($0, $1, .scale(Int($2))) }
    $0.done = { queue($0, $1, .done) }
  }

  // MARK: Windows

  static let surface = Listener(wl_surface_listener()) {
    $0.enter = { queue($0, $1, .enteredMonitor($2)) }
    $0.leave = { _, _, _ in }
  }

  static let buffer = Listener(wl_buffer_listener()) {
    $0.release = { queue($0, $1, .bufferReleased) }
  }

  static let fractionalScale = Listener(wp_fractional_scale_v1_listener()) {
    $0.preferred_scale = { queue($0, $1, .preferredScale(numerator: $2)) }
  }

  static let shell = Listener(xdg_wm_base_listener()) {
    $0.ping = { queue($0, $1, .ping(serial: $2)) }
  }

  static let shellSurface = Listener(xdg_surface_listener()) {
    $0.configure = { queue($0, $1, .configure(serial: $2)) }
  }

  static let toplevel = Listener(xdg_toplevel_listener()) {
    $0.configure = { context, sender, width, height, _ in
      queue(context, sender, .proposedSize(Size(Int(width), Int(height))))
    }
    $0.close = { _, _ in }
  }

  static let layer = Listener(zwlr_layer_surface_v1_listener()) {
    $0.configure = { context, sender, serial, width, height in
      queue(context, sender, .proposedSize(Size(Int(clamping: width), Int(clamping: height))))
      queue(context, sender, .configure(serial: serial))
    }
    $0.closed = { queue($0, $1, .closed) }
  }

  // MARK: Input

  static let seat = Listener(wl_seat_listener()) {
    $0.capabilities = { queue($0, $1, .capabilities(Seat.Capabilities(rawValue: $2))) }
    $0.name = { _, _, _ in }
  }

  static let pointer = Listener(wl_pointer_listener()) {
    $0.enter = {
      queue($0, $1, .pointerEntered(serial: $2, surface: $3, x: units($4), y: units($5)))
    }
    $0.leave = { context, sender, _, _ in queue(context, sender, .left) }
    $0.motion = { queue($0, $1, .pointerMoved(x: units($3), y: units($4))) }
    $0.button = { queue($0, $1, .button(code: $4, isDown: $5 != 0)) }
    $0.axis = { _, _, _, _, _ in }
  }

  static let touch = Listener(wl_touch_listener()) {
    $0.down = { queue($0, $1, .fingerDown(id: $5, surface: $4, x: units($6), y: units($7))) }
    $0.motion = { queue($0, $1, .fingerMoved(id: $3, x: units($4), y: units($5))) }
    $0.up = { queue($0, $1, .fingerUp(id: $4)) }
    $0.cancel = { queue($0, $1, .left) }
    $0.frame = { _, _ in }
  }

  static let keyboard = Listener(wl_keyboard_listener()) {
    $0.keymap = { queue($0, $1, .keymap(File(owning: $3), size: $4)) }
    $0.enter = { _, _, _, _, _ in }
    $0.leave = { context, sender, _, _ in queue(context, sender, .left) }
    $0.key = { queue($0, $1, .key(code: $4, isDown: $5 != 0)) }
    $0.modifiers = {
      queue($0, $1, .modifiers(.init(depressed: $3, latched: $4, locked: $5, group: $6)))
    }
    $0.repeat_info = { queue($0, $1, .repeating(perSecond: $2, afterMilliseconds: $3)) }
  }
}

/// `context` is the connection, as `Proxy` has told libwayland.
private func queue(
  _ context: UnsafeMutableRawPointer?, _ sender: OpaquePointer?, _ content: WaylandEvent.Content
) {
  guard let context else { return }
  let connection = Unmanaged<WaylandConnection>.fromOpaque(context).takeUnretainedValue()
  connection.queue(WaylandEvent(sender: sender, content: content))
}

private func units(_ fixed: wl_fixed_t) -> Double { wl_fixed_to_double(fixed) }
