import CSystem
import Model
import System

extension JobID {
  /// Picks an ID for a feeder. The kernel's random numbers may not be ready in early boot, so it is
  /// made of the time in nanoseconds and the process ID. Either alone could be another's too.
  package static func ofNewFeeder() -> JobID {
    let nanoseconds = Int64(exactly: (monotonicTime() * 1e9).rounded()) ?? 0
    let mixed = (nanoseconds ^ Int64(getpid()) << 38) & (1 << 60 - 1)
    return JobID(JobID.firstOfFeeders + mixed)
  }
}

extension Identity.Origin {
  /// The variable in which a run tells its command of itself, and of the runs around it.
  private static var variable: String { "VITRINE_RUNS" }

  private static var inheritedRuns: [JobID] {
    let listed = environment(variable)?.fields(separatedBy: ":") ?? []
    return listed.compactMap { Int64($0) }.suffix(Limits.ancestors).map { JobID($0) }
  }

  /// What has started this process. Looking for its script takes a moment, and matters only for a
  /// run and for an outcome.
  package static func ofThisProcess(findingScript: Bool = true) -> Identity.Origin {
    let script = findingScript ? Script.ofThisProcess() : nil
    // What is typed at a prompt or started as a service leads a group of its own.
    let group = Processes.group(of: script?.process ?? getpid())
    return Identity.Origin(
      runs: inheritedRuns, script: script, group: group == getpid() ? nil : group)
  }

  /// Tells all that this process starts from now on that they are inside the run `id`.
  package static func announce(run id: JobID) {
    setenv(variable, (inheritedRuns + [id]).map { String($0.number) }.joined(separator: ":"), 1)
  }
}

extension Script {
  /// The most subshells between a script and its command that are looked through.
  private static let mostSubshells = 16

  /// A shell's prompt and a service manager give each command a process group of its own. So a
  /// parent in our own group is a script.
  fileprivate static func ofThisProcess() -> Script? {
    var group = getpgrp()
    var process = getppid()
    guard process > 0, getpgid(process) == group else { return nil }
    if let caller = scriptBehind(wrapper: process) {
      process = caller
      group = getpgid(caller)
    }
    // The end of a subshell, as in `( vitrine run … ) &`, is not the end of its script.
    var facts = Processes.facts(of: process).flatMap { $0.group == group ? $0 : nil }
    for _ in 0..<mostSubshells {
      guard let subshell = facts, subshell.isCopyOfParent,
        let above = Processes.facts(of: subshell.parent), above.group == group,
        // A subshell that has outlived its script has got another parent.
        Processes.arguments(of: process) == Processes.arguments(of: subshell.parent)
      else { break }
      process = subshell.parent
      facts = above
    }
    var callers: [Int32] = []
    var next = facts?.parent
    while let caller = next, callers.count < Limits.ancestors,
      let above = Processes.facts(of: caller), above.session == facts?.session
    {
      callers.append(caller)
      next = above.parent
    }
    return Script(process: process, startedAt: facts?.startedAt, callers: callers)
  }

  /// The shell script that has started us through a program such as `timeout` or `flock`, if one has.
  private static func scriptBehind(wrapper: Int32) -> Int32? {
    let own = Processes.arguments(of: getpid()).dropFirst()
    var process = wrapper
    for _ in 0..<mostSubshells {
      guard !own.isEmpty, Processes.arguments(of: process).suffix(own.count) == own,
        let facts = Processes.facts(of: process), let above = Processes.facts(of: facts.parent),
        above.session == facts.session, !above.controlsJobs
      else { return nil }
      process = facts.parent
      let program = Path.name(of: Path.resolved("/proc/\(process)/exe") ?? "")
      if ["dash", "bash", "sh", "ash", "busybox", "busybox.nosuid"].contains(program) {
        return process
      }
    }
    return nil
  }
}
