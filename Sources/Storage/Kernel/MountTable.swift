import CSystem
import System

/// One line of /proc/self/mountinfo.
package struct Mount: Equatable {
  package enum Kind {
    /// The kernel keeps its files on a local device.
    case stored
    case inMemory
    /// A FUSE server keeps its files on the device `source`.
    case servedFromDevice
    /// It may never answer, as a network or FUSE mount may not, or it holds no real files.
    case other
  }

  package let id: Int
  package let device: DeviceNumber
  package let point: String
  package let source: String
  package let kind: Kind
  let type: String
  package let isReadOnly: Bool

  init?(line: String) {
    // 32 2 254:0 / /mnt rw,relatime shared:1 - ext4 /dev/vda rw,discard
    guard let (before, after) = line.cut(at: " - ") else { return nil }
    let own = before.fields(separatedBy: " ")
    let shared = after.fields(separatedBy: " ")
    guard own.count > 4, shared.count > 1, let id = Int(own[0]), let device = DeviceNumber(own[2])
    else { return nil }
    self.id = id
    self.device = device
    point = Mount.unescaped(own[4])
    source = Mount.unescaped(shared[1])
    isReadOnly = shared.last?.fields(separatedBy: ",").first == "ro"
    type = shared[0]
    if ["tmpfs", "ramfs", "devtmpfs", "rootfs"].contains(type) {
      kind = .inMemory
    } else if type.starts(withText: "fuse") {
      kind = type.starts(withText: "fuseblk") ? .servedFromDevice : .other
    } else {
      let withoutBlockDevice = ["ubifs", "jffs2", "yaffs2", "overlay", "btrfs", "bcachefs", "zfs"]
      kind = device.major != 0 || withoutBlockDevice.contains(type) ? .stored : .other
    }
  }

  private static func unescaped(_ text: String) -> String {
    guard text.contains(text: "\\") else { return text }
    return [("040", " "), ("011", "\t"), ("012", "\n"), ("134", "\\")].reduce(text) {
      $0.replacingText("\\" + $1.0, with: $1.1)
    }
  }

  var isSafeToEnter: Bool { kind == .stored || kind == .inMemory }

  func holds(_ path: String) -> Bool {
    point == "/" || path == point || path.starts(withText: point + "/")
  }
}

/// The mounts that this process sees, in the order in which they were made.
package struct MountTable {
  package let mounts: [Mount]

  package init(text: String) { mounts = text.fields(separatedBy: "\n").compactMap(Mount.init) }

  static func read() -> MountTable { MountTable(text: Path.text(of: "/proc/self/mountinfo")) }

  /// The mount that an absolute path with no links in it leads to.
  package func mount(holding path: String) -> Mount? {
    mounts.reduce(nil) { found, mount in
      mount.holds(path) && mount.point.utf8.count >= found?.point.utf8.count ?? 0 ? mount : found
    }
  }

  /// Whether looking `path` up passes through no mount that could hang.
  package func isSafe(_ path: String) -> Bool {
    ([path] + Path.folders(above: path)).allSatisfy { mount(holding: $0)?.isSafeToEnter != false }
  }

  /// One mount of each local file system that can be reached.
  package var fileSystems: [Mount] {
    var found: [Mount] = []
    for mount in mounts where mount.kind == .stored {
      let isNew = !found.contains { $0.device == mount.device }
      if isNew && self.mount(holding: mount.point) == mount && isSafe(mount.point) {
        found.append(mount)
      }
    }
    return found
  }

  /// Opens a regular file for reading, unless that could hang.
  func openFile(_ word: String) -> File? {
    let path = resolve(word, from: Path.absolute("."))
    guard isSafe(path), FileStatus(path: path)?.kind == .regular else { return nil }
    return try? File.open(path, O_RDONLY | O_NONBLOCK)
  }

  /// Follows the links in `path`, which is relative to `folder`. The file need not exist. This stops
  /// at a mount that could hang, and returns its mount point.
  func resolve(_ path: String, from folder: String) -> String {
    var linksLeft = 16
    var reached = path.starts(withText: "/") ? "/" : folder
    var rest = path.fields(separatedBy: "/")[...]
    while mount(holding: reached)?.isSafeToEnter != false, let name = rest.popFirst() {
      guard name != "." else { continue }
      let parent = reached
      reached = name == ".." ? Path.folder(of: parent) : (parent == "/" ? "" : parent) + "/" + name
      guard mount(holding: reached)?.isSafeToEnter != false, linksLeft > 0,
        let target = try? Path.target(ofLink: reached)
      else { continue }
      linksLeft -= 1
      reached = target.starts(withText: "/") ? "/" : parent
      rest = (target.fields(separatedBy: "/") + rest)[...]
    }
    return reached
  }
}
