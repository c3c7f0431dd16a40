import CSystem
import System

/// The bytes of an image or font file.
package enum Asset {
  static let sizeLimit: Int64 = 256 << 20

  nonisolated(unsafe) private static var kept: [(path: String, bytes: Mapping)] = []

  /// Maps files that are about to be deleted, so that this process and its forks can still `load`
  /// them. One that cannot be read is reported when it is loaded.
  package static func keep(_ paths: [String]) {
    for path in paths {
      if let bytes = try? load(path, copying: false) { kept.append((path, bytes)) }
    }
  }

  /// A mapping costs no memory but pins the file's mount; a copy is the other way round.
  package static func load(_ path: String, copying: Bool) throws(Failure) -> Mapping {
    if let entry = kept.first(where: { $0.path == path }) { return entry.bytes }
    // Non-blocking, so that a FIFO in its place cannot hang the renderer.
    let file = try attempt("open \(path)", File.open(path, O_RDONLY | O_NONBLOCK))
    return try read(file, name: path, copying: copying)
  }

  package static func read(_ file: File, name: String, copying: Bool) throws(Failure) -> Mapping {
    guard let status = file.status, status.kind == .regular else {
      throw Failure("\(name) is not a file")
    }
    guard status.size > 0 else { throw Failure("\(name) is empty") }
    guard status.size <= sizeLimit else { throw Failure("\(name) is larger than 256 MiB") }
    let mapped = try attempt("read \(name)", Mapping.reading(file, count: Int(status.size)))
    guard copying else { return mapped }
    let copy = try attempt("read \(name)", Mapping.memory(count: mapped.count))
    copy.start.copyMemory(from: mapped.start, byteCount: mapped.count)
    return copy
  }
}
