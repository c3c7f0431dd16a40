import CSystem
import Graphics
import System

/// One connector's buffers, and the one commit that may be under way.
package final class KMSOutput: Output {
  package struct Setup {
    package var name: String
    package var rotation = Rotation.none
    package var hertz: Double
    package var formats = ScanoutFormat.all
    package var isSixBit = false
    /// Nil: two where there is a vblank.
    package var bufferCount: Int?

    package init(name: String, hertz: Double) {
      self.name = name
      self.hertz = hertz
    }
  }

  private enum State {
    /// The next frame must set everything up.
    case off
    case idle
    case committed(at: Seconds)
    /// The driver was busy.
    case retrying(at: Seconds, since: Seconds, Damage)
    case suspended
    case failed(Errno)
  }

  /// Long enough for e-paper.
  private static let eventTimeout: Seconds = 3

  package let size: Size
  package private(set) var refresh: Refresh
  private let setup: Setup
  private let scanout: any Scanout
  private let format: ScanoutFormat
  private var state = State.off
  /// With the number of the frame that each last got.
  private var buffers: [(buffer: DumbBuffer, frame: Int?)]
  private var front = 0
  private var frames = 0
  private var hasChosenBuffers = false
  /// A modeset may have cleared the video memory: it does on bochs.
  private var isWiped = false

  package init(_ scanout: any Scanout, _ setup: Setup) throws(Errno) {
    // A small pool of contiguous memory may hold 16 bits a pixel where it cannot hold 32.
    var made: (buffer: DumbBuffer, format: ScanoutFormat)?
    var cause = Errno(ENOTSUP)
    for format in setup.formats where made == nil {
      do { made = (try scanout.makeBuffer(format), format) } catch { cause = error }
    }
    guard let made else { throw cause }
    self.scanout = scanout
    self.setup = setup
    format = made.format
    buffers = [(made.buffer, nil)]
    size = made.buffer.pixels.size
    // SPI panels make up their timings: some come to a frame a minute.
    refresh = Refresh(interval: 1 / ((20...240.5).contains(setup.hertz) ? setup.hertz : 30))
  }

  package var name: String { setup.name }
  package var rotation: Rotation { setup.rotation }
  var shownFramebuffer: UInt32 { buffers[front].buffer.framebuffer }
  package var failure: Errno? { if case .failed(let cause) = state { cause } else { nil } }
  package var wantsFrame: Bool { isOff || isWiped }
  private var isOff: Bool { if case .off = state { true } else { false } }

  package var readiness: Readiness {
    switch state {
    case .off, .idle: .ready
    case .committed, .retrying: .busy
    case .suspended, .failed: .away
    }
  }

  private var back: Int { (front + 1) % buffers.count }

  package func nextBuffer() -> (pixels: PixelBuffer, age: Int)? {
    var pixels = buffers[back].buffer.pixels
    pixels.format.isSixBit = setup.isSixBit && pixels.format.bytes > 2
    return (pixels, buffers[back].frame.map { frames &- $0 &+ 1 } ?? 0)
  }

  package func present(_ damage: Damage, at now: Seconds) {
    frames &+= 1
    buffers[back].frame = frames
    isWiped = false
    if isOff { enable(at: now) } else { commit(damage, at: now, since: now) }
  }

  private func enable(at now: Seconds) {
    do { isWiped = try scanout.enable(buffers[back].buffer) } catch {
      state = .failed(error)
      return
    }
    if isWiped { for index in buffers.indices { buffers[index].frame = nil } }
    front = back
    state = .idle
    refresh.lastVblank = scanout.hasVblank ? now : nil
    guard !hasChosenBuffers else { return }
    hasChosenBuffers = true
    if setup.bufferCount ?? (scanout.hasVblank ? 2 : 1) == 2,
      let second = try? scanout.makeBuffer(format)
    {
      buffers.append((second, nil))
    }
  }

  private func commit(_ damage: Damage, at now: Seconds, since: Seconds) {
    do {
      let awaitsEvent = try scanout.update(
        buffers[back].buffer, damage: damage, isFlip: buffers.count > 1)
      front = back
      state = awaitsEvent ? .committed(at: now) : .idle
    } catch {
      if error.code == EBUSY && now - since < KMSOutput.eventTimeout {
        state = .retrying(at: now + refresh.interval / 2, since: since, damage)
      } else {
        state = error.code == EBUSY ? .off : .failed(error)
      }
    }
  }

  package func commitFinished(at time: Seconds) {
    if scanout.hasVblank { refresh.lastVblank = time }
    if case .committed = state { state = .idle }
  }

  /// When `checkTime` has something to do.
  package var deadline: Seconds {
    switch state {
    case .committed(let time): time + KMSOutput.eventTimeout
    case .retrying(let time, _, _): time
    default: .infinity
    }
  }

  package func checkTime(_ now: Seconds) {
    guard now >= deadline else { return }
    if case .retrying(_, let since, let damage) = state {
      commit(damage, at: now, since: since)
    } else {
      state = .off
    }
  }

  func suspend() { state = .suspended }
  func setUpAgain() { state = .off }
}
