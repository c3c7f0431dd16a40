import Foundation

/// Debian's kernel in QEMU, with an initramfs of busybox and the release binary. It has no network.
public final class Guest {
  /// QEMU's command. It makes the sockets `qmp` and `serial`, and logs the kernel to `console`.
  public static let qemu = """
    qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot -m 512 -accel tcg \
      -qmp unix:qmp,server=on,wait=off -serial file:console -serial unix:serial,server=on
    """

  /// The computer that QEMU plays.
  public enum Machine {
    /// A PC, with the kernel "stable" or "recent". It runs the release binary.
    case pc(kernel: String)
    /// The ARM board vexpress-a9, with one of its device trees. It runs the static armhf binary.
    case board(deviceTree: String)

    fileprivate var kit: String {
      guard case .pc(let kernel) = self else { return "\(Project.root)/.build/guest/board" }
      return "\(Project.root)/.build/guest/\(kernel)"
    }

    /// The name of the serial ports, without their numbers.
    fileprivate var serialPort: String {
      guard case .pc = self else { return "ttyAMA" }
      return "ttyS"
    }

    fileprivate var qemu: String {
      guard case .board(let deviceTree) = self else { return Guest.qemu }
      return Guest.qemu.replacing("x86_64", with: "arm")
        + " -M vexpress-a9 -dtb \(kit)/\(deviceTree).dtb"
    }

    /// A script that puts busybox, vitrine and the other programs in the folder `root`.
    fileprivate func installing(_ programs: [String]) -> String {
      guard case .pc = self else {
        return "cp \(Project.root)/.build/dist/vitrine-armhf root/usr/bin/vitrine"
      }
      return """
        cp /bin/busybox root/bin/busybox
        mkdir -p root/lib64
        for name in vitrine \(programs.joined(separator: " ")); do
          program=$(command -v $name)
          cp -L $program root/usr/bin/
          ldd $program 2>/dev/null | grep -o '/[^ ]*' | xargs -r cp -L --parents -t root
        done
        """
    }
  }

  private static let mounting = """
    #!/bin/busybox sh
    /bin/busybox --install -s /bin
    export PATH=/usr/sbin:/usr/bin:/sbin:/bin
    mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
    mkdir /dev/pts; mount -t devpts pts /dev/pts; mount -t tmpfs run /run
    mount -t debugfs debug /sys/kernel/debug; mount -t tracefs trace /sys/kernel/tracing

    """

  private static let switchingRoot = """

    for folder in dev proc sys run; do mount --move /$folder /new/$folder; done
    exec switch_root /new /bin/sh /serve
    """

  /// The new root has the programs. The files that the test put at the top are in /old.
  private static let preparingRoot = """
    mkdir /new; mount -t tmpfs root /new; mkdir /new/old /new/tmp /new/dev /new/proc /new/sys /new/run
    cp -a /bin /usr /lib /lib64 /etc /serve /new; cp /*.* /new/old

    """

  /// The guest's last act is to run each line that comes on its second serial port as a script.
  private static let serving = """
    cd /tmp
    exec <>/dev/SERIAL1 >&0
    stty raw -echo
    echo '<<ready>>'
    # This is process 1, and busybox's `read` loses what it has so far when an orphan ends.
    while line=$(head -n 1); do
      echo "$line" | base64 -d >.script
      rm -f .output
      sh -e .script >.output 2>&1 </dev/null
      status=$?
      cat .output
      echo "<<status>>$status"
    done
    """

  public let host: Sandbox
  public let monitor: Monitor
  private let serial: Channel
  /// VNC viewers must stay connected, because QEMU passes their size on only a second later.
  private var viewers: [Channel] = []

  /// `programs` come with their libraries. `prepare` runs on the host, where `root` is the
  /// initramfs to be. With `beforeSwitchingRoot`, the guest runs that script and at once moves on
  /// to another root.
  public init(
    _ qemuArguments: String, on machine: Machine = .pc(kernel: "stable"), commandLine: String = "",
    programs: [String] = [], prepare: String = "", beforeSwitchingRoot: String? = nil
  ) throws {
    let kit = machine.kit
    host = try Sandbox()
    let sequel = beforeSwitchingRoot.map { Guest.preparingRoot + $0 + Guest.switchingRoot }
    try host.write("init", Guest.mounting + (sequel ?? "exec sh /serve"))
    try host.write("serve", Guest.serving.replacing("SERIAL", with: machine.serialPort))
    try host.sh(
      """
      cp -a \(kit)/root root
      mkdir -p root/bin root/usr/bin root/proc root/sys root/dev root/run root/tmp root/etc
      install init serve root
      \(machine.installing(programs))
      \(prepare)
      (cd root && find . | cpio --quiet -o -H newc -R 0:0) >initrd
      """)
    try host.start(
      """
      exec \(machine.qemu) \
        -kernel \(kit)/vmlinuz -initrd initrd \(qemuArguments) \
        -append 'console=\(machine.serialPort)0 quiet panic=-1 cryptomgr.notests \(commandLine)'
      """)
    serial = try Channel(connectingTo: host.path + "/serial")
    monitor = try Monitor(in: host)
    _ = try serial.read(until: "<<ready>>\n")
  }

  /// Starts a script, whose end `finish` waits for.
  public func begin(_ script: String) {
    serial.send((Data((Sandbox.functions + script).utf8).base64EncodedString() + "\n").utf8)
  }

  @discardableResult
  public func finish(_ what: String = "the script") throws -> String {
    let output = try serial.read(until: "<<status>>", within: 400)
    let status = try serial.read(until: "\n")
    guard status == "0" else { throw RigError("status \(status) from: \(what)\n\(output)") }
    return output.trimmingCharacters(in: .whitespacesAndNewlines)
  }

  /// Runs a script in the guest, and returns its trimmed output. Throws if any command fails.
  @discardableResult
  public func sh(_ script: String) throws -> String {
    begin(script)
    return try finish(script)
  }

  /// Waits until the screen is what `vitrine render` draws on the host.
  public func expect(
    _ input: String, _ flags: String = "", on device: String? = nil, line: Int = #line
  ) throws {
    try monitor.expect(host.render(input, flags), on: device, line: line)
  }

  /// Presses the keys one by one, and returns once the kernel has had them.
  public func type(_ keys: [String]) throws {
    let count = "$(awk '$1 == \"1:\" { print $2 }' /proc/interrupts)"
    for key in keys {
      let before = try sh("echo \(count)")
      try monitor.press(key)
      // One interrupt as each key goes down, and one as it comes up.
      let wanted = "$((\(before) + \(2 * key.split(separator: "+").count)))"
      try sh("has_come() { [ \(count) -ge \(wanted) ]; }; await has_come")
    }
  }

  /// Does to a virtio-gpu what plugging a monitor in does; 0x0 then unplugs it.
  /// QEMU needs `-vnc unix:vnc`. The guest has not noticed yet when this returns.
  public func plugMonitor(width: Int, height: Int) throws {
    let viewer = try Channel(connectingTo: host.path + "/vnc")
    viewer.send(try viewer.read(count: 12))
    _ = try viewer.read(count: 2)
    viewer.send([1])
    _ = try viewer.read(count: 4)
    viewer.send([1])
    _ = try viewer.read(count: 24)
    // RFB's SetDesktopSize, with one screen.
    let size = [width >> 8, width & 255, height >> 8, height & 255].map { UInt8($0) }
    viewer.send([251, 0] + size + [1, 0] + [UInt8](repeating: 0, count: 8) + size + [0, 0, 0, 0])
    viewers.append(viewer)
  }
}
