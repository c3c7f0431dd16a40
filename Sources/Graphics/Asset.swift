import CSystem
import System

/// The bytes of an image or font file.
package enum Asset {
  static let sizeLimit: Int64 = 256 << 20

  /// A mapping costs no memory but pins the file's mount; a copy is the other way round.
  package static func load(_ path: String, copying: Bool) throws(Failure) -> Mapping {
    // Non-blocking, so that a FIFO in its place cannot hang the renderer.
    let file = try attempt("open \(path)", File.open(path, O_RDONLY | O_NONBLOCK))
    guard let status = file.status, status.kind == .regular else {
      throw Failure("\(path) is not a file")
    }
    guard status.size > 0 else { throw Failure("\(path) is empty") }
    guard status.size <= sizeLimit else { throw Failure("\(path) is larger than 256 MiB") }
    let mapped = try attempt("read \(path)", Mapping.reading(file, count: Int(status.size)))
    guard copying else { return mapped }
    let copy = try attempt("read \(path)", Mapping.memory(count: mapped.count))
    copy.start.copyMemory(from: mapped.start, byteCount: mapped.count)
    return copy
  }
}
