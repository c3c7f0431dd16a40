import Foundation
import Rig
import Testing

let still = "--set bar.shimmer=no --set text.estimate=no"

extension Guest {
  /// Writes on the console, and gives its picture.
  func markConsole() throws -> Picture {
    try sh(#"printf '\033[42mThe console\033[0m\n' >/dev/tty1"#)
    // Eleven cells of 8x16 pixels are green, apart from their letters.
    try eventually("the console's text") {
      try monitor.screen().count(of: RGB(0, 170, 0), tolerance: 8) > 1000
    }
    return try monitor.screen()
  }

  /// Waits until the console shows. A few pixels may differ, because its cursor blinks.
  func expectConsole(_ console: Picture, line: Int = #line) throws {
    try monitor.expect(console, except: 40, line: line)
  }
}

@Suite struct ShowingTests {
  @Test(arguments: [("VGA", "bochs"), ("virtio-gpu-pci", "virtio_pci virtio-gpu")])
  func thePipeShowsAndTheConsoleComesBack(device: String, modules: String) throws {
    let guest = try Guest(
      "-device " + device, commandLine: "vitrine.footer.text=Kernel", programs: ["pv"])
    try guest.sh("modprobe -a \(modules); await test -e /dev/fb0")
    let console = try guest.markConsole()
    for extra in ["", "--set display.atomic=no", "--set display.buffers=2", "--output fbdev"] {
      try guest.sh(
        "rm -f a b; (echo 25; await test -e a; echo 75% Writing; await test -e b) | vitrine --title Update \(still) \(extra) &"
      )
      try guest.expect("25", "--title Update --set footer.text=Kernel")
      try guest.sh("touch a")
      try guest.expect("75% Writing", "--title Update --set footer.text=Kernel")
      try guest.sh("touch b; await sh -c '! pidof vitrine'")
      try guest.expectConsole(console)
    }

    let statistics = try guest.sh(
      "head -c 3000000 /dev/zero >image.bin; t=$(cut -d' ' -f1 /proc/uptime); /usr/bin/pv -n -L 1M image.bin 2>&1 >/dev/null | vitrine --title 'Installing update' --stats; echo $t $(cut -d' ' -f1 /proc/uptime)"
    )
    let times = statistics.split(separator: "\n")[1].split(separator: " ").map { Double($0)! }
    let frames = Double(try #require(statistics.firstMatch(of: /"frames":(\d+)/)).1)!
    #expect(frames > 10 && frames <= 60 * (times[1] - times[0]) + 2)

    // The last two endings kill both processes at once, so that neither can help the other.
    for ending in [
      "kill -TERM $p", "kill -INT $p", "kill -ILL $p", "kill -KILL $p", "end_all ILL",
      "killall -STOP vitrine; end_all KILL; vitrine restore",
    ] {
      try guest.sh("echo 50 | vitrine --hold forever \(still) --set footer.text= & echo $! >pid")
      try guest.expect("50")
      try guest.sh("p=$(cat pid); \(ending); await sh -c '! pidof vitrine'")
      try guest.expectConsole(console)
    }
  }

  @Test func aRealVblankGetsOneFlipEachAndNoneOnceStill() throws {
    let guest = try Guest("")
    try guest.sh(
      "modprobe vkms enable_cursor=0; echo 1 >/sys/kernel/tracing/events/drm/drm_vblank_event_delivered/enable"
    )
    for extra in ["", "--set display.atomic=no"] {
      let lines = try guest.sh(
        """
        vitrine --listen --daemon \(still) --set display.mode=640x480 --set bar.duration=3 \(extra)
        vitrine send --wait 0; : >/sys/kernel/tracing/trace
        vitrine send --wait --timeout 60 90; rests $(pidof vitrine)
        flips() { grep -o 'seq=[0-9]*' /sys/kernel/tracing/trace | cut -c5- | xargs; }
        turns() { for p in $(pidof vitrine); do grep ctxt /proc/$p/status; done | xargs; }
        flips; turns; date -s '2001-01-01 00:00' >/dev/null; rests $(pidof vitrine); flips; turns
        grep -c 'allocated by = progress-keeper' /sys/kernel/debug/dri/0/framebuffer
        vitrine send @quit
        """
      ).split(separator: "\n")
      let sequence = lines[0].split(separator: " ").map { Int($0)! }
      #expect(sequence.count > 20 && zip(sequence, sequence.dropFirst()).allSatisfy { $0 < $1 })
      #expect(lines[0] == lines[2] && lines[1] == lines[3] && lines[4] == "2")
    }
  }

  @Test func aHostileSystemNeverHarmsTheJob() throws {
    let guest = try Guest("-device VGA")
    try guest.sh("modprobe bochs")
    let console = try guest.markConsole()
    // The shell's loop is slow, so the job is still running when the renderer starts.
    let slow = "seq 20000 | while read -r line; do echo $line; done"
    let job = "vitrine run --reading /init -- sh -c '\(slow)' 2>/dev/null | wc -l"
    #expect(
      try guest.sh("mount -o remount,ro /run; \(job); vitrine --listen 2>&1 || :").hasPrefix(
        "20000\nvitrine: cannot make the folder /run/vitrine"))
    #expect(
      try guest.sh(
        "mount -o remount,rw,size=4k /run; cat /dev/zero 2>/dev/null >/run/all || :; vitrine --listen --daemon; \(job); vitrine send @quit"
      ) == "20000")
    #expect(try guest.sh("umount /proc; \(job); mount -t proc proc /proc") == "20000")
    #expect(
      try guest.sh(
        "vitrine run -- sh -c '\(slow); seq 20000 >&2; exit 7' >&- 2>&- || echo $?")
        == "7")
    try guest.expectConsole(console)
    #expect(
      try guest.sh("mkfifo theirs; chown 7 theirs; vitrine --listen --fifo theirs 2>&1 || :")
        .contains("another user"))
    for signal in ["KILL", "STOP", "SEGV"] {
      try guest.sh(
        "vitrine run \(still) -- sh -c 'until [ -e go ]; do sleep 0.1; done; seq 20000' >out 2>err & echo $! >pid"
      )
      try guest.expect("")
      #expect(
        try guest.sh(
          "kill -\(signal) $(pidof vitrine | xargs -n1 | grep -vx $(cat pid)); touch go; ends $(cat pid); rm go; wc -l <out"
        ) == "20000")
      try guest.expectConsole(console)
    }
    try guest.sh(
      "vitrine --listen --daemon \(still); vitrine send 90; date -s '1999-01-01 00:00'; vitrine send --wait --strict"
    )
    try guest.expect("90")
  }
}
