import Foundation
import Rig
import Testing

/// The colour of a button that does not have the focus.
private let plainButton = RGB(0x29, 0x30, 0x39)

extension Guest {
  fileprivate func tap(x: Double, y: Double) throws {
    try sh(
      "echo 3 57 7 3 53 \(200 + Int(x * 1000)) 3 54 \(200 + Int(y * 1000)) 0 0 0 3 57 -1 0 0 0 >events"
    )
  }

  fileprivate func findPlainButton() throws -> (x: Double, y: Double) {
    try #require(try monitor.screen().middle(of: plainButton))
  }
}

@Suite struct PromptTests {
  @Test func aKeyboardAnswersEachKindAndEarlierKeysDoNot() throws {
    let guest = try Guest(withInput: "")
    try guest.sh("vitrine --listen --daemon; vitrine send --wait 40")
    let openInputs = "ls -l /proc/[0-9]*/fd 2>/dev/null | grep -c /dev/input || :"
    try guest.type(["tab", "ret", "ret"])
    try guest.ask("--confirm")
    try guest.monitor.keepScreen(as: "confirm")
    try guest.type(["ret"])
    #expect(try guest.answer() == "1")

    try guest.ask("--choice A --choice B --choice C --default B --timeout 600")
    try guest.type(["tab", "ret"])
    #expect(try guest.answer() == "0 C")
    try guest.ask("--default old")
    try guest.sh("vitrine send --wait 70")
    try guest.type(["shift+h", "x", "backspace", "i", "left", "f1", "ret"])
    #expect(try guest.answer() == "0 Hi")
    try guest.expect("70", "--size 800x480")
    try guest.ask("--confirm --default yes")
    try guest.type(["esc"])
    #expect(try guest.answer() == "1")

    // The terminal repeats a key that is held. The countdown would stop if that counted.
    try guest.monitor.set(key: "ret", isDown: true)
    try guest.ask("--confirm --timeout 2")
    #expect(try guest.answer() == "5")
    try guest.monitor.set(key: "ret", isDown: false)
    try guest.sh("vitrine send --wait @done; rests $(pidof vitrine)")
    #expect(try guest.sh(openInputs) == "0")
  }

  @Test func aSecretLeavesNoTraceAndOutlivesARenderer() throws {
    let guest = try Guest(withInput: "")
    let modes = try guest.sh("sleep 9999 </dev/tty1 >/dev/null 2>&1 & stty -g </dev/tty1")
    try guest.sh(
      "vitrine --listen --text log 2>errors.log & echo $! >listener; await vitrine status; vitrine send --wait"
    )
    let renderer = "$(grep -ls '^1000' /proc/[0-9]*/oom_score_adj | cut -d/ -f3)"
    func traces(of text: String, in process: String) throws -> String {
      try guest.sh("echo \(text) | find-in-memory \(process)")
    }
    try guest.ask("--secret")
    try guest.type(["q", "z", "j", "x", "7", "w"])
    // The search can find the secret where it is meant to be.
    try eventually("the secret in its page") {
      try traces(of: "qzjx7w", in: "$(cat listener)") == "1"
    }
    #expect(try guest.sh("grep VmLck /proc/$(cat listener)/status | xargs") == "VmLck: 4 kB")
    for signal in ["KILL", "SEGV"] {
      try guest.sh("old=\(renderer); kill -\(signal) $old; ends $old; vitrine send --wait")
      try guest.type(["k"])
    }
    #expect(try traces(of: "qzjx", in: renderer) == "0")
    let before = try guest.monitor.screen().count(of: RGB(0xFF, 0xC3, 0x52))
    try guest.type(["caps_lock"])
    try eventually("the hint") {
      try guest.monitor.screen().count(of: RGB(0xFF, 0xC3, 0x52), tolerance: 30) > before + 50
    }
    try guest.monitor.keepScreen(as: "secret")
    try guest.type(["v", "caps_lock", "ret"])
    #expect(try guest.answer() == "0 qzjx7wkkV")

    try guest.ask("--secret")
    try guest.sh("echo qzjx-from-afar-and-long-enough-to-be-copied-in-blocks | vitrine answer")
    #expect(try guest.answer().hasPrefix("0 qzjx-from"))
    for text in ["qzjx", "long-enough", "in-blocks"] {
      for process in ["$(cat listener)", renderer] {
        let count = try traces(of: text, in: process)
        #expect(count == "0", "\(text) in \(process)")
      }
    }
    try guest.sh("vitrine status >state; vitrine send @quit; ends $(cat listener)")
    #expect(try guest.sh("cat /dev/vcs1 log errors.log state | grep -c 'qzj\\|kkV' || :") == "0")
    #expect(try guest.sh("stty -g </dev/tty1") == modes)

    // The console works after each kind of exit in the middle of a prompt.
    for signal in ["TERM", "KILL"] {
      try guest.sh("vitrine ask --secret Q >/dev/null 2>&1 & echo $! >asker; asked Q")
      try guest.type(["q", "z", "j"])
      try guest.sh("kill -\(signal) $(cat asker); is_over() { ! pidof vitrine; }; await is_over")
      #expect(try guest.sh("stty -g </dev/tty1; grep -c qzj /dev/vcs1 || :") == modes + "\n0")
    }
    try guest.sh(
      """
      vitrine ask --secret Q >/dev/null 2>&1 & asked Q; killall -STOP vitrine; end_all KILL; vitrine restore
      """)
    #expect(try guest.sh("stty -g </dev/tty1") == modes)
  }

  @Test func anotherUserCanNeitherAnswerNorAskForASecret() throws {
    let guest = try Guest(withInput: "")
    try guest.sh(
      """
      echo 'kiosk:x:5:5::/:/bin/sh' >/etc/passwd; echo 'kiosk:x:5:' >/etc/group
      vitrine --listen --daemon --group kiosk
      """)
    for flag in ["--secret", "--consoles"] {
      #expect(
        try guest.sh("su kiosk -c 'vitrine ask \(flag) Q || echo $?'").hasSuffix(
          "may ask for a secret or on the consoles\n3"))
    }
    try guest.ask("--confirm")
    #expect(try guest.sh("su kiosk -c 'vitrine answer yes || echo $?'").hasSuffix("may answer\n1"))
    try guest.sh("vitrine answer no")
    #expect(try guest.answer() == "1")
  }

  @Test func aTouchLandsUnderEachRotationAndWithACalibration() throws {
    let guest = try Guest(withInput: "")
    try guest.plug("touch")
    for degrees in [0, 90, 180, 270] {
      try guest.ask("--confirm --rotate \(degrees)")
      let yes = try guest.findPlainButton()
      try guest.tap(x: yes.x, y: yes.y)
      #expect(try guest.answer() == "0", "\(degrees)")
    }
    // This panel reports x′ = 1 - y and y′ = x.
    try guest.ask("--confirm --set 'input.calibration=0 -1 1 1 0 0'")
    let yes = try guest.findPlainButton()
    try guest.tap(x: yes.y, y: 1 - yes.x)
    #expect(try guest.answer() == "0")

    // A finger that was down before the prompt chooses nothing when it is lifted.
    try guest.sh(
      "echo 3 57 8 3 53 \(200 + Int(yes.x * 1000)) 3 54 \(200 + Int(yes.y * 1000)) 0 0 0 >events")
    try guest.ask("--confirm")
    try guest.sh("echo 3 53 \(201 + Int(yes.x * 1000)) 0 0 0 3 57 -1 0 0 0 >events")
    try guest.tap(x: 1 - yes.x, y: yes.y)
    #expect(try guest.answer() == "1")

    // The keypad comes with a touchscreen that is plugged in while the prompt is open.
    try guest.unplug()
    try guest.ask("--secret --digits")
    try guest.plug("touch")
    try eventually("the keypad") { try guest.monitor.screen().count(of: plainButton) > 20000 }
    try guest.monitor.keepScreen(as: "keypad")
    // Its four columns are 109 pixels wide, and its three rows of 58 end 10 above the bottom.
    for (column, row) in [(0, 0), (1, 1), (1, 1), (3, 0), (2, 2), (3, 1), (3, 2)] {
      try guest.tap(
        x: (400 + (Double(column) - 1.5) * 109) / 800, y: (325 + Double(row) * 58) / 480)
    }
    #expect(try guest.answer() == "0 1590")
  }

  @Test func aPointerTypesOnTheKeyboardOnTheScreen() throws {
    let guest = try Guest(withInput: "-device virtio-tablet-pci")
    try guest.ask("")
    try eventually("the keys") { try guest.monitor.screen().count(of: plainButton) > 20000 }
    // The keys are 60 pixels wide. These are Shift, q, w, 123, 1 and Enter.
    for (x, row) in [(90, 2), (130, 0), (190, 0), (70, 0), (130, 0), (710, 1)] {
      let before = try guest.monitor.screen()
      try guest.monitor.click(x: Double(x) / 800, y: (325 + Double(row) * 58) / 480)
      try eventually("the click's effect") { try guest.monitor.screen() != before }
      // That may have been the press alone, and the release may still change the keys.
      try guest.sh(
        "has_no_work() { ! grep -qs '^State:.[RD]' $(pidof vitrine | sed 's|[0-9][0-9]*|/proc/&/status|g') </dev/null; }; await has_no_work"
      )
    }
    #expect(try guest.answer() == "0 Qw1")
  }

  @Test func oneTwoOrThreeButtonsMoveAndChoose() throws {
    let guest = try Guest(withInput: "")
    func press(_ codes: Int...) throws {
      try guest.sh(
        "echo \(codes.map { "1 \($0) 1 0 0 0 1 \($0) 0 0 0 0" }.joined(separator: " ")) >events")
    }
    let choices = "--choice A --choice B --choice C"
    // This button has the code of Enter, which must not also reach the virtual terminal.
    try guest.plug("buttons 28")
    try guest.ask(choices)
    try press(28, 28)
    try guest.sh("echo 1 28 1 0 0 0 >events")
    #expect(try guest.answer() == "0 C")
    try guest.unplug()

    // These are Enter and Power.
    try guest.plug("buttons 28 116")
    try guest.ask(choices)
    try press(116)
    try guest.sh("echo 1 28 1 0 0 0 >events")
    #expect(try guest.answer() == "0 B")
    try guest.unplug()

    try guest.plug("buttons 256 257")
    try guest.ask(choices)
    try press(256, 257)
    #expect(try guest.answer() == "0 B")
    try guest.unplug()

    // These are Up, Down and Enter. The wheel of digits ends with Backspace and Enter.
    try guest.plug("buttons 103 108 28")
    try guest.ask("--digits")
    try press(108, 108, 28, 103, 28, 103, 103, 28)
    #expect(try guest.answer() == "0 21")
  }

  @Test func escapeShowsTheLogOnlyWhereASettingAllowsIt() throws {
    let guest = try Guest(withInput: "")
    try guest.sh(
      "vitrine --listen --daemon --set input.escape-shows-log=yes; vitrine send --wait 'Some detail' 40"
    )
    try guest.expect("40", "--size 800x480")
    try guest.type(["esc"])
    try eventually("the log") { try guest.monitor.screen().count(of: plainButton) < 100 }
    try guest.monitor.keepScreen(as: "log")
    #expect(
      try #require(try guest.monitor.screen().bounds(against: RGB(8, 12, 16))).y.upperBound < 60)
    try guest.type(["esc"])
    try guest.expect("40", "--size 800x480")
  }
}
