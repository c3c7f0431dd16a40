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
/// Each picture is drawn by a process of its own, which sends it straight to the client. So neither
/// the listener nor the display waits for it, and its memory is gone afterwards.
struct Photographer {
  struct Order {
    let client: File
    /// The screen to imitate. Its size is the picture's.
    let screen: DisplayReport.Screen
    let state: ProgressState
    let image: File?
  }

  /// The size of a picture if there is no screen to take it from.
  static let usualSize = Size(1280, 800)
  private static let largestSide = 8192
  private static let mostWaiting = 16
  /// A process that takes longer is killed, so that it cannot hold up the other orders.
  private static let longestWork: Seconds = 30

  private let settings: Settings
  private var waiting: [Order] = []
  private var child: Child?
  private(set) var deadline = Seconds.infinity

  init(_ settings: Settings) { self.settings = settings }

  mutating func take(_ order: Order, at now: Seconds) {
    let sides = 1...Photographer.largestSide
    if !sides.contains(order.screen.width) || !sides.contains(order.screen.height) {
      Photographer.refuse(order, "a screenshot has at most 8192x8192 pixels")
    } else if waiting.count == Photographer.mostWaiting {
      Photographer.refuse(order, "more than \(Photographer.mostWaiting) screenshots are waiting")
    } else {
      waiting.append(order)
      advance(to: now)
    }
  }

  /// Starts on the next order if the last one is over.
  mutating func advance(to now: Seconds) {
    if let child {
      let change = try? child.pollChange()
      guard change != nil || now >= deadline else { return }
      if change == nil || change == .stopped { child.killAndCollect() }
      self.child = nil
      deadline = .infinity
    }
    while child == nil && !waiting.isEmpty {
      let order = waiting.removeFirst()
      do {
        child = try Child.fork { [settings] in Photographer.serve(order, settings) }
        deadline = now + Photographer.longestWork
      } catch {
        Photographer.refuse(order, Failure("cannot draw a screenshot", error).message)
      }
    }
  }

  private static func refuse(_ order: Order, _ reason: String) {
    _ = try? order.client.send(packet: Response.confirmed([Refusal(.other, reason)]).bytes)
  }

  /// This runs in the new process, and returns its exit status.
  private static func serve(_ order: Order, _ settings: Settings) -> Int32 {
    Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
    Descriptors.closeAll(except: [order.client] + [order.image].compactMap { $0 })
    Renderer.volunteerForOutOfMemoryKill()
    do {
      for piece in Response.pieces(of: try png(for: order, settings)) + [[]] {
        let packet = Response.picture(piece).bytes
        while (try? order.client.send(packet: packet)) == false {
          guard order.client.wait(for: .writing, atMost: longestWork) else { return 1 }
        }
      }
    } catch {
      refuse(order, error.message)
    }
    return 0
  }

  private static func png(for order: Order, _ listenersSettings: Settings) throws(Failure)
    -> [UInt8]
  {
    var settings = listenersSettings
    settings.display.all.rotation = 0
    if order.screen.isOneBit { settings.display.all.format = .mono }
    // The renderer has warned of any file that is broken.
    let assets = Assets(settings) { _, _ in }
    assets.usePicture(order.image, name: order.state.imagePath)
    let timeline = Timeline(settings: settings, start: 0)
    timeline.update(to: order.state.forScreen, at: 0)
    let picture = try Offscreen(
      size: Size(order.screen.width, order.screen.height), settings: settings, assets: assets)
    picture.paint(timeline.restingMoment, of: timeline)
    return try picture.pixels.png(quickly: true)
  }
}
