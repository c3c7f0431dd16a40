import CSystem
import System

/// The places that a command is known to write to.
struct Targets {
  /// Where a file lives.
  enum Place: Equatable {
    case device(DeviceNumber, path: String)
    case fileSystem(DeviceNumber)
    /// A file on a mount that the table does not list, as in a chroot.
    case unlisted(path: String)
  }

  var mounts: MountTable
  private(set) var own: [Place] = []

  init(_ mounts: MountTable) { self.mounts = mounts }

  /// Returns nil for a file that is in memory, or on a mount that could hang. `id` is the mount that an
  /// open file is known to be on.
  func place(of path: String, onMount id: Int? = nil) -> Place? {
    let mount = mounts.mounts.first { $0.id == id } ?? mounts.mount(holding: path)
    if let mount, mount.kind == .servedFromDevice { return place(of: mount.source) }
    guard mounts.isSafe(path) else { return nil }
    let mayBeNode = id == nil || mount?.kind == .inMemory || path.starts(withText: "/dev/")
    if mayBeNode, let status = FileStatus(path: path), status.kind != .regular,
      status.kind != .folder
    {
      return status.kind == .blockDevice ? .device(status.represented, path: path) : nil
    }
    return fileSystem(of: path, mount)
  }

  func fileSystem(of path: String, _ mount: Mount?) -> Place? {
    guard let mount else { return .unlisted(path: path) }
    return mount.kind == .stored ? .fileSystem(mount.device) : nil
  }

  mutating func claim(_ place: Place?) {
    if let place, !own.contains(place) { own.append(place) }
  }

  /// The volume for a place, as far as `survey` can name it.
  func volume(at place: Place, in survey: Survey) -> Volume? {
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

  /// All volumes, each with its link to the command. `closed` are the devices that anyone has written.
  func volumes(
    in survey: Survey, since start: Survey, closed: [String], suspicion: (Mount) -> Volume.Suspicion
  ) -> [Volume] {
    var volumes = survey.volumes(since: start, suspicion: suspicion)
    func mark(_ place: Place?, as link: Volume.Link) {
      guard let found = place.flatMap({ volume(at: $0, in: survey) }) else { return }
      let index = volumes.firstIndex { $0.isSame(as: found) } ?? volumes.count
      if index == volumes.count { volumes.append(found) }
      volumes[index].path = found.path
      volumes[index].link = link
    }
    for path in closed { mark(place(of: path), as: .touched) }
    for place in own { mark(place, as: .own) }
    return volumes
  }
}

/// vitrine's stdout, if that is stored anywhere.
struct StoredOutput {
  let path: String
  let place: Targets.Place?
  /// This is held if the file is closed to us by its name. A device is always held, since the last to
  /// close one waits for its data, and that must not be the process that draws.
  let file: File?

  init?(_ targets: Targets) {
    let open = OpenFile(process: getpid(), descriptor: STDOUT_FILENO)
    path = open?.path ?? "/dev/stdout"
    guard targets.mounts.isSafe(path), let status = File.standardOutput.status else { return nil }
    let isDevice = status.kind == .blockDevice
    guard isDevice || status.kind == .regular else { return nil }
    place =
      isDevice
      ? .device(status.represented, path: path)
      : targets.fileSystem(of: path, targets.mounts.mount(holding: path))
    file = isDevice || access(path, R_OK) != 0 ? try? File.standardOutput.duplicate() : nil
  }
}
