import Graphics
import System

/// A picture file or a folder of frames. It is read anew for each size that it is needed in, so
/// that only the scaled copies take memory.
final class ImageSource {
  /// A larger file than this, in bytes, is not worth holding.
  private static let largestHeldFile: Int64 = 16 << 20

  let path: String
  /// The picture is turned like this before it is used.
  let turn: Rotation
  /// Receives each problem with the file.
  let report: (String) -> Void
  /// The picture's own size, or nil once the file has proved unusable.
  private(set) var size: Size?
  /// The file with the still picture, which of a folder is its first frame.
  private let stillPath: String
  /// A copy of that file, if it is held.
  private(set) var held: Mapping?
  private var isBroken = false

  /// Reads the file's header.
  init(_ path: String, turn: Rotation, report: @escaping (String) -> Void) {
    self.path = path
    self.turn = turn
    self.report = report
    stillPath = Asset.files(at: path).first ?? path
    size = read { turn.rotate($0.size) }
  }

  /// Copies the still picture's file into memory, because it may be gone when another size is needed.
  func holdFile() {
    guard held == nil, FileStatus(path: stillPath)?.size ?? 0 <= ImageSource.largestHeldFile else {
      return
    }
    held = try? Asset.load(stillPath, copying: true)
  }

  /// Reads every frame and reports any problem, unless the file is known to be unusable.
  func verify() {
    read { file throws(Failure) in
      try file.verify()
      try Animation(path: path)?.verify()
    }
  }

  /// What will not look as its maker meant it to, although the picture can be shown.
  var doubts: [String] {
    guard let size, let file = try? PictureFile(path: stillPath) else { return [] }
    var doubts: [String] = []
    if let doubt = file.colorDoubt { doubts.append("\(stillPath) \(doubt); save it in sRGB") }
    if max(size.width, size.height) > Animation.sideLimit && file.mayBeAnimated {
      doubts.append("\(path) is larger than 2048x2048, so only its first frame is shown")
    }
    let files = Asset.files(at: path)
    if Animation.hasTooManyBytes(files) && (files.count > 1 || file.mayBeAnimated) {
      doubts.append("\(path) has more than 64 MiB, so only its first frame is shown")
    }
    return doubts
  }

  /// Returns `part` of the scaled picture, or all of it if `part` is nil. Returns nil if the file
  /// cannot be read.
  func image(scaledTo scaledSize: Size, keeping part: Rect? = nil) -> Image? {
    read { file throws(Failure) in
      let storedPart = part.map { turn.reversed.rotate($0, within: scaledSize) }
      return try file.image(scaledTo: turn.rotate(scaledSize), keeping: storedPart).turned(
        byQuarters: turn.quarters)
    }
  }

  /// Calls `body` with the opened file. A failure is reported once, and gives nil from then on.
  @discardableResult
  private func read<Result>(_ body: (PictureFile) throws(Failure) -> Result) -> Result? {
    guard !isBroken else { return nil }
    do {
      return try body(PictureFile(path: stillPath, copy: held))
    } catch {
      isBroken = true
      size = nil
      report(error.message)
      return nil
    }
  }
}
