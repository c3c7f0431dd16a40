import Foundation
import Rig
import Testing

@Suite struct HandOverTests {
  private let small = "-device VGA,xres=640,yres=480"
  private let size = "--size 640x480"

  @Test(arguments: [("stable", 50), ("recent", 10)]) func aSuccessorTakesOverWithNothingInBetween(
    kernel: String, rounds: Int
  ) throws {
    let guest = try Guest(small, on: .pc(kernel: kernel))
    let start = "vitrine --listen --daemon --require-display \(still)"
    try guest.sh("modprobe bochs; \(start) --title 0; vitrine send --wait")
    let pictures = try [0, 1].map { try guest.host.render("", "\(size) --title \($0)") }
    guest.begin(
      "for i in $(seq \(rounds)); do vitrine send --strict @release; \(start) --title $((i % 2)); done; vitrine send --wait @done"
    )
    let last = try guest.host.render("@done", size + " --title 0")
    var looks = 0
    var strangers = 0
    try eventually("the last round", within: 300) {
      let screen = try guest.monitor.screen()
      // The top rows are the same gradient in every picture of ours, and in no other.
      looks = looks + 1
      strangers =
        strangers + (screen.bytes.prefix(64000) == pictures[0].bytes.prefix(64000) ? 0 : 1)
      return screen == last
    }
    try guest.finish()
    #expect(looks > rounds && strangers == 0)
    // All the predecessors are gone.
    try guest.sh("two() { [ $(pidof vitrine | wc -w) = 2 ]; }; await two")
  }

  @Test func eachKindOfSuccessorGetsTheScreen() throws {
    let guest = try Guest(small, programs: ["fbset"])
    try guest.sh("modprobe bochs")
    let console = try guest.markConsole()
    let release =
      "vitrine --listen --daemon \(still); vitrine send 40; vitrine send --strict @release"
    let picture = try guest.host.render("40", size)
    let isGone = "await sh -c '! pidof vitrine'"

    // A compositor on a terminal of its own.
    try guest.sh("\(release); chvt 7; chvt 8; wakes $(pidof vitrine)")
    #expect(try guest.monitor.screen() == picture)
    try guest.sh("echo 70 | vitrine --hold forever \(still) &")
    try guest.expect("70", size)
    try guest.sh("end_all TERM; chvt 1")
    try guest.expectConsole(console)

    // A login prompt on another terminal, and the text that ours had.
    try guest.sh(#"\#(release); chvt 7; printf '\033[44mlogin: \033[0m' >/dev/tty7; \#(isGone)"#)
    try eventually("the prompt") { try guest.monitor.screen().count(of: RGB(0, 0, 170)) > 600 }
    try guest.sh("chvt 1; \(release); chvt 9; chvt 1; \(isGone)")
    try guest.expectConsole(console)

    // Programs that draw on /dev/fb0. One that only asks about the device is no successor.
    try guest.sh("\(release); fbset >/dev/null; vitrine outputs >/dev/null; wakes $(pidof vitrine)")
    #expect(try guest.monitor.screen() == picture)
    try guest.sh(#"head -c \#(640 * 480 * 4) /dev/zero | tr '\0' '\377' >/dev/fb0; \#(isGone)"#)
    try eventually("white") {
      try guest.monitor.screen().count(of: RGB(255, 255, 255)) == 640 * 480
    }
    try guest.sh("\(release); exec 7<>/dev/fb0; cat /dev/fb0 >/dev/null; \(isGone); exec 7>&-")
    // This one has opened the device before the hand-over, and causes no event afterwards.
    try guest.sh("(exec 7<>/dev/fb0; : >opened; exec sleep 1000) & await test -e opened")
    try guest.sh("\(release); \(isGone)")
  }

  @Test func thePictureComesBackAfterASuspend() throws {
    let guest = try Guest(small)
    try guest.sh("modprobe bochs; vitrine --listen --daemon \(still); vitrine send --wait 40")
    guest.begin("echo mem >/sys/power/state; vitrine send --wait --strict")
    try guest.monitor.wakeFromSuspend()
    try guest.finish()
    try guest.expect("40", size)
    try guest.sh("vitrine send --wait --strict 80")
    try guest.expect("80", size)
  }

  @Test func theListenerIsReachedThroughAFreshOrReadOnlyRun() throws {
    let guest = try Guest(
      small, prepare: "ln -s vitrine root/usr/bin/psplash; ln -s vitrine root/usr/bin/psplash-write"
    )
    try guest.sh(
      """
      modprobe bochs; vitrine --listen --daemon \(still); exec 7>/run/vitrine/fifo
      mount -t tmpfs fresh /run; await test -S /run/vitrine/fifo.socket
      echo '@title Old' >&7; vitrine send --wait --strict 40
      """)
    try guest.expect("@title Old\n40", size)
    try guest.quit()

    let message = try guest.sh(
      "rmdir /run/vitrine; mount -o remount,ro /run; vitrine --listen 2>&1 || :")
    #expect(message == "vitrine: cannot make the folder /run/vitrine: Read-only file system")
    try guest.sh(
      """
      mkdir /etc/vitrine; printf 'bar.shimmer=no\\ntext.estimate=no\\n' >/etc/vitrine/vitrine.conf
      psplash 2>errors & await psplash-write 'PROGRESS 30'
      """)
    try guest.expect("30", size + " --splash")
    try guest.sh(
      "mount -o remount,rw /run; await test -p /run/psplash_fifo; printf 'PROGRESS 60\\0' >/run/psplash_fifo"
    )
    try guest.expect("60", size + " --splash")
    try guest.sh("psplash-write QUIT; await sh -c '! pidof psplash'; test ! -e /dev/.psplash_fifo")
  }

  /// Yocto starts the compositor before it sends QUIT, and with an X server it sends none.
  @Test func asPsplashItLeavesTheCardFreeAndEndsAtATerminalSwitch() throws {
    let guest = try Guest(
      small, prepare: "ln -s vitrine root/usr/bin/psplash; ln -s vitrine root/usr/bin/psplash-write"
    )
    let start = "psplash --angle 0 2>errors & await psplash-write 'PROGRESS 30'"
    let isGone = "await sh -c '! pidof psplash'"
    try guest.sh(
      """
      mkdir /etc/vitrine; printf 'bar.shimmer=no\\ntext.estimate=no\\n' >/etc/vitrine/vitrine.conf
      \(start); modprobe bochs
      """)
    try guest.expect("30", size + " --splash")
    try guest.sh("await sh -c 'test $(wc -l </sys/kernel/debug/dri/0/clients) = 1'")
    try guest.sh("echo 70 | vitrine --output drm --hold forever &")
    try guest.expect("70", size)
    try guest.sh("psplash-write QUIT; \(isGone)")
    #expect(try guest.monitor.screen() == guest.host.render("70", size))
    try guest.sh("end_all TERM")

    let console = try guest.markConsole()
    try guest.sh(start)
    try guest.expect("30", size + " --splash")
    try guest.sh("chvt 2; \(isGone); test ! -e /run/psplash_fifo; chvt 1")
    try guest.expectConsole(console)
  }

  @Test func theConsoleOtherMastersAndWhatStaysAfterExit() throws {
    let guest = try Guest(small)
    try guest.sh("modprobe bochs; stty -F /dev/ttyS0 -a >serial")
    let console = try guest.markConsole()

    try guest.sh(
      "vitrine --listen --daemon \(still); vitrine send --wait 40; chvt 2; echo Two >/dev/tty2; vitrine send --wait 60"
    )
    try eventually("the other terminal") { try guest.monitor.screen()[320, 240] == RGB(0, 0, 0) }
    try guest.sh("chvt 1")
    try guest.expect("60", size)
    try guest.sh("vitrine send --wait @hide; test $(wc -l </sys/kernel/debug/dri/0/clients) = 1")
    try guest.expectConsole(console)
    try guest.sh("vitrine send --wait @show")
    #expect(try guest.monitor.screen() == guest.host.render("60", size))

    // A second one waits for the first to go, and says so once.
    try guest.sh(
      "echo 10 | vitrine --output drm --hold forever \(still) 2>errors & echo $! >pid; await grep -qs master errors; wakes $(cat /proc/$!/task/$!/children); vitrine send @quit"
    )
    try guest.expect("10", size)
    #expect(try guest.sh("kill $(cat pid); ends $(cat pid); grep -c 'DRM master' errors") == "1")
    try guest.expectConsole(console)

    try guest.sh("echo 70 | vitrine --on-exit keep; wakes $(pidof vitrine)")
    #expect(try guest.monitor.screen() == guest.host.render("70", size))
    try guest.sh(
      "alone() { [ $(pidof vitrine | wc -w) = 1 ]; }; echo 70 | vitrine --on-exit blank; await alone; wakes $(pidof vitrine)"
    )
    #expect(try guest.monitor.screen().count(of: RGB(0, 0, 0)) == 640 * 480)
    try guest.sh("echo 70 | vitrine; await sh -c '! pidof vitrine'")
    try guest.expectConsole(console)

    try guest.sh(
      "vitrine --listen --daemon \(still); vitrine send --wait 40; echo 8 >/proc/sys/kernel/printk; echo Noise >/dev/kmsg; echo Noise >/dev/tty1; rests $(pidof vitrine)"
    )
    #expect(try guest.monitor.screen() == guest.host.render("40", size))
    try guest.sh("stty -F /dev/ttyS0 -a | cmp - serial")
  }
}
