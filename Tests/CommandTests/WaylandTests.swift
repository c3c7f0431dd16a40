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

  /// Debian 12's compositors have no fractional scale, so this speaks the protocol itself.
  @Test func fractionalScaleGivesALargerBufferAndAViewport() throws {
    let server = try Channel(listeningAt: box.path + "/fake")
    try box.start("vitrine --output wayland:$PWD/fake --hold forever \(still)")
    let client = try server.accept()
    func words(_ text: String) -> [UInt32] {
      let padded = Array(text.utf8) + [UInt8](repeating: 0, count: 4 - text.utf8.count % 4)
      return [UInt32(text.utf8.count + 1)]
        + padded.withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
    }
    func send(_ object: UInt32, _ opcode: UInt32, _ arguments: [UInt32]) {
      client.send(
        ([object, UInt32(8 + arguments.count * 4) << 16 | opcode] + arguments).withUnsafeBytes {
          Array($0)
        })
    }
    let globals = [
      "wl_compositor", "wl_shm", "wl_output", "zwlr_layer_shell_v1", "wp_viewporter",
      "wp_fractional_scale_manager_v1", "zwp_idle_inhibit_manager_v1", "wl_seat",
    ]
    var kinds: [UInt32: String] = [1: "display"]
    var seen: [String: [UInt32]] = [:]
    func id(_ kind: String) -> UInt32 { kinds.first { $0.value == kind }!.key }
    while seen["pool 0"] == nil || seen["pointer 0"] == nil {
      let head = try client.read(count: 8).withUnsafeBytes { Array($0.bindMemory(to: UInt32.self)) }
      let arguments = try client.read(count: Int(head[1] >> 16) - 8).withUnsafeBytes {
        Array($0.bindMemory(to: UInt32.self))
      }
      let request = "\(kinds[head[0]] ?? "other") \(head[1] & 0xFFFF)"
      let makes = [
        "display 1": "registry", "wl_compositor 0": "surface", "wl_shm 0": "pool",
        "zwlr_layer_shell_v1 0": "layer", "wp_viewporter 1": "viewport",
        "wp_fractional_scale_manager_v1 1": "scale", "wl_seat 0": "pointer",
      ]
      if let kind = makes[request] { kinds[arguments[0]] = kind }
      switch request {
      case "display 1":
        for (name, interface) in globals.enumerated() {
          send(arguments[0], 0, [UInt32(name)] + words(interface) + [4])
        }
      case "display 0": send(arguments[0], 0, [0])
      case "registry 0":
        kinds[arguments.last!] = globals[Int(arguments[0])]
        if globals[Int(arguments[0])] == "wl_seat" { send(arguments.last!, 0, [1]) }
      case "wl_seat 0": send(arguments[0], 0, [77, id("surface"), 0, 0])
      case "surface 6" where seen[request] == nil:
        send(id("scale"), 0, [180])
        send(id("layer"), 0, [1, 427, 241])
      default: break
      }
      seen[request] = arguments
    }
    // 1.5 times the size, with halves rounded up.
    #expect(
      seen["pool 0"]![2...3] == [641, 362] && seen["viewport 2"] == [427, 241]
        && seen["surface 8"] == [1])
    #expect(seen["pointer 0"]![...1] == [77, 0], "the cursor is hidden")
    #expect(seen["zwp_idle_inhibit_manager_v1 1"] != nil && seen["zwlr_layer_shell_v1 0"]![3] == 3)
  }
}
