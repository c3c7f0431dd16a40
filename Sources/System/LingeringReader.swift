import CSystem

/// Waits for input in a process that stays behind only so that the writer of a FIFO gets no SIGPIPE.
///
/// When systemd stops a service, it ends all processes in that service's control group. This process
/// works for the writer, though. So it then joins the writer's group, or else the topmost one.
package final class LingeringReader: Watcher {
  private static var hierarchies: String { "/sys/fs/cgroup" }

  private let source: File
  private let signals = try? Signals(catching: [SIGTERM])
  /// The lines of /proc/self/cgroup in each service that has been stopped.
  private var formerGroups: [[String]] = []
  private var awaited: File?
  /// Whether this process has got a SIGTERM that is meant for it.
  package private(set) var mustEnd = false

  package init(of source: File) {
    self.source = source
    if signals == nil { Signals.unblock([SIGTERM]) }
    // Once a service's main process has gone, systemd may have sent its signal already, and would wait.
    let mainProcess = environment("SYSTEMD_EXEC_PID").flatMap { Int32($0) }
    if mainProcess.map(Processes.exists) == false && leaveService() { _ = signals?.next() }
  }

  /// Waits until `file` is ready, the time is up or a signal comes.
  package func wait(for file: File?, atMost timeout: Seconds) {
    awaited = file
    var turn = Turn()
    turn.run([self], limit: turn.now + timeout)
    awaited = nil
  }

  package func prepare(_ turn: inout Turn) {
    turn.watch(awaited)
    turn.watch(signals?.file)
  }

  package func handle(_ turn: Turn) {
    guard turn.isReady(signals?.file), let sender = signals?.next()?.sender else { return }
    // Any other service manager has at least adopted this process.
    mustEnd = !((Boot.isServiceManager(sender) || sender == getppid()) && leaveService())
  }

  /// Returns whether this process has moved to a group that it has not been in before.
  private func leaveService() -> Bool {
    guard let path = OpenFile(process: getpid(), descriptor: source.descriptor)?.path else {
      return false
    }
    let own = LingeringReader.groups(of: getpid())
    formerGroups.append(own)
    let writers = OpenFile.all(of: Processes.all).filter { $0.isWritable && $0.path == path }
    let topmost = own.compactMap { $0.cut(at: "/").map { $0.before + "/" } }
    for groups in writers.map({ LingeringReader.groups(of: $0.process) }) + [topmost]
    where !formerGroups.contains(groups) {
      for line in groups { LingeringReader.join(line) }
      if !formerGroups.contains(LingeringReader.groups(of: getpid())) { return true }
    }
    return false
  }

  private static func groups(of process: Int32) -> [String] {
    Path.text(of: "/proc/\(process)/cgroup").fields(separatedBy: "\n")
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
