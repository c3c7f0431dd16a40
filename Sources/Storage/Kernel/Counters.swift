import System

/// One line of /proc/diskstats.
package struct Disk: Equatable {
  private static let sectorBytes: Int64 = 512

  package let device: DeviceNumber
  package let name: String
  /// The bytes of all completed writes, even of those that have failed.
  package let written: Int64
  package let isBusy: Bool

  package static func all(in text: String) -> [Disk] {
    text.fields(separatedBy: "\n").compactMap { line in
      let fields = line.fields(separatedBy: " ")
      guard fields.count > 11, let device = DeviceNumber(fields[0] + ":" + fields[1]),
        let sectors = Int64(fields[9])
      else { return nil }
      return Disk(
        device: device, name: fields[2], written: sectors &* sectorBytes, isBusy: fields[11] != "0")
    }
  }

  static func readAll() -> [Disk] { all(in: Path.text(of: "/proc/diskstats")) }

  var size: Int64? {
    let path = "/sys/dev/block/\(device.major):\(device.minor)/size"
    return Int64(Path.text(of: path)).map { $0 &* Disk.sectorBytes }
  }
}

extension Written {
  /// Returns nil if the kernel keeps no such count, or does not let us see it.
  init?(path: String) {
    let text = Path.text(of: path)
    guard let dirtied = text.number(after: "\nwrite_bytes:") else { return nil }
    self.init(
      dirtied: dirtied, cancelled: text.number(after: "cancelled_write_bytes:") ?? 0,
      handedOver: text.number(after: "wchar:") ?? 0)
  }

  /// What the children that this process has waited for have written, and theirs in turn.
  static var byFinishedChildren: Written? {
    guard let all = Written(path: "/proc/self/io") else { return nil }
    return Written(path: "/proc/thread-self/io").map { all.adding($0, times: -1) }
  }
}

/// The bytes of all programs that wait to be written or are being written, or nil without /proc.
func dirtyBytes() -> Int64? {
  let text = Path.text(of: "/proc/meminfo")
  return text.number(after: "Dirty:").map { ($0 + (text.number(after: "\nWriteback:") ?? 0)) << 10 }
}
