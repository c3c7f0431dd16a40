import CSystem
import System

/// Gathers the evidence of where one command writes.
///
/// It is made before the command starts, and is then asked for a `sample` now and then. When the command
/// has succeeded, `conclude` comes once, and `evidence` before each round of flushing.
package final class WriteTracker {
  /// The search for open files takes at most this share of the time.
  private static let searchBudget = 0.03
  /// FAT keeps times in steps of this length.
  private static let coarsestFileTime: Seconds = 2

  /// The bytes that vitrine has passed on to its own stdout.
  package var relayed: Int64 = 0
  /// The large file or the device that is being written, if there is one.
  package private(set) var stream: OpenFile?
  /// Whether no disk of the command's had anything to do at the last look.
  package private(set) var isDiskIdle = true
  /// When the command's processes were last seen to change, or to write to anything.
  package private(set) var lastActivity = monotonicTime()

  let start: Survey
  let dirtyBefore = dirtyBytes()
  let output: StoredOutput?
  let relaysOutput: Bool
  var log: LoggedErrors?
  /// This signals a change of the mounts, and is nil if the command cannot unmount anything.
  let mountChanges: File?
  var targets: Targets
  var family = Family()
  var named: NamedFiles
  var deviceWatch: DeviceWatch?
  var changeWatch: ChangeWatch?
  var source: WriteEstimate.Source?
  /// The folders that have been open since before the command started, by their mount points. The
  /// kernel tells them of each later write error, even if another program has been told first.
  package var heldFolders: [Flusher.Held] = []
  /// This is nil if the kernel's log tells of errors.
  package let fileErrors: FileErrors?
  /// The files in /dev that the command has been seen to write to.
  private(set) var ownFilesInDev: [String] = []
  /// The most bytes that have been seen to need storing. A process that is exiting does not tell.
  private(set) var bytesToStore: Int64 = 0
  var strangersFiles: [OpenFile]?

  let startTime = monotonicTime()
  private let writtenBefore = Written.byFinishedChildren
  private var members: [Int32] = []
  private var lastCount: Written?
  private var open: [OpenFile] = []
  private var nextSearch: Seconds = 0

  /// `paths` are further files that the command is known to use.
  package init(arguments: [String], paths: [String], relaysOutput: Bool) {
    let mounts = MountTable.read()
    var survey = Survey(mounts: mounts, disks: Disk.readAll())
    survey.measureRoom()
    start = survey
    targets = Targets(mounts)
    output = StoredOutput(targets)
    self.relaysOutput = relaysOutput
    let ownOutput = relaysOutput ? nil : output?.path
    named = NamedFiles(arguments + paths, alsoWatching: ownOutput, mounts)
    deviceWatch = DeviceWatch(mounts)
    if !named.text.namesAllTargets { changeWatch = ChangeWatch(survey) }
    mountChanges =
      named.text.leavesMountsAlone ? nil : try? File.open("/proc/self/mountinfo", O_RDONLY)
    log = LoggedErrors(survey, mayUnmount: mountChanges != nil)
    fileErrors = log == nil ? FileErrors(on: survey) : nil
    guard log == nil else { return }
    // The root and the folder of the program that waits for us cannot be unmounted anyway.
    let callersFolder = try? Path.target(ofLink: "/proc/\(getppid())/cwd")
    let kept =
      ["/", callersFolder ?? "/"]
      + (named.text.leavesMountsAlone ? named.folders + [Path.absolute(".")] : [])
    for mount in kept.compactMap(mounts.mount(holding:))
    where mount.kind == .stored && mounts.isSafe(mount.point) {
      guard !heldFolders.contains(where: { $0.path == mount.point }) else { continue }
      if let file = try? File.open(mount.point, O_RDONLY | O_DIRECTORY) {
        heldFolders.append(Flusher.Held(path: mount.point, file: file))
      }
    }
  }

  package func begin(command: Int32) { family.root = command }

  /// The kernel's log is read as it grows, even while the command is idle.
  package func prepare(_ turn: inout Turn) {
    turn.watch(log?.file)
    turn.wake(at: log?.nextRead ?? .infinity)
  }

  package func handle(_ turn: Turn) {
    if turn.isReady(log?.file) || turn.now >= log?.nextRead ?? .infinity { log?.catchUp() }
  }

  /// What the command and the children that it has waited for have written, once it has ended.
  var writtenByFinished: Written? {
    writtenBefore.flatMap { Written.byFinishedChildren?.adding($0, times: -1) }
  }

  /// What vitrine has written to storage for the command.
  var relayedToStorage: Int64 { output?.place == nil ? 0 : relayed }

  func volumes(in survey: Survey) -> [Volume] {
    targets.volumes(
      in: survey, since: start, closed: deviceWatch?.devices ?? [], suspicion: suspicion)
  }

  private func suspicion(of mount: Mount) -> Volume.Suspicion {
    if let isSuspect = changeWatch?.isSuspect(mount.device) {
      return isSuspect ? .likely : .unlikely
    }
    let holdsNamedFolder = named.folders.contains {
      targets.mounts.mount(holding: $0)?.device == mount.device
    }
    return named.text.namesAllTargets && !holdsNamedFolder ? .unlikely : .possible
  }

  /// Looks how far the data has come. Returns nil while none is known to go to a device that counts it.
  /// `flushing` are further volumes that have turned out to be the command's.
  package func sample(at now: Seconds, isOver: Bool, flushing: [Volume] = []) -> WriteEstimate
    .Sample?
  {
    deviceWatch?.catchUp()
    log?.catchUp()
    let before = family
    let isCountWhole = count(at: now, isOver: isOver)
    if isOver && changeWatch != nil { _ = family.findMembers() }
    changeWatch?.catchUp { [family] in before.isStranger($0) || family.isStranger($0) }
    guard bytesToStore > 0 || !isCountWhole else { return nil }
    let isSearchDue = now >= nextSearch && (lastActivity == now || !open.isEmpty)
    if isOver ? !open.isEmpty : isSearchDue { search(at: now) }

    let closed = deviceWatch?.devices ?? []
    let hasFoundAny = !targets.own.isEmpty || !flushing.isEmpty
    guard bytesToStore >= WriteEstimate.leastWritten || (!isCountWhole && hasFoundAny) else {
      return nil
    }
    let counted = volumes(in: Survey(mounts: targets.mounts, disks: Disk.readAll())).filter {
      volume in
      // A tool that has filled the cache between two looks is now waiting in `close`.
      guard hasFoundAny else { return closed.contains(volume.path) && !volume.hasStranger }
      return volume.link == .own || flushing.contains { $0.isSame(as: volume) }
    }
    guard counted.contains(where: { $0.received != nil }) else { return nil }
    var written = bytesToStore
    if !isCountWhole {
      written = max(written, counted.received + max(0, (dirtyBytes() ?? 0) - (dirtyBefore ?? 0)))
    }
    var sample = WriteEstimate.Sample(
      time: now, written: written, stored: counted.received, source: source)
    isDiskIdle = !counted.contains { $0.isBusy }
    sample.isStreaming = stream != nil || !isDiskIdle || counted.contains { $0.kind == .device }
    sample.isOver = isOver
    return sample
  }

  /// Brings `bytesToStore` up to date, and returns whether every process has told its part.
  private func count(at now: Seconds, isOver: Bool) -> Bool {
    let earlier = members
    members = isOver ? [] : family.findMembers()
    let counts = writtenBefore == nil ? [] : members.map { Written(path: "/proc/\($0)/io") }
    let sum = counts.reduce(writtenByFinished) { $0?.adding($1 ?? Written()) }
    let isWhole = sum != nil && !counts.contains(nil)
    let bytes = (sum?.kept ?? 0) + relayedToStorage
    // Where the kernel does not count, the machine's dirty data is the only sign of work.
    let sign = sum ?? Written(dirtied: dirtyBytes() ?? 0)
    if members != earlier || sign != lastCount || bytes > bytesToStore { lastActivity = now }
    lastCount = sign
    bytesToStore = isWhole ? bytes : max(bytesToStore, bytes)
    return isWhole
  }

  /// Looks at what the command has open, and at what it has named.
  private func search(at now: Seconds) {
    targets.mounts = MountTable.read()
    open = OpenFile.all(of: members)
    var writers = open.filter { $0.isWritable && $0.descriptor != STDERR_FILENO }
    if relayedToStorage >= WriteEstimate.leastWritten, !members.isEmpty,
      let stdout = OpenFile(process: getpid(), descriptor: STDOUT_FILENO)
    {
      writers.append(stdout)
    }
    stream = nil
    for file in writers { noteWriter(file, at: now) }
    claimNamed(changed: named.changed(targets.mounts))
    if bytesToStore >= WriteEstimate.leastWritten || writtenBefore == nil {
      source = named.source(open, targets.mounts, start.disks)
    }
    nextSearch = now + (monotonicTime() - now) / WriteTracker.searchBudget
  }

  private func noteWriter(_ file: OpenFile, at now: Seconds) {
    if file.path.starts(withText: "/dev/") && !ownFilesInDev.contains(file.path) {
      ownFilesInDev.append(file.path)
    }
    guard let place = targets.place(of: file.path, onMount: file.mountID) else { return }
    if case .device(_, let node) = place {
      targets.claim(place)
      if node == file.path { stream = file }
      return
    }
    // A log that the script has inherited is open, but need not have been written to.
    guard let status = FileStatus(path: file.link), status.size > 0,
      status.age < now - startTime + WriteTracker.coarsestFileTime
    else { return }
    targets.claim(place)
    if status.size >= WriteEstimate.leastWritten && file.position >= stream?.position ?? 0 {
      stream = file
    }
  }

  /// Claims what the command has named and written to, and its stdout.
  func claimNamed(changed: [String]) {
    for path in changed {
      // Writing to a device does not change its node.
      if case .device = targets.place(of: path) { continue }
      targets.claim(targets.place(of: path))
    }
    let isBlind = deviceWatch?.hasMissedSome != false
    for path in named.paths(targets.mounts) {
      guard let place = targets.place(of: path), case .device(_, let node) = place else { continue }
      let isServedByFUSE = node != path
      let isWatched = !isBlind && node.starts(withText: "/dev/")
      let wasClosed = deviceWatch?.devices.contains(node) == true
      if wasClosed || isServedByFUSE || (!isWatched && bytesToStore > 0) { targets.claim(place) }
    }
    // A small log is flushed by itself, without the rest of its file system.
    var least = WriteEstimate.leastWritten
    if case .device = output?.place { least = 1 }
    let isWrittenDirectly = !relaysOutput && output?.file != nil
    if (isWrittenDirectly ? bytesToStore : relayed) >= least { targets.claim(output?.place) }
  }

  /// Returns a file that becomes ready when the command may have begun to write, so that nothing need
  /// look until then. Returns nil if that would go unnoticed.
  package func doorbell() -> FileEvents? {
    search(at: monotonicTime())
    guard stream == nil, isDiskIdle, let events = FileEvents() else { return nil }
    for file in open where file.isWritable && targets.place(of: file.path) != nil {
      if file.descriptor != STDERR_FILENO { _ = events.watch(file.link, for: UInt32(IN_MODIFY)) }
    }
    for path in named.paths(targets.mounts) where targets.mounts.isSafe(path) {
      switch FileStatus(path: path)?.kind {
      case .blockDevice, .regular: _ = events.watch(path, for: UInt32(IN_OPEN | IN_MODIFY))
      case .folder: _ = events.watch(path, for: UInt32(IN_CREATE))
      case nil where path.contains(text: ".") || Path.folder(of: path) != Path.absolute("."):
        _ = events.watch(Path.folder(of: path), for: UInt32(IN_CREATE))
      default: break
      }
    }
    return events
  }
}
