import Foundation
import Rig
import Testing

/// RAUC mounts its bundles, so its service needs root.
@Suite struct RAUCTests {
  let box: Sandbox
  let show = "--output png:a.png --size 640x320 --set text.estimate=no"

  init() throws {
    box = try Sandbox()
    box.environment["TMPDIR"] = box.path + "/work"
  }

  private func expectScreen(_ input: String) throws {
    try box.expect("a.png", toBecome: box.render(input, "--size 640x320"))
  }

  /// Starts the bus and RAUC, once vitrine is waiting for them.
  private func startRAUC(after source: Job) throws {
    let root = geteuid() == 0 ? "" : "sudo -E "
    try box.start("rests \(source.id); exec dbus-daemon --config-file=bus.conf --nofork")
    try box.start(
      "await test -S bus; exec \(root)unshare --mount rauc service --conf=system.conf --override-boot-slot=A"
    )
    try box.sh("await rauc status >/dev/null 2>&1")
  }

  @Test(arguments: ["vitrine", "qemu-arm $PROJECT/.build/dist/vitrine-armhf"])
  func anInstallationCoversAWaylandKioskInArabic(program: String) throws {
    try box.sh("$PROJECT/Tests/Support/make-updates rauc")
    try box.write(
      "arabic.conf",
      """
      layout.direction = rtl
      text.font = /usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf
      text.estimate = no
      footer.text = لا تفصل الطاقة عن USB
      words.done = اكتمل التحديث
      """)
    try box.start("exec $PROJECT/Tests/Support/compositor sway 1")
    box.environment["WAYLAND_DISPLAY"] = "wayland-1"
    try box.sh("await test -S run/wayland-1; convert -size 640x480 xc:orange kiosk.png")
    func screen() throws -> Picture {
      try box.sh("timeout 10 grim shot.png")
      return try box.picture("shot.png")
    }
    func showsKiosk() throws -> Bool { try screen().count(of: RGB(255, 165, 0)) > 50_000 }
    try box.start("exec weston-image kiosk.png")
    try eventually("the kiosk") { try showsKiosk() }

    let source = try box.start(
      "exec \(program) --source rauc --on-demand --hold forever --config arabic.conf 2>errors")
    try startRAUC(after: source)
    #expect(try showsKiosk())
    let client = try box.start("rauc install $PWD/good.raucb")
    try box.sh("await test -e held")
    try eventually("the update") { try screen().count(of: RGB(255, 165, 0)) == 0 }
    try box.sh("touch go")
    #expect(try client.wait().status == 0)
    let done = try box.render("@done Installing done.", "--size 640x480 --config arabic.conf")
    try eventually("Done in Arabic") { try screen().differences(from: done, tolerance: 1) == 0 }
    try box.sh("kill \(source.id); test ! -s errors")
    try eventually("the kiosk again") { try showsKiosk() }
  }

  /// Each step of the greeting then comes in a turn of its own.
  @Test func aBusThatAnswersLateIsJoined() throws {
    try box.sh("$PROJECT/Tests/Support/make-updates rauc")
    let bus = try box.start("exec dbus-daemon --config-file=bus.conf --nofork")
    try box.sh("await test -S bus; kill -STOP \(bus.id)")
    let source = try box.start("exec vitrine --source rauc --on-demand --output none")
    try box.sh(
      """
      rests \(source.id); kill -CONT \(bus.id)
      has_joined() {
        dbus-send --system --print-reply --dest=org.freedesktop.DBus /org/freedesktop/DBus \\
          org.freedesktop.DBus.Debug.Stats.GetAllMatchRules | grep -q NameOwnerChanged
      }
      await has_joined
      """)
  }

  @Test func raucOnAPrivateBus() throws {
    try box.sh("$PROJECT/Tests/Support/make-updates rauc")
    let source = try box.start("exec vitrine --source rauc --on-demand --hold forever \(show)")
    try startRAUC(after: source)
    #expect(!box.exists("a.png"))
    let client = try box.start("rauc install $PWD/good.raucb")
    try box.sh("await test -e held; await test -e a.png")

    // A vitrine that starts in the middle of the update picks it up.
    try box.start("vitrine --source rauc --output png:late.png --size 640x320")
    let busy = try box.render("", "--size 640x320")
    try eventually("both showing the same progress") {
      try box.exists("late.png") && box.picture("late.png") == box.picture("a.png")
        && box.picture("a.png") != busy
    }
    try box.sh("touch go")
    #expect(try client.wait().status == 0)
    try expectScreen("@done Installing done.")

    let lines = try box.run("rauc install $PWD/bad.raucb").lines
    let reached = try #require(lines.prefix { !$0.contains("failed") }.last)
    try expectScreen(
      reached + "\n@fail " + #require(lines.first { $0.hasPrefix("LastError: ") }).dropFirst(11))
  }
}
