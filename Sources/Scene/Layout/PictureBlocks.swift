import Graphics
import Settings

/// The sizes of the logo and of the picture of `@image`, where the settings give none.
private enum PictureSize {
  // The logo is fitted into a box of these sizes, in points.
  static let logoWidth = 220.0
  static let logoHeight = 80.0
  static let logoWidthWithoutBar = 300.0
  static let logoHeightWithoutBar = 150.0

  /// The side of the square that the picture should fit into, in points.
  static let preferredSide = 170.0
  /// A fit shrinks that square by no more than this factor.
  static let smallestScale = 0.7
  /// The picture takes at most this much of the area's longer side.
  static let largestPercent = 45
}

// These are the blocks of the logo and of the picture of `@image`.
extension Layout {
  /// Returns the logo above the title, or nil if there is none or if a tile holds it.
  func logoBlock(in area: Rect) -> Block? {
    guard let naturalSize = assets.logoSize, fit.showsLogo, style?.form != .tile else { return nil }
    let logo = settings.logo
    let hasSetSize = logo.width != nil || logo.height != nil
    let box: Size
    if hasSetSize {
      // If only one side is set, the other may take the whole screen.
      let wholeScreen = Length.percent(100)
      box = Size(
        metrics.across(logo.width ?? wholeScreen), metrics.down(logo.height ?? wholeScreen))
    } else {
      box = usualLogoBox
    }
    let wantedScale = naturalSize.scale(toFit: box) * fit.scaleOfPicture(hasSetSize: hasSetSize)
    let scale = min(wantedScale, naturalSize.scale(toFit: area.size))
    return Block([Part(.logo, size: naturalSize.scaled(by: scale))], gap: 0, place: logo.place)
  }

  private var usualLogoBox: Size {
    let hasBar = style != nil
    let width = hasBar ? PictureSize.logoWidth : PictureSize.logoWidthWithoutBar
    let height = hasBar ? PictureSize.logoHeight : PictureSize.logoHeightWithoutBar
    return Size(metrics.points(width), metrics.points(height))
  }

  /// Returns the picture of `@image`, or nil if there is none.
  func pictureBlock(in area: Rect) -> Block? {
    guard let picture = assets.picture else { return nil }
    var box = area.size
    if area.width > area.height {
      box.width = area.width * PictureSize.largestPercent / 100
    } else {
      box.height = area.height * PictureSize.largestPercent / 100
    }
    let scale = max(PictureSize.smallestScale, fit.pictureScale)
    let preferredSide = metrics.points(PictureSize.preferredSide * scale)
    let size = picture.size(within: box, preferring: preferredSide)
    return Block([Part(.picture, size: size)], gap: gap(Gap.abovePicture))
  }
}
