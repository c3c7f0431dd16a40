import Foundation
import Rig
import Testing

// The colours that scripts/boot-root gives the theme and Weston.
private let bar = RGB(255, 0, 0)
private let logo = RGB(255, 192, 0)
private let ground = RGB(16, 32, 64)
private let desktop = RGB(32, 128, 64)

/// The command lines of all vitrine processes.
private let processes =
  #"for p in $(grep -lsx -e vitrine -e progress-keeper /proc/[0-9]*/comm); do tr '\0' ' ' <${p%/*}/cmdline; echo; done"#

extension Machine {
  func showsSplash() throws -> Bool {
    let screen = try monitor.screen()
    return screen.count(of: logo) > 1000 && screen.count(of: ground) > 800_000
  }

  /// Waits for the bar to grow past so many pixels.
  fileprivate func barLength(above least: Int) throws -> Int {
    var length = 0
    try eventually("a bar of more than \(least) pixels") {
      length = try monitor.screen().count(of: bar)
      return length > least
    }
    return length
  }

  fileprivate func waitForNoSplashProcess() throws {
    try eventually("the end of the splash and its feeder") {
      try sh(processes).split(separator: "\n").allSatisfy { $0.contains("--on-demand") }
    }
  }
}

@Test func installingChangesNoBoot() throws {
  let files = try String(contentsOfFile: Machine.kit + "/before-enabling", encoding: .utf8)
    .split(separator: "\n")
  #expect(files.contains("init"))
  #expect(!files.contains("usr/bin/vitrine"))
  #expect(!files.contains { $0.contains("vitrine-") })
}

@Test(arguments: [("initramfs-tools", "poweroff"), ("dracut", "reboot")])
func oneSplashLastsFromTheInitramfsToWeston(initramfs: String, ending: String) throws {
  let machine = try Machine(initramfs: initramfs)
  try machine.reach("initramfs")
  try machine.sh("vitrine send --strict '@title Acme' '1% Mounting'")
  try machine.expect("@title Acme\n1% Mounting\n")

  // The state, the FIFO and the socket survive the switch, and so does the deleted font.
  try machine.advance(to: "switched")
  try machine.expect("@title Acme\n1% Mounting\n")
  try machine.sh("test -p /run/vitrine/fifo && echo '# Запуск' >/run/vitrine/fifo")
  try machine.expect("@title Acme\n1% Запуск\n")
  try machine.sh("vitrine send --strict '2% Ωμέγα'")
  try machine.expect("@title Acme\n2% Ωμέγα\n")
  let start = try machine.monitor.screen().count(of: bar)

  try machine.advance(to: "early")
  let listeners = try machine.sh(processes).split(separator: "\n").filter {
    $0.contains("--listen")
  }
  #expect(listeners.count == 2 && listeners.allSatisfy { $0.hasPrefix("@") })
  // Each gate holds the boot up, so the bar must be longer at each gate than at the one before.
  let early = try machine.barLength(above: start)
  try machine.advance(to: "late")
  _ = try machine.barLength(above: early)

  try machine.advance(to: "released")
  #expect(try machine.showsSplash())
  try machine.advance(to: "up")
  try eventually("Weston") { try machine.monitor.screen().count(of: desktop) > 1_000_000 }
  try machine.waitForNoSplashProcess()
  #expect(try machine.sh("systemctl --failed --no-legend --no-pager") == "")

  try machine.sh("test -e /run/vitrine-released && systemctl --no-block \(ending)")
  try machine.advance(to: "down")
  try eventually("the shutdown screen") { try machine.showsSplash() }
  // A soft reboot keeps /run, and this mark would keep the next splash away.
  try machine.sh("test ! -e /run/vitrine-released")
  let held = try machine.sh(
    "for p in $(grep -lsx -e vitrine -e progress-keeper /proc/[0-9]*/comm); do ls -l ${p%/*}/fd; cat ${p%/*}/maps; done"
  )
  #expect(held.contains("/dev/dri/card") && !held.contains("/opt/brand"))
  #expect(try machine.sh("systemctl --failed --no-legend --no-pager") == "")
  try machine.advance(to: "last")
  #expect(try machine.showsSplash())
  let log = try machine.finish()
  #expect(log.contains(ending == "reboot" ? "Restarting system" : "Power down"))
  #expect(!log.contains("Waiting for process") && !log.contains("busy"))
}

@Test func aMachineWithNoDisplayBootsAndNothingWaits() throws {
  let machine = try Machine(
    initramfs: "initramfs-tools", hasDisplay: false, commandLine: "systemd.mask=weston.service")
  try machine.reach("initramfs")
  for gate in ["switched", "early", "late", "released"] { try machine.advance(to: gate) }
  // A wait that ran out would have been logged.
  let log = try machine.sh("journalctl -b --no-pager -o cat -u 'vitrine-*'")
  #expect(log.contains("Finished vitrine-release") && !log.contains("in time"))
  try machine.advance(to: "up")
  try machine.waitForNoSplashProcess()
  #expect(try machine.sh("systemctl --failed --no-legend --no-pager") == "")
}

@Test func dracutsShellIsNotHiddenByTheSplash() throws {
  let machine = try Machine(initramfs: "dracut", commandLine: "rd.break")
  try machine.reach("initramfs")
  try eventually("the splash") { try machine.showsSplash() }
  machine.go()
  try eventually("the shell") { try !machine.showsSplash() }
}

@Test func psplashFollowsSystemdAndEndsWithTheBoot() throws {
  let machine = try Machine(
    initramfs: "initramfs-tools", commandLine: "nosplash systemd.mask=weston.service")
  try machine.reach("initramfs")
  try machine.advance(to: "switched")
  // These are the two commands of Yocto's units.
  try machine.sh("for name in psplash psplash-systemd; do ln -s /usr/bin/vitrine /run/$name; done")
  try machine.sh("systemd-run -p DefaultDependencies=no -p Type=notify /run/psplash")
  try machine.sh("systemd-run -p DefaultDependencies=no /run/psplash-systemd")
  try machine.advance(to: "early")
  let early = try machine.barLength(above: 0)
  try machine.advance(to: "late")
  _ = try machine.barLength(above: early)
  for gate in ["released", "up"] { try machine.advance(to: gate) }
  #expect(try machine.showsSplash())
  try machine.sh(
    "systemd-run sh -c 'while grep -qs ^psplash /proc/[0-9]*/comm; do sleep 0.2; done; sh /etc/gate over'"
  )
  try machine.advance(to: "over")
  #expect(try !machine.showsSplash())
}

@Test func anOfflineUpdateIsShownAndARescueShellEndsIt() throws {
  // With no splash in the initramfs, the unit has to start its own.
  let machine = try Machine(
    initramfs: "initramfs-tools",
    commandLine: "systemd.unit=system-update.target systemd.mask=system-update-cleanup.service")
  try machine.reach("initramfs")
  try machine.sh("vitrine send --strict @quit")
  for gate in ["switched", "early"] { try machine.advance(to: gate) }
  try eventually("the update's unit") {
    try machine.sh("systemctl is-active vitrine-offline-update; true") == "active"
  }
  try machine.sh("echo '40% Unpacking' | vitrine")
  try machine.expect("@title Installing updates\n40% Unpacking\n")
  try machine.sh("systemctl start vitrine-quit")
  try eventually("the console") { try !machine.showsSplash() }
  try machine.waitForNoSplashProcess()
}
