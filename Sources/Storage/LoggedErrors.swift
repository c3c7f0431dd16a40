import CSystem
import System

/// What the kernel's log has told of write errors while one command ran, and where it cannot have told.
struct LoggedErrors {
  private static let mostDismissedNames = 256

  private let log: KernelLog
  private let start = monotonicTime()
  private var failing: [String] = []
  /// The words of the errors that runs inside the command have reported, which name their devices.
  private var dismissedNames: [String] = []
  private let mayUnmount: Bool
  /// ext4 logs its errors under a limit of its own, which no other disk uses up.
  private var ext4Disks: (atStart: [String], mountedSince: [String]) = ([], [])

  private var silence = LogSilence()
  private var lastRead: (time: Seconds, disks: [Disk])
  /// The disks that were written to while the log was silent, and those that were if it was at the start.
  private var writtenInSilence: [String] = []
  private var writtenEarly: [String] = []

  /// Returns nil if this user may not read the log.
  init?(_ survey: Survey, mayUnmount: Bool) {
    guard let log = KernelLog() else { return nil }
    self.log = log
    self.mayUnmount = mayUnmount
    ext4Disks.atStart = survey.mounts.mounts.filter { $0.type == "ext4" }.compactMap {
      survey.disk(of: $0)?.name
    }
    lastRead = (start, survey.disks)
  }

  /// `catchUp` must come when this is ready, or the kernel may overwrite what has not been read.
  var file: File { log.file }
  /// It must also come at this time, when the log speaks again.
  var nextRead: Seconds { silence.end > lastRead.time ? silence.end : .infinity }

  mutating func catchUp() {
    let isWhole = log.readRecords { record in
      if let name = KernelLog.failingDevice(in: record) { failing.add(name) }
      if let name = KernelLog.ext4Device(in: record) { ext4Disks.mountedSince.add(name) }
      if KernelLog.isLimited(record) { silence.noteError(at: monotonicTime()) }
    }
    if !isWhole { ext4Disks = ([], []) }
    guard mayUnmount else {
      // Otherwise `nextRead` would stay in the past after a silence.
      lastRead.time = monotonicTime()
      return
    }
    let now = (time: monotonicTime(), disks: Disk.readAll())
    for disk in now.disks
    where !lastRead.disks.contains(where: { $0.name == disk.name && $0.written == disk.written }) {
      if !isWhole || silence.end > lastRead.time { writtenInSilence.add(disk.name) }
      if lastRead.time < start + LogSilence.interval { writtenEarly.add(disk.name) }
    }
    lastRead = now
  }

  /// Forgets the errors so far of the devices that `report` names, because a run inside the command has
  /// reported them. The script may try again.
  mutating func dismiss(reportedIn report: String) {
    catchUp()
    let names = report.fields(separatedBy: "/ :,")
    failing.removeAll { names.hasPart(of: $0) }
    dismissedNames = Array((dismissedNames + names).suffix(LoggedErrors.mostDismissedNames))
  }

  func hasFailed(_ volume: Volume) -> Bool {
    failing.contains { [volume.name].hasPart(of: $0) }
  }

  /// Those of `all` written devices whose errors may have been erased, and were not logged either. `opened`
  /// are the devices that were written to directly, and so keep their errors unless they were mounted too.
  func unconfirmed(among all: [Volume], opened: [String], haveMountsChanged: Bool) -> [Volume] {
    let written = all.filter { !dismissedNames.hasPart(of: $0.name) }
    guard !written.isEmpty else { return [] }
    let failingBefore = KernelLog.devicesThatSilencedIt(at: start)
    let wasSilentAtStart = failingBefore != nil
    let unheard = writtenInSilence + (wasSilentAtStart ? writtenEarly : [])
    return written.filter { volume in
      guard unheard.contains(volume.name) else { return false }
      // A new partition table erases an error too.
      if failingBefore?.contains(where: { [volume.name].hasPart(of: $0) }) == true {
        return true
      }
      // One that was opened may have got another file system.
      let wasOpened = opened.contains(volume.path)
      let hasExt4 =
        ext4Disks.mountedSince.contains(volume.name)
        || (ext4Disks.atStart.contains(volume.name) && !wasOpened)
      return !written.hasPartition(of: volume) && !hasExt4 && (haveMountsChanged || !wasOpened)
    }
  }
}

extension [String] {
  /// Whether one of these names is that disk, or one of its partitions.
  fileprivate func hasPart(of disk: String) -> Bool {
    contains { $0 == disk || DiskName.isPartition($0, of: disk) }
  }

  fileprivate mutating func add(_ name: String) {
    if !contains(name) { append(name) }
  }
}
