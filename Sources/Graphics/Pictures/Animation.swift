import System

/// An animated file or a folder of frames, played into one image.
///
/// The files are copied at the start, so that no file system is kept busy. Each frame is decoded when it
/// is first shown. It is then kept in `KeptFrames`, and a file goes once it is no longer needed.
package final class Animation {
  /// What moving on by one frame has changed in the image, and how long that frame is shown.
  package struct Step {
    package let changed: Rect
    package let duration: Seconds
  }

  private enum Source {
    case file(Mapping, any FrameReader, FrameCanvas)
    case folder
    /// All frames are kept, and the file has gone.
    case keptFrames
  }

  /// The largest width and height of an animation that is played, in pixels.
  package static let sideLimit = 2048
  /// The most bytes of its files.
  package static let byteLimit: Int64 = 64 << 20
  /// No display shows a shorter frame, and one that takes no time would never let the clock catch
  /// up.
  private static let shortestDuration: Seconds = 0.01
  /// A frame is scaled so many rows at a time, so that no second image of the full size is needed.
  private static let bandHeight = 64

  private var source: Source
  /// A folder's files. One whose frame is kept has no data.
  private var files: [(path: String, data: Mapping?)] = []
  private var kept = KeptFrames()
  private let durationInFolder: Seconds
  /// This is nil for an endless loop.
  private var plays: Int?
  /// The number of frames. A file's is known after its first round.
  private var frameCount: Int?
  private var nextIndex = 0
  private var roundsPlayed = 0
  /// The time that the frames of the present round have taken so far, and that of a whole round.
  private var timeInRound: Seconds = 0
  private var roundDuration: Seconds?
  private var orientation = Orientation()
  private var hasStarted = false

  /// Opens a file or a folder. Returns nil if it holds a still picture, or one too large to play.
  ///
  /// A folder says nothing of time, so its frames are played at `folderRate`. `copy` stands for a
  /// single file, which may have gone.
  package init?(path: String, copy: Mapping? = nil, folderRate: Double = 30) throws(Failure) {
    durationInFolder = 1 / folderRate
    let paths = Asset.files(at: path)
    guard !Animation.hasTooManyBytes(paths) else { return nil }
    if paths.count > 1 {
      for path in paths { files.append((path, try Asset.load(path, copying: true))) }
      source = .folder
      frameCount = paths.count
      roundDuration = Seconds(paths.count) * durationInFolder
    } else if paths == [path], case let file = try PictureFile(path: path, copy: copy),
      file.mayBeAnimated
    {
      let data = if let copy { copy } else { try Asset.load(path, copying: true) }
      guard let frames = try PictureFile(data, name: path).frames(),
        max(frames.size.width, frames.size.height) <= Animation.sideLimit
      else { return nil }
      orientation = file.orientation
      source = .file(data, frames, try FrameCanvas(for: frames))
    } else {
      return nil
    }
  }

  package static func hasTooManyBytes(_ paths: [String]) -> Bool {
    paths.reduce(0) { $0 + min(FileStatus(path: $1)?.size ?? 0, byteLimit + 1) } > byteLimit
  }

  /// Reads one round of frames, and throws if any is broken.
  package func verify() throws(Failure) {
    switch source {
    case .folder:
      for case (let path, let data?) in files { try PictureFile(data, name: path).verify() }
    case .file(let data, let frames, let canvas):
      while try frames.drawNextFrame(of: data, on: canvas) != nil {}
    case .keptFrames: break
    }
  }

  /// Whether frames are still being decoded in order to keep them.
  package var isPreparing: Bool { !kept.isFull && !hasKeptRound }

  /// The first frame is kept last, when it follows the one that it will always follow.
  private var hasKeptRound: Bool { kept.has(0) }

  /// Puts the next frame into `image`, which must be the same at each call, and at first must show the
  /// still picture. Returns nil if the animation is over, in which case its last frame stays.
  package func step(in image: Image) throws(Failure) -> Step? {
    if nextIndex == frameCount, !startRound() { return nil }
    guard let step = try frame(nextIndex, in: image) else {
      frameCount = nextIndex
      return nextIndex > 1 ? try step(in: image) : nil
    }
    hasStarted = true
    nextIndex += 1
    timeInRound += step.duration
    return step
  }

  /// Returns false if the last round has been played.
  private func startRound() -> Bool {
    roundsPlayed += 1
    guard roundsPlayed < plays ?? .max else { return false }
    nextIndex = 0
    roundDuration = timeInRound
    timeInRound = 0
    if case .file(_, let frames, let canvas) = source {
      frames.rewind()
      canvas.clearBeforeNextFrame()
    }
    return true
  }

  /// Passes over as many whole rounds as fit into `time`, and returns how long they take. The last
  /// round is never passed over, and neither is any before its length is known.
  package func skipRounds(within time: Seconds) -> Seconds {
    guard let roundDuration else { return 0 }
    var count = (time / roundDuration).rounded(.down)
    if let plays {
      count = min(count, Double(plays - roundsPlayed - 1))
      roundsPlayed += Int(floorOf: count)
    }
    return count * roundDuration
  }

  /// Returns nil if a file has no more frames.
  private func frame(_ index: Int, in image: Image) throws(Failure) -> Step? {
    switch source {
    case .keptFrames: return kept.show(index, in: image)
    case .folder:
      guard hasStarted else { return Step(changed: .empty, duration: durationInFolder) }
      guard let data = files[index].data else { return kept.show(index, in: image) }
      let frame = try PictureFile(data, name: files[index].path).image(scaledTo: image.size)
      let changed = image.copyDifferences(from: Paint(frame, x: 0, y: 0), in: Rect(image.size))
      kept.keep(index, of: image, changed: changed, duration: durationInFolder)
      if kept.has(index) { files[index].data = nil }
      return Step(changed: changed, duration: durationInFolder)
    case .file(let data, let frames, let canvas):
      guard let asked = try frames.drawNextFrame(of: data, on: canvas) else { return nil }
      // A GIF says how often it plays only on the way to its first frame.
      plays = frames.plays
      let step = Step(
        changed: copy(canvas, to: image), duration: max(asked, Animation.shortestDuration))
      if hasStarted && plays != 1 {
        kept.keep(index, of: image, changed: step.changed, duration: step.duration)
      }
      // A file's frames can only be decoded in a row, so it is no use to keep some of them.
      if hasKeptRound { source = .keptFrames } else if kept.isFull { kept.forget() }
      return step
    }
  }

  /// Scales what has changed in `canvas` into `image`, and returns a rectangle around the new pixels.
  private func copy(_ canvas: FrameCanvas, to image: Image) -> Rect {
    let changedInCanvas = canvas.takeChange()
    let storedSize = orientation.turn(image.size)
    let stale =
      hasStarted ? scale(changedInCanvas, of: canvas.size, to: storedSize) : Rect(storedSize)
    var changed = Rect.empty
    stale.forEachTile(of: Size(storedSize.width, Animation.bandHeight)) { storedBand in
      var scaler = RowScaler(from: canvas.size, to: storedSize, keeping: storedBand)
      canvas.forEachRow { y, pixels in scaler.add(pixels, y: y) }
      let band = orientation.uprightPart(storedBand, within: storedSize)
      let scaled = Paint(orientation.upright(scaler.image), x: band.x, y: band.y)
      changed = changed.union(image.copyDifferences(from: scaled, in: band))
    }
    return changed
  }

  /// Returns the part of the scaled picture that the pixels in `rect` have a share in.
  private func scale(_ rect: Rect, of size: Size, to scaledSize: Size) -> Rect {
    guard !rect.isEmpty else { return .empty }
    let across = Double(scaledSize.width) / Double(size.width)
    let down = Double(scaledSize.height) / Double(size.height)
    // Scaling blends each pixel with its neighbours, in the larger picture as in the smaller one.
    let sources = rect.inset(x: -1, y: -1)
    let scaled = Rect(
      left: Int(floorOf: Double(sources.x) * across), top: Int(floorOf: Double(sources.y) * down),
      right: Int(ceilingOf: Double(sources.right) * across),
      bottom: Int(ceilingOf: Double(sources.bottom) * down))
    return scaled.inset(x: -1, y: -1).intersection(Rect(scaledSize))
  }
}
