import Graphics
import Settings

/// Veils a background picture with the ground's colour, once, so that the text on it is readable.
struct Scrim {
  /// A scrim at the side fades out over this many points.
  private static let fadeWidth = 300.0
  /// The picture is looked at in about this many rows, and at the same pitch across.
  private static let sampledRows = 240
  private static let opacitySteps = 50
  /// The aim lies a little above the least readable contrast, for the pixels between the samples.
  private static let contrastMargin: Float = 1.02

  let stage: Stage

  /// Veils `image`, which lies at `frame` on the screen.
  func apply(to image: Image, at frame: Rect) {
    let column = stage.directed(stage.column(in: stage.area)).intersection(frame)
    let set = stage.settings.background.scrim.map { Float($0) }
    let opacity =
      set
      ?? (stage.look.adapts && stage.settings.background.isArtwork != true
        ? neededOpacity(of: image, at: frame, in: column) : 0)
    guard opacity > 0 else { return }

    let fadeWidth = Float(max(1, stage.pixels(Scrim.fadeWidth)))
    let veil = Image(
      size: frame.size,
      columnColor: { index in
        let x = frame.x + index
        let pastColumn = stage.isMirrored ? column.x - x : x - column.right
        let faded = stage.isAlignedToStart ? max(0, min(1, Float(pastColumn) / fadeWidth)) : 0
        return stage.palette.scrim.faded(to: opacity * (1 - smoothStep(faded)))
      })
    Canvas(image, showing: frame, scratch: Scratch()).draw(Paint(veil, x: frame.x, y: frame.y))
  }

  /// Returns the least opacity with which the lesser text is readable all over `column`.
  private func neededOpacity(of image: Image, at frame: Rect, in column: Rect) -> Float {
    let palette = stage.palette
    let textIsBrighter = palette.soft.luminance > palette.scrim.luminance
    let pitch = max(1, frame.height / Scrim.sampledRows)
    var worst = palette.scrim
    for y in stride(from: column.y, to: column.bottom, by: pitch) {
      for x in stride(from: column.x, to: column.right, by: pitch) {
        let color = image.color(x: x - frame.x, y: y - frame.y, over: palette.scrim)
        if (color.roughLuminance > worst.roughLuminance) == textIsBrighter { worst = color }
      }
    }
    let opacities = (0...Scrim.opacitySteps).map { Float($0) / Float(Scrim.opacitySteps) }
    let enough = opacities.first { opacity in
      let ground = worst.mixed(with: palette.scrim, share: opacity)
      let isOnRightSide = (palette.soft.luminance > ground.luminance) == textIsBrighter
      return isOnRightSide
        && palette.soft.contrast(on: ground) >= Color.readableContrast * Scrim.contrastMargin
    }
    // If no veil is enough, the text's colour is at fault, and hiding the picture would not help.
    return enough ?? 0.5
  }
}
