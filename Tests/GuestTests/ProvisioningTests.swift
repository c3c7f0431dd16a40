import Foundation
import Rig
import Testing

/// deploy/examples/provision.sh, on a real disk and a real display.
@Suite struct ProvisioningTests {
  /// The rows, with the tool that each one runs.
  private static let steps = [
    (row: "download", tool: "curl"), (row: "test", tool: "badblocks"),
    (row: "verify", tool: "sha256sum"), (row: "write", tool: "xzcat"),
    (row: "check", tool: "e2fsck"), (row: "grow", tool: "resize2fs"),
  ]
  private let heading = "@title Setting up this device\n@info Disk: /dev/vda\n"
  private let plan = """
    @plan download:4 Download the image
    @plan test:2 Test the disk
    @plan verify Verify the image
    @plan write:6 Write the image
    @plan check Check the file system
    @plan grow Grow the file system

    """
  private let size = "--size 800x480"
  private let red = RGB(0xFF, 0x75, 0x6B)
  private let guest: Guest

  init() throws {
    // A tool in /gates says that it has started, and then waits until the test lets it go.
    guest = try Guest(
      "-device VGA,xres=800,yres=480 -drive file=disk,format=raw,if=virtio",
      programs: Self.steps.map(\.tool),
      prepare: """
        truncate -s 48M disk; mkdir files root/gates; echo hello >files/greeting
        head -c 1M /dev/urandom >files/filler; mke2fs -q -t ext4 -d files image 8M
        xz -0 <image >root/whole.xz; head -c 500000 root/whole.xz >root/cut.xz
        sha256sum <root/whole.xz | cut -c -64 >root/sum; install $PROJECT/deploy/examples/provision.sh root
        for tool in \(Self.steps.map(\.tool).joined(separator: " ")); do
          printf '#!/bin/sh\\n: >/tmp/%s.up; until [ -e /tmp/%s.go ]; do sleep 0.1; done; exec /usr/bin/%s "$@"' \\
            $tool $tool $tool | install /dev/stdin root/gates/$tool
        done
        # BusyBox's shell would take its own xzcat, whatever the PATH is.
        echo '#!/bin/sh
          case $2 in xzcat*) /gates/xzcat -V >/dev/null; esac; exec /bin/sh "$@"' | install /dev/stdin root/gates/sh
        """)
    try guest.sh("modprobe -a bochs virtio_pci virtio_blk; await test -b /dev/vda")
  }

  private func provision(_ image: String, _ flags: String = "") -> String {
    "vitrine run \(flags) -- /provision.sh file:///\(image).xz $(cat /sum) /dev/vda"
  }

  private func expectInstalledDisk() throws {
    #expect(try guest.host.sh("e2fsck -fn disk >&2; debugfs -R 'cat greeting' disk") == "hello")
    #expect(try guest.host.sh("dumpe2fs -h disk | awk '/^Block count/ { print $3 }'") == "49152")
  }

  @Test func underOneRunItFailsIsKilledAndSucceeds() throws {
    let console = try guest.markConsole()
    // The picture is still there when `run` has returned.
    try guest.sh("! \(provision("cut"))")
    try guest.monitor.keepScreen(as: "provisioning-failed")
    #expect(try guest.host.sh("zbarimg -q --raw screen.ppm") == "https://example.com/help#verify")
    #expect(try guest.host.picture("screen.ppm").count(of: red, tolerance: 12) > 100)
    try guest.host.sh("cmp -n 8M disk /dev/zero")
    try guest.expectConsole(console)

    try guest.sh(
      """
      touch curl.go badblocks.go sha256sum.go; PATH=/gates:$PATH \(provision("whole", "--text log")) >/dev/null 2>&1 &
      await test -e xzcat.up; await grep -q '> *. Write' log; killall -9 provision.sh
      wait $! || [ $? = 137 ]
      """)
    try guest.monitor.keepScreen(as: "provisioning-killed")
    #expect(try guest.host.picture("screen.ppm").count(of: red, tolerance: 12) > 100)
    #expect(try guest.sh("grep -E '^(Done|Failed)' log").firstMatch(of: /^Failed.*137\)$/) != nil)
    try guest.sh("killall -9 xzcat; await sh -c '! pidof vitrine'")

    try guest.sh(
      "\(provision("whole", "--on-exit keep")); test -z \"$(find /run /dev -name '*vitrine*')\"")
    try guest.expect(heading + "@done The device is ready", size)
    try guest.monitor.keepScreen(as: "provisioning-done")
    try expectInstalledDisk()
  }

  @Test func thePictureIsTrueAfterARestartOfTheListenerAtEachStep() throws {
    let start = "vitrine --listen --daemon \(still) --text /tmp/log"
    let killListener = """
      none_is_left() {
        left=; for id in $(pidof vitrine); do ! grep -qs -e --daemon /proc/$id/cmdline || left="$left $id"; done
        [ -n "$left" ] || return 0; kill -9 $left || :; for id in $left; do ends $id; done; return 1
      }; await none_is_left
      """
    // Done waits for the status of the script around the run, which only a listener that is up can learn.
    try guest.sh(
      "\(start); (PATH=/gates:$PATH \(provision("whole")); echo $? >status; await test -e end) >out 2>&1 &"
    )
    var done = ""
    for (index, step) in Self.steps.enumerated() {
      // The first two steps run at once.
      let running = index == 0 ? "@task download\n@task test" : "@task \(step.row)"
      let picture = heading + plan + done + running
      try guest.sh("await test -e \(step.tool).up")
      try guest.expect(picture, "\(size) \(still)")
      try guest.sh("\(killListener); \(start); vitrine send --strict --wait --timeout 60")
      #expect(try guest.monitor.screen() == guest.host.render(picture, "\(size) \(still)"))
      try guest.monitor.keepScreen(as: "provisioning-restarted-at-\(step.row)")

      // The step ends, and the next one starts, while no listener is up.
      let next = Self.steps.dropFirst(index + 1).first.map { "-e \($0.tool).up" } ?? "-s status"
      #expect(try guest.sh("grep -cE '^(Done|Failed)' log || :") == "0")
      try guest.sh("\(killListener); : >\(step.tool).go; await test \(next); \(start)")
      done += "@task \(step.row)\n@done\n"
    }
    #expect(try guest.sh("vitrine send --wait; touch end; cat status") == "0")
    try guest.expect(heading + "@done The device is ready", size)
    try expectInstalledDisk()

    // Another user may neither read the state nor take a picture.
    let refusals = try guest.sh(
      """
      echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd; chmod 777 /tmp
      su nobody -c '! vitrine status && ! vitrine screenshot -o /tmp/stolen.png && ! cat /run/vitrine/fifo.state'
      test ! -e stolen.png
      """)
    #expect(refusals.components(separatedBy: "Permission denied").count == 4)
  }
}
