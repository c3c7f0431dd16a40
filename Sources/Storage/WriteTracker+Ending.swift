import CSystem
import System

// These methods give the evidence once the command has succeeded.
extension WriteTracker {
  /// A disk counts as busy only if it still is after this time.
  private static var busyPatience: Seconds { 0.03 }
  /// Programs such as mdev keep smaller files of their own in /dev.
  private static var smallestImage: Int64 { 512 }

  /// Our stdout, if it must be flushed through its descriptor.
  package var heldOutput: File? { output?.file }

  /// The descriptors whose last closing is best left to another process.
  package func giveUpWatches() -> [File] {
    [deviceWatch?.end(), changeWatch?.end()].compactMap { $0 }
  }

  /// Takes in how things stand at the command's end. Returns the files to flush one by one, or throws
  /// if the command has left its data where a device or a mounted disk belongs.
  package func conclude() throws(Failure) -> [Flusher.Target] {
    targets.mounts = MountTable.read()
    _ = sample(at: monotonicTime(), isOver: true)
    var files = named.changed(targets.mounts)
    // A stranger's log that the command has only read has changed too.
    if writtenByFinished?.dirtied == 0 && !files.isEmpty {
      files.removeAll { path in filesOfStrangers.contains { $0.path == path } }
    }
    claimNamed(changed: files)
    if source == nil && bytesToStore >= WriteEstimate.leastWritten {
      source = named.source([], targets.mounts, start.disks)
    }
    let hasOutput = relaysOutput ? relayed > 0 : heldOutput != nil && bytesToStore > 0
    if let output, hasOutput { files.append(output.path) }
    if let path = mistakenDevice(among: files) {
      throw Failure("\(path) is not a device, so the data has gone into a plain file")
    }
    // The kernel's time stamps can be a few milliseconds too early.
    let duration = monotonicTime() - startTime + 0.02
    if let path = Misplaced.first(among: files, within: duration, targets.mounts) {
      throw Failure("no disk is mounted at \(path), so the data has gone into memory")
    }
    return files.compactMap { path in
      if path == output?.path && heldOutput != nil { return .output(path) }
      guard targets.place(of: path) != nil, FileStatus(path: path)?.kind == .regular else {
        return nil
      }
      return .file(path)
    }
  }

  private func mistakenDevice(among known: [String]) -> String? {
    if let path = (known + ownFilesInDev).first(where: DeviceWatch.isMistakenDevice) { return path }
    return deviceWatch?.plainFiles.first { path in
      guard DeviceWatch.isMistakenDevice(path), let status = FileStatus(path: path),
        status.size >= WriteTracker.smallestImage
      else { return false }
      // The command cannot have made a file that holds more than it has written to memory.
      let toMemory = writtenByFinished.map { $0.handedOver - relayed - $0.dirtied } ?? .max
      return toMemory >= min(status.size, status.allocated) / 2
        && !filesOfStrangers.contains { $0.path == path }
    }
  }

  /// What other programs have open for writing. Finding that takes a while on a large system.
  private var filesOfStrangers: [OpenFile] {
    if let strangersFiles { return strangersFiles }
    _ = family.findMembers()
    let found = OpenFile.all(of: family.strangers).filter { $0.isWritable }
    strangersFiles = found
    return found
  }

  package func evidence() -> FlushPlan.Evidence {
    targets.mounts = MountTable.read()
    var survey = Survey(mounts: targets.mounts, disks: Disk.readAll())
    if volumes(in: survey).contains(where: { $0.isBusy && $0.link != .own }) {
      sleep(for: WriteTracker.busyPatience)
      survey = Survey(mounts: targets.mounts, disks: Disk.readAll())
    }
    survey.measureRoom()
    // What has only gone into our pipe is counted once it has been passed on to storage.
    let stored = relayedToStorage >= WriteEstimate.leastWritten ? relayedToStorage : 0
    let written = writtenByFinished?.adding(Written(dirtied: stored, handedOver: stored - relayed))
    var evidence = FlushPlan.Evidence(
      volumes: volumes(in: survey), written: written, dirty: dirtyBytes(), dirtyBefore: dirtyBefore)
    guard evidence.mayHaveWritten, evidence.volumes.contains(where: { $0.link == .touched }) else {
      return evidence
    }
    for file in filesOfStrangers {
      guard let place = targets.place(of: file.path, onMount: file.mountID),
        let held = targets.volume(at: place, in: survey)
      else { continue }
      for index in evidence.volumes.indices {
        let name = evidence.volumes[index].name
        let isItsDisk = held.kind == .device && DiskName.isPartition(held.name, of: name)
        if name == held.name || isItsDisk { evidence.volumes[index].hasStranger = true }
      }
    }
    return evidence
  }

  /// Takes the message of a run inside the command, which has reported a write error itself.
  package func dismissErrors(reportedIn report: String) { log?.dismiss(reportedIn: report) }

  package var canReadLog: Bool { log != nil }

  /// Those of `volumes` that may have failed without a trace. Call `failingInLog` first.
  package func unconfirmed(among volumes: [Volume]) -> [Volume] {
    guard let mountChanges else { return [] }
    let written = volumes.filter { $0.kind == .device && $0.received != 0 && $0.link != .none }
    let opened = deviceWatch?.devices ?? []
    let haveMountsChanged = mountChanges.wait(for: .change, atMost: 0)
    if let log {
      return log.unconfirmed(among: written, opened: opened, haveMountsChanged: haveMountsChanged)
    }
    return written.filter { volume in
      haveMountsChanged && !opened.contains(volume.path)
        && !written.hasPartition(of: volume)
    }
  }

  /// Those of `volumes` of whose write errors the kernel's log has told.
  package func failingInLog(among volumes: [Volume]) -> [Volume] {
    log?.catchUp()
    // A disk that was pulled out is no longer listed.
    let survey = Survey(mounts: targets.mounts, disks: start.disks)
    let gone = targets.own.compactMap { targets.volume(at: $0, in: survey) }.filter { found in
      !volumes.contains { $0.isSame(as: found) }
    }.map { Volume($0.kind, name: $0.name, path: $0.path, link: .own) }
    return (volumes + gone).filter { log?.hasFailed($0) == true }
  }
}
