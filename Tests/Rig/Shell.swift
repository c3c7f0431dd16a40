import Foundation

public struct RigError: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}

public enum Project {
  public static let root = URL(fileURLWithPath: #filePath + "/../../..").standardized.path
  /// The release binary, since some faults show only in Embedded Swift.
  public static let binary =
    ProcessInfo.processInfo.environment["VITRINE_BINARY"] ?? root + "/.build/vitrine"
}

/// Asks until `condition` holds. The limit only turns a hang into a failure; it measures nothing.
public func eventually(
  _ what: @autoclosure () -> String, within limit: Double = 60, _ condition: () throws -> Bool
) throws {
  let deadline = Date() + limit
  while try !condition() {
    guard Date() < deadline else { throw RigError("never happened: \(what())") }
    usleep(20_000)
  }
}

/// A shell script in a process group of its own, which is killed with its last reference.
public final class Job {
  public struct Result {
    public let status: Int32
    public let bytes: Data
    public let errors: String

    public var output: String { String(decoding: bytes, as: UTF8.self) }
    public var lines: [String] { output.split(separator: "\n").map(String.init) }
  }

  public let id: pid_t
  private let script: String
  private let logs: String
  private var status: Int32?

  init(_ script: String, logs: String, environment: [String: String]) throws {
    (self.script, self.logs) = (script, logs)
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var (none, all) = (sigset_t(), sigset_t())
    sigfillset(&all)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    // A file that another test has open just now must not leak in.
    let whole =
      "exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-\n"
      + "exec </dev/null >\(logs).out 2>\(logs).err; cd \"$SANDBOX\"\n" + script
    let words = [strdup("sh"), strdup("-c"), strdup(whole)]
    let variables = environment.map { strdup("\($0)=\($1)") }
    defer { for text in words + variables { free(text) } }
    var id: pid_t = 0
    guard posix_spawn(&id, "/bin/sh", nil, &attributes, words + [nil], variables + [nil]) == 0
    else {
      throw RigError("cannot start sh")
    }
    self.id = id
  }

  deinit {
    kill(-id, SIGKILL)
    if status == nil { waitpid(id, nil, 0) }
  }

  public var errors: String {
    String(decoding: FileManager.default.contents(atPath: logs + ".err") ?? Data(), as: UTF8.self)
  }

  public var isRunning: Bool {
    var raw: Int32 = 0
    if status == nil && waitpid(id, &raw, WNOHANG) == id {
      status = raw & 127 == 0 ? raw >> 8 & 255 : 128 + raw & 127
    }
    return status == nil
  }

  @discardableResult
  public func wait(within limit: Double = 120) throws -> Result {
    try eventually("the end of: \(script)\n\(errors)", within: limit) { !isRunning }
    return Result(
      status: status ?? -1, bytes: FileManager.default.contents(atPath: logs + ".out") ?? Data(),
      errors: errors)
  }
}

/// A scratch folder, and scripts that run in it with the release binary on their PATH. They can
/// reach no listener, compositor or bus but the test's own.
public final class Sandbox {
  /// `await COMMAND` waits until it succeeds; `ends PID` until that process is gone.
  public static let functions = """
    await() { n=0; until "$@"; do n=$((n + 1)); [ $n -lt 2400 ] || { echo "never: $*" >&2; exit 99; }; sleep 0.05; done; }
    is_gone() { ! grep -qs '^State:.[^Z]' /proc/$1/status; }
    ends() { await is_gone $1; }

    """

  public let path: String
  public var environment: [String: String]
  private var jobs: [Job] = []

  public init() throws {
    var template = Array("/tmp/vitrine-XXXXXX".utf8CString)
    guard let made = mkdtemp(&template).map({ String(cString: $0) }) else {
      throw RigError("cannot make a folder")
    }
    guard FileManager.default.isExecutableFile(atPath: Project.binary) else {
      throw RigError("\(Project.binary) is missing; run 'make release'")
    }
    path = made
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
    try? FileManager.default.removeItem(atPath: path)
  }

  /// It goes on until it ends or the sandbox does.
  @discardableResult
  public func start(_ script: String) throws -> Job {
    jobs.append(
      try Job(
        Sandbox.functions + script, logs: "\(path)/.job\(jobs.count)", environment: environment))
    return jobs[jobs.count - 1]
  }

  /// Whatever its status.
  @discardableResult
  public func run(_ script: String, within limit: Double = 120) throws -> Job.Result {
    try start(script).wait(within: limit)
  }

  /// Throws unless every command in it succeeds. Gives its trimmed output.
  @discardableResult
  public func sh(_ script: String, within limit: Double = 120) throws -> String {
    let result = try run("set -e\n" + script, within: limit)
    guard result.status == 0 else {
      throw RigError("status \(result.status) from: \(script)\n\(result.output)\n\(result.errors)")
    }
    return result.output.trimmingCharacters(in: .whitespacesAndNewlines)
  }

  public func write(_ name: String, _ text: String) throws { try write(name, Data(text.utf8)) }
  public func write(_ name: String, _ data: Data) throws {
    try data.write(to: URL(fileURLWithPath: "\(path)/\(name)"))
  }
  public func read(_ name: String) throws -> Data {
    try Data(contentsOf: URL(fileURLWithPath: "\(path)/\(name)"))
  }
  public func exists(_ name: String) -> Bool {
    FileManager.default.fileExists(atPath: "\(path)/\(name)")
  }

  /// Any image file, decoded by ImageMagick.
  public func picture(_ name: String, operations: String = "") throws -> Picture {
    try Picture(ppm: run("convert \(name) -alpha off \(operations) -depth 8 ppm:-").bytes)
  }

  /// The styles that `--help` lists.
  public func styles() throws -> [String] {
    let names = try sh("vitrine --help | sed -n '/^Styles:/{n;p}'").split(separator: " ")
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
