import Graphics
import Settings

/// A glossy capsule in a groove. From back to front, its layers are the track, the inner shadow,
/// the border, the fill, the shimmer and the glare.
///
///     (=======full=======|tip)......empty......)
///
/// The groove is cached twice, once empty and once full, so only the tip is shaped anew for each
/// value. The shimmer is drawn over the glare instead of under it, which for two whites gives the
/// same result.
final class RetroStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "retro", form: .straight, thickness: 10, shimmers: true) { RetroStyle($0) }
  }

  private let geometry: RetroGeometry
  private let layers: RetroLayers
  private let emptyGroove: StretchedImage
  private let fullGroove: StretchedImage
  private let shimmer: RetroShimmer

  private init(_ context: BarContext) {
    geometry = RetroGeometry(context.frame, context.settings.retro)
    let layers = RetroLayers(context, geometry)

    func cachedGroove(isFull: Bool) -> StretchedImage {
      StretchedImage(context.frame, endWidth: layers.endWidth) { canvas, frame in
        let geometry = RetroGeometry(frame, context.settings.retro)
        layers.drawGroove(geometry, on: canvas)
        if isFull {
          layers.drawFill(geometry, value: 1, on: canvas)
        }
      }
    }

    self.layers = layers
    emptyGroove = cachedGroove(isFull: false)
    fullGroove = cachedGroove(isFull: true)
    shimmer = RetroShimmer(geometry, context.settings.retro)
  }

  func opaquePart(of bar: BarState) -> Rect { emptyGroove.opaquePart }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let frame = geometry.frame
    let tip = tip(at: bar.value)
    fullGroove.draw(on: canvas.clipped(to: frame.columns(frame.x, tip.x)))
    if canvas.clip.right > tip.x {
      emptyGroove.draw(on: canvas.clipped(to: frame.columns(tip.x, frame.right)))
      layers.drawFill(geometry, value: bar.value, on: canvas.clipped(to: tip))
    }
    shimmer.draw(bar, on: canvas)
    if let runner = bar.runner() {
      layers.drawRunner(geometry, runner, on: canvas)
    }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    if old.value != new.value {
      damage.add(tip(at: old.value).union(tip(at: new.value)))
    }
    if old.value != new.value || old.shimmerAge != new.shimmerAge {
      damage.add(shimmer.bounds(old))
      damage.add(shimmer.bounds(new))
    }
    let oldRunner = old.runner().map(geometry.runner)
    let newRunner = new.runner().map(geometry.runner)
    damage.add(changeFrom: oldRunner?.body, to: newRunner?.body)
    damage.add(changeFrom: oldRunner?.glare, to: newRunner?.glare)
  }

  /// Returns the columns in which the picture at `value` matches neither the full groove nor the
  /// empty one.
  private func tip(at value: Double) -> Rect {
    let fill = geometry.fill(at: value)
    let bodyMiddle = fill.body.middle
    let glareMiddle = fill.glare.middle
    // A fill that is too short to have a middle is all tip.
    let isBead = bodyMiddle.isEmpty || glareMiddle.isEmpty
    let left = isBead ? geometry.frame.x : min(bodyMiddle.right, glareMiddle.right)
    return geometry.frame.columns(left, fill.body.bounds.right)
  }
}
