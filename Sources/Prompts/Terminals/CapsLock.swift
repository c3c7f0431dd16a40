import CSystem
import System

/// Tells whether Caps Lock is on at a virtual terminal.
///
/// Debian's keymaps bind that key to the lock of another modifier, so that it works beyond ASCII. The
/// kernel tells of such a lock only by a light. So while this exists, one keyboard's light follows it.
final class CapsLock {
  /// The kernel's names for the locks, in the order of their numbers in a keymap.
  private static var locks: [String] {
    ["shift", "altgr", "ctrl", "alt", "shiftl", "shiftr", "ctrll", "ctrlr"]
  }
  /// The type of a keymap's entry that locks a modifier.
  private static let lockType: UInt16 = 10

  private let terminal: File
  /// The light's folder, and the trigger that it had before.
  private var light: (folder: String, trigger: String)?

  init(_ terminal: File) {
    self.terminal = terminal
    var entry = kbentry(kb_table: 0, kb_index: UInt8(KEY_CAPSLOCK), kb_value: 0)
    guard terminal.control(KDGKBENT, &entry), entry.kb_value >> 8 == CapsLock.lockType,
      let lock = CapsLock.locks.dropFirst(Int(entry.kb_value & 0xFF)).first,
      let name = Path.names(in: "/sys/class/leds").first(where: { $0.contains(text: "::capslock") })
    else { return }
    let folder = "/sys/class/leds/" + name
    let trigger = Path.text(of: folder + "/trigger").cut(at: "[")?.after.cut(at: "]")?.before
    light = (folder, trigger ?? "kbd-capslock")
    setTrigger("kbd-\(lock)lock")
  }

  deinit { if let light { setTrigger(light.trigger) } }

  private func setTrigger(_ name: String) {
    guard let light else { return }
    try? File.open(light.folder + "/trigger", O_WRONLY).write(all: Array(name.utf8))
  }

  var isOn: Bool {
    if let light { return Int(Path.text(of: light.folder + "/brightness")) ?? 0 > 0 }
    var flags: UInt8 = 0
    return terminal.control(KDGKBLED, &flags) && flags & UInt8(K_CAPSLOCK) != 0
  }
}
