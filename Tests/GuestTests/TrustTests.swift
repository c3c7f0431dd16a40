import Foundation
import Rig
import Testing

@Suite struct TrustTests {
  private let small = "-device VGA,xres=640,yres=480"
  private let size = "--size 640x480"

  @Test func keysTypedUnderTheSplashGoNowhere() throws {
    let guest = try Guest(small)
    // The kernel forgets a terminal's input when nobody has it open.
    try guest.sh("modprobe bochs; sleep 6000 </dev/tty1 & stty -F /dev/tty1 -a >modes")
    let console = try guest.markConsole()
    let renderer = "$(pidof vitrine | tr ' ' '\\n' | grep -vx $(cat pid))"
    let endings = [
      "vitrine send @quit", "kill $(cat pid)", "kill -9 $(cat pid)",
      "kill -SEGV \(renderer); vitrine send --wait @quit",
      "kill -9 \(renderer); vitrine send --wait @quit",
      "killall -STOP vitrine; end_all KILL; vitrine restore",
    ]
    for ending in endings {
      try guest.sh(
        "vitrine --listen \(still) & echo $! >pid; await vitrine send --strict --wait 40")
      // systemd does this as it starts.
      try guest.sh(
        "stty -F /dev/tty1 echo; is_quiet() { vitrine send --wait 40; stty -F /dev/tty1 -a | grep -q ' -echo '; }; await is_quiet"
      )
      try guest.type(["s", "e", "c", "ctrl+c", "ctrl+s", "ret", "r"])
      try guest.sh("\(ending); await sh -c '! pidof vitrine'; stty -F /dev/tty1 -a | cmp - modes")
      try guest.expectConsole(console)
    }
    try guest.type(["o", "k", "ret"])
    #expect(try guest.sh("head -n 1 /dev/tty1") == "ok")
  }

  @Test func theCallersOwnTerminalKeepsItsKeys() throws {
    let guest = try Guest(small)
    try guest.sh(
      """
      modprobe bochs
      echo 'echo 40; read word; echo $word >word; sleep 600' >job
      (setsid sh -c 'exec vitrine run \(still) --format lines -- sh job </dev/tty1' || echo $? >status) &
      """)
    try guest.expect("40", size)
    try guest.type(["o", "k", "ret"])
    #expect(try guest.sh("await test -s word; cat word") == "ok")
  }

  /// With no listener of their own, a user's `send` tries the system's place.
  @Test func aUsersFailureWaitsForThatUsersNextListener() throws {
    let guest = try Guest.withDisks([.fast])
    let status = try guest.sh(
      """
      mkdir /own; chown app /own; cat >job <<'END'
      unset VITRINE_FIFO; export XDG_RUNTIME_DIR=/own; set -e
      vitrine --listen --daemon --output none; vitrine send @quit; vitrine send @fail
      vitrine --listen --daemon --output none; vitrine send @done; vitrine status; vitrine send @quit
      END
      su app -c 'sh job'
      """)
    #expect(try Status(status).state == "failed")
  }

  /// Only root can give files to other groups, and the guest's shell is root.
  @Test func aPathFromTheFIFOIsOpenedOnlyIfItsGroupCouldReadIt() throws {
    let guest = try Guest("", prepare: "convert -size 9x9 xc:red root/a.png")
    let errors = try guest.sh(
      """
      chmod 755 /
      for group in 7 8; do cp /a.png /$group.png; chgrp $group /$group.png; chmod 640 /$group.png; done
      vitrine --listen --group 7 --output none 2>errors & await vitrine send --strict --wait
      printf '@image /%s.png\\n' 7 8 >/run/vitrine/fifo; vitrine send --wait; cat errors
      """)
    #expect(errors.contains("/8.png is not readable") && !errors.contains("/7.png"))
  }

  /// An installer's whole life. Its listener starts in an initramfs that is gone a moment later.
  @Test func thePictureIsTrueAtEveryMomentOfAJobWithFaults() throws {
    let look = "\(still) --set text.font=$FILES/font.ttc --set logo.image=$FILES/logo.png"
    let guest = try Guest(
      small, programs: ["xz"],
      prepare: """
        cp /usr/share/fonts/truetype/wqy/wqy-microhei.ttc font.ttc
        convert -size 120x60 gradient:orange-red logo.png
        cp font.ttc logo.png root
        seq 400000 | xz -0 >root/os.img.xz
        """,
      beforeSwitchingRoot: """
        modprobe bochs
        FILES= ; vitrine --listen --daemon \(look) --title 更新
        """)
    func expect(_ input: String, _ name: String, line: Int = #line) throws {
      try guest.expect(
        "@title 更新\n" + input, "\(size) \(look)".replacing("$FILES", with: "."), line: line)
      try guest.monitor.keepScreen(as: name)
    }
    try expect("", "1-after-switch-root")

    // The new root has a copy of the files under other names, for the second listener.
    try guest.sh(
      """
      test ! -e /font.ttc
      mkfifo boot image
      vitrine <boot & (echo '@info Boot: Starting services'; echo 10; sleep 6000) >boot &
      """)
    let boot = "@info Boot: Starting services\n"
    try expect(boot + "10", "2-boot-feeder")
    try guest.sh(
      """
      cat /old/os.img.xz >os.img.xz
      (vitrine run --message Writing -- xz -dc os.img.xz >image; echo $? >written) &
      (exec <image; dd bs=1000 count=1000 iflag=fullblock; : >half; await test -e go; cat) >target 2>&- &
      await test -e half
      setsid vitrine run --format lines -- sh -c 'echo 30% Checking; until [ -e checked ]; do sleep 0.1; done' &
      """)
    try expect(boot + "30% Checking", "3-two-runs")

    let processes =
      "$(grep -ls -e --daemon /proc/[0-9]*/cmdline | cut -d/ -f3 | grep -Fx \"$(pidof vitrine | tr ' ' '\\n')\" | sort -n)"
    try guest.sh("set -- \(processes); kill -9 $2; ends $2; vitrine send --wait")
    try expect(boot + "30% Checking", "4-renderer-killed")
    try guest.sh(
      """
      set -- \(processes); kill -9 $1; ends $1; ends $2
      FILES=/old; vitrine --listen --daemon \(look) --title 更新
      """)
    try expect(boot + "30% Checking", "5-listener-restarted")

    try guest.sh(": >checked")
    try expect(boot + "# Writing", "6-one-run-left")
    try guest.sh(
      ": >go; await test -s written; grep -qx 0 written; is_whole() { seq 400000 | cmp -s - target; }; await is_whole"
    )
    try expect(boot + "@done Writing", "7-done")
    try guest.sh("vitrine send --strict @release; test ! -e /run/vitrine/fifo")
    try expect(boot + "@done Writing", "8-released")
    try guest.sh("echo 5 | vitrine --output drm --require-display --hold forever \(still) &")
    try guest.expect("5", size)
  }
}
