import Graphics
import System

/// A PNG that is read anew for each size it is needed in, so that only scaled copies take memory.
final class ImageSource {
  private let path: String
  private let report: (String) -> Void
  /// Nil once it has proved unusable.
  private(set) var size: Size?

  init?(_ path: String, report: @escaping (String) -> Void) {
    guard !path.isEmpty else { return nil }
    self.path = path
    self.report = report
    size = read { $0.size }
  }

  private func read<Result>(_ body: (PNGReader) throws(Failure) -> Result) -> Result? {
    do {
      return try body(PNGReader(Asset.load(path, copying: false), name: path))
    } catch {
      size = nil
      report(error.message)
      return nil
    }
  }

  func verify() { if size != nil { read { reader throws(Failure) in try reader.verify() } } }

  func image(scaledTo scaled: Size, keeping part: Rect? = nil) -> Image? {
    read { reader throws(Failure) in try reader.image(scaledTo: scaled, keeping: part) }
  }
}
