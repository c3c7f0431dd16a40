import Foundation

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
    self.script = script
    self.logs = logs
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var none = sigset_t()
    var all = sigset_t()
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
