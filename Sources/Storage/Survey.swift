import CSystem
import System

/// The machine's disks and file systems at one moment.
struct Survey {
  let mounts: MountTable
  let disks: [Disk]
  /// The free blocks and inodes of the file systems that have been asked.
  private var room: [(device: DeviceNumber, blocks: UInt64, inodes: UInt64)] = []

  init(mounts: MountTable, disks: [Disk]) {
    self.mounts = mounts
    self.disks = disks
  }

  /// FAT does not answer while one of its writers waits for the disk, so no busy disk is asked.
  mutating func measureRoom() {
    for mount in mounts.fileSystems where !mount.isReadOnly && !isBusy(disk(of: mount)) {
      var facts = statfs()
      guard statfs(mount.point, &facts) == 0 else { continue }
      room.append((mount.device, UInt64(facts.f_bfree), UInt64(facts.f_ffree)))
    }
  }

  func disk(of mount: Mount) -> Disk? {
    // btrfs has a number of its own.
    disks.first { $0.device == mount.device } ?? disks.first { "/dev/" + $0.name == mount.source }
  }

  /// A partition is as busy as its disk.
  func isBusy(_ disk: Disk?) -> Bool {
    guard let disk else { return false }
    return disk.isBusy
      || disks.contains { $0.isBusy && DiskName.isPartition(disk.name, of: $0.name) }
  }

  /// The file systems and the devices, with what has happened to each since `start`.
  func volumes(since start: Survey) -> [Volume] {
    let mounted = mounts.fileSystems
    let fileSystems = mounted.compactMap { mount -> Volume? in
      let earlier = start.mounts.mounts.first { $0.device == mount.device }
      // An error may have made it read-only.
      guard !mount.isReadOnly || earlier?.isReadOnly == false else { return nil }
      var volume = volume(.fileSystem, disk(of: mount), path: mount.point, since: start)
      let before = start.room.first { $0.device == mount.device }
      let after = room.first { $0.device == mount.device }
      if before == nil || after == nil || before?.blocks != after?.blocks
        || before?.inodes != after?.inodes
      {
        volume.link = .touched
      }
      return volume
    }
    let devices = disks.map { disk in
      var volume = volume(.device, disk, path: "/dev/" + disk.name, since: start)
      let parts = fileSystems.filter { DiskName.isPartition($0.name, of: disk.name) }
      volume.received = volume.received.map { max(0, $0 - parts.received) }
      let isMounted = fileSystems.contains { $0.name == disk.name }
      if volume.received != 0 && !isMounted { volume.link = .touched }
      return volume
    }
    return fileSystems + devices
  }

  private func volume(_ kind: Volume.Kind, _ disk: Disk?, path: String, since start: Survey)
    -> Volume
  {
    guard let disk else { return Volume(kind, name: path, path: path, received: nil) }
    let earlier = start.disks.first { $0.name == disk.name }
    // A partition counts from 0 again when the table has been read anew.
    let before = earlier.flatMap { $0.written <= disk.written ? $0.written : nil } ?? 0
    return Volume(
      kind, name: disk.name, path: path, received: disk.written - before, isBusy: isBusy(disk),
      hasStranger: start.isBusy(earlier) && isBusy(disk))
  }
}
