import CSystem
import Graphics
import Model
import Renderer
import Scene
import Settings
import System
import Wire

/// Draws the state for `vitrine screenshot`.
///
/// Each picture is drawn by a process of its own, one at a time. So neither the listener nor the
/// display waits for it, and its memory is gone afterwards. The file is then sent as fast as its
/// client reads, while the next one is drawn.
struct Photographer {
  struct Order {
    let client: File
    /// The output to imitate. Its size is the picture's.
    let output: DisplayReport.Screen
    let screen: Screen
    let image: File?
  }

  /// A PNG file in memory, on its way to a client.
  private struct Delivery {
    let client: File
    let png: File
    var offset: Int64 = 0
    var deadline: Seconds

    /// Sends as much as the socket takes, and returns whether there is nothing more to do.
    mutating func send() -> Bool {
      var piece = [UInt8](roomFor: Response.pieceLength)
      while true {
        var count = 0
        if case .bytes(let read) = png.read(into: &piece, at: offset) { count = read }
        guard let hadRoom = try? client.send(packet: Response.picture(Array(piece[..<count])).bytes)
        else { return true }
        guard hadRoom && count > 0 else { return hadRoom }
        offset += Int64(count)
      }
    }
  }

  /// The size of a picture if there is no screen to take it from.
  static let usualSize = Size(1280, 800)
  private static let largestSide = 8192
  private static let mostWaiting = 16
  /// How long it may take to draw a picture, and how long to read it.
  private static let longestWork: Seconds = 30

  private let settings: Settings
  private var waiting: [Order] = []
  private var drawing: (child: Child, delivery: Delivery)?
  private var deliveries: [Delivery] = []

  init(_ settings: Settings) { self.settings = settings }

  mutating func take(_ order: Order, at now: Seconds) {
    let sides = 1...Photographer.largestSide
    if !sides.contains(order.output.width) || !sides.contains(order.output.height) {
      Photographer.refuse(order.client, "a screenshot has at most 8192x8192 pixels")
    } else if waiting.count == Photographer.mostWaiting {
      Photographer.refuse(
        order.client, "more than \(Photographer.mostWaiting) screenshots are waiting")
    } else {
      waiting.append(order)
      advance(to: now)
    }
  }

  func prepare(_ turn: inout Turn) {
    turn.wake(at: drawing?.delivery.deadline ?? .infinity)
    for delivery in deliveries {
      turn.watch(delivery.client, for: .writing)
      turn.wake(at: delivery.deadline)
    }
  }

  mutating func advance(to now: Seconds) {
    finishDrawing(at: now)
    while drawing == nil && !waiting.isEmpty { startDrawing(waiting.removeFirst(), at: now) }
    // The oldest go first if too many clients have stopped reading.
    deliveries = deliveries.suffix(Photographer.mostWaiting).compactMap { delivery in
      var rest = delivery
      return rest.send() || now >= rest.deadline ? nil : rest
    }
  }

  private mutating func startDrawing(_ order: Order, at now: Seconds) {
    do throws(Errno) {
      let png = try File.inMemory(named: "screenshot")
      let child = try Child.fork { [settings] in Photographer.draw(order, settings, into: png) }
      drawing = (
        child, Delivery(client: order.client, png: png, deadline: now + Photographer.longestWork)
      )
    } catch {
      Photographer.refuse(order.client, Failure("cannot draw a screenshot", error).message)
    }
  }

  private mutating func finishDrawing(at now: Seconds) {
    guard let child = drawing?.child, var delivery = drawing?.delivery else { return }
    let change = try? child.pollChange()
    guard change != nil || now >= delivery.deadline else { return }
    drawing = nil
    switch change {
    case .exited(EXIT_SUCCESS):
      delivery.deadline = now + Photographer.longestWork
      deliveries.append(delivery)
    // The process has told the client why.
    case .exited: break
    case .killed: Photographer.refuse(delivery.client, "the drawing of the screenshot has died")
    case .stopped, nil:
      child.killAndCollect()
      Photographer.refuse(delivery.client, "the drawing of the screenshot is stuck")
    }
  }

  private static func refuse(_ client: File, _ reason: String) {
    _ = try? client.send(packet: Response.confirmed(refusals: reason).bytes)
  }

  /// This runs in the new process, and returns its exit status.
  private static func draw(_ order: Order, _ settings: Settings, into file: File) -> Int32 {
    Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
    Descriptors.closeAll(except: [order.client, file] + [order.image].compactMap { $0 })
    Renderer.volunteerForOutOfMemoryKill()
    do throws(Failure) {
      let bytes = try png(for: order, settings)
      try attempt("draw a screenshot", file.write(all: bytes))
      return EXIT_SUCCESS
    } catch {
      refuse(order.client, error.message)
      return EXIT_FAILURE
    }
  }

  private static func png(for order: Order, _ listenersSettings: Settings) throws(Failure)
    -> [UInt8]
  {
    var settings = listenersSettings
    settings.display.all.rotation = 0
    if order.output.isOneBit { settings.display.all.format = .mono }
    // The renderer has warned of any file that is broken.
    let assets = Assets(settings) { _, _ in }
    assets.usePicture(order.image, name: order.screen.labels[.image])
    let timeline = Timeline(settings: settings, start: 0)
    timeline.update(to: order.screen, at: 0)
    let picture = try Offscreen(
      size: Size(order.output.width, order.output.height), settings: settings, assets: assets)
    picture.paint(timeline.restingMoment, of: timeline)
    return try picture.pixels.png(quickly: true)
  }
}
