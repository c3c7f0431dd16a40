import Foundation
import Rig

/// A Debian system in QEMU. It stops at each of the gates that scripts/boot-lib.sh has put in.
final class Machine {
  static let kit = Project.root + "/.build/boot"

  let host: Sandbox
  let monitor: Monitor
  private let qemu: Job
  let serial: Channel
  private let kit: String

  /// Starts the system that scripts/boot-root made.
  convenience init(
    initramfs: String, hasDisplay: Bool = true, commandLine: String = "", drive: String? = nil
  ) throws {
    try self.init(
      kit: Machine.kit, initramfs: initramfs, devices: hasDisplay ? "-device VGA" : "",
      commandLine: "root=/dev/vda console=ttyS0 console=tty0 " + commandLine, drive: drive)
  }

  /// Without a `drive`, the kit's disk is used, and forgets what is written.
  init(kit: String, initramfs: String, devices: String, commandLine: String, drive: String? = nil)
    throws
  {
    self.kit = kit
    host = try Sandbox()
    try host.sh("ls \(kit)/disk || { echo \"run 'make test-root test-desktop'\"; false; }")
    qemu = try host.start(
      """
      exec \(Guest.qemu) -kernel \(kit)/vmlinuz -initrd \(kit)/\(initramfs) \
        -drive \(drive ?? "file=\(kit)/disk,format=raw,snapshot=on"),if=virtio \(devices) \
        -append 'ro quiet loglevel=5 panic=-1 cryptomgr.notests \(commandLine)'
      """)
    serial = try Channel(connectingTo: host.path + "/serial")
    monitor = try Monitor(in: host)
  }

  func reach(_ gate: String) throws {
    _ = try serial.read(until: "<<gate>>\(gate)\r\n", within: 300)
  }

  /// Leaves the present gate.
  func go() { serial.send("go\n".utf8) }

  func advance(to gate: String) throws {
    go()
    try reach(gate)
  }

  /// Runs one line at the present gate, and throws if that fails.
  @discardableResult
  func sh(_ line: String) throws -> String {
    serial.send((line + "\n").utf8)
    _ = try serial.read(until: "<<output>>")
    let output = try serial.read(until: "<<status>>").replacing("\r\n", with: "\n")
    guard try serial.read(until: "\r\n") == "0" else { throw RigError("\(line)\n\(output)") }
    return output.trimmingCharacters(in: .whitespacesAndNewlines)
  }

  /// Waits until the screen shows these lines in the system's theme.
  func expect(_ input: String, line: Int = #line) throws {
    try monitor.expect(host.render(input, "--theme \(kit)/brand/theme.conf"), line: line)
  }

  /// Leaves the last gate, and gives the kernel's log once the power is off.
  func finish() throws -> String {
    go()
    try qemu.wait(within: 300)
    return String(decoding: try host.read("console"), as: UTF8.self)
  }
}
