/// A block device or a mounted file system that a command may have written to, with what is known of
/// it.
package struct Volume: Equatable {
  package enum Kind {
    /// A disk or a partition, as written through its node.
    case device
    case fileSystem
  }

  /// How strongly the evidence points at the command.
  package enum Link {
    case none
    /// Someone has changed the volume while the command ran.
    case touched
    /// The command has had it open for writing, or has named something on it that has changed.
    case own
  }

  /// Whether the command may have made a change that no count shows, such as a rename or a small
  /// overwrite.
  package enum Suspicion {
    /// The command names all that it writes, or a watch has seen only strangers there.
    case unlikely
    /// Nothing tells.
    case possible
    /// A watch has seen a change by a process that may be the command's.
    case likely
  }

  package let kind: Kind
  /// The kernel's name for the device, such as `sda1`, or else the mount point.
  package let name: String
  /// The device's node, or the mount point.
  package var path: String
  package var link: Link
  /// The bytes that have reached the device since the command started, or nil if it counts none.
  package var received: Int64?
  /// How many more bytes of a file system are in use than at the start, or nil if that is unknown.
  package var growth: Int64?
  /// Whether its disk has requests in flight.
  package var isBusy: Bool
  /// Whether another program is known to be writing to it.
  package var hasStranger: Bool
  package var suspicion = Suspicion.unlikely
  /// Whether its renames can be stored now, without waiting for any file's data.
  package var storesNamesQuickly = false

  package init(
    _ kind: Kind, name: String, path: String, link: Link = .none, received: Int64? = 0,
    isBusy: Bool = false, hasStranger: Bool = false
  ) {
    self.kind = kind
    self.name = name
    self.path = path
    self.link = link
    self.received = received
    self.isBusy = isBusy
    self.hasStranger = hasStranger
  }

  package func isSame(as other: Volume) -> Bool { kind == other.kind && name == other.name }

  /// Whether what this receives is counted for `other` too.
  func isPart(of other: Volume) -> Bool {
    name == other.name || DiskName.isPartition(name, of: other.name)
  }
}

extension [Volume] {
  func hasPartition(of disk: Volume) -> Bool {
    contains { DiskName.isPartition($0.name, of: disk.name) }
  }

  /// The bytes that these have received together. A disk's count includes its partitions'.
  package var received: Int64 {
    var counted: [String] = []
    return reduce(0) { sum, volume in
      let isIncluded =
        volume.kind == .device && contains { DiskName.isPartition(volume.name, of: $0.name) }
      guard !isIncluded && !counted.contains(volume.name) else { return sum }
      counted.append(volume.name)
      return sum + (volume.received ?? 0)
    }
  }
}

package enum DiskName {
  /// Whether `name` is like `sda1` to `sda`, or like `mmcblk0p1` to `mmcblk0`.
  package static func isPartition(_ name: String, of disk: String) -> Bool {
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    guard let last = disk.utf8.last else { return false }
    let stem = digits.contains(last) ? disk + "p" : disk
    let number = name.utf8.dropFirst(stem.utf8.count)
    return name.utf8.starts(with: stem.utf8) && !number.isEmpty
      && number.allSatisfy(digits.contains)
  }
}
