import CSystem
import Graphics
import System

/// The screen on one connector: its one or two buffers, and the one commit that may be under way.
///
/// This example follows a screen of 60 Hz through the usual states:
///
///     Time   What happens                                      State afterwards
///            The output is made.                               off
///     0.000  `present` enables the screen, and waits for it.   idle
///     0.010  `present` starts a commit.                        committed
///     0.017  The flip event leads to `commitFinished`.         idle
///     0.020  `present` finds the driver busy.                  retrying, half a refresh later
///     0.028  `handleDeadline` repeats the commit, with success.     committed
///     3.028  `handleDeadline` finds that no event has come.         off
///
/// In the state `off`, `wantsFrame` is true, so the presenter draws a frame that enables the screen
/// again. A driver that stays busy for three seconds also leads to `off`. A second timeout in a row
/// leads to `failed`, and so does any other error. The card calls `suspend` when it gives up the
/// display, and `setUpAgain` when it has the display back.
package final class KMSOutput: Output {
  /// How a screen is to be driven.
  package struct Setup {
    package var name: String
    package var rotation = Rotation.none
    /// The refresh rate that the mode claims.
    package var hertz: Double
    package var format: ScanoutFormat
    package var tones = PixelFormat.Tones.full
    /// How many buffers to use. Nil means two if the screen has a vblank, and otherwise one.
    package var bufferCount: Int?
    package var diagonal: Double?

    package init(name: String, hertz: Double, format: ScanoutFormat) {
      self.name = name
      self.hertz = hertz
      self.format = format
    }
  }

  private enum State {
    /// The next frame must set everything up.
    case off
    /// The last frame is on screen.
    case idle
    /// A commit started at this time, and its event has not come yet.
    case committed(at: Seconds)
    /// The driver was busy, so the commit must be repeated.
    indirect case retrying(Retry)
    /// Another virtual terminal or a successor has the display.
    case suspended
    case failed(Setback.Stage, Errno)
    /// The buffers have been given back.
    case closed
  }

  /// A commit that is to be repeated.
  private struct Retry {
    let due: Seconds
    let firstAttempt: Seconds
    let damage: Damage
  }

  /// One of the buffers that take turns on the screen.
  private struct Slot {
    let buffer: DumbBuffer
    /// The number of the frame that the buffer holds, or nil if its content is unknown.
    var frame: Int?
  }

  /// How long a commit may take, or a driver may stay busy. This is long enough for e-paper.
  private static let commitTimeout: Seconds = 3
  /// SPI panels make up their timings, and some come to one frame a minute. A refresh rate outside
  /// this range is therefore replaced by `fallbackHertz`.
  private static var plausibleHertz: ClosedRange<Double> { 20...240.5 }
  private static let fallbackHertz: Double = 30

  package let size: Size
  package private(set) var refresh: Refresh
  private let setup: Setup
  private let scanout: any Scanout
  private var state = State.off
  private var slots: [Slot]
  /// The index of the slot that was last given to the screen.
  private var front = 0
  private var frameCount = 0
  /// Whether the driver has accepted a frame yet.
  private(set) var hasBeenEnabled = false
  /// Whether the last commit has timed out.
  private var hasTimedOut = false
  /// Whether the last frame took a modeset, which may clear the video memory. It does so on bochs.
  private var mayBeWiped = false

  /// `buffer` is the first buffer, which has the setup's format.
  package init(_ scanout: any Scanout, _ setup: Setup, buffer: DumbBuffer) {
    self.scanout = scanout
    self.setup = setup
    slots = [Slot(buffer: buffer)]
    size = buffer.pixels.size
    let isPlausible = KMSOutput.plausibleHertz.contains(setup.hertz)
    let hertz = isPlausible ? setup.hertz : KMSOutput.fallbackHertz
    refresh = Refresh(interval: 1 / hertz)
  }

  package var name: String { setup.name }
  package var rotation: Rotation { setup.rotation }
  package var diagonal: Double? { setup.diagonal }
  package var isOneBit: Bool { setup.tones == .blackAndWhite }
  package var wantsFrame: Bool { isOff || mayBeWiped }

  /// The ID of the framebuffer that was last given to the screen.
  var shownFramebuffer: UInt32 { slots[front].buffer.framebuffer }

  /// The error that has made this output unusable, or nil if there was none.
  package var failure: (stage: Setback.Stage, cause: Errno)? {
    guard case .failed(let stage, let cause) = state else { return nil }
    return (stage, cause)
  }

  package var readiness: Readiness {
    switch state {
    case .off, .idle: .ready
    case .committed, .retrying: .busy
    case .suspended, .failed, .closed: .away
    }
  }

  private var isOff: Bool {
    guard case .off = state else { return false }
    return true
  }

  /// The index of the slot for the next frame. With a single buffer, this equals `front`.
  private var back: Int { (front + 1) % slots.count }

  // MARK: Frames

  package func nextBuffer() -> (pixels: PixelBuffer, age: Int)? {
    var pixels = slots[back].buffer.pixels
    pixels.format.tones = setup.tones
    guard let heldFrame = slots[back].frame else { return (pixels, age: 0) }
    let nextFrame = frameCount &+ 1
    return (pixels, age: nextFrame &- heldFrame)
  }

  package func present(_ damage: Damage, at now: Seconds) {
    frameCount &+= 1
    slots[back].frame = frameCount
    mayBeWiped = false
    if isOff {
      enable(at: now)
    } else {
      commit(damage, at: now, firstAttempt: now)
    }
  }

  private func enable(at now: Seconds) {
    do {
      mayBeWiped = try scanout.enable(slots[back].buffer)
    } catch {
      state = .failed(.firstFrame, error)
      return
    }
    if mayBeWiped {
      for index in slots.indices { slots[index].frame = nil }
    }
    front = back
    state = .idle
    refresh.lastVblank = scanout.hasVblank ? now : nil
    if !hasBeenEnabled { chooseBufferCount() }
    hasBeenEnabled = true
  }

  /// Adds a second buffer if one is wanted and there is memory for it. This cannot be done sooner,
  /// because only an enabled screen tells whether it has a vblank.
  private func chooseBufferCount() {
    let wantedCount = setup.bufferCount ?? (scanout.hasVblank ? 2 : 1)
    guard wantedCount == 2, let second = try? scanout.makeBuffer(setup.format) else { return }
    slots.append(Slot(buffer: second))
  }

  @_optimize(speed)
  private func commit(_ damage: Damage, at now: Seconds, firstAttempt: Seconds) {
    do {
      let awaitsEvent = try scanout.update(
        slots[back].buffer, damage: damage, isFlip: slots.count > 1)
      front = back
      state = awaitsEvent ? .committed(at: now) : .idle
    } catch {
      if error.code != EBUSY {
        state = .failed(.laterFrames, error)
      } else if now - firstAttempt < KMSOutput.commitTimeout {
        let due = now + refresh.interval / 2
        state = .retrying(Retry(due: due, firstAttempt: firstAttempt, damage: damage))
      } else {
        timeOut()
      }
    }
  }

  private func timeOut() {
    state = hasTimedOut ? .failed(.laterFrames, Errno(ETIMEDOUT)) : .off
    hasTimedOut = true
  }

  // MARK: Events from the card

  /// Notes that the kernel has reported the end of a commit, with the time of its vblank.
  package func commitFinished(at time: Seconds) {
    if scanout.hasVblank { refresh.lastVblank = time }
    guard case .committed = state else { return }
    state = .idle
    hasTimedOut = false
  }

  /// When `handleDeadline` next has something to do.
  package var deadline: Seconds {
    switch state {
    case .committed(let time): time + KMSOutput.commitTimeout
    case .retrying(let retry): retry.due
    case .off, .idle, .suspended, .failed, .closed: .infinity
    }
  }

  /// Once `deadline` has come, repeats a refused commit or gives up on an event that is overdue.
  package func handleDeadline(_ now: Seconds) {
    guard now >= deadline else { return }
    if case .retrying(let retry) = state {
      commit(retry.damage, at: now, firstAttempt: retry.firstAttempt)
    } else {
      timeOut()
    }
  }

  /// Stops taking frames until `setUpAgain` is called.
  func suspend() { state = .suspended }

  /// Asks for a frame that sets the whole screen up anew.
  func setUpAgain() { state = .off }

  /// Frees the buffers at once. The presenter may hold this output a little longer, and the next
  /// candidate may need the memory.
  func close() {
    state = .closed
    slots = []
  }
}
