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

  @Test func raucOnAPrivateBus() throws {
    let root = geteuid() == 0 ? "" : "sudo -E "
    try box.sh("$PROJECT/Tests/Support/make-updates rauc")
    let source = try box.start("exec vitrine --source rauc --on-demand --hold forever \(show)")
    try box.start("rests \(source.id); exec dbus-daemon --config-file=bus.conf --nofork")
    try box.start(
      "await test -S bus; exec \(root)unshare --mount rauc service --conf=system.conf --override-boot-slot=A"
    )
    try box.sh("await rauc status >/dev/null 2>&1; test ! -e a.png")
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
