import Foundation
import Rig
import Testing

// The colours that scripts/desktop-root gives the greeter, and that a prompt's field has.
private let greeter = RGB(32, 128, 64)
// The theme's red would look like a failure, so an open field has the colour of the text.
private let openField = RGB(0xF7, 0xF7, 0xF7)
private let wrongField = RGB(0xFF, 0x75, 0x6B)
private let field = RGB(0x0B, 0x14, 0x24)
private let dot = RGB(0xF7, 0xF7, 0xF7)

extension Machine {
  /// Starts the encrypted system in which `package` is installed. Without a display device, the
  /// only console is the serial line that the test reads.
  fileprivate convenience init(
    with package: String, _ initramfs: String, display: String? = "VGA", _ words: String = ""
  ) throws {
    let kit = "\(Project.root)/.build/desktop/\(package)"
    let uuid = "11111111-2222-3333-4444-555555555555"
    let root = "root=/dev/mapper/root rd.luks.name=\(uuid)=root"
    let consoles =
      display != nil
      ? "console=ttyS0 console=tty0 plymouth.ignore-serial-consoles" : "console=ttyS1"
    let data =
      "-drive file=\(kit)/data,format=raw,if=virtio,snapshot=on,throttling.bps-read=2000000"
    try self.init(
      kit: kit, initramfs: initramfs, devices: data + (display.map { " -device " + $0 } ?? ""),
      commandLine: "\(root) \(consoles) splash \(words)")
  }

  /// Presses a key until it has counted. After one that came too early, keys count only after a pause of 2 s.
  fileprivate func press(_ key: String, until hasCounted: () throws -> Bool) throws {
    try eventually("a key that counts") {
      try monitor.press(key)
      return (try? eventually("its effect", within: 4, hasCounted)) != nil
    }
  }

  /// Waits for a field with an outline of this colour, and types into it.
  fileprivate func type(_ keys: [String], into outline: RGB) throws {
    try eventually("the field", within: 300) {
      let screen = try monitor.screen()
      return try showsSplash() && screen.count(of: field) > 40_000
        && screen.count(of: outline) > 2000
    }
    try press("x") {
      let screen = try monitor.screen()
      guard let middle = screen.middle(of: field) else { return false }
      // The outline and the caret take 9 pixels of this row.
      let row = Int(middle.y * Double(screen.height))
      return (0..<screen.width).count { screen[$0, row] == dot } > 15
    }
    for key in ["ctrl+u"] + keys + ["ret"] { try monitor.press(key) }
  }

  /// The system's keymap is German, so the key that QEMU calls Z types a Y.
  fileprivate func unlock(afterWrongTry: Bool = false) throws {
    if afterWrongTry { try type(["n", "o"], into: openField) }
    try type(["z", "e", "s"], into: afterWrongTry ? wrongField : openField)
    try reach("initramfs")
  }

  /// The gates after the initramfs come in no fixed order, so this passes all until the wanted one.
  fileprivate func pass(until gate: String) throws {
    repeat { go() } while try nextGate() != gate
  }

  private func nextGate() throws -> String {
    _ = try serial.read(until: "<<gate>>", within: 400)
    return try serial.read(until: "\r\n")
  }
}

/// Whole boots from an encrypted root. `make test-desktop` runs them, and `make test` does not.
@Suite(.serialized) struct DesktopBootTests {
  static let systems = ["vitrine", "vitrine-plymouth"].flatMap {
    [($0, "dracut"), ($0, "initramfs-tools")]
  }
  /// These gates belong to the plain package's units, and would share the serial line with others.
  let fewGates = "systemd.mask=gate-released.service systemd.mask=gate-switched.service"

  @Test(arguments: systems) func aWrongPassphraseAndThenTheRightOne(
    package: String, initramfs: String
  ) throws {
    let machine = try Machine(with: package, initramfs, fewGates)
    try machine.unlock(afterWrongTry: true)
    try machine.pass(until: "early")
    #expect(try machine.showsSplash())
    #expect(try machine.sh("grep -c '\\(yes\\|zes\\)' /dev/vcs1; true") == "0")
  }

  @Test(arguments: systems) func aSerialConsoleAloneUnlocksIt(package: String, initramfs: String)
    throws
  {
    let machine = try Machine(with: package, initramfs, display: nil, fewGates)
    _ = try machine.serial.read(until: "> ", within: 300)
    machine.serial.send("no\r".utf8)
    _ = try machine.serial.read(until: "That was wrong", within: 300)
    _ = try machine.serial.read(until: "> ")
    machine.serial.send("yes\r".utf8)
    #expect(try !machine.serial.read(until: "<<gate>>initramfs", within: 300).contains("yes"))
  }

  @Test func aDiskCheckShowsAndLightDMTakesOverAndThePowerGoesUnderThePicture() throws {
    // bochs cannot share a buffer, so Xorg could not copy the splash there.
    let machine = try Machine(
      with: "vitrine-plymouth", "initramfs-tools", display: "virtio-gpu-pci",
      fewGates + " fsck.mode=force")
    try machine.unlock()
    try machine.sh("(vitrine status --watch >/run/states &) 2>/dev/null")
    try machine.pass(until: "late")
    #expect(try machine.sh("grep -c '\"state\":\"running\".*hecking' /run/states") != "0")
    #expect(try machine.sh("dpkg -s plymouth | grep -c 'install ok installed'; true") == "0")

    // On a busy host, this could take longer than a getty waits for the splash.
    try machine.sh("systemctl start console-setup")
    // The first terminal's getty starts beside X. It can do the most harm if it comes first.
    try machine.sh(
      """
      (echo '#!/bin/sh'; echo 'until grep -q login: /dev/vcs1; do sleep 1; done; exec /usr/bin/X "$@"') \
      | install /dev/stdin /usr/local/bin/X
      """)
    machine.go()
    try eventually("the greeter", within: 400) {
      let screen = try machine.monitor.screen()
      guard screen.count(of: RGB(0, 0, 0)) < 10_000 else {
        throw RigError("a black frame or the console: " + screen.keepForInspection(beside: nil))
      }
      return screen.count(of: greeter) > 500_000
    }

    try machine.reach("up")
    #expect(try machine.sh("systemctl --failed --no-legend --no-pager; ls /run/plymouth") == "")
    try machine.sh("systemctl --no-block poweroff")
    // A shutdown does not wait for its splash, and is quicker than an emulated first frame.
    try machine.pass(until: "down")
    try eventually("the splash") { try machine.showsSplash() }
    try machine.pass(until: "last")
    #expect(try machine.showsSplash())
    #expect(try machine.finish().contains("Power down"))
  }

  /// The pictures of before and after are kept in .build/screens.
  @Test(arguments: ["before", "initramfs-tools"]) func debiansThemeIsTheSameAfterOneInstall(
    initramfs: String
  ) throws {
    let machine = try Machine(with: "themed", initramfs, fewGates)
    // This is the colour that the theme's script gives its background.
    let emerald = RGB(5, 71, 92)
    let white = RGB(255, 255, 255)
    func whiteBelowArtwork() throws -> Int {
      let screen = try machine.monitor.screen()
      guard screen.width == 1280, screen[0, 0] == emerald else { return 0 }
      return (1280 * 600..<1280 * 800).count {
        screen[$0 % 1280, $0 / 1280].distance(to: white) < 60
      }
    }
    try eventually("the prompt", within: 300) { try whiteBelowArtwork() > 300 }
    try machine.monitor.keepScreen(as: "debian-\(initramfs)-prompt")
    guard initramfs != "before" else { return }
    let empty = try whiteBelowArtwork()
    try machine.press("x") { try whiteBelowArtwork() > empty + 100 }
    for key in ["ctrl+u", "z", "e", "s", "ret"] { try machine.monitor.press(key) }
    try machine.reach("initramfs")
    try machine.pass(until: "late")
    #expect(try machine.monitor.screen()[0, 0] == emerald)
    try machine.monitor.keepScreen(as: "debian-after-boot")

    #expect(try machine.sh("plymouth-set-default-theme") == "emerald")
    try machine.sh("plymouth-set-default-theme joy; grep -q Joy /etc/vitrine/imported/theme.conf")
    #expect(
      try machine.sh("! plymouth-set-default-theme none 2>&-; plymouth-set-default-theme") == "joy")
    // A theme's package chooses its theme as Plymouth's own settings do, and dpkg then runs the trigger.
    try machine.sh(
      "sed -i s/joy/homeworld/ /etc/plymouth/plymouthd.conf; /var/lib/dpkg/info/vitrine-plymouth.postinst triggered /usr/share/plymouth/themes; vitrine check --splash; grep -q themes/homeworld /etc/vitrine/imported/source"
    )
  }

  @Test func aThemeThatGoesWithPlymouthIsTakenFromTheInitramfs() throws {
    let screen = try Sandbox().render(
      "@busy", "--splash --config \(Project.root)/.build/desktop/themed/bgrt/theme.conf")
    // The throbber's middle is 70% down, and the watermark that Debian's hook adds lies at the bottom.
    let drawn = try #require(screen.bounds(against: RGB(0, 0, 0))).y
    #expect((540...560).contains(drawn.lowerBound) && drawn.upperBound > 740)
  }

  @Test func theLoginPromptShowsIfXFails() throws {
    let machine = try Machine(with: "vitrine-plymouth", "initramfs-tools", fewGates)
    try machine.unlock()
    try machine.pass(until: "late")
    try machine.sh("ln -s /bin/false /usr/local/bin/X")
    // A slow guest would restart LightDM for ever, because it never reaches the limit on restarts.
    try machine.sh(
      "sed -i /^Restart=/d /lib/systemd/system/lightdm.service; systemctl daemon-reload")
    try machine.pass(until: "up")
    try eventually("the first terminal", within: 300) {
      try machine.sh("fgconsole; grep -c login: /dev/vcs1; true") == "1\n1"
        && !machine.showsSplash()
    }
  }

  @Test func anOfflineUpdateShowsAndARescueShellEndsIt() throws {
    let words = "systemd.unit=system-update.target systemd.mask=system-update-cleanup.service "
    let machine = try Machine(with: "vitrine-plymouth", "initramfs-tools", words + fewGates)
    try machine.unlock()
    try machine.pass(until: "early")
    // These are the commands that PackageKit runs.
    try machine.sh(
      "plymouth change-mode --updates; plymouth system-update --progress=40; plymouth display-message --text=Unpacking"
    )
    try machine.monitor.expect(
      machine.host.render(
        "@title Installing updates\n40% Unpacking",
        "--theme \(Project.root)/.build/desktop/brand/theme.conf --set 'footer.warning=Do not switch off'"
      ))
    try machine.sh("systemctl --no-block isolate rescue.target")
    machine.go()
    try eventually("the console", within: 300) { try !machine.showsSplash() }
  }

  @Test func systemdsAgentAsksOnceTheDaemonHasBeenKilled() throws {
    let machine = try Machine(with: "vitrine-plymouth", "initramfs-tools", fewGates)
    try machine.unlock()
    try machine.pass(until: "late")
    try machine.sh("kill -KILL $(cat /run/plymouth/pid)")
    try machine.sh("(systemd-ask-password --no-tty --timeout 0 Passphrase >/run/answer &)")
    try eventually("the question", within: 120) {
      try machine.sh("grep -c Passphrase /dev/vcs1; true") != "0"
    }
    for key in ["a", "b", "ret"] { try machine.monitor.press(key) }
    try eventually("the answer") { try machine.sh("cat /run/answer") == "ab" }
  }

  @Test func theMachineBootsOnceThePackageHasBeenRemoved() throws {
    let machine = try Machine(
      with: "removed", "initramfs-tools", display: nil,
      fewGates + " systemd.mask=lightdm.service systemd.mask=serial-getty@ttyS1.service")
    _ = try machine.serial.read(until: "unlock disk", within: 300)
    machine.serial.send("yes\r".utf8)
    try machine.reach("initramfs")
    try machine.pass(until: "up")
    #expect(try machine.sh("command -v vitrine plymouth; ls /run/plymouth 2>&-; true") == "")
    #expect(try machine.sh("systemctl is-active getty@tty1") == "active")
  }

  @Test func aGettyStartsAlthoughTheDaemonIsStuck() throws {
    let machine = try Machine(
      with: "vitrine-plymouth", "initramfs-tools", fewGates + " systemd.mask=lightdm.service")
    try machine.unlock()
    try machine.pass(until: "late")
    try machine.sh("kill -STOP $(cat /run/plymouth/pid)")
    try machine.pass(until: "up")
    #expect(try machine.sh("systemctl is-active getty@tty1") == "active")
    try eventually("the console") { try !machine.showsSplash() }
  }
}
