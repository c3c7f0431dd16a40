import System

/// An animated file or a folder of frames, played into one image.
///
/// Frames are decoded as they are needed, so a long animation takes little memory. Only a folder's
/// frames are kept, as far as `KeptFrames` has room for them.
package final class Animation {
  private enum Source {
    case file(any FrameReader, FrameCanvas)
    case folder(paths: [String])
  }

  /// The largest width and height of an animation that is played, in pixels.
  package static let sideLimit = 2048
  /// No display shows a shorter frame, and one that takes no time would never let the clock catch
  /// up.
  private static let shortestDuration: Seconds = 0.01
  /// A frame is scaled so many rows at a time, so that no second image of the full size is needed.
  private static let bandHeight = 64

  private let source: Source
  private let path: String
  private let durationInFolder: Seconds
  /// How many frames of the present round have been drawn.
  private var framesDrawn = 0
  private var roundsPlayed = 0
  /// The time that the frames of the present round have taken so far, and that of a whole round.
  private var timeInRound: Seconds = 0
  private var roundDuration: Seconds?
  private var hasUpdated = false
  private var orientation = Orientation()
  private var keptFrames = KeptFrames(count: 0)

  /// Opens a file or a folder. Returns nil if it holds a still picture, or one too large to play.
  ///
  /// A folder says nothing of time, so its frames are played at `folderRate`.
  package init?(path: String, folderRate: Double = 30) throws(Failure) {
    self.path = path
    durationInFolder = 1 / folderRate
    let paths = Asset.files(at: path)
    if paths.count > 1 {
      source = .folder(paths: paths)
      roundDuration = Seconds(paths.count) * durationInFolder
      keptFrames = KeptFrames(count: paths.count)
    } else if paths == [path], case let file = try PictureFile(path: path),
      let frames = try file.frames()
    {
      orientation = file.orientation
      guard max(frames.size.width, frames.size.height) <= Animation.sideLimit else { return nil }
      source = .file(frames, try FrameCanvas(for: frames))
    } else {
      return nil
    }
  }

  /// Reads one round of frames, and throws if any is broken.
  package func verify() throws(Failure) {
    switch source {
    case .folder(let paths):
      for path in paths { try PictureFile(path: path).verify() }
    case .file(let frames, let canvas):
      let data = try Asset.load(path, copying: false)
      while try frames.drawNextFrame(of: data, on: canvas) != nil {}
    }
  }

  /// Moves on by one frame, and returns how long that is shown. Returns nil if the animation is
  /// over, in which case its last frame stays.
  package func step() throws(Failure) -> Seconds? {
    guard case .file(let frames, let canvas) = source else {
      framesDrawn += 1
      return durationInFolder
    }
    let data = try Asset.load(path, copying: false)
    while true {
      if let duration = try frames.drawNextFrame(of: data, on: canvas) {
        framesDrawn += 1
        timeInRound += max(duration, Animation.shortestDuration)
        return max(duration, Animation.shortestDuration)
      }
      roundsPlayed += 1
      guard framesDrawn > 1, roundsPlayed < frames.plays ?? .max else { return nil }
      framesDrawn = 0
      roundDuration = timeInRound
      timeInRound = 0
      frames.rewind()
      canvas.clearBeforeNextFrame()
    }
  }

  /// Passes over as many whole rounds as fit into `time`, and returns how long they take. The last
  /// round is never passed over, and neither is any before the first has been played.
  package func skipRounds(within time: Seconds) -> Seconds {
    guard let roundDuration else { return 0 }
    var count = (time / roundDuration).rounded(.down)
    if case .file(let frames, _) = source, let plays = frames.plays {
      count = min(count, Double(plays - roundsPlayed - 1))
      roundsPlayed += Int(floorOf: count)
    }
    return count * roundDuration
  }

  /// Brings `image` up to the present frame, and returns a rectangle around its changed pixels. The
  /// image must be the same at each call, and at first must show the still picture.
  package func update(_ image: Image) throws(Failure) -> Rect {
    switch source {
    case .folder(let paths):
      framesDrawn = (framesDrawn - 1) % paths.count + 1
      let index = framesDrawn - 1
      if let changed = keptFrames.show(index, in: image) { return changed }
      let frame = try PictureFile(path: paths[index]).image(scaledTo: image.size)
      keptFrames.offer(frame, as: index)
      return image.copyDifferences(from: Paint(frame, x: 0, y: 0), in: Rect(image.size))
    case .file(_, let canvas):
      let changedInCanvas = canvas.takeChange()
      let storedSize = orientation.turn(image.size)
      let stale =
        hasUpdated ? scale(changedInCanvas, of: canvas.size, to: storedSize) : Rect(storedSize)
      hasUpdated = true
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
