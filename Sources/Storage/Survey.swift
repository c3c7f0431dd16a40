import CSystem
import System

/// The machine's disks and file systems at one moment.
struct Survey {
  let mounts: MountTable
  let disks: [Disk]
  /// The free bytes and inodes of the file systems that have been asked.
  private var room: [(device: DeviceNumber, bytes: Int64, inodes: UInt64)] = []
  private var unreachable: [DeviceNumber] = []

  init(mounts: MountTable, disks: [Disk]) {
    self.mounts = mounts
    self.disks = disks
  }

  /// FAT does not answer while one of its writers waits for the disk.
  func answersAtOnce(_ mount: Mount) -> Bool { mount.type == "ext4" || !isBusy(disk(of: mount)) }

  /// No busy disk is asked, since it may not answer.
  mutating func measureRoom() {
    for mount in mounts.fileSystems where !mount.isReadOnly {
      guard faccessat(AT_FDCWD, mount.point, R_OK, AT_EACCESS) == 0 else {
        unreachable.append(mount.device)
        continue
      }
      var facts = statfs()
      guard !isBusy(disk(of: mount)), statfs(mount.point, &facts) == 0 else { continue }
      let bytes = Int64(clamping: facts.f_bfree) &* Int64(facts.f_bsize)
      room.append((mount.device, bytes, UInt64(facts.f_ffree)))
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
  func volumes(since start: Survey, suspicion: (Mount) -> Volume.Suspicion) -> [Volume] {
    let mounted = mounts.fileSystems
    let fileSystems = mounted.compactMap { mount -> Volume? in
      let earlier = start.mounts.mounts.first { $0.device == mount.device }
      // An error may have made it read-only.
      guard !mount.isReadOnly || earlier?.isReadOnly == false else { return nil }
      // The command cannot write where we cannot go, unless it has gained rights. Its bytes are then
      // found to be missing.
      guard !unreachable.contains(mount.device) else { return nil }
      var volume = volume(.fileSystem, disk(of: mount), path: mount.point, since: start)
      volume.suspicion = suspicion(mount)
      volume.storesNamesQuickly = mount.type == "ext4" && !volume.isBusy
      let before = start.room.first { $0.device == mount.device }
      let after = room.first { $0.device == mount.device }
      guard let before, let after else {
        volume.link = .touched
        return volume
      }
      volume.growth = before.bytes &- after.bytes
      if before != after { volume.link = .touched }
      return volume
    }
    let devices = disks.map { disk in
      var volume = volume(.device, disk, path: "/dev/" + disk.name, since: start)
      let parts = fileSystems.filter { DiskName.isPartition($0.name, of: disk.name) }
      volume.received = volume.received.map { max(0, $0 - parts.received) }
      let isMounted =
        mounted.contains { !$0.isReadOnly && $0.device == disk.device }
        || fileSystems.contains { $0.name == disk.name }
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
