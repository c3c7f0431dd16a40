import Graphics
import System

/// A PNG file that is read anew for each size it is needed in, so that only the scaled copies take
/// memory.
final class ImageSource {
  private let path: String
  private let report: (String) -> Void
  /// The picture's own size, or nil once the file has proved unusable.
  private(set) var size: Size?

  /// Reads the file's header, or returns nil if `path` is empty. `report` receives each problem
  /// with the file.
  init?(_ path: String, report: @escaping (String) -> Void) {
    guard !path.isEmpty else { return nil }
    self.path = path
    self.report = report
    size = read { $0.size }
  }

  /// Reads the whole file and reports any problem, unless the file is known to be unusable.
  func verify() {
    guard size != nil else { return }
    read { reader throws(Failure) in try reader.verify() }
  }

  /// Returns `part` of the scaled picture, or all of it if `part` is nil. Returns nil if the file
  /// cannot be read.
  func image(scaledTo scaledSize: Size, keeping part: Rect? = nil) -> Image? {
    read { reader throws(Failure) in try reader.image(scaledTo: scaledSize, keeping: part) }
  }

  /// Calls `body` with a new reader. A failure is reported, marks the file as unusable, and gives
  /// nil.
  private func read<Result>(_ body: (PNGReader) throws(Failure) -> Result) -> Result? {
    do {
      return try body(PNGReader(Asset.load(path, copying: false), name: path))
    } catch {
      size = nil
      report(error.message)
      return nil
    }
  }
}
