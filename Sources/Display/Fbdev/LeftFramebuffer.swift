import CSystem
import System

/// A framebuffer device whose picture stays for a while after the renderer has closed it. The console
/// is to come back after that, but must not erase a successor's picture.
struct LeftFramebuffer {
  private let path: String
  private var events = FileEvents()

  /// The renderer must have closed the device already.
  init(path: String) {
    self.path = path
    _ = events?.watch(path, for: UInt32(IN_MODIFY | IN_CLOSE_WRITE))
  }

  /// Whether a program has the device mapped, or open for writing.
  var isInUse: Bool { FbdevSuccessor.hasWriter(path) }

  /// The picture that a program has drawn since, or nil if none has.
  mutating func successorsPicture() -> [UInt8]? {
    guard events?.read().isEmpty == false, let file = try? File.open(path, O_RDONLY),
      let layout = FramebufferLayout(of: file)
    else { return nil }
    var bytes = [UInt8](roomFor: layout.byteCount)
    guard case .bytes(let count) = file.read(into: &bytes) else { return nil }
    return Array(bytes[..<count])
  }

  func putBack(_ picture: [UInt8]) { try? File.open(path, O_WRONLY).write(all: picture) }
}
