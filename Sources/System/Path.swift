import CSystem

/// Takes paths apart, and reads and writes whole files by their paths.
package enum Path {
  /// How long `read` waits for a pipe to end.
  private static let pipeTimeout: Seconds = 2
  /// How many bytes `read` asks for at a time.
  private static let chunkSize = 4096
  /// The size in bytes of the largest file that `text(of:)` reads.
  private static let textLimit = 4 << 20

  // MARK: Names

  /// The part of `path` before its last slash: "/a" for "/a/b", "/" for "/a", and "." for "a".
  package static func folder(of path: String) -> String {
    guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
    return slash == path.startIndex ? "/" : String(bytes: path.utf8[..<slash])
  }

  /// The folders that contain `path`, with the nearest first: "/a/b", "/a" and "/" for "/a/b/c".
  package static func folders(above path: String) -> [String] {
    var found = [folder(of: path)]
    while let last = found.last, folder(of: last) != last { found.append(folder(of: last)) }
    return found
  }

  /// The last component of `path`, or an empty text if it has none.
  package static func name(of path: String) -> String { path.fields(separatedBy: "/").last ?? "" }

  /// Whether the path means another file in each process, as /dev/stdout does.
  package static func isOwnStream(_ path: String) -> Bool {
    path == "/dev/tty"
      || ["/dev/std", "/dev/fd/", "/proc/self/"].contains { path.removing(prefix: $0) != nil }
  }

  /// The absolute form of `path`, which is relative to `folder` or else to the working folder. An
  /// empty path stays empty.
  package static func absolute(_ path: String, from folder: String? = nil) -> String {
    if path.isEmpty || path.starts(withText: "/") { return path }
    if let folder { return absolute(folder) + "/" + path }
    guard let working = getcwd(nil, 0) else { return path }
    defer { free(working) }
    return String(cString: working) + (path == "." ? "" : "/" + path)
  }

  /// The absolute form of `path`, with no `.` and no doubled slash. No link is followed.
  package static func tidy(_ path: String) -> String {
    "/" + absolute(path).fields(separatedBy: "/").filter { $0 != "." }.joined(separator: "/")
  }

  // MARK: Looking things up

  package static func exists(_ path: String) -> Bool { FileStatus(path: path) != nil }

  /// The names in a folder, apart from those that start with a dot. With a `prefix`, they are those that
  /// start with it.
  ///
  /// Shorter names come first, so that card2 comes before card10.
  package static func names(in folder: String, startingWith prefix: String? = nil) -> [String] {
    guard let stream = opendir(folder) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      // The entry is shorter than its declared type, so only the name's own bytes may be read.
      let name = withUnsafePointer(to: &entry.pointee.d_name.0) { String(cString: $0) }
      if prefix.map(name.starts(withText:)) ?? !name.starts(withText: ".") { names.append(name) }
    }
    return names.sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }
  }

  /// The path that the symbolic link `name` in `folder` points to.
  package static func target(ofLink name: String, in folder: File? = nil) throws(Errno) -> String {
    var target = [CChar](repeating: 0, count: Int(PATH_MAX))
    let count = try systemCall {
      readlinkat(folder?.descriptor ?? AT_FDCWD, name, &target, Int(PATH_MAX))
    }
    return String(bytes: target[..<count].map { UInt8(truncatingIfNeeded: $0) })
  }

  /// The path with no symbolic link left in it, or nil if the path leads nowhere.
  package static func resolved(_ path: String) -> String? {
    guard let result = realpath(path, nil) else { return nil }
    defer { free(result) }
    return String(cString: result)
  }

  // MARK: Whole files

  /// Reads a whole file.
  ///
  /// Throws EFBIG if the file has more than `limit` bytes, and ETIMEDOUT if it is a pipe that has
  /// not ended within `pipeTimeout`.
  package static func read(_ path: String, limit: Int) throws(Errno) -> [UInt8] {
    let deadline = monotonicTime() + pipeTimeout
    let file = try File.open(path, O_RDONLY | O_NONBLOCK)
    if file.status?.kind == .fifo {
      // A FIFO reads as empty until its writer has opened it.
      let isReady = file.wait(for: .reading, atMost: deadline - monotonicTime())
      guard isReady else { throw Errno(ETIMEDOUT) }
    }
    var bytes: [UInt8] = []
    var chunk = [UInt8](roomFor: chunkSize)
    while bytes.count <= limit {
      switch try file.readOrThrow(into: &chunk) {
      case .bytes(let count): bytes += chunk[..<count]
      case .end: return bytes
      case .nothingYet:
        guard monotonicTime() < deadline else { throw Errno(ETIMEDOUT) }
        _ = file.wait(for: .reading, atMost: deadline - monotonicTime())
      }
    }
    throw Errno(EFBIG)
  }

  /// The trimmed text of a small file in /proc or /sys, or an empty text if it cannot be read.
  package static func text(of path: String) -> String {
    let bytes = (try? read(path, limit: textLimit)) ?? []
    return String(bytes: bytes).trimmed
  }

  /// Sets the file's times to the start of 1970.
  package static func markAsUnwritten(_ path: String) {
    utimensat(AT_FDCWD, path, [timespec(), timespec()], 0)
  }

  /// Waits until the name of a new file is on storage.
  package static func storeName(_ path: String) {
    if let folder = try? File.open(folder(of: path), O_RDONLY) { fsync(folder.descriptor) }
  }

  /// Replaces a file in one step, so that readers see the old content or the new, but never a part.
  ///
  /// Anything other than a regular file, such as a device or a pipe, is simply written to.
  package static func replace(_ path: String, with bytes: [UInt8]) throws(Errno) {
    if let kind = FileStatus(path: path, followsLinks: false)?.kind, kind != .regular {
      try File.open(path, O_WRONLY | O_TRUNC | O_CREAT).write(all: bytes)
      return
    }
    let draft = "\(path).\(getpid()).tmp"
    do {
      try File.open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW).write(all: bytes)
      try systemCall { rename(draft, path) }
    } catch {
      unlink(draft)
      throw error
    }
  }
}
