import CSystem
import System

/// Loads the bytes of image and font files.
package enum Asset {
  private struct KeptFile {
    let path: String
    let bytes: Mapping
  }

  /// The size of the largest file that is loaded, in bytes.
  static let sizeLimit: Int64 = 256 << 20

  nonisolated(unsafe) private static var keptFiles: [KeptFile] = []

  /// Maps files that are about to be deleted, so that this process and its forks can still `load`
  /// them. A file that cannot be read is skipped here, and is reported when it is loaded.
  package static func keep(_ paths: [String]) {
    for path in paths {
      guard let bytes = try? load(path, copying: false) else { continue }
      keptFiles.append(KeptFile(path: path, bytes: bytes))
    }
  }

  /// Returns the paths of the numbered frames that `path` stands for, in the order of their
  /// numbers. It is a folder of them, or a range such as `spin-{1..30}.png`. If it has no frames,
  /// the result is `path` alone.
  package static func files(at path: String) -> [String] {
    let range = FrameRange(Path.name(of: path))
    let folder = range == nil ? path.removing(suffix: "/") ?? path : Path.folder(of: path)
    let kept = keptFiles.map { $0.path }.filter { Path.folder(of: $0) == folder }
    let extensions = ["png", "jpg", "jpeg", "bmp", "gif"]
    let frames = (kept.isEmpty ? Path.names(in: folder) : kept.map(Path.name(of:))).filter { name in
      if let range { return range.contains(name) }
      let ending = name.asciiLowercased.fields(separatedBy: ".").last ?? ""
      return name.utf8.contains { $0.isDigit } && extensions.contains(ending)
    }
    return frames.isEmpty ? [path] : frames.map { folder + "/" + $0 }
  }

  /// Returns the bytes of the file at `path`.
  ///
  /// - Parameter copying: Whether to copy the file instead of mapping it. A mapping costs no
  ///   memory, but keeps the file's mount busy. A copy costs memory, but leaves the mount free.
  package static func load(_ path: String, copying: Bool) throws(Failure) -> Mapping {
    if let kept = keptFiles.first(where: { $0.path == path }) { return kept.bytes }
    // The file is opened without blocking, so that a FIFO in its place cannot hang the renderer.
    let file = try attempt("open \(path)", File.open(path, O_RDONLY | O_NONBLOCK))
    return try read(file, name: path, copying: copying)
  }

  /// Returns the bytes of a file that is already open, as `load` does. Errors call it `name`.
  package static func read(_ file: File, name: String, copying: Bool) throws(Failure) -> Mapping {
    guard file.status?.kind != .folder else {
      throw Failure("\(name) is a folder, and holds no numbered pictures such as frame-1.png")
    }
    guard let status = file.status, status.kind == .regular else {
      throw Failure("\(name) is not a file")
    }
    guard status.size > 0 else { throw Failure("\(name) is empty") }
    guard status.size <= sizeLimit else { throw Failure("\(name) is larger than 256 MiB") }

    guard let mapped = try? Mapping.reading(file, count: Int(status.size)) else {
      // A file in /sys cannot be mapped, and gives only a page at a time.
      return try attempt("read \(name)", Mapping.copy(of: file, count: Int(status.size)))
    }
    guard copying else { return mapped }
    let copy = try attempt("read \(name)", Mapping.memory(count: mapped.count))
    copy.start.copyMemory(from: mapped.start, byteCount: mapped.count)
    return copy
  }
}

/// A name such as `spin-{1..30}.png`. The numbers in the files' names may have leading zeros.
private struct FrameRange {
  private let prefix: String
  private let suffix: String
  private let numbers: ClosedRange<Int>

  init?(_ name: String) {
    guard let (prefix, rest) = name.cut(at: "{"), let (range, suffix) = rest.cut(at: "}"),
      let ends = range.cut(at: ".."), let first = Int(ends.before), let last = Int(ends.after),
      first <= last
    else { return nil }
    self.prefix = prefix
    self.suffix = suffix
    numbers = first...last
  }

  func contains(_ name: String) -> Bool {
    name.removing(prefix: prefix)?.removing(suffix: suffix).flatMap { Int($0) }.map(
      numbers.contains) ?? false
  }
}
