import Foundation
import Rig
import Testing

@Suite struct WaylandTests {
  let box: Sandbox
  let still = "--set bar.shimmer=no --set text.estimate=no"

  init() throws { box = try Sandbox() }

  @discardableResult
  private func start(_ name: String, scale: Int = 1) throws -> Job {
    if name == "cage" { try start("sway") }
    let job = try box.start("exec $PROJECT/Tests/Support/compositor \(name) \(scale)")
    box.environment["WAYLAND_DISPLAY"] = name == "cage" ? "wayland-0" : "wayland-1"
    try box.sh("await test -S run/$WAYLAND_DISPLAY")
    return job
  }

  private func expectScreen(of name: String, _ input: String, _ flags: String = "--size 640x480")
    throws
  {
    let wanted = try box.render(input, flags)
    let shoot =
      name == "weston"
      ? "timeout 10 weston-screenshooter && mv wayland-screenshot*.png shot.png"
      : "WAYLAND_DISPLAY=wayland-1 timeout 10 grim shot.png"
    try? eventually("", within: 30) {
      try box.run(shoot).status == 0 && box.picture("shot.png") == wanted
    }
    try box.expect("shot.png", toBecome: wanted)
  }

  @Test(arguments: ["weston", "sway"], [1, 2]) func aScreenshotIsWhatRenderDraws(
    name: String, scale: Int
  ) throws {
    try start(name, scale: scale)
    try box.sh("vitrine --listen --daemon --require-display \(still); vitrine send --wait 25")
    try expectScreen(of: name, "25")
    try box.sh("vitrine send --wait '75% Writing'")
    try expectScreen(of: name, "75% Writing")
    #expect(try box.sh("vitrine outputs").contains("wayland-1: would use it"))
  }

  @Test func aPromptTakesTheKeyboardThePointerAndTouch() throws {
    try box.sh("mkfifo input")
    try start("weston")
    let keys = #"press() { for code; do echo "key $code 1 key $code 0"; done >input; }; "#
    try box.sh("vitrine --listen --daemon --require-display; vitrine send --wait 25")
    // On a German keyboard these keys are z, ü, x, Backspace, a dead acute accent, e and Enter.
    let typed = try box.sh(
      keys + """
        press 30 28; vitrine ask Name >name & asked Name
        press 21 26 45 14 13 18; echo key 42 1 >input; press 30; echo key 42 0 >input; press 28
        wait $!; cat name
        """)
    #expect(typed == "züéA")
    #expect(
      try box.sh(
        keys + "vitrine ask --choice A --choice B Which & asked Which; press 15 28; wait $!") == "B"
    )
    for gesture in ["click", "tap"] {
      let asking = try box.start("vitrine ask --confirm Sure")
      try box.sh("asked Sure; weston-screenshooter; mv wayland-screenshot*.png shot.png")
      let yes = try #require(try box.picture("shot.png").middle(of: RGB(0x29, 0x30, 0x39)))
      try box.sh("echo \(gesture) \(Int(yes.x * 640)) \(Int(yes.y * 480)) >input")
      #expect(try asking.wait().status == 0)
    }
  }

  @Test func itFollowsAResize() throws {
    try start("sway")
    try box.sh(
      "vitrine --listen --daemon \(still); vitrine send --wait 25; SWAYSOCK=$(echo run/sway-ipc.*) swaymsg output HEADLESS-1 mode 800x600"
    )
    try expectScreen(of: "sway", "25", "--size 800x600")
  }

  @Test func itWaitsForACompositorAndComesBackWithIt() throws {
    try box.sh("vitrine --listen --daemon --output wayland:wayland-1 \(still); vitrine send 25")
    let first = try start("weston")
    try expectScreen(of: "weston", "25")
    kill(first.id, SIGKILL)
    try box.sh("vitrine send --strict --wait 60")
    try start("weston")
    try expectScreen(of: "weston", "60")
  }

  @Test func aFrozenCompositorHoldsUpNeitherInputNorExit() throws {
    let weston = try start("weston")
    let job = try box.start("(echo 10; await test -e go; seq 0 0.001 100) | vitrine \(still)")
    try expectScreen(of: "weston", "10")
    kill(weston.id, SIGSTOP)
    try box.sh("touch go")
    let result = try job.wait()
    #expect(result.status == 0 && result.errors == "")
  }

  @Test(arguments: ["weston", "sway", "cage"])
  func anUpdateCoversTheKioskAppAndLeavesAgain(name: String) throws {
    try start(name)
    try box.sh(
      """
      protocol=/usr/share/wayland-protocols/stable/xdg-shell/xdg-shell.xml
      wayland-scanner client-header $protocol xdg-shell.h; wayland-scanner private-code $protocol xdg-shell.c
      cc -I. -o kiosk $PROJECT/Tests/Support/kiosk.c xdg-shell.c -lwayland-client
      vitrine --listen --daemon --on-demand --hold 0.5 --hold-failed forever \(still)
      """)
    try box.start("./kiosk")
    let app = "--size 640x480 --style none --set background.color=#F00"
    try expectScreen(of: name, "", app)
    for (lines, screen) in [
      ("'40% Update'", "40% Update"), ("@hide", nil), ("@show", "40% Update"), ("@done", nil),
      ("10", "10"), ("@fail", "10\n@fail"),
    ] {
      try box.sh("vitrine send --wait " + lines)
      try expectScreen(of: name, screen ?? "", screen == nil ? app : "--size 640x480")
    }
  }

  /// Debian 12's compositors have no fractional scale.
  @Test func fractionalScaleGivesALargerBufferAndAViewport() throws {
    let server = try Channel(listeningAt: box.path + "/fake")
    try box.start("vitrine --output wayland:$PWD/fake --hold forever \(still)")
    let globals = [
      "wl_compositor", "wl_shm", "wl_output", "zwlr_layer_shell_v1", "wp_viewporter",
      "wp_fractional_scale_manager_v1", "zwp_idle_inhibit_manager_v1", "wl_seat",
    ]
    let compositor = try FakeCompositor(server, globals: globals, version: 4)
    let hasPointer: UInt32 = 1
    let serial: UInt32 = 77
    let oneAndAHalfIn120ths: UInt32 = 180
    let overlayLayer: UInt32 = 3
    try compositor.serve(until: .commit)
    compositor.send(.capabilities, [hasPointer])
    compositor.send(.preferredScale, [oneAndAHalfIn120ths])
    compositor.send(.configureLayer, [serial, 427, 241])
    try compositor.serve(until: .getPointer)
    compositor.send(.pointerEnter, [serial, compositor.object("wl_surface"), 0, 0])
    try compositor.serve(until: .createBuffer)
    try compositor.serve(until: .setCursor)

    let seen = compositor.seen
    // The buffer has 1.5 times the window's size, with halves rounded up.
    #expect(seen[.createBuffer]![2...3] == [641, 362])
    #expect(seen[.setDestination] == [427, 241] && seen[.setBufferScale] == [1])
    #expect(seen[.setCursor]![...1] == [serial, 0], "the cursor is hidden")
    #expect(seen[.createInhibitor] != nil && seen[.getLayerSurface]![3] == overlayLayer)
  }

  /// Older Qt compositors offer version 3, in which `damage_buffer` is a fatal error.
  @Test func anOldCompositorWithATurnedMonitor() throws {
    let server = try Channel(listeningAt: box.path + "/fake")
    try box.start("vitrine --output wayland:$PWD/fake --hold forever \(still)")
    let globals = ["wl_compositor", "wl_shm", "wl_output", "zwlr_layer_shell_v1"]
    let compositor = try FakeCompositor(server, globals: globals, version: 3)
    let turnedBy90: UInt32 = 1
    let isCurrent: UInt32 = 1
    try compositor.serve(until: .commit)
    let names = compositor.words("Maker") + compositor.words("Model")
    compositor.send(.geometry, [0, 0, 150, 90, 0] + names + [turnedBy90])
    compositor.send(.mode, [isCurrent, 800, 480, 60000])
    // A size of zero leaves the choice to the client.
    compositor.send(.configureLayer, [1, 0, 0])
    try compositor.serve(until: .damage)
    compositor.send(.layerClosed)
    try compositor.serve(until: .destroyLayer)

    #expect(compositor.seen[.createBuffer]![2...3] == [480, 800])
    #expect(compositor.seen[.damage] == [0, 0, 480, 800] && compositor.seen[.damageBuffer] == nil)
  }
}
