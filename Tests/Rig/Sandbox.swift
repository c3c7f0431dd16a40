import Foundation

/// A scratch folder, and scripts that run in it with the release binary on their PATH. They can
/// reach no listener, compositor or bus but the test's own.
public final class Sandbox: ScratchFolder {
  /// Shell functions that wait for a condition, so that no test has to sleep for a guessed time:
  ///
  /// - `await COMMAND` waits until the command succeeds.
  /// - `ends PID` waits until that process is gone.
  /// - `end_all SIGNAL` ends every vitrine, so it is for guests only. A renderer may follow its
  ///   supervisor before the signal reaches it, which `killall` would call a failure.
  /// - `rests PID...` waits until each process is blocked in `ppoll` (call 271) with no time limit.
  ///   It has then dealt with all that happened before, and will never wake by itself.
  /// - `asked TEXT` waits until a prompt with that question takes input.
  /// - `wakes PID` waits until that process has woken three more times.
  public static let functions = """
    await() { n=0; until "$@"; do n=$((n + 1)); [ $n -lt 2400 ] || { echo "never: $*" >&2; exit 99; }; sleep 0.05; done; }
    is_gone() { ! grep -qs '^State:.[^Z]' /proc/$1/status; }
    ends() { await is_gone $1; }
    end_all() { killall -$1 vitrine || :; await sh -c '! pidof vitrine'; }
    is_at_rest() { for each; do grep -q '^271 [^ ]* [^ ]* 0x0 ' /proc/$each/syscall || return; done; }
    can_trace() { [ $(id -u) = 0 ] || ! grep -qs '[1-3]' /proc/sys/kernel/yama/ptrace_scope; }
    rests() { can_trace || { echo "rests needs kernel.yama.ptrace_scope=0" >&2; exit 99; }; await is_at_rest "${@:?}"; }
    wake_ups() { awk '/^voluntary_ctxt/ { print $2 }' /proc/$1/status; }
    has_woken() { [ $(wake_ups $1) -ge $2 ]; }
    is_asked() { vitrine status 2>/dev/null | grep -qF "\\"text\\":\\"$1"; }
    asked() { await is_asked "$1"; }
    wakes() { await has_woken $1 $(($(wake_ups $1) + 3)); }

    """

  public var environment: [String: String] = [:]
  private var jobs: [Job] = []

  public override init() throws {
    try super.init()
    guard FileManager.default.isExecutableFile(atPath: Project.binary) else {
      throw RigError("\(Project.binary) is missing; run 'make release'")
    }
    chmod(path, 0o755)
    mkdir(path + "/.bin", 0o755)
    symlink(Project.binary, path + "/.bin/vitrine")
    environment = [
      "PATH": "\(path)/.bin:/usr/sbin:/usr/bin:/sbin:/bin", "SANDBOX": path, "HOME": path,
      "LC_ALL": "C.UTF-8",
      "PROJECT": Project.root, "VITRINE_FIFO": path + "/fifo", "XDG_RUNTIME_DIR": path + "/run",
      "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(path)/bus",
      "DBUS_SESSION_BUS_ADDRESS": "unix:path=\(path)/none",
    ]
  }

  deinit {
    jobs = []
    if exists("fifo.socket") { _ = try? sh("vitrine send @quit") }
  }

  /// Starts a script in the background. It is killed when the sandbox goes.
  @discardableResult
  public func start(_ script: String) throws -> Job {
    jobs.append(
      try Job(
        Sandbox.functions + script, logs: "\(path)/.job\(jobs.count)", environment: environment))
    return jobs[jobs.count - 1]
  }

  /// Runs a script to its end, and returns its result even if it fails.
  @discardableResult
  public func run(_ script: String, within limit: Double = 120) throws -> Job.Result {
    try start(script).wait(within: limit)
  }

  /// Runs a script, and returns its trimmed output. Throws if any command in it fails.
  @discardableResult
  public func sh(_ script: String, within limit: Double = 120) throws -> String {
    let result = try run("set -e\n" + script, within: limit)
    guard result.status == 0 else {
      throw RigError("status \(result.status) from: \(script)\n\(result.output)\n\(result.errors)")
    }
    return result.output.trimmingCharacters(in: .whitespacesAndNewlines)
  }

  /// Adds the command `job NAME`, which makes the file NAME.up, and then runs until the file NAME.end
  /// holds its exit status.
  public func installJob() throws {
    try write(
      ".bin/job",
      "#!/bin/sh\n: >$1.up; until [ -s $1.end ]; do sleep 0.05; done; exit $(cat $1.end)")
    try sh("chmod +x .bin/job")
  }

  /// Has ImageMagick decode an image file of any kind.
  public func picture(_ name: String, operations: String = "") throws -> Picture {
    try Picture(ppm: run("convert \(name) -alpha off \(operations) -depth 8 ppm:-").bytes)
  }

  /// The styles that the help lists, apart from `none`.
  public func styles() throws -> [String] {
    let names = try sh("vitrine help all | sed -n '/^Styles:/{n;s/ none//p}'").split(separator: " ")
    guard names.contains("retro") else { throw RigError("--help lists no styles") }
    return names.map(String.init)
  }

  /// What `vitrine render` draws for these lines.
  public func render(_ input: String, _ flags: String = "") throws -> Picture {
    try write(".input", input)
    try sh("vitrine render -o .render.png \(flags) <.input || [ $? = 1 ]")
    return try picture(".render.png")
  }

  /// Waits until an image file is that picture.
  public func expect(_ name: String, toBecome wanted: Picture) throws {
    do {
      try eventually("\(name) showing the expected picture", within: 30) {
        (try? picture(name)) == wanted
      }
    } catch {
      throw RigError("\(error); \(wanted.keepForInspection(beside: try? picture(name)))")
    }
  }
}
