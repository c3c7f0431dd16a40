import CSystem

/// Paths, and whole files by their paths.
package enum Path {
  package static func exists(_ path: String) -> Bool { FileStatus(path: path) != nil }

  package static func folder(of path: String) -> String {
    guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
    return slash == path.startIndex ? "/" : String(bytes: path.utf8[..<slash])
  }

  /// The nearest first.
  package static func folders(above path: String) -> [String] {
    var found = [folder(of: path)]
    while let last = found.last, folder(of: last) != last { found.append(folder(of: last)) }
    return found
  }

  package static func name(of path: String) -> String { path.fields(separatedBy: "/").last ?? "" }

  /// `path` as seen from `folder`, or from the working folder.
  package static func absolute(_ path: String, from folder: String? = nil) -> String {
    if path.isEmpty || path.starts(withText: "/") { return path }
    if let folder { return absolute(folder) + "/" + path }
    guard let working = getcwd(nil, 0) else { return path }
    defer { free(working) }
    return String(cString: working) + (path == "." ? "" : "/" + path)
  }

  /// The names in a folder, with shorter names first so that card2 comes before card10.
  package static func names(in folder: String) -> [String] {
    guard let stream = opendir(folder) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      // The entry is shorter than its declared type, so only the name's own bytes may be read.
      let name = withUnsafePointer(to: &entry.pointee.d_name.0) { String(cString: $0) }
      if !name.starts(withText: ".") { names.append(name) }
    }
    return names.sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }
  }

  /// Throws EFBIG past `limit` bytes, and ETIMEDOUT for a pipe that has not ended in two seconds.
  package static func read(_ path: String, limit: Int) throws(Errno) -> [UInt8] {
    let deadline = monotonicTime() + 2
    let file = try File.open(path, O_RDONLY | O_NONBLOCK)
    // A FIFO reads as empty until its writer has opened it.
    if file.status?.kind == .fifo && !file.wait(for: .reading, atMost: deadline - monotonicTime()) {
      throw Errno(ETIMEDOUT)
    }
    var bytes: [UInt8] = []
    var chunk = [UInt8](roomFor: 4096)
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

  /// What a symbolic link points to.
  package static func target(ofLink name: String, in folder: File) throws(Errno) -> String {
    var target = [CChar](repeating: 0, count: Int(PATH_MAX))
    let count = try systemCall { readlinkat(folder.descriptor, name, &target, Int(PATH_MAX)) }
    return String(bytes: target[..<count].map { UInt8(truncatingIfNeeded: $0) })
  }

  /// The path with no symbolic link left in it; nil where it leads nowhere.
  package static func resolved(_ path: String) -> String? {
    guard let result = realpath(path, nil) else { return nil }
    defer { free(result) }
    return String(cString: result)
  }

  /// A small file of /proc or /sys; empty where there is none.
  package static func text(of path: String) -> String {
    String(bytes: (try? read(path, limit: 1 << 16)) ?? []).trimmed
  }

  /// Readers see the old file or the new one, never a part. A device or pipe is just written to.
  package static func replace(_ path: String, with bytes: [UInt8]) throws(Errno) {
    if let kind = FileStatus(path: path, followsLinks: false)?.kind, kind != .regular {
      return try File.open(path, O_WRONLY | O_TRUNC | O_CREAT).write(all: bytes)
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
