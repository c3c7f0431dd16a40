import Foundation
import Rig

/// One line of `vitrine status`, and the guest's uptime at which it came.
private typealias Look = (time: Double, status: Status)

/// Puts the uptime before each line.
private let stamping =
  #"while read -r line; do read -r now _ </proc/uptime; echo "$now $line"; done"#

private func looks(in text: String) throws -> [Look] {
  try text.split(separator: "\n").map { line in
    let fields = line.split(separator: " ", maxSplits: 1)
    return (Double(fields[0])!, try Status(String(fields[1])))
  }
}

/// How far the bar and the time left were from the clock on average, in percent of the whole job.
private func distances(_ looks: [Look]) -> [Double] {
  let start = looks[0].time
  let end = looks[looks.count - 1].time
  let length = end - start
  var bar = 0.0
  var left = 0.0
  var timeWithFigure = 0.0
  for (look, next) in zip(looks, looks.dropFirst()) {
    let middle = (look.time + next.time) / 2
    let span = next.time - look.time
    bar += span * abs(look.status.overall - (middle - start) / length)
    guard let seconds = look.status.secondsLeft else { continue }
    left += span * abs(Double(seconds) - (end - middle)) / length
    timeWithFigure += span
  }
  return [
    length, 100 * bar / length, 100 * left / max(1e-9, timeWithFigure),
    100 * timeWithFigure / length,
  ]
}

private func row(_ name: String, _ runs: [[Look]]) -> [String] {
  let all = runs.map(distances)
  return [name]
    + (0..<4).map { column in text(all.map { $0[column] }.reduce(0, +) / Double(all.count), 1) }
}

private let heading = [
  "", "Length, s", "Bar's distance, points", "Time left's distance, %", "Time left is shown, %",
]

/// Runs provision.sh again and again, in real time, on a disk with a set speed.
func measureTiming() throws {
  func guest(bytesPerSecond: Int) throws -> Guest {
    let guest = try Guest(
      "-drive file=disk,format=raw,if=virtio,throttling.bps-total=\(bytesPerSecond)",
      programs: ["curl", "badblocks", "sha256sum", "xzcat", "e2fsck", "resize2fs"],
      prepare: """
        truncate -s 48M disk; mkdir files; head -c 6M /dev/urandom >files/filler; mke2fs -q -t ext4 -d files image 32M
        xz -0 <image >root/os.xz; sha256sum <root/os.xz | cut -c -64 >root/sum
        install $PROJECT/deploy/examples/provision.sh root
        """)
    try guest.sh("modprobe -a virtio_pci virtio_blk; await test -b /dev/vda")
    return guest
  }
  func provision(in guest: Guest, _ flags: String) throws -> [Look] {
    try looks(
      in: guest.sh(
        """
        vitrine --listen --daemon --output none \(flags)
        (vitrine run -- /provision.sh file:///os.xz $(cat /sum) /dev/vda >out 2>&1 && vitrine send @done || : >failed; : >over) &
        until [ -e over ]; do vitrine status; usleep 200000; done | \(stamping)
        wait; [ ! -e failed ] || { cat out; false; }; rm over; vitrine send --strict @quit; await sh -c '! pidof vitrine >/dev/null'
        """))
  }
  let usual = try guest(bytesPerSecond: 4_000_000)
  let first = try (0..<2).map { _ in try provision(in: usual, "") }
  _ = try provision(in: usual, "--timing t")
  let timing = try usual.sh("cat t")
  func timed(in guest: Guest) throws -> [Look] {
    try guest.sh("echo '\(timing)' >t")
    return try provision(in: guest, "--timing t")
  }
  let later = try (0..<3).map { _ in try timed(in: usual) }
  let slow = try guest(bytesPerSecond: 2_000_000)
  let slowRuns = try [provision(in: slow, ""), timed(in: slow)]
  printTable(
    "provision.sh", heading,
    [
      row("No timing", first), row("With a timing", later),
      row("Half as fast a disk, no timing", [slowRuns[0]]),
      row("Half as fast a disk, with the same timing", [slowRuns[1]]),
    ])
  guard let folder = ProcessInfo.processInfo.environment["TRACES"] else { return }
  for (name, run) in [("1", first[0]), ("2", first[1]), ("slow", slowRuns[0])] {
    try trace(of: run).write(
      toFile: "\(folder)/provision-\(name)", atomically: true, encoding: .utf8)
  }
}

/// Writes a run as the lines that would have shown it, for `TimingTests`.
private func trace(of run: [Look]) -> String {
  var told: [String: String] = [:]
  var lines: [String] = []
  for look in run {
    for row in look.status.tasks ?? [] {
      let value = row.value.map { "\\n" + text(100 * $0, 1) + "%" } ?? ""
      let line =
        row.state == "waiting"
        ? "@plan \(row.id)" : "@task \(row.id)" + (row.state == "done" ? "\\n@done" : value)
      if told.updateValue(line, forKey: row.id) != line {
        lines.append(text(look.time - run[0].time, 2) + " " + line + "\n")
      }
    }
  }
  return lines.joined() + text(run[run.count - 1].time - run[0].time, 2) + " @task\\n@done\n"
}

/// Boots the Debian of `make boot-test-kit` several times from one disk, with none of its gates.
func measureBoot() throws {
  let box = try Sandbox()
  let kit = Project.root + "/.build/boot"
  try box.write(
    "watch.service",
    """
    [Unit]
    DefaultDependencies=no
    After=vitrine-splash.service
    [Service]
    ExecStart=/bin/sh /etc/watch

    """)
  try box.write(
    "watch",
    """
    while vitrine status 2>/dev/null; do sleep 0.2; done | \(stamping) >/run/looks
    stty -F /dev/ttyS1 raw; cat /run/looks >/dev/ttyS1; systemctl poweroff

    """)
  try box.sh(
    """
    cp --sparse=always \(kit)/disk disk; : >empty; mkdir -p more/etc; : >more/etc/gate
    { cat \(kit)/initramfs-tools; head -c $((4 - $(stat -c %s \(kit)/initramfs-tools) % 4)) /dev/zero; (cd more; find . | cpio --quiet -o -H newc); } >initrd
    printf '%s\\n' 'cd /etc' 'rm gate' 'write empty gate' 'write watch watch' 'cd systemd/system' \\
      'write watch.service watch.service' | debugfs -w -f - disk; debugfs -R 'cat /etc/watch' disk | grep -q looks
    """)
  let boots = try (0..<4).map { _ in
    try box.sh(
      """
      qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot -m 512 -accel tcg -device VGA \\
        -serial file:console -serial file:looks -kernel \(kit)/vmlinuz -initrd initrd -drive file=disk,format=raw,if=virtio \\
        -append 'root=/dev/vda ro quiet console=ttyS0 console=tty0 panic=-1 cryptomgr.notests systemd.wants=watch.service'
      """, within: 200)
    return try looks(in: box.sh("cat looks"))
  }
  printTable(
    "A Debian boot, from systemd's start to the hand-over", heading,
    [row("systemd's share of jobs", [boots[0]]), row("With a timing", Array(boots.dropFirst()))])
}
