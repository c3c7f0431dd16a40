import Foundation
import Rig
import Testing

@Suite struct PlymouthTests {
  private let ourNames =
    "mkdir root/ours; for name in plymouth plymouthd; do ln -s /usr/bin/vitrine root/ours/$name; done"

  /// What Debian's client and daemon say to each other is what the other three pairs must say.
  @Test func allFourPairsOfClientAndDaemonAgree() throws {
    let guest = try Guest(
      "-device VGA,xres=640,yres=480",
      prepare:
        "cp -a $PROJECT/.build/plymouth/. root; cp $PROJECT/Tests/Support/plymouth-conversation root; "
        + ourNames)
    try guest.sh(
      "modprobe bochs; echo 'nobody:x:9:9::/:/bin/sh' >/etc/passwd; mkdir -p /run/udev/data")
    var transcripts: [[String]] = []
    for daemon in ["/usr/sbin/plymouthd", "/ours/plymouthd"] {
      for client in ["/usr/bin/plymouth", "/ours/plymouth"] {
        try guest.sh(
          "rm -f transcript over; (sh /plymouth-conversation \(client) \(daemon) >transcript 2>&1; touch over) &"
        )
        while true {
          let keys = try guest.sh(
            "trap '[ $? = 0 ] || cat transcript' EXIT; await test -s keys -o -e over; cat keys 2>/dev/null || :; rm -f keys"
          )
          guard !keys.isEmpty else { break }
          // The client is asleep once it has sent its request, and a ping is answered after that.
          try guest.sh(
            "is_waiting() { grep -q '^State:.S' /proc/$(pidof plymouth)/status; }; await is_waiting; \(client) --ping; vitrine send --wait"
          )
          // vitrine throws away the keys that come in a prompt's first moment.
          let isPrompt = keys != "q s"
          if isPrompt && daemon.hasPrefix("/ours") { try guest.sh("asked ''") }
          try eventually("the effect of the keys") {
            try guest.type(keys.split(separator: " ").map(String.init))
            return try isPrompt || guest.sh("grep -c '^watch-keystroke' transcript || :") == "1"
          }
        }
        transcripts.append(try guest.sh("cat transcript").components(separatedBy: "\n"))
      }
    }
    #expect(transcripts[0].contains("ask-for-password --prompt=One -> 0 [ab]"))
    for transcript in transcripts.dropFirst() {
      let differences = zip(transcripts[0], transcript).filter { $0 != $1 }.map { "\($0) | \($1)" }
      #expect(differences == [])
      #expect(transcript.count == transcripts[0].count)
    }
  }

  @Test func modesAndDiskChecksShowAndTheDisplayIsHandedOver() throws {
    let guest = try Guest("-device VGA,xres=640,yres=480", prepare: ourNames)
    let size = "--size 640x480 "
    try guest.sh("modprobe bochs; ln -s /ours/* /bin")
    let console = try guest.markConsole()
    try guest.sh(
      "plymouthd --kernel-command-line=splash; vitrine send --wait; ! plymouth ask-for-password")
    try guest.expectConsole(console)
    try guest.sh(
      "plymouth show-splash system-update --progress=30 change-mode --updates display-message --text=M"
    )
    try guest.expect(
      "@title Installing updates\n30% M", size + "--set 'footer.warning=Do not switch off'")
    try guest.sh(
      "plymouth change-mode --boot-up; vitrine run --message Mounting -- sh -c 'echo 50%'; vitrine send @reset '20% R'"
    )
    try guest.expect("20% R", size + "--splash")

    // A display manager that fails sends a plain quit, which must bring the console back.
    try guest.sh(
      "plymouth deactivate; plymouth --ping; awk '$4 == \"y\" { exit 1 }' /sys/kernel/debug/dri/0/clients"
    )
    try guest.expect("20% R", size + "--splash")
    try guest.sh("plymouth reactivate; vitrine send --wait 60")
    try guest.expect("60% R", size + "--splash")
    try guest.sh("plymouth deactivate; plymouth quit")
    try guest.expectConsole(console)
    try guest.sh(
      "plymouthd --kernel-command-line=splash; plymouth show-splash; vitrine send --wait 70; plymouth --wait quit --retain-splash"
    )
    try guest.expect("70", size + "--splash")
  }

  @Test func withoutAPictureQuestionsAreAskedOnTheConsole() throws {
    let guest = try Guest("-device VGA,xres=640,yres=480", prepare: ourNames)
    try guest.sh(
      """
      modprobe bochs; ln -s /ours/* /bin
      echo tty1 >active; mount --bind active /sys/class/tty/console/active
      plymouthd '--kernel-command-line=splash init=/bin/bash'; plymouth show-splash
      vitrine status | grep -F '"outputs":[]'
      """)
    // The terminal repeats a key that is held, which must not answer.
    try guest.monitor.set(key: "ret", isDown: true)
    #expect(try guest.sh("setsid vitrine ask --timeout 2 Held </dev/null || echo $?") == "5")
    try guest.monitor.set(key: "ret", isDown: false)
    try guest.sh("setsid vitrine ask Name </dev/null >name & await grep -q Name /dev/vcs1")
    try guest.type(["a", "ret"])
    #expect(try guest.sh("await test -s name; cat name") == "a")
  }

  @Test func itStartsWithAReadOnlyRunAndLeavesTheSerialLineAlone() throws {
    let guest = try Guest("-device VGA,xres=640,yres=480", prepare: ourNames)
    try guest.sh(
      """
      ln -s /ours/* /bin; mount -o remount,ro /run; plymouthd --kernel-command-line=quiet; plymouth --ping
      plymouth quit; await sh -c '! pidof plymouthd'; mount -o remount,rw /run
      echo 'message.status = yes' >status.conf; mkdir -p /etc/vitrine; cp status.conf /etc/vitrine/vitrine.conf
      """)
    for (words, prompt) in [("plymouth.ignore-serial-consoles", "Hidden"), ("", "Shown")] {
      try guest.sh(
        """
        plymouthd --kernel-command-line='\(words)'; plymouth show-splash; plymouth update --status=a.service
        vitrine status | grep -q '"message":"a.service"'
        plymouth ask-for-password --prompt=\(prompt) >/dev/null & asked ''
        """)
      if words.isEmpty { try guest.host.sh("await grep -q Shown console") }
      if !words.isEmpty { try guest.sh("await grep -q Hidden /dev/vcs1") }
      try guest.sh("plymouth quit; await sh -c '! pidof plymouthd'")
    }
    try guest.host.sh("! grep Hidden console")
  }

  @Test func theFirmwaresLogoStaysInItsPlace() throws {
    let firmware =
      "-drive if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE.fd -drive if=pflash,format=raw,file=vars"
    let guest = try Guest(
      "-device VGA " + firmware, prepare: "cp /usr/share/OVMF/OVMF_VARS.fd vars")
    let table = "/sys/firmware/acpi/bgrt"
    try guest.host.write("logo.b64", guest.sh("base64 \(table)/image"))
    try guest.host.sh("base64 -d logo.b64 >logo.bmp")
    let logo = try guest.host.picture("logo.bmp")
    let place = try guest.sh("cat \(table)/xoffset \(table)/yoffset").split(separator: "\n").map {
      Int($0)!
    }
    func expectLogo(at x: Int, _ y: Int, line: Int = #line) throws {
      let screen = try guest.monitor.screen()
      let wrong = (0..<logo.width * logo.height).count {
        screen[x + $0 % logo.width, y + $0 / logo.width] != logo[$0 % logo.width, $0 / logo.width]
      }
      #expect(wrong == 0 && screen[0, 0] == RGB(0, 0, 0), "line \(line)")
    }
    let show = "vitrine send @quit; vitrine --listen --daemon --splash --set logo.image=firmware"
    try guest.sh("modprobe bochs")
    // A turned picture leaves the logo as it lies on the panel.
    for degrees in [90, 180, 270, 0] {
      try guest.sh("\(show) --rotate \(degrees); vitrine send --wait '40% Starting'")
      try expectLogo(at: place[0], place[1])
    }
    try guest.monitor.keepScreen(as: "firmware")
    for degrees in [90, 0] {
      try guest.sh(
        "\(show) --set logo.image= --set background.firmware=yes --rotate \(degrees); vitrine send --wait 40"
      )
      try expectLogo(at: place[0], place[1])
    }
    // Offsets for another size of screen give the usual place, 38.2% down.
    try guest.sh(
      "cp -r \(table) copy; echo 3 >copy/xoffset; mount --bind copy \(table); \(show); vitrine send --wait 40"
    )
    try expectLogo(at: 640 - logo.width / 2, 306 - logo.height / 2)
    // A logo that is centred on the turned width is stored upright, whatever the status says.
    try guest.sh(
      "echo \(400 - logo.width / 2) >copy/xoffset; \(show) --rotate 90; vitrine send --wait 40")
    let turned = try guest.monitor.screen()
    let wrong = (0..<logo.width * logo.height).count {
      let (y, x) = $0.quotientAndRemainder(dividingBy: logo.width)
      return turned[1279 - place[1] - y, 400 - logo.width / 2 + x] != logo[x, y]
    }
    #expect(wrong == 0)
    try guest.sh("rm copy/image; \(show); vitrine send --wait 40")
    try guest.expect("40", "--splash")
  }
}
