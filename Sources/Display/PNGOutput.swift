import Graphics
import System

/// A PNG file that is replaced whenever the picture comes to rest.
final class PNGOutput: Output, Backend {
  /// The file is replaced at most this often.
  private static let shortestInterval: Seconds = 0.05

  let kind = BackendKind.file
  let path: String
  let rotation: Rotation
  private let pixels: PixelBuffer
  private var isPainted = false
  private(set) var isGone = false

  init(path: String, size: Size, rotation: Rotation) throws(Failure) {
    guard FileStatus(path: Path.folder(of: path))?.kind == .folder else {
      throw Failure("cannot write \(path): there is no such folder")
    }
    self.path = path
    self.rotation = rotation
    pixels = try PixelBuffer(size: size, format: .bgr888)
  }

  var name: String { path }
  var size: Size { pixels.size }
  var outputs: [any Output] { [self] }
  var refresh: Refresh { Refresh(interval: PNGOutput.shortestInterval, takesOnlyStills: true) }
  var readiness: Readiness { .ready }
  var wantsFrame: Bool { !isPainted }

  func nextBuffer() -> (pixels: PixelBuffer, age: Int)? { (pixels, isPainted ? 1 : 0) }

  func present(_ damage: Damage, at now: Seconds) {
    isPainted = true
    do throws(Failure) {
      let file = try pixels.png(quickly: true)
      try attempt("write \(path)", Path.replace(path, with: file))
    } catch {
      warnOnce(error.message)
    }
  }

  func handOver() { isGone = true }
  func prepare(_ turn: inout Turn) {}
  func handle(_ turn: Turn) {}
}
