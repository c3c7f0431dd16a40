import System

/// What an animated file says of one frame, apart from its pixels.
struct FrameHeader {
  /// What becomes of the frame's rectangle before the next frame is drawn.
  enum Disposal {
    case keep
    case clear
    case restore
  }

  var rect: Rect
  var duration: Seconds
  var disposal = Disposal.keep
  /// Whether the frame is laid over what is there. Otherwise it replaces it.
  var blends = true
}

/// Reads the frames of an animated file in turn.
///
/// A reader keeps only its position, and is given the file's bytes with each frame.
protocol FrameReader: AnyObject {
  var name: String { get }
  var size: Size { get }
  /// How often the animation is played, or nil for ever. This is known after the first frame.
  var plays: Int? { get }
  /// This is applied to the pixels of each frame.
  var conversion: ColorConversion? { get set }

  /// Draws the next frame, and returns how long it is shown. Returns nil after the last frame.
  func drawNextFrame(of data: Mapping, on canvas: FrameCanvas) throws(Failure) -> Seconds?
  /// Goes back to before the first frame.
  func rewind()
}

/// The picture that the frames of an animation are drawn on, at the animation's own size.
final class FrameCanvas: RowReader {
  let size: Size
  /// The profile of a still picture's file.
  var colorProfile: ColorProfile?
  private let memory: Mapping
  private var current: FrameHeader?
  /// What the current frame has covered, if it is to be restored.
  private var covered: Mapping?
  private var changed = Rect.empty

  init(for frames: any FrameReader) throws(Failure) {
    size = frames.size
    memory = try FrameCanvas.memory(for: size, name: frames.name)
  }

  convenience init(firstFrameOf frames: any FrameReader, in data: Mapping) throws(Failure) {
    try self.init(for: frames)
    guard try frames.drawNextFrame(of: data, on: self) != nil else {
      throw Failure("\(frames.name) is broken: it has no pixels")
    }
  }

  private static func memory(for size: Size, name: String) throws(Failure) -> Mapping {
    let byteCount = max(1, Rect(size).area * MemoryLayout<RGBA>.size)
    return try attempt("hold \(name) in memory", Mapping.memory(count: byteCount))
  }

  private func row(_ y: Int) -> UnsafeMutablePointer<RGBA> {
    memory.start.assumingMemoryBound(to: RGBA.self) + y * size.width
  }

  func forEachRow(_ body: (Int, UnsafePointer<RGBA>) -> Void) {
    for y in 0..<size.height { body(y, row(y)) }
  }

  /// Returns a rectangle around the pixels that may have changed since the last call.
  func takeChange() -> Rect {
    defer { changed = .empty }
    return changed
  }

  /// Has the next frame start from a transparent picture.
  func clearBeforeNextFrame() {
    current = FrameHeader(rect: Rect(size), duration: 0, disposal: .clear)
  }

  /// Disposes of the last frame, and makes ready for the rows of `frame`. Whatever of a frame lies
  /// outside the canvas is left out.
  func begin(_ frame: FrameHeader, of name: String) throws(Failure) {
    disposeOfCurrentFrame()
    current = frame
    guard frame.disposal == .restore else { return }
    let rect = frame.rect.intersection(Rect(size))
    let copy = try FrameCanvas.memory(for: rect.size, name: name)
    for y in 0..<rect.height where rect.width > 0 {
      let target = copy.start.assumingMemoryBound(to: RGBA.self) + y * rect.width
      target.update(from: row(rect.y + y) + rect.x, count: rect.width)
    }
    covered = copy
  }

  /// Draws one row of the current frame. `y` counts from the frame's own top.
  @_optimize(speed)
  func draw(_ pixels: UnsafePointer<RGBA>, y: Int) {
    guard let frame = current else { return }
    let line = Rect(x: frame.rect.x, y: frame.rect.y + y, width: frame.rect.width, height: 1)
    let visible = line.intersection(Rect(size))
    guard !visible.isEmpty else { return }
    let target = row(line.y) + line.x
    for x in 0..<visible.width {
      target[x] = frame.blends ? FrameCanvas.lay(pixels[x], over: target[x]) : pixels[x]
    }
    changed = changed.union(visible)
  }

  private func disposeOfCurrentFrame() {
    guard let frame = current, frame.disposal != .keep else { return }
    let rect = frame.rect.intersection(Rect(size))
    let saved = frame.disposal == .restore ? covered?.start.assumingMemoryBound(to: RGBA.self) : nil
    for y in 0..<rect.height where rect.width > 0 {
      let target = row(rect.y + y) + rect.x
      if let saved {
        target.update(from: saved + y * rect.width, count: rect.width)
      } else {
        target.update(repeating: .zero, count: rect.width)
      }
    }
    covered = nil
    changed = changed.union(rect)
  }

  @inline(__always)
  private static func lay(_ top: RGBA, over bottom: RGBA) -> RGBA {
    if top.w == .max { return top }
    if top.w == 0 { return bottom }
    let topWeight = Int(top.w) * 255
    let bottomWeight = Int(bottom.w) * (255 - Int(top.w))
    let sum = topWeight + bottomWeight
    func mix(_ upper: UInt8, _ lower: UInt8) -> UInt8 {
      UInt8((Int(upper) * topWeight + Int(lower) * bottomWeight) / sum)
    }
    return RGBA(mix(top.x, bottom.x), mix(top.y, bottom.y), mix(top.z, bottom.z), UInt8(sum / 255))
  }
}
