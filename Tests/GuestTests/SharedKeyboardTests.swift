import Foundation
import Rig
import Testing

/// A passphrase reaches only its asker, whoever else is at the keyboard.
@Suite struct SharedKeyboardTests {
  private let word = ["q", "z", "j", "x"]

  @Test(arguments: [("VGA,xres=800,yres=480", "bochs"), ("cirrus-vga", "cirrusfb")])
  func aGettyAScannerACameraAndASecondUserGetNothing(device: String, module: String) throws {
    let guest = try Guest(withInput: "", screen: device, driver: module)
    try guest.plug("buttons 212")
    try guest.sh(
      """
      echo 'kiosk:x:5:5::/:/bin/sh' >/etc/passwd; echo 'kiosk:x:5:' >/etc/group; chmod 777 /tmp
      setsid getty 38400 tty1 >/dev/null 2>&1 & await grep -q login /dev/vcs1
      vitrine --listen --daemon --group kiosk; vitrine send --wait 40
      """)
    let progress = try guest.monitor.screen()
    // The other user is there first, and asks in the same words.
    try guest.sh("su kiosk -c 'vitrine ask Q >stolen' & asked Q")
    try guest.ask("--secret")
    try guest.sh("has() { vitrine status | grep -q secret; }; await has")
    try guest.type(word)
    let renderer = "$(grep -ls '^1000' /proc/[0-9]*/oom_score_adj | cut -d/ -f3)"
    try guest.sh("old=\(renderer); kill -KILL $old; ends $old; vitrine send --wait")
    try guest.monitor.keepScreen(as: "beside-a-getty-" + module)
    try guest.type(word + ["ret"])
    #expect(try guest.answer() == "0 qzjxqzjx")
    try guest.sh(
      "asked Q; ! echo qzjx | vitrine answer || exit 1; vitrine answer --user kiosk name")

    // A token opens the disk while the passphrase is typed, and a destructive question is next.
    try guest.sh("vitrine ask --secret Disk & echo $! >first; asked Disk")
    try guest.type(word)
    try guest.sh("kill -9 $(cat first)")
    try guest.ask("--confirm --destructive yes")
    try guest.type(["y", "ret"])
    try guest.scan("SN-7Y42\t\n")
    try guest.sh("is_asked Q; vitrine answer no")
    #expect(try guest.answer() == "1")
    try guest.ask("--confirm --destructive yes")
    try guest.type(["right", "ret"])
    #expect(try guest.answer() == "0")
    try guest.monitor.expect(progress)

    try guest.sh("vitrine send @quit")
    #expect(
      try guest.sh("cat /sys/class/tty/tty0/active stolen; grep -ci 'qzj\\|7Y4' /dev/vcs1 || :")
        == "tty1\nname\n0")
    try guest.type(["k", "i", "m"])
    try guest.sh("await grep -q 'login: kim' /dev/vcs1")
  }

  @Test func aGettyThatStartsDuringAPromptGetsNothingAndRestoreFindsTheWayHome() throws {
    let guest = try Guest(withInput: "")
    try guest.ask("--secret")
    try guest.sh(
      "setsid getty 38400 tty1 >/dev/null 2>&1 & await grep -qv 'tty1$' /sys/class/tty/tty0/active")
    try guest.type(word + ["ret"])
    try guest.sh("killall -STOP vitrine || :; end_all KILL; vitrine restore")
    #expect(try guest.sh("cat /sys/class/tty/tty0/active; grep -c qzj /dev/vcs1 || :") == "tty1\n0")
    try guest.type(["k", "i", "m"])
    try guest.sh("await grep -q 'login: kim' /dev/vcs1")
  }

  /// The renderer is held up at its second call on the spare terminal, which it is about to leave.
  @Test func restoreFindsTheWayHomeFromTheMiddleOfASwitch() throws {
    let guest = try Guest(withInput: "", programs: ["strace"])
    try guest.sh("setsid getty 38400 tty1 >/dev/null 2>&1 & await grep -q login /dev/vcs1")
    try guest.ask("--secret")
    try guest.sh(
      """
      await grep -qv 'tty1$' /sys/class/tty/tty0/active
      renderer=$(grep -ls '^1000' /proc/[0-9]*/oom_score_adj | cut -d/ -f3)
      strace -p $renderer -P /dev/$(cat /sys/class/tty/tty0/active) -e inject=ioctl:delay_enter=600s:when=2 2>calls &
      tracer=$!; await grep -qs attached calls; echo word | vitrine answer >answered 2>&1 &
      await grep -q KDSETMODE calls; killall -STOP vitrine || :; killall -KILL vitrine || :
      kill -KILL $tracer $renderer || :; end_all KILL; vitrine restore
      """)
    #expect(try guest.sh("cat /sys/class/tty/tty0/active") == "tty1")
  }

  @Test func aKeyboardThatWasLeftOffAKeypadAndDebiansCapsLockWork() throws {
    let guest = try Guest(withInput: "")
    let before = try guest.sh(
      "sleep 9999 </dev/tty1 >/dev/null 2>&1 & set-keyboard debian; set-keyboard off; set-keyboard show"
    )
    try guest.ask("--digits")
    try guest.type(["kp_1", "kp_2", "kp_enter"])
    #expect(try guest.answer() == "0 12")
    #expect(try guest.sh("set-keyboard show") == before)

    let warning = RGB(0xFF, 0xC3, 0x52)
    try guest.ask("--secret")
    let plain = try guest.monitor.screen().count(of: warning, tolerance: 30)
    for isOn in [true, false] {
      try guest.type(["caps_lock"])
      try eventually("the hint") {
        try (guest.monitor.screen().count(of: warning, tolerance: 30) > plain + 50) == isOn
      }
    }
    try guest.sh("vitrine answer x")
    _ = try guest.answer()
    try guest.sh("grep -qF '[kbd-capslock]' /sys/class/leds/*capslock/trigger")
  }

  @Test func aRemoteControlAndAGamepadChooseAndACameraChangesNothing() throws {
    let guest = try Guest(withInput: "")
    try guest.plug("buttons 212")
    #expect(try guest.sh("vitrine outputs").contains("fake: not used: a camera"))
    // These are Down and OK among nine keys, a gamepad's cross and its lowest button, and one button.
    for (keys, events) in [
      ("103 105 106 108 352 59 60 61 62", ["1 108 1 0 0 0 1 108 0", "1 352 1 0 0 0 1 352 0"]),
      (
        "304 305 307 308 310 311 544 545 546 547",
        ["1 545 1 0 0 0 1 545 0", "1 304 1 0 0 0 1 304 0"]
      ),
      ("256", ["1 256 1 0 0 0 1 256 0", "1 256 1"]),
    ] {
      try guest.plug("buttons " + keys)
      try guest.ask("--choice \"$(seq -s ' ' 30)\" --choice Repair")
      let before = try guest.monitor.screen()
      try guest.sh("echo \(events[0]) 0 0 0 >events")
      try eventually("the focus to move") { try guest.monitor.screen() != before }
      try guest.sh("echo \(events[1]) 0 0 0 >events")
      #expect(try guest.answer() == "0 Repair", "\(keys)")
      try guest.unplug()
    }
  }
}
