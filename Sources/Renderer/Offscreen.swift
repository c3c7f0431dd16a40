import Display
import Graphics
import Scene
import Settings
import System

/// A scene that is painted into memory, for `render` and `demo`.
package struct Offscreen {
  package let pixels: PixelBuffer
  private let scene: Scene
  private let rotation: Rotation
  private let painter: Painter

  package init(size: Size, settings: Settings, assets: Assets) throws(Failure) {
    let isOneBit = settings.display.all.format == .mono
    var format = PixelFormat.bgr888
    if isOneBit { format.tones = .blackAndWhite }
    pixels = try PixelBuffer(size: size, format: format)
    painter = Painter(paper: settings.background.middleColor)
    rotation = settings.display.all.fixedRotation ?? .none
    var screen = Scene.Surface(size: rotation.rotate(size), isOneBit: isOneBit, isLive: false)
    screen.rotation = rotation
    scene = Scene(on: screen, settings: settings, assets: assets)
  }

  /// Paints every pixel anew, which must change none.
  package func repaint() {
    painter.paint(Damage(Rect(rotation.rotate(pixels.size))), into: pixels, rotation: rotation) {
      scene.draw(on: $0)
    }
  }

  /// Brings `pixels` up to `moment`, and returns a rectangle around the pixels that changed.
  @discardableResult
  package func paint(_ moment: Moment, of timeline: Timeline) -> Rect {
    let damage = scene.advance(to: moment, of: timeline)
    painter.paint(damage, into: pixels, rotation: rotation) { scene.draw(on: $0) }
    let uprightSize = rotation.rotate(pixels.size)
    return rotation.rotate(damage.bounds, within: uprightSize)
  }
}
