import CSystem

/// What /proc tells about other processes. Without /proc, every answer is empty or nil.
package enum Processes {
  package struct Facts {
    package let parent: Int32
    package let group: Int32
    package let session: Int32
    /// The device number of its controlling terminal, and the process group in the foreground there.
    package let terminal: UInt32
    package let foreground: Int32
    /// Whether it is a shell with job control, which ignores the signal for a write from the background.
    package let controlsJobs: Bool
    /// Whether the process has been forked and has started no program since, as a subshell has.
    package let isCopyOfParent: Bool
    /// This is up to a hundredth of a second too early.
    package let startedAt: Seconds
    /// This is nil unless the process has ended, and its parent has not collected it yet.
    let waitStatus: Int32?
  }

  /// Runs `body` while this process has another name for `ps`, `pkill` and `killall`.
  package static func underName(_ name: String, _ body: () -> Void) {
    var usual = [CChar](repeating: 0, count: 16)
    shim_get_own_name(&usual)
    shim_set_own_name(name)
    body()
    shim_set_own_name(usual)
  }

  /// The IDs of all processes.
  package static var all: [Int32] { Path.names(in: "/proc").compactMap { Int32($0) } }

  /// What the kernel says of `process`, or nil if there is no such process.
  package static func facts(of process: Int32) -> Facts? {
    // The file reads "ID (NAME) STATE PARENT GROUP SESSION …". The name may hold any character, so
    // the fields are counted from the last closing bracket.
    let afterName = Path.text(of: "/proc/\(process)/stat").fields(separatedBy: ")").last
    let fields = afterName?.fields(separatedBy: " ") ?? []
    guard fields.count > 19, let parent = Int32(fields[1]), let group = Int32(fields[2]),
      let session = Int32(fields[3]), let flags = UInt32(fields[6]), let ticks = Int64(fields[19])
    else { return nil }
    let ignoredSignals = fields.dropFirst(30).first.flatMap { UInt64($0) } ?? 0
    let forkedWithoutExec: UInt32 = 0x40
    let age = time(on: CLOCK_BOOTTIME) - Seconds(ticks) / Seconds(sysconf(Int32(_SC_CLK_TCK)))
    return Facts(
      parent: parent, group: group, session: session,
      terminal: UInt32(truncatingIfNeeded: Int64(fields[4]) ?? 0),
      foreground: Int32(fields[5]) ?? 0,
      controlsJobs: ignoredSignals & 1 << (SIGTTOU - 1) != 0,
      isCopyOfParent: flags & forkedWithoutExec != 0,
      startedAt: monotonicTime() - age,
      waitStatus: fields[0] == "Z" ? fields.dropFirst(49).first.flatMap { Int32($0) } : nil)
  }

  package static func parent(of process: Int32) -> Int32? { facts(of: process)?.parent }

  /// The parent of `process`, then its grandparent, and so on.
  package static func ancestors(of process: Int32, atMost limit: Int) -> [Int32] {
    var found: [Int32] = []
    while found.count < limit {
      guard let next = parent(of: found.last ?? process), next > 0 else { break }
      found.append(next)
    }
    return found
  }

  /// The words of the command line of `process`, without any empty ones.
  package static func arguments(of process: Int32) -> [String] {
    Path.text(of: "/proc/\(process)/cmdline").fields(separatedBy: "\0")
  }

  /// A descriptor that becomes readable when `process` ends. This needs Linux 5.3, but no /proc.
  package static func open(_ process: Int32) throws(Errno) -> File {
    File(owning: try systemCall { shim_open_process(process) })
  }

  /// Whether there is such a process. This needs no /proc either.
  package static func exists(_ process: Int32) -> Bool {
    kill(process, 0) == 0 || Errno.last.code != ESRCH
  }

  /// Whether any process is left in this process group.
  package static func groupExists(_ group: Int32) -> Bool { exists(-group) }

  /// The process group of `process`, or nil if that has gone or is out of sight.
  package static func group(of process: Int32) -> Int32? {
    let group = process > 0 ? getpgid(process) : 0
    return group > 1 ? group : nil
  }
}
