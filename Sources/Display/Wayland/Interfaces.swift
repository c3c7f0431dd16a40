/// A Wayland interface, as far as vitrine speaks it: requests and events in the order of their
/// opcodes, each as `name:signature`. A request that is never sent needs only its place, `-`.
///
/// libwayland wants no more than this, so there is no generated code and no XML to build from.
struct Interface {
  let name: String
  /// The highest whose events are all listed.
  let version: UInt32
  let requests: String
  var events = ""

  static let registry = Interface(
    name: "wl_registry", version: 1, requests: "bind:usun", events: "global:usu global_remove:u")
  static let callback = Interface(name: "wl_callback", version: 1, requests: "", events: "done:u")
  static let compositor = Interface(
    name: "wl_compositor", version: 4, requests: "create_surface:n create_region:n")
  static let region = Interface(name: "wl_region", version: 1, requests: "destroy: add:iiii")
  static let surface = Interface(
    name: "wl_surface", version: 4,
    requests:
      "destroy: attach:?oii damage:iiii frame:n set_opaque_region:?o - commit: - set_buffer_scale:i damage_buffer:iiii",
    events: "enter:o leave:o")
  static let memory = Interface(
    name: "wl_shm", version: 1, requests: "create_pool:nhi", events: "format:u")
  static let pool = Interface(
    name: "wl_shm_pool", version: 1, requests: "create_buffer:niiiiu destroy:")
  static let buffer = Interface(
    name: "wl_buffer", version: 1, requests: "destroy:", events: "release:")
  static let output = Interface(
    name: "wl_output", version: 2, requests: "", events: "geometry:iiiiissi mode:uiii done: scale:i"
  )
  static let seat = Interface(
    name: "wl_seat", version: 1, requests: "get_pointer:n", events: "capabilities:u")
  static let pointer = Interface(
    name: "wl_pointer", version: 1, requests: "set_cursor:u?oii",
    events: "enter:uoff leave:uo motion:uff button:uuuu axis:uuf")

  static let shell = Interface(
    name: "xdg_wm_base", version: 1, requests: "- - get_xdg_surface:no pong:u", events: "ping:u")
  static let shellSurface = Interface(
    name: "xdg_surface", version: 1, requests: "destroy: get_toplevel:n - - ack_configure:u",
    events: "configure:u")
  static let toplevel = Interface(
    name: "xdg_toplevel", version: 1,
    requests: "destroy: - set_title:s set_app_id:s - - - - - - - set_fullscreen:?o",
    events: "configure:iia close:")

  static let layerShell = Interface(
    name: "zwlr_layer_shell_v1", version: 1, requests: "get_layer_surface:no?ous")
  static let layerSurface = Interface(
    name: "zwlr_layer_surface_v1", version: 1,
    requests:
      "- set_anchor:u set_exclusive_zone:i - set_keyboard_interactivity:u - ack_configure:u destroy:",
    events: "configure:uuu closed:")

  static let viewporter = Interface(
    name: "wp_viewporter", version: 1, requests: "- get_viewport:no")
  static let viewport = Interface(
    name: "wp_viewport", version: 1, requests: "destroy: - set_destination:ii")
  static let scaleManager = Interface(
    name: "wp_fractional_scale_manager_v1", version: 1, requests: "- get_fractional_scale:no")
  static let fractionalScale = Interface(
    name: "wp_fractional_scale_v1", version: 1, requests: "destroy:", events: "preferred_scale:u")
  static let idleManager = Interface(
    name: "zwp_idle_inhibit_manager_v1", version: 1, requests: "- create_inhibitor:no")
  static let idleInhibitor = Interface(
    name: "zwp_idle_inhibitor_v1", version: 1, requests: "destroy:")
}
