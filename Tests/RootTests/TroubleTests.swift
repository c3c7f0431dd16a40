import Foundation
import Rig
import Testing

// Boots that learn, hang and fail.

private let red = RGB(0xFF, 0x75, 0x6B)
private let desktop = RGB(32, 128, 64)

extension Machine {
  fileprivate func status() throws -> Status { try Status(sh("vitrine status")) }

  /// Makes a unit in /run.
  fileprivate func add(unit: String, _ lines: String...) throws {
    let quoted = lines.map { "'\($0)'" }.joined(separator: " ")
    try sh("printf '%s\\n' \(quoted) >/run/systemd/system/\(unit) && systemctl daemon-reload")
  }
}

@Test func aBootNamesWhatItWaitsForAndTeachesTheNext() throws {
  let folder = try Sandbox()
  try folder.sh("cp --sparse=always \(Machine.kit)/disk disk")
  func boot() throws -> Machine {
    let machine = try Machine(
      initramfs: "initramfs-tools", commandLine: "systemd.mask=weston.service",
      drive: "file=\(folder.path)/disk,format=raw")
    try machine.reach("initramfs")
    for gate in ["switched", "early", "late"] { try machine.advance(to: gate) }
    return machine
  }
  do {
    let first = try boot()
    try eventually("the stuck unit's name") {
      try first.status().delay?.hasPrefix("Waiting for: gate-late.service · ") == true
    }
    try first.sh("vitrine send --wait")
    let screen = try first.monitor.screen()
    // The line is all that stands below the percentage.
    #expect(
      (540..<700).contains { y in (0..<screen.width).contains { screen[$0, y] != screen[0, y] } })
    try first.monitor.keepScreen(as: "boot-stuck")
    try first.sh("test ! -e /var/lib/vitrine/boot.timing")
    try first.advance(to: "released")
    #expect(
      try first.sh("sync; cat /var/lib/vitrine/boot.timing").contains("mark gate-late.service"))
  }
  let second = try boot()
  let lines = try second.sh("cat /var/lib/vitrine/boot.timing").split(separator: "\n").dropFirst()
  let times = lines.map { Double($0.prefix { $0 != " " })! }
  let gate = try #require(Array(lines).firstIndex { $0.hasSuffix("gate-late.service") })
  // While the gate holds the boot up, the bar lacks at least the time that the gate took.
  let most = 1 - (times[gate] - times[gate - 1]) / times.last!
  try eventually("a bar near \(most)") { try second.status().overall > most / 2 }
  #expect(try second.status().overall <= most + 1e-3)
  try second.sh("! ls /var/lib/vitrine | grep -vx boot.timing")
}

@Test func aFailedApplicationIsShownWithItsLogUntilItStartsAgain() throws {
  let machine = try Machine(initramfs: "initramfs-tools")
  try machine.reach("initramfs")
  for gate in ["switched", "early", "late"] { try machine.advance(to: gate) }
  // A unit of the boot fails on the splash, and by default its log stays private.
  try machine.add(
    unit: "data-check.service", "[Unit]", "Description=Data check",
    "OnFailure=vitrine-failed@%n.service", "[Service]", "Type=oneshot", "RemainAfterExit=yes",
    "ExecStart=/bin/ls /run/mended")
  try machine.sh("! systemctl start data-check 2>/dev/null")
  try eventually("the failure") { try machine.status().cause == "Data check has failed" }
  #expect(try machine.status().qr == nil && !machine.status().message.contains("mended"))
  try machine.sh("touch /run/mended; systemctl start data-check")
  try eventually("the splash again") { try machine.status().state != "failed" }

  for gate in ["released", "up"] { try machine.advance(to: gate) }
  try eventually("Weston") { try machine.monitor.screen().count(of: desktop) > 1_000_000 }
  try machine.sh(
    "mkdir /run/systemd/system/weston.service.d; echo FAILURE_LOG=yes >/etc/default/vitrine")
  try machine.add(
    unit: "weston.service.d/a.conf", "[Unit]", "Description=The kiosk",
    "OnFailure=vitrine-failed@%n.service")
  try machine.sh("systemctl kill --kill-whom=main -s KILL weston")
  var code = ""
  try eventually("a code on the monitor") {
    try machine.monitor.keepScreen(as: "boot-failed")
    code = try machine.host.run("zbarimg -q --raw screen.ppm").output
    return !code.isEmpty
  }
  #expect(code.hasPrefix("weston.service\n") && code.contains("Failed with result 'signal'"))
  #expect(try machine.monitor.screen().count(of: red, tolerance: 12) > 100)
  try machine.sh("systemctl start weston")
  try eventually("Weston again") { try machine.monitor.screen().count(of: desktop) > 1_000_000 }
  try eventually("the end of the unit") {
    try machine.sh("systemctl is-active vitrine-failed@weston.service.service; :") == "inactive"
  }
  #expect(try machine.monitor.screen().count(of: desktop) > 1_000_000)
}

@Test func theQuestionsOfAFirstBootCanBeSeenAndAnswered() throws {
  let machine = try Machine(
    initramfs: "initramfs-tools", commandLine: "systemd.condition-first-boot=1")
  try machine.reach("initramfs")
  try machine.advance(to: "switched")
  try machine.sh("test ! -e /etc/localtime")
  try machine.advance(to: "early")
  try eventually("the console") { try machine.status().hidden == true && !machine.showsSplash() }
  try eventually("the splash again") {
    try machine.monitor.press("ret")
    return try machine.status().hidden != true && machine.showsSplash()
  }
}

@Test func theManualsInitScriptStartsASplashThatSystemdTakesOver() throws {
  let script = try Manual(page: "boot", section: "Without an initramfs").recipe
  // This kernel needs an initramfs for its disk, which here starts no splash and leaves no /run.
  let machine = try Machine(initramfs: "initramfs-tools", commandLine: "init=/sbin/splash-init")
  try machine.reach("initramfs")
  try machine.sh(
    "vitrine send @reset @quit; mount -o remount,rw /dev/vda /root; cd /root/sbin; echo \(Data(script.utf8).base64EncodedString()) | chroot /root base64 -d >splash-init; chroot /root chmod +x /sbin/splash-init"
  )
  try machine.sh(
    "printf '%s\\n' '#!/bin/sh' 'umount -l /run' 'exec /sbin/recipe' >/root/sbin/bare; chroot /root sh -c 'cd /sbin; mv splash-init recipe; mv bare splash-init; chmod +x splash-init'"
  )
  try machine.advance(to: "switched")
  try eventually("the splash") { try machine.showsSplash() }
  try machine.advance(to: "early")
  #expect(
    try machine.sh("systemctl is-active vitrine-splash vitrine-boot; :") == "inactive\nactive")
  for gate in ["late", "released", "up"] { try machine.advance(to: gate) }
  try eventually("Weston") { try machine.monitor.screen().count(of: desktop) > 1_000_000 }
}

/// The unit is as plain as can be, so systemd ends all of its processes.
@Test func aScriptWithAnOpenFIFOOutlivesTheListenersService() throws {
  let machine = try Machine(initramfs: "initramfs-tools")
  try machine.reach("initramfs")
  for gate in ["switched", "early", "late"] { try machine.advance(to: gate) }
  try machine.add(
    unit: "screen.service", "[Unit]", "DefaultDependencies=no", "StartLimitIntervalSec=0",
    "[Service]", "ExecStart=/usr/bin/vitrine --listen --fifo /run/screen --output none")
  func start() throws {
    try machine.sh("systemctl start screen")
    try eventually("the listener") {
      (try? machine.sh("vitrine send --fifo /run/screen --strict --wait 2>&1")) != nil
    }
  }
  func end(by command: String) throws {
    try machine.sh(command)
    try eventually("the service's end") {
      try ["inactive", "failed"].contains(machine.sh("systemctl is-active screen || :"))
    }
  }
  try start()
  try machine.sh("printf '@task e\\n5\\n' >/run/screen; vitrine status --fifo /run/screen --task e")
  try end(by: "systemctl stop screen")
  try machine.sh("echo @done >/run/screen; echo @task >/run/screen")
  try start()
  #expect(try machine.sh("vitrine status --fifo /run/screen --task e") == "done")

  // Nothing is open here, and yet the failure must not be lost.
  for say in ["vitrine send --fifo /run/screen \"$1\"", "echo \"$1\" >/run/screen"] {
    try machine.sh("say() { \(say); }; say @reset; say 40")
    try end(by: "systemctl stop screen")
    try machine.sh("say() { \(say); }; say @fail; say '# Cleaning up'")
    try start()
    try eventually("the failure") {
      try machine.sh("vitrine status --fifo /run/screen").contains(#""state":"failed""#)
    }
  }
  try machine.sh("vitrine send --fifo /run/screen @reset")

  try machine.sh("mkfifo /run/lines; (exec cat 0<>/run/lines >/run/screen) & echo $! >/run/writer")
  for (row, ending) in [
    ("a", "systemctl stop screen"), ("b", "systemctl kill --kill-whom=main -s KILL screen"),
  ] {
    try machine.sh("printf '@task \(row)\\n5\\n' >/run/lines")
    try eventually("the row") {
      (try? machine.sh("vitrine status --fifo /run/screen --task \(row) 2>&1")) == "running"
    }
    try end(by: ending)
    try machine.sh("echo @done >/run/lines")
    try start()
    try eventually("the row's outcome") {
      try machine.sh("vitrine status --fifo /run/screen --task \(row)") == "done"
    }
  }
  try end(by: "vitrine send --fifo /run/screen @quit")
  // This is more than the two FIFOs hold, so it ends only if the writer and a reader live.
  try machine.sh("yes 5 | timeout 60 head -c 400000 >/run/lines")
  try machine.sh("kill $(cat /run/writer)")
  try eventually("the reader's end") {
    try machine.sh("ls -l /proc/[0-9]*/fd 2>&1 | grep -c /run/screen || :") == "0"
  }
}
