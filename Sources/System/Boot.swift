import CSystem

/// What early boot needs.
package enum Boot {
  /// Whether the root file system is the one that switch_root will empty.
  package static var isInInitramfs: Bool { shim_root_is_in_memory() != 0 }

  /// systemd spares a process from its kills at switch_root if its name starts with `@`.
  package static func surviveSwitchRoot(name: UnsafeMutablePointer<CChar>) {
    // dracut marks its initramfs with the first, and initramfs-tools with the second.
    let isMarked = Path.exists("/etc/initrd-release") || Path.exists("/conf/initramfs.conf")
    if isMarked && name.pointee != 0 { name.pointee = CChar(UInt8(ascii: "@")) }
  }

  /// For a unit of `Type=notify`.
  package static func notifyReady() {
    guard let path = environment("NOTIFY_SOCKET"),
      let socket = try? Socket.connect(to: path, .datagrams)
    else { return }
    _ = try? socket.write(some: Array("READY=1".utf8)[...])
  }
}
