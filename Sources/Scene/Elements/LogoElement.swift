import Graphics
import Model
import System

/// The logo, which plays its frames if it has any.
final class LogoElement: Element {
  /// How an animation that has fallen behind goes on.
  enum Playing {
    /// The animation slips, because a slow machine must not spend all its time catching up.
    case live
    /// Every frame is shown at its exact time, however long that takes to work out.
    case recorded
  }

  /// A live animation moves on by at most this many kept frames for one frame of the screen.
  private static let mostFramesAtOnce = 3

  let bounds: Rect
  let paint: Paint
  let source: ImageSource
  /// Whether a tile draws the logo, under its veil.
  var isDrawnByBar = false
  private let image: Image
  let playing: Playing
  private let folderRate: Double
  private var animation: Animation?
  /// Nothing moves in a notice.
  private var isStill = false
  /// When the next frame is due. Before the first frame that is minus infinity.
  private var due = -Seconds.infinity

  /// Returns nil if the picture cannot be read.
  init?(_ source: ImageSource, frame: Rect, playing: Playing, folderRate: Double) {
    guard let image = source.image(scaledTo: frame.size) else { return nil }
    self.source = source
    self.image = image
    self.playing = playing
    self.folderRate = folderRate
    bounds = frame
    paint = Paint(image, x: frame.x, y: frame.y)
  }

  /// Goes on with the same pixels and frames in another place, so that no file is read again.
  init(moving old: LogoElement, to frame: Rect) {
    source = old.source
    image = old.image
    playing = old.playing
    folderRate = old.folderRate
    animation = old.animation
    due = old.due
    bounds = frame
    paint = Paint(image, x: frame.x, y: frame.y)
  }

  var nextChange: Seconds { animation == nil || isStill ? .infinity : due }

  func advance(to moment: Moment, damage: inout Damage) {
    isStill = moment.status == .notice
    guard let time = moment.time, !isStill, time >= due else { return }
    do {
      if due == -.infinity {
        animation = try Animation(path: source.path, copy: source.held, folderRate: folderRate)
        due = playing == .live ? time : 0
      }
      damage.add(try play(upTo: time).moved(x: bounds.x, y: bounds.y))
    } catch {
      source.report(error.message)
      due = .infinity
    }
    if due == .infinity { animation = nil }
  }

  /// Returns the part of the image that has changed.
  private func play(upTo time: Seconds) throws(Failure) -> Rect {
    guard let animation else {
      due = .infinity
      return .empty
    }
    let mostFrames = animation.isPreparing ? 1 : LogoElement.mostFramesAtOnce
    var changed = Rect.empty
    var frameCount = 0
    while time >= due {
      if playing == .recorded { due += animation.skipRounds(within: time - due) }
      frameCount += 1
      let step = try animation.step(in: image)
      changed = changed.union(step?.changed ?? .empty)
      due += step?.duration ?? .infinity
      if playing == .live && frameCount == mostFrames && time >= due {
        due = time + (step?.duration ?? 0)
      }
    }
    return changed
  }

  var isPreparing: Bool { animation?.isPreparing == true }

  /// Puts the next frame off until `time`.
  func rest(until time: Seconds) { due = max(due, time) }

  func draw(on canvas: Canvas) {
    if !isDrawnByBar { canvas.draw(paint) }
  }
}
