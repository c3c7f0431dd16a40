import Foundation
import Rig
import Testing

@Suite struct SourceTests {
  let box: Sandbox
  let show = "--output png:a.png --size 640x320 --set text.estimate=no"
  let swupdate = "exec swupdate -f swupdate.cfg -B none -M -m -H test:1 -k trusted.pem"
  /// `install FILE` waits until SWUpdate takes updates and has accepted a watcher of its progress.
  /// It then holds the update back after its first image, until the file "go" is there.
  let install = """
    install() {
      await grep -q " 00010000 .* $PWD/work/sockinstctrl" /proc/net/unix
      await grep -q " 03  *[1-9][0-9]* $PWD/work/swupdateprog" /proc/net/unix
      (head -c 140k $1; await test -e go; tail -c +143361 $1) | swupdate-client
    }

    """

  init() throws {
    box = try Sandbox()
    box.environment["TMPDIR"] = box.path + "/work"
    box.environment["PSPLASH_FIFO_DIR"] = box.path
  }

  private func expectScreen(_ input: String) throws {
    try box.expect("a.png", toBecome: box.render(input, "--size 640x320"))
  }

  @Test func swupdateThroughItsSocket() throws {
    try box.sh("$PROJECT/Tests/Support/make-updates swupdate; vitrine --listen --daemon \(show)")
    try box.start("vitrine --source swupdate")
    let first = try box.start(swupdate)
    let client = try box.start(
      install + "install good.swu")
    try expectScreen("50")
    try box.sh("touch go")
    try expectScreen("@done")
    #expect(try client.wait().status == 0 && box.run("cmp b.img slot-b").status == 0)

    kill(first.id, SIGKILL)
    try first.wait()
    try box.sh("rm work/s* go")
    try box.start(swupdate)
    try box.start(install + "install bad.swu")
    // The source must have found the new daemon before the update goes wrong.
    try expectScreen("50")
    try box.sh("touch go")
    let hashes = try box.sh("sha256sum a.img b.img | cut -c1-64").split(separator: "\n")
    try expectScreen("100\n@fail HASH mismatch : \(hashes[0]) <--> \(hashes[1])")
  }

  @Test(arguments: [("good", "SUCCESS"), ("bad", "FAILURE")])
  func swupdateProgressDrivesItAsPsplash(update: String, verdict: String) throws {
    try box.sh(
      "$PROJECT/Tests/Support/make-updates swupdate; for name in psplash psplash-write; do ln -s vitrine .bin/$name; done"
    )
    #expect(try box.run("psplash-write QUIT").status != 0)
    try box.start("exec $PROJECT/Tests/Support/compositor sway 1")
    let splash = try box.start("await test -S run/wayland-1; psplash -n -a 90")
    func expectShot(_ input: String) throws {
      let wanted = try box.render(input, "--size 640x480 --rotate 270 --splash")
      try eventually("psplash showing \(input)") {
        try box.run("WAYLAND_DISPLAY=wayland-1 grim shot.png").status == 0
          && box.picture("shot.png") == wanted
      }
    }
    try box.sh(
      "await test -p psplash_fifo; await psplash-write 'PROGRESS 30'; psplash-write 'MSG Hello'")
    try expectShot("30% Hello")
    try box.start(swupdate)
    try box.start("await test -S work/swupdateprog; exec swupdate-progress -w -p")
    try box.start(
      install + "touch go; install \(update).swu")
    // This release ends with an empty third step.
    try expectShot("0% " + verdict)
    #expect(try splash.wait().status == 0 && !box.exists("psplash_fifo"))
  }

  @Test func aBrokenStreamMovesNothingAndTheNextConnectionWorks() throws {
    let server = try Channel(listeningAt: box.path + "/progress")
    try box.start("vitrine --source swupdate:progress \(show)")
    try server.accept().send([UInt8](repeating: 0xAB, count: 5000))
    var record = [UInt8](repeating: 0, count: 2416)
    // These are offsets in SWUpdate's `progress_msg`, and its status PROGRESS.
    let offset = (status: 4, steps: 24, step: 28, percent: 32)
    let progress: UInt8 = 8
    record[offset.status] = progress
    record[offset.steps] = 2
    record[offset.step] = 2
    record[offset.percent] = 50
    let second = try server.accept()
    try expectScreen("")
    second.send(record)
    try expectScreen("75")
  }
}
