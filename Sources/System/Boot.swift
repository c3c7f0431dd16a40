import CSystem

/// The dealings with the initramfs and with systemd that a program needs in early boot.
package enum Boot {
  /// Whether the root file system is the one that switch_root will empty.
  package static var isInInitramfs: Bool { shim_root_is_in_memory() != 0 }

  /// What tells this boot from others, or an empty text if there is no /proc.
  package static var id: String { Path.text(of: "/proc/sys/kernel/random/boot_id") }

  /// As `id`, but it also changes at systemd's soft reboot, which keeps the kernel and starts all services anew.
  package static var idOfUserSpace: String {
    let startOfJournal = "/run/systemd/units/invocation:systemd-journald.service"
    return id + ((try? Path.target(ofLink: startOfJournal)) ?? "")
  }

  /// Whether this is the first process, the user's own systemd that has started us, or a supervisor of services.
  package static func isServiceManager(_ process: Int32) -> Bool {
    // The kernel keeps 15 bytes of a name.
    let supervisors = ["runsv", "s6-supervise", "supervise", "supervise-daemo", "supervisord"]
    return process == 1 || environment("MANAGERPID") == String(process)
      || supervisors.contains(Path.text(of: "/proc/\(process)/comm").trimmed)
  }

  /// Asks systemd to spare this process when it kills the others at switch_root.
  ///
  /// systemd spares a process whose name starts with `@`, so this overwrites the first byte of
  /// `name`, which must be `argv[0]` itself. Outside an initramfs, the name is left alone.
  package static func surviveSwitchRoot(name: UnsafeMutablePointer<CChar>) {
    let dracutMarker = "/etc/initrd-release"
    let initramfsToolsMarker = "/conf/initramfs.conf"
    let isMarked = Path.exists(dracutMarker) || Path.exists(initramfsToolsMarker)
    if isMarked { survive(name: name) }
  }

  /// Asks the same wherever this process runs, which also spares it at the end of a shutdown.
  package static func survive(name: UnsafeMutablePointer<CChar>) {
    if name.pointee != 0 { name.pointee = CChar(UInt8(ascii: "@")) }
  }

  /// Tells systemd that this process is ready, if it runs as a unit of `Type=notify`.
  package static func notifyReady() {
    guard let path = environment("NOTIFY_SOCKET"),
      let socket = try? Socket.connect(to: path, .datagrams)
    else { return }
    _ = try? socket.write(some: Array("READY=1".utf8)[...])
  }
}
