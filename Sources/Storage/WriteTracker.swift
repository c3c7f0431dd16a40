import CSystem
import System

/// Gathers the evidence of where one command writes, from before its start until after its end.
package final class WriteTracker {
  /// Where a file lives.
  private enum Place: Equatable {
    case device(DeviceNumber, path: String)
    case fileSystem(DeviceNumber)
    /// A file on a mount that the table does not list, as in a chroot.
    case unlisted(path: String)
  }

  /// The search for open files takes at most this share of the time.
  private static let searchBudget = 0.03
  /// A disk counts as busy only if it still is after this time.
  private static let busyPatience: Seconds = 0.03

  /// The bytes that vitrine has passed on to its own stdout.
  package var relayed: Int64 = 0
  private let start: Survey
  private var mounts: MountTable
  private var family: Family
  private var named: NamedFiles
  private var deviceWatch: DeviceWatch?
  private let log = KernelLog()
  private let writtenBefore = Written.byFinishedChildren
  private let dirtyBefore = dirtyBytes()
  /// Our stdout, if that is a file or a block device.
  private let output: (path: String, place: Place)?
  private let relaysOutput: Bool
  /// The last to close a device waits for its data, which must not be the process that draws.
  package private(set) var outputDevice: File?
  private var own: [Place] = []
  /// The files in /dev that the command has been seen to write to.
  private var ownFilesInDev: [String] = []
  private var failingInLog: [String] = []
  private var strangersFiles: [OpenFile]?
  private var open: [OpenFile] = []
  private var source: WriteEstimate.Source?
  private var nextSearch: Seconds = 0
  /// The most that has been seen written. A process that is exiting does not tell.
  private var written: Int64 = 0
  /// The large file or the device that is being written, if there is one.
  package private(set) var stream: OpenFile?

  /// This must come before the command starts. `paths` are files that it is known to use.
  package init(arguments: [String], paths: [String], relaysOutput: Bool) {
    mounts = MountTable.read()
    var survey = Survey(mounts: mounts, disks: Disk.readAll())
    survey.measureRoom()
    start = survey
    family = Family()
    named = NamedFiles(CommandWords(arguments + paths), mounts)
    deviceWatch = DeviceWatch(mounts)
    self.relaysOutput = relaysOutput
    let path = OpenFile(process: getpid(), descriptor: STDOUT_FILENO)?.path ?? ""
    let status = mounts.isSafe(path) ? File.standardOutput.status : nil
    if let status, status.kind == .blockDevice {
      output = (path, .device(status.represented, path: path))
      outputDevice = try? File.standardOutput.duplicate()
    } else if status?.kind == .regular, !path.isEmpty {
      output = (
        path, mounts.mount(holding: path).map { .fileSystem($0.device) } ?? .unlisted(path: path)
      )
    } else {
      output = nil
    }
  }

  package func begin(command: Int32) { family.root = command }

  /// The descriptor whose last closing is best left to another process.
  package func giveUpDeviceWatch() -> File? { deviceWatch?.end() }

  // MARK: Where files live

  private func place(of path: String, onMount id: Int? = nil) -> Place? {
    let mount = mounts.mounts.first { $0.id == id } ?? mounts.mount(holding: path)
    if let mount, mount.kind == .servedFromDevice { return place(of: mount.source) }
    guard mounts.isSafe(path) else { return nil }
    if id == nil || mount?.kind == .inMemory || path.starts(withText: "/dev/"),
      let status = FileStatus(path: path), status.kind != .regular, status.kind != .folder
    {
      return status.kind == .blockDevice ? .device(status.represented, path: path) : nil
    }
    guard let mount else { return .unlisted(path: path) }
    return mount.kind == .stored ? .fileSystem(mount.device) : nil
  }

  private func claim(_ place: Place?) {
    if let place, !own.contains(place) { own.append(place) }
  }

  /// The volume for a place, as far as `survey` can name it.
  private func volume(at place: Place, in survey: Survey) -> Volume? {
    switch place {
    case .device(let number, let path):
      let name = survey.disks.first { $0.device == number }?.name ?? Path.name(of: path)
      return Volume(.device, name: name, path: path, received: nil)
    case .unlisted(let path): return Volume(.fileSystem, name: path, path: path, received: nil)
    case .fileSystem(let number):
      if let mount = survey.mounts.fileSystems.first(where: { $0.device == number }) {
        let name = survey.disk(of: mount)?.name ?? mount.point
        return Volume(.fileSystem, name: name, path: mount.point, received: nil)
      }
      // It has been unmounted since.
      let disk = survey.disks.first { $0.device == number }
      return disk.map { Volume(.device, name: $0.name, path: "/dev/" + $0.name, received: nil) }
    }
  }

  private func volumes(in survey: Survey) -> [Volume] {
    var volumes = survey.volumes(since: start)
    func mark(_ place: Place?, as link: Volume.Link) {
      guard var found = place.flatMap({ volume(at: $0, in: survey) }) else { return }
      let index = volumes.firstIndex { $0.isSame(as: found) }
      guard index.map({ volumes[$0].link }) != .own else { return }
      if let index {
        found.received = volumes[index].received
        found.isBusy = volumes[index].isBusy
        found.hasStranger = volumes[index].hasStranger
      }
      found.link = link
      if let index { volumes[index] = found } else { volumes.append(found) }
    }
    for path in deviceWatch?.devices ?? [] { mark(place(of: path), as: .touched) }
    for place in own { mark(place, as: .own) }
    return volumes
  }

  /// Claims what the command line names and the command has written to.
  private func claimNamed(_ changed: [String]) {
    for path in changed {
      if case .device = place(of: path) { continue }
      claim(place(of: path))
    }
    let isBlind = deviceWatch?.hasMissedSome != false
    let closed = deviceWatch?.devices ?? []
    for path in named.paths(mounts) {
      guard let place = place(of: path), case .device(_, let node) = place else { continue }
      // A FUSE server holds its device open, and a node elsewhere is not watched.
      let isWatched = !isBlind && node == path && node.starts(withText: "/dev/")
      if closed.contains(node) || (!isWatched && (written > 0 || node != path)) { claim(place) }
    }
    if let output, relaysOutput ? relayed >= WriteEstimate.leastWritten : written > 0 {
      claim(output.place)
    }
    if outputDevice != nil && relayed > 0 { claim(output?.place) }
  }

  // MARK: While the command runs

  /// Looks how far the data has come. Returns nil while none is known to go to a device that counts it.
  package func sample(at now: Seconds, isOver: Bool, flushing: [Volume] = [])
    -> WriteEstimate.Sample?
  {
    deviceWatch?.catchUp()
    let members = isOver ? [] : family.findMembers()
    let counts = writtenBefore == nil ? [] : members.map { Written(path: "/proc/\($0)/io") }
    let counted = counts.reduce(writtenByFinished) { $0?.adding($1 ?? Written()) }
    let isCountWhole = counted != nil && !counts.contains(nil)
    let ours = (counted?.kept ?? 0) + (output == nil || !isOutputStored ? 0 : relayed)
    let hasGrown = ours > written
    written = isCountWhole ? ours : max(written, ours)
    guard written > 0 || !isCountWhole else { return nil }

    if (hasGrown || !isCountWhole || !open.isEmpty) && now >= nextSearch || isOver && !open.isEmpty
    {
      search(members, at: now)
    }
    guard written >= WriteEstimate.leastWritten || (!isCountWhole && !own.isEmpty) else {
      return nil
    }
    let targets = volumes(in: Survey(mounts: mounts, disks: Disk.readAll())).filter { volume in
      volume.link == .own || flushing.contains { $0.isSame(as: volume) }
    }
    guard targets.contains(where: { $0.received != nil }) else { return nil }
    var total = written
    if !isCountWhole {
      total = max(total, targets.received + max(0, (dirtyBytes() ?? 0) - (dirtyBefore ?? 0)))
    }
    var sample = WriteEstimate.Sample(
      time: now, written: total, stored: targets.received, source: source)
    sample.isStreaming = stream != nil || targets.contains { $0.isBusy || $0.kind == .device }
    sample.isOver = isOver
    isDiskIdle = !targets.contains { $0.isBusy }
    return sample
  }

  /// Whether no disk of the command's had anything to do at the last look.
  package private(set) var isDiskIdle = false

  private var isOutputStored: Bool {
    guard case .fileSystem(let device) = output?.place else { return true }
    return mounts.mounts.contains { $0.device == device && $0.kind == .stored }
  }

  private var writtenByFinished: Written? {
    writtenBefore.flatMap { Written.byFinishedChildren?.adding($0, times: -1) }
  }

  private func search(_ members: [Int32], at now: Seconds) {
    mounts = MountTable.read()
    open = OpenFile.all(of: members)
    var writers = open.filter { $0.isWritable && $0.descriptor != STDERR_FILENO }
    if relayed > 0, !members.isEmpty, output != nil,
      let stdout = OpenFile(process: getpid(), descriptor: STDOUT_FILENO)
    {
      writers.append(stdout)
    }
    stream = nil
    for file in writers {
      if file.path.starts(withText: "/dev/") && !ownFilesInDev.contains(file.path) {
        ownFilesInDev.append(file.path)
      }
      guard let place = place(of: file.path, onMount: file.mountID) else { continue }
      let length = max(file.position, FileStatus(path: file.path)?.size ?? 0)
      // A log that the script has inherited is open, but need not be written to.
      if length > 0 && (file.process != getpid() || relayed >= WriteEstimate.leastWritten) {
        claim(place)
      }
      if length >= WriteEstimate.leastWritten && file.position >= stream?.position ?? 0 {
        stream = file
      }
    }
    claimNamed(named.changed(mounts))
    if written >= WriteEstimate.leastWritten || writtenBefore == nil {
      source = named.source(open, mounts, start.disks)
    }
    nextSearch = now + (monotonicTime() - now) / WriteTracker.searchBudget
  }

  // MARK: When the command has succeeded

  /// The named files that have changed. A stranger's log that the command has only read is not one.
  private func changedFiles() -> [String] {
    let changed = named.changed(mounts)
    guard writtenByFinished?.dirtied == 0 && !changed.isEmpty else { return changed }
    return changed.filter { path in !filesOfStrangers.contains { $0.path == path } }
  }

  /// What other programs have open for writing. Finding that takes a while on a large system.
  private var filesOfStrangers: [OpenFile] {
    if let strangersFiles { return strangersFiles }
    _ = family.findMembers()
    let found = OpenFile.all(of: family.strangers).filter { $0.isWritable }
    strangersFiles = found
    return found
  }

  /// Takes in how things stand at the command's end, and returns the plain files that it is known to
  /// have written.
  package func conclude() -> [String] {
    mounts = MountTable.read()
    _ = sample(at: monotonicTime(), isOver: true)
    let changed = changedFiles()
    claimNamed(changed)
    if source == nil && written >= WriteEstimate.leastWritten {
      source = named.source([], mounts, start.disks)
    }
    let hasOutput = relaysOutput ? relayed > 0 : writtenByFinished?.handedOver != 0
    let files = changed + (hasOutput ? output.map { [$0.path] } ?? [] : [])
    return files.filter { mounts.isSafe($0) && FileStatus(path: $0)?.kind == .regular }
  }

  /// The first plain file that the command has left where a device belongs. `files` is what `conclude`
  /// has returned.
  package func mistakenDevice(among files: [String]) -> String? {
    if let known = (files + ownFilesInDev).first(where: DeviceWatch.isMistakenDevice) {
      return known
    }
    return deviceWatch?.plainFiles.first { path in
      guard DeviceWatch.isMistakenDevice(path), let status = FileStatus(path: path) else {
        return false
      }
      // The command cannot have made a file that holds more than it has written.
      let handedOver = writtenByFinished.map { $0.handedOver - relayed } ?? .max
      return handedOver >= max(1, min(status.size, status.allocated) / 2)
        && !filesOfStrangers.contains { $0.path == path }
    }
  }

  /// Whether a file is on a volume that keeps it.
  package func isStored(_ path: String) -> Bool { place(of: path) != nil }

  package func evidence() -> FlushPlan.Evidence {
    mounts = MountTable.read()
    var survey = Survey(mounts: mounts, disks: Disk.readAll())
    if volumes(in: survey).contains(where: { $0.isBusy && $0.link != .own }) {
      sleep(for: WriteTracker.busyPatience)
      survey = Survey(mounts: mounts, disks: Disk.readAll())
    }
    survey.measureRoom()
    var written = writtenByFinished
    if isOutputStored && relayed >= WriteEstimate.leastWritten && output != nil {
      written = written?.adding(Written(dirtied: relayed, handedOver: relayed))
    }
    var evidence = FlushPlan.Evidence(
      volumes: volumes(in: survey), written: written, dirty: dirtyBytes(), dirtyBefore: dirtyBefore)
    guard evidence.mayHaveWritten, evidence.volumes.contains(where: { $0.link == .touched }) else {
      return evidence
    }
    for file in filesOfStrangers {
      guard let place = place(of: file.path, onMount: file.mountID),
        let held = volume(at: place, in: survey)
      else { continue }
      for index in evidence.volumes.indices {
        let name = evidence.volumes[index].name
        let isItsDisk = held.kind == .device && DiskName.isPartition(held.name, of: name)
        if name == held.name || isItsDisk { evidence.volumes[index].hasStranger = true }
      }
    }
    return evidence
  }

  /// Those of `volumes` of whose write errors the kernel's log has told.
  package func failingInLog(among volumes: [Volume]) -> [Volume] {
    failingInLog += log?.readFailingDevices() ?? []
    // A disk that was pulled out is no longer listed.
    let survey = Survey(mounts: mounts, disks: start.disks)
    let gone = own.compactMap { volume(at: $0, in: survey) }.filter { found in
      !volumes.contains { $0.isSame(as: found) }
    }.map { Volume($0.kind, name: $0.name, path: $0.path, link: .own) }
    return (volumes + gone).filter { volume in
      failingInLog.contains { $0 == volume.name || DiskName.isPartition(volume.name, of: $0) }
    }
  }
}
