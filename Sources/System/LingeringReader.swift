import CSystem

/// Waits for input in a process that stays behind only so that the writer of a FIFO gets no SIGPIPE.
///
/// When systemd stops a service, it ends all processes in that service's control group. This process
/// works for the writer, though. So it then joins the writer's group, and ends with the writer.
package final class LingeringReader: Watcher {
  private static let initProcess: Int32 = 1
  private static var hierarchies: String { "/sys/fs/cgroup" }

  private let source: File
  private let signals = try? Signals(catching: [SIGTERM])
  /// The text of /proc/self/cgroup in each service that has been stopped.
  private var formerGroups: [String] = []
  private var mustEnd = false

  package init(of source: File) {
    self.source = source
    if signals == nil { Signals.unblock([SIGTERM]) }
  }

  /// Waits until the source is ready or the time is up. Returns false if this process must end.
  package func wait(atMost timeout: Seconds) -> Bool {
    var turn = Turn()
    turn.run([self], limit: turn.now + timeout)
    return !mustEnd
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(source)
    turn.watch(signals?.file)
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(signals?.file), let sender = signals?.next()?.sender else { return }
    // A user's own service manager is not the first process, but it has adopted this one.
    let isServiceManager = sender == LingeringReader.initProcess || sender == getppid()
    mustEnd = !(isServiceManager && joinWriter())
  }

  /// Returns whether this process has moved to a writer that runs in another service.
  private func joinWriter() -> Bool {
    guard let path = OpenFile(process: getpid(), descriptor: source.descriptor)?.path else {
      return false
    }
    formerGroups.append(LingeringReader.groups(of: getpid()))
    for file in OpenFile.all(of: Processes.all) where file.isWritable && file.path == path {
      let groups = LingeringReader.groups(of: file.process)
      guard !formerGroups.contains(groups) else { continue }
      for line in groups.fields(separatedBy: "\n") { LingeringReader.join(line) }
      if !formerGroups.contains(LingeringReader.groups(of: getpid())) { return true }
    }
    return false
  }

  private static func groups(of process: Int32) -> String {
    Path.text(of: "/proc/\(process)/cgroup")
  }

  /// `line` is like `0::/system.slice/a.service`. On a system that still has control groups of version 1,
  /// it can also be like `1:name=systemd:/system.slice/a.service`.
  private static func join(_ line: String) {
    guard let (controllers, group) = line.cut(at: ":")?.after.cut(at: ":") else { return }
    var folder = hierarchies + "/" + (controllers.removing(prefix: "name=") ?? controllers)
    if controllers.isEmpty && Path.exists(folder + "unified") { folder += "unified" }
    try? File.open(folder + group + "/cgroup.procs", O_WRONLY).write(all: Array("\(getpid())".utf8))
  }
}
