import Display
import Foundation
import Graphics
import Model
import Renderer
import Rig
import Scene
import Settings
import System
import Testing

/// A card for what QEMU cannot stage. `glass` is what the panel shows. As on an SPI panel, only
/// the reported damage is copied there.
private final class FakeScanout: Scanout {
  var hasVblank = true
  let size: Size
  var buffersLeft = 2
  var refusals: [Int32] = []
  private(set) var enables = 0
  private(set) var updates = 0
  private(set) var shown: PixelBuffer?
  private(set) var glass: [UInt8] = []
  private(set) var lastDamage = Damage()

  init(_ size: Size) { self.size = size }

  func makeBuffer(_ format: ScanoutFormat) throws(Errno) -> DumbBuffer {
    guard buffersLeft > 0, let pixels = try? PixelBuffer(size: size, format: format.pixels)
    else { throw Errno(ENOMEM) }
    buffersLeft -= 1
    return DumbBuffer(framebuffer: 1, pixels: pixels)
  }

  func enable(_ buffer: DumbBuffer) -> Bool {
    enables = enables + 1
    shown = buffer.pixels
    glass = Array(buffer.pixels.memory.bytes)
    return false
  }

  func update(_ buffer: DumbBuffer, damage: Damage, isFlip: Bool) throws(Errno) -> Bool {
    if !refusals.isEmpty { throw Errno(refusals.removeFirst()) }
    updates = updates + 1
    shown = buffer.pixels
    lastDamage = damage
    for rect in (0..<damage.count).map({ damage[$0] }) {
      for y in rect.y..<rect.bottom {
        let start = y * buffer.pixels.stride + rect.x * buffer.pixels.format.bytes
        glass.withUnsafeMutableBytes {
          _ = memcpy(
            $0.baseAddress! + start, buffer.pixels.memory.start + start,
            rect.width * buffer.pixels.format.bytes)
        }
      }
    }
    return true
  }
}

private final class Bench {
  let card: FakeScanout
  let output: KMSOutput
  let presenter: Presenter
  var now = 0.0

  init(
    _ pairs: [String] = [], size: Size = Size(320, 240), hertz: Double = 60,
    setUp: (FakeScanout, inout KMSOutput.Setup) -> Void = { _, _ in }
  ) throws {
    let own = settings(["theme.name=retro"] + pairs)
    var setup = KMSOutput.Setup(name: "Fake-1", hertz: hertz, format: ScanoutFormat.all[0])
    card = FakeScanout(size)
    setUp(card, &setup)
    output = KMSOutput(card, setup, buffer: try card.makeBuffer(setup.format))
    presenter = Presenter(settings: own, assets: assets(own), start: 0) { 0 }
    presenter.use([output])
    presenter.show(Screen(), at: 0)
    presenter.draw(at: 0)
  }

  /// Each commit takes `delay`, or else lasts until the next vblank.
  func run(for duration: Double, delay: Double? = nil) {
    let end = now + duration
    while true {
      let finish =
        output.readiness == .busy && output.deadline > now + 1
        ? delay.map { now + $0 } ?? ((now * 60 + 0.01).rounded(.down) + 1) / 60 : .infinity
      now = max(now, min(finish, presenter.nextFrameTime(), output.deadline))
      guard now <= end else {
        now = end
        return
      }
      if now == finish { output.commitFinished(at: now) }
      output.handleDeadline(now)
      presenter.draw(at: now + 1e-9)
    }
  }
}

@Suite struct PresenterTests {
  private static let looks =
    BarStyles.names.map { "bar.style=" + $0 } + [
      "display.shape=round", "display.format=mono", "layout.direction=rtl", "layout.align=start",
      "layout.anchors=splash", "when.done.background.color=#123", "when.busy.bar.style=ring",
    ]

  @Test(arguments: looks, [1, 2]) func damageAloneEqualsAFullRepaint(
    style: String, buffers: Int
  ) throws {
    var random = Seeded(style.count * 2 + buffers)
    let pairs = [
      style, "bar.stall-time=1", "footer.warning=Wait", "display.rotate=0",
      "bar.segments=\(buffers == 1 ? 12 : 37)",
      "bar.width=\(buffers == 1 ? "auto" : "75%")",
    ]
    let own = settings(pairs)
    let rotation: Rotation = [.none, .right, .half, .left].randomElement(using: &random)!
    let size = rotation.rotate(buffers == 1 ? Size(200, 150) : Size(601, 301))
    let upright = rotation.rotate(size)
    let shared = assets(own)
    let painter = Painter()
    let format = [PixelFormat.xrgb8888, .rgb565][style.count % 2]
    let chain = try (0..<buffers).map { _ in try PixelBuffer(size: size, format: format) }
    let full = try PixelBuffer(size: size, format: format)
    let scene = scene(upright, own, shared)
    let timeline = Timeline(settings: own, start: 0)
    var board = Board()
    var history = DamageHistory()
    var time = 0.0
    for number in 0..<150 {
      if Int.random(in: 0..<5, using: &random) == 0 {
        let value = Double.random(in: 0...100, using: &random)
        let lines = [
          "\(value)", "\(value)", "\(value / 30)", "100", "0",
          "\(Screen(board).work.overall * 100 + 0.3)",
          "@busy", "# Jy \(value)", "@title T\(number)", "@reset", "@reset", "@info a: \(number)",
          "@step 2/3", number > 110 ? "@fail" : "@done", "@task \(number % 7)\n\(value) Jy",
          "@task \(number % 7)\n@done", "@task \(number % 7)\n@fail No",
        ]
        board.take([.selectTask(id: "")] + events(lines.randomElement(using: &random)!))
        timeline.update(to: Screen(board), at: time)
      }
      time += [0.016, 0.016, 0.05, 0.1, 0.7].randomElement(using: &random)!
      let damage = scene.advance(to: timeline.moment(at: time), of: timeline)
      let buffer = chain[number % buffers]
      painter.paint(
        history.repaint(damage, age: number < buffers ? 0 : buffers, whole: Rect(upright)),
        into: buffer, rotation: rotation, draw: scene.draw)
      // Now and then the full repaint uses a new scene, so that a stale cache cannot spoil both.
      let isFading = timeline.moment(at: time).textFade != nil
      let fresh = number % 10 == 9 && !isFading ? UnitTests.scene(upright, own, shared) : scene
      _ = fresh.advance(to: timeline.moment(at: time), of: timeline)
      guard buffers == 1 || number % 3 == 0 else { continue }
      painter.paint(Damage(Rect(upright)), into: full, rotation: rotation, draw: fresh.draw)
      let isSame = memcmp(buffer.memory.start, full.memory.start, full.memory.count) == 0
      try #require(isSame, "frame \(number): \(timeline.moment(at: time))")
    }
  }

  @Test func oneFrameAVblankWhileMovingAndNoneOnceStill() throws {
    let bench = try Bench(["bar.shimmer=no"])
    bench.presenter.show(screen(after: "80"), at: 0)
    bench.run(for: 5)
    #expect((46...49).contains(bench.card.updates) && bench.presenter.statistics.missed == 0)
    #expect(bench.presenter.nextFrameTime() == .infinity && bench.presenter.isSettled)
    #expect(bench.card.glass.elementsEqual(bench.card.shown!.memory.bytes))
  }

  @Test(arguments: [
    ("auto", true, 60), ("20", true, 20), ("auto", false, 60), ("240", false, 60), ("5", false, 5),
  ])
  func theRateIsCapped(cap: String, hasVblank: Bool, rate: Int) throws {
    let bench = try Bench(["display.fps=" + cap], size: Size(128, 64)) { card, _ in
      card.hasVblank = hasVblank
    }
    bench.run(for: 2, delay: hasVblank ? nil : 0.0001)
    #expect((rate * 2 - 6...rate * 2).contains(bench.card.updates))
  }

  @Test func anSPIPanelsMadeUpClockIsIgnoredAndItsBusSetsThePace() throws {
    let bench = try Bench(hertz: 0.013) { card, _ in card.hasVblank = false }
    bench.run(for: 2, delay: 0.04)
    #expect((48...50).contains(bench.card.updates))
  }

  @Test func aFlipThatTakesTwoRefreshesCountsAsOneMissedFrame() throws {
    let bench = try Bench()
    bench.run(for: 1, delay: 2.0 / 60)
    #expect((28...30).contains(bench.presenter.statistics.missed))
  }

  @Test func aBusyDriverIsAskedAgain() throws {
    let bench = try Bench(["bar.shimmer=no", "bar.easing=none"])
    bench.card.refusals = [EBUSY, EBUSY, EBUSY]
    bench.presenter.show(screen(after: "80"), at: 0)
    bench.run(for: 1)
    #expect(bench.card.updates == 1 && bench.card.enables == 1 && bench.presenter.isSettled)
  }

  @Test func aLostEventSetsTheScreenUpAgain() throws {
    let bench = try Bench(["bar.shimmer=no", "bar.easing=none"])
    bench.presenter.show(screen(after: "80"), at: 0)
    bench.run(for: 4, delay: .infinity)
    #expect(bench.card.enables == 2 && bench.presenter.isSettled)
  }

  @Test func twoLostEventsInARowFailTheOutput() throws {
    let bench = try Bench()
    bench.run(for: 7, delay: .infinity)
    #expect(bench.output.failure?.stage == .laterFrames && bench.card.enables == 2)
  }

  @Test func littleMemoryMeansOneBuffer() throws {
    let bench = try Bench { card, _ in card.buffersLeft = 1 }
    bench.run(for: 0.5)
    #expect(bench.card.updates > 20 && bench.output.nextBuffer()?.age == 1)
  }

  /// vc4 and i915 send a flip's event as the blanking begins, and date it to the blanking's end,
  /// which is 0.67 ms later at 1080p60. The renderer may wake before or after that time.
  @Test func aFlipThatIsDatedAheadStillGivesEvenSteps() throws {
    let bench = try Bench(size: Size(128, 64))
    bench.run(for: 0.51)
    let missedBefore = bench.presenter.statistics.missed
    let updatesBefore = bench.card.updates
    var random = Seeded(14)
    for refresh in 31...150 {
      let vblank = Double(refresh) / 60 + Double.random(in: 0...0.00005, using: &random)
      let wakeUp = vblank - 0.00067 + Double.random(in: 0.0001...0.0008, using: &random)
      bench.output.commitFinished(at: vblank)
      bench.presenter.draw(at: max(wakeUp, bench.presenter.nextFrameTime()))
    }
    #expect(bench.card.updates - updatesBefore == 120)
    #expect(bench.presenter.statistics.missed == missedBefore)
  }

  @Test(arguments: BarStyles.names) func aStepOfOnePercentDamagesLittle(style: String) throws {
    let bench = try Bench(["bar.style=" + style, "bar.shimmer=no", "bar.easing=none"])
    for value in 0..<100 {
      bench.presenter.show(screen(after: "\(value)"), at: bench.now)
      bench.run(for: 0.1)
      if value > 0 { #expect(bench.card.lastDamage.area < 320 * 240 / 20) }
    }
  }

  @Test(arguments: [
    PixelFormat.xbgr8888, .rgb888, .bgr888, .rgb565, .bgr565,
    PixelFormat(bytes: 2, red: 10, green: 5, blue: 0), sixBit(.xrgb8888), sixBit(.xbgr8888),
    sixBit(.rgb888),
    PixelFormat(bytes: 4, red: 24, green: 16, blue: 8),
  ])
  func everyFormatHasTheRightMean(format: PixelFormat) throws {
    let own = settings(["bar.style=none", "background.color=#C5410B"])
    let scene = scene(Size(13, 8), own)
    let timeline = Timeline(settings: own, start: 0)
    // The buffer's rows are padded, and the padding must stay as it is.
    let buffer = try #require(
      PixelBuffer(try .memory(count: 8 * 61), stride: 61, size: Size(13, 8), format: format))
    Painter().paint(
      scene.advance(to: timeline.restingMoment, of: timeline), into: buffer, rotation: .none,
      draw: scene.draw)
    for (shift, bits, level) in [
      (format.red, format.depth.red, 0xC5), (format.green, format.depth.green, 0x41),
      (format.blue, format.depth.blue, 0x0B),
    ] {
      let sum = (0..<64).reduce(0.0) { sum, index in
        let word = buffer.memory.bytes.loadUnaligned(
          fromByteOffset: index / 8 * 61 + (5 + index % 8) * format.bytes, as: UInt32.self)
        let most = UInt32(1) << bits - 1
        return sum + Double(word >> (format.tones == .sixBit ? shift + 2 : shift) & most)
          / Double(most)
          * 255
      }
      #expect(abs(sum / 64 - Double(level)) < 1)
    }
    #expect(buffer.memory.bytes[13 * format.bytes..<61].allSatisfy { $0 == 0 })
  }

  private static func sixBit(_ format: PixelFormat) -> PixelFormat {
    var format = format
    format.tones = .sixBit
    return format
  }
}
