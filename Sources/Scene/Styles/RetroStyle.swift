import Graphics
import Settings

/// A glossy capsule in a groove. From back to front: track, inner shadow, border, fill, shimmer
/// and glare.
///
///     (=======full=======|tip)......empty......)
///
/// The groove is cached twice, empty and full, so only the tip is shaped anew for each value.
/// The shimmer goes over the glare, not under it: for two whites the result is the same.
final class RetroStyle: BarStyle {
  static var entry: StyleEntry {
    StyleEntry(name: "retro", form: .straight, thickness: 10, shimmers: true) { RetroStyle($0) }
  }

  private let geometry: RetroGeometry
  private let layers: RetroLayers
  private let empty: StretchedImage
  private let full: StretchedImage
  private let shimmer: RetroShimmer

  private init(_ context: BarContext) {
    geometry = RetroGeometry(context.frame, context.settings.retro)
    let layers = RetroLayers(context, geometry)
    func cache(filled: Bool) -> StretchedImage {
      StretchedImage(context.frame, endWidth: layers.endWidth) { canvas, frame in
        let geometry = RetroGeometry(frame, context.settings.retro)
        layers.drawGroove(geometry, on: canvas)
        if filled { layers.drawFill(geometry, value: 1, on: canvas) }
      }
    }
    self.layers = layers
    empty = cache(filled: false)
    full = cache(filled: true)
    shimmer = RetroShimmer(geometry, context.settings.retro)
  }

  /// The columns in which the picture at `value` is neither that of the full groove nor that of
  /// the empty one.
  private func tip(at value: Double) -> Rect {
    let fill = geometry.fill(at: value)
    let glare = geometry.glare(at: value)
    let isBead = fill.middle.isEmpty || glare.middle.isEmpty
    let left = isBead ? geometry.frame.x : min(fill.middle.right, glare.middle.right)
    return geometry.frame.columns(left, fill.bounds.right)
  }

  var opaquePart: Rect { empty.opaquePart }

  func draw(_ bar: BarState, on canvas: Canvas) {
    let frame = geometry.frame
    let tip = tip(at: bar.value)
    full.draw(on: canvas.clipped(to: frame.columns(frame.x, tip.x)))
    if canvas.clip.right > tip.x {
      empty.draw(on: canvas.clipped(to: frame.columns(tip.x, frame.right)))
      layers.drawFill(geometry, value: bar.value, on: canvas.clipped(to: tip))
    }
    shimmer.draw(bar, on: canvas)
    if let runner = bar.runner() { layers.drawRunner(geometry, runner, on: canvas) }
  }

  func addDamage(from old: BarState, to new: BarState, to damage: inout Damage) {
    if old.value != new.value { damage.add(tip(at: old.value).union(tip(at: new.value))) }
    if old.value != new.value || old.shimmerAge != new.shimmerAge {
      damage.add(shimmer.bounds(old))
      damage.add(shimmer.bounds(new))
    }
    let before = old.runner().map(geometry.runner)
    let after = new.runner().map(geometry.runner)
    damage.add(changeFrom: before?.body, to: after?.body)
    damage.add(changeFrom: before?.glare, to: after?.glare)
  }
}
