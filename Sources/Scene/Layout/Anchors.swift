import Graphics
import Settings
import System

/// The rows that the logo, the title, the bar and the status hang on. They do not depend on what
/// any of those say.
///
/// For example, on a screen of 800x480 with a logo, a point is 1.2 pixels:
///
///     row   what lies there
///     79    the logo's top, 77 above its bottom
///     156   the logo's bottom, 53 above the title's baseline
///     209   the title's baseline, 26 above the top of a seal
///     259   the horizon, at 54% of the height
///     283   the bottom of a seal, where the status starts
struct Anchors {
  /// Whether everything has room above the floor.
  let fits: Bool
  let horizon: Int
  /// The row below whatever lies on the horizon, and the row that the status keeps free room down
  /// to.
  let statusTop: Int
  let statusEnd: Int
  let titleBaseline: Int
  /// The row above which the title does not grow.
  private(set) var titleCeiling: Int
  private(set) var logo: Rect?

  /// Makes the anchors of a screen that has grown.
  init(_ layout: Layout, horizon: Int, logo: Rect?) {
    fits = true
    self.horizon = horizon
    statusTop = horizon + layout.horizonReach
    statusEnd = statusTop
    titleBaseline = horizon - layout.horizonReach - layout.titleGap
    titleCeiling = layout.area.y
    self.logo = logo
  }

  /// `floor` is the top of what must have room at the bottom of the screen.
  init(_ layout: Layout, floor: Int) {
    let stage = layout.stage
    let area = layout.area
    let reach = layout.horizonReach
    let titleRise = reach + layout.titleGap
    let logoSlot = layout.logoSlot
    let logoRise = titleRise + layout.titleRoom
    // A logo that the settings place needs no room from the others.
    let stacksLogo =
      logoSlot != nil && layout.fit.keepsRoomForLogo && stage.settings.logo.place.y == nil
    let above = stacksLogo ? logoRise + (logoSlot?.height ?? 0) : titleRise + layout.titleHeight
    let below = reach + layout.statusHeight

    let highest = area.y + above
    let lowest = floor - below
    let wanted = Anchors.wantedHorizon(layout, titleRise: titleRise, lowest: lowest)
    // A title that the settings place does not make way for the logo.
    let followsTitle = stage.settings.title.place.y != nil
    fits = highest <= lowest && !(followsTitle && stacksLogo && wanted < highest)
    if let y = stage.settings.bar.place.y, layout.bar.place == .onHorizon, stage.style != nil {
      // Whatever stands above a bar that the settings place must make do with the room there is.
      horizon = max(
        stage.limits.y + reach, min(stage.metrics.down(y), layout.lowestSetHorizon(floor: floor)))
    } else {
      horizon = max(area.y + reach, min(followsTitle ? wanted : max(wanted, highest), lowest))
    }
    statusTop = horizon + reach
    statusEnd = horizon + below
    titleBaseline = horizon - titleRise
    titleCeiling = area.y

    guard let logoSlot, let size = layout.logoSize else { return }
    var centerY = horizon - logoRise - (logoSlot.height + 1) / 2
    if stage.settings.bar.place.y != nil {
      centerY = min(centerY, (area.y + horizon - titleRise) / 2)
    }
    let frame = layout.frame(size, top: centerY - size.height / 2, place: stage.settings.logo.place)
    logo = frame
    if frame.bottom < titleBaseline && stage.settings.logo.place.x == nil {
      titleCeiling = frame.bottom
    }
  }

  /// Returns where the horizon would lie if there were room for everything.
  private static func wantedHorizon(_ layout: Layout, titleRise: Int, lowest: Int) -> Int {
    let stage = layout.stage
    let settings = stage.settings
    func row(at share: Double) -> Int {
      guard layout.bar.place == .onHorizon || stage.look.hasSeal else { return layout.area.centerY }
      return stage.limits.y + Int(nearest: Double(stage.limits.height) * share)
    }
    let withoutLogo = row(at: stage.proportions.horizonWithoutLogo)
    var wanted = withoutLogo

    if let y = settings.title.place.y {
      // What the settings place takes along what stands below it.
      let following = stage.metrics.down(y) + layout.fonts.title.capHeight / 2 + titleRise
      wanted = following
    } else if let logo = layout.logoSize {
      let belowCenter = (logo.height + 1) / 2 + layout.titleRoom + titleRise
      if stage.setArtwork != nil {
        return wanted
      } else if let y = settings.logo.place.y {
        let following = stage.metrics.down(y) + belowCenter
        if following <= lowest {
          wanted = stage.look.hasFrames ? max(following, withoutLogo) : following
        }
      } else if !layout.fit.keepsRoomForLogo {
        wanted = lowest
      } else {
        // Where there is no bar, the logo is what the eye rests on, and stands in the middle.
        wanted =
          stage.style == nil
          ? stage.limits.centerY + belowCenter : row(at: stage.proportions.horizon)
      }
    }
    if let y = settings.percent.place.y ?? settings.message.place.y, stage.metrics.down(y) > wanted
    {
      wanted = min(wanted, stage.metrics.down(y) - layout.horizonReach - layout.statusHeight / 2)
    }
    return wanted
  }
}
