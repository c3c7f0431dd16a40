import Graphics
import Settings
import System

/// The logo that the firmware has drawn, and its place, so that drawing it again moves nothing.
struct FirmwareLogo {
  /// A logo whose place is not known has its middle this far down, as firmware is told to put it.
  private static let usualHeightShare = 0.382
  /// A logo that is off centre by more pixels than this was placed for another size of screen.
  private static let tolerance = 2
  /// These bits of `status` are 0 if the image is stored as it lies on the panel, and otherwise it
  /// is stored upright.
  private static let orientationMask = 0b110
  private static let usualGround: ARGB = 0xFF08_0C10
  private static let black: ARGB = 0xFF00_0000

  /// How the image must be turned to lie in the upright picture as it does on the panel.
  let turn: Rotation
  private let frame: Rect

  /// Returns nil unless the settings ask for this logo and the machine has one.
  init?(_ settings: Settings, on screen: Scene.Surface, assets: Assets) {
    let path = Settings.Logo.firmwareImage
    guard settings.logo.image == path || settings.background.prefersFirmware,
      let size = assets.firmwareLogo?.size
    else { return nil }
    func number(_ name: String) -> Int {
      Int(UInt16(Path.text(of: Path.folder(of: path) + "/" + name).trimmed) ?? 0)
    }
    var place = Rect(size, x: number("xoffset"), y: number("yoffset"))
    func isCentered(on area: Size) -> Bool {
      abs(place.x - (area.width - place.right)) <= FirmwareLogo.tolerance
    }
    // Some tablets store the logo upright and do not say so. Only its place gives them away.
    let looksUpright =
      isCentered(on: screen.size) && !isCentered(on: screen.rotation.reversed.rotate(screen.size))
    let isUpright = number("status") & FirmwareLogo.orientationMask != 0 || looksUpright
    turn = isUpright ? .none : screen.rotation.reversed
    let panel = turn.rotate(screen.size)
    if !isCentered(on: panel) || !Rect(panel).contains(place) {
      let middle = Int(nearest: Double(panel.height) * FirmwareLogo.usualHeightShare)
      place = Rect(size, centerX: panel.width / 2, centerY: middle)
    }
    frame = turn.rotate(place, within: panel)
  }

  /// Gives the logo its size and place, and a black ground, where the settings choose no others.
  func fit(_ settings: inout Settings) {
    if settings.background.prefersFirmware {
      settings.background.colors = [FirmwareLogo.black]
      settings.background.image = Settings.Logo.firmwareImage
      settings.background.fit = .center
      settings.background.isArtwork = true
      settings.background.place.x = .pixels(Double(frame.centerX))
      settings.background.place.y = .pixels(Double(frame.centerY))
      settings.layout.artwork = nil
      return
    }
    if settings.background.colors == [FirmwareLogo.usualGround] {
      settings.background.colors = [FirmwareLogo.black]
    }
    if settings.logo.width == nil && settings.logo.height == nil {
      settings.logo.width = .pixels(Double(frame.width))
      settings.logo.height = .pixels(Double(frame.height))
    }
    settings.logo.place.x = settings.logo.place.x ?? .pixels(Double(frame.centerX))
    settings.logo.place.y = settings.logo.place.y ?? .pixels(Double(frame.centerY))
  }
}
