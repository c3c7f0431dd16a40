import CSystem
import Graphics
import System

/// Turns a theme into settings and at most two pictures.
///
/// The theme is played at two values of progress, which tells its bar from the rest (`ProgressParts`).
/// The rest is sorted into a backdrop and a logo (`Layers`), one round of the logo's motion is found
/// (`Loop`), and both are drawn (`Pictures`). Their sharp edges say where text must not go (`Artwork`).
struct Import {
  /// The names of the pictures that are written start with this.
  static let filePrefix = "vitrine-"
  /// The second half of this time is searched for a loop.
  private static let playedSeconds = 32

  private let gallery = Gallery()
  private let theme: any Theme
  private let screen: Size
  private let folder: String
  private(set) var settings: SettingsText
  private var hasWallpaper = false

  /// Writes the pictures into `folder`, or else into the theme's own.
  init(_ file: ThemeFile, for screen: Size, into folder: String?) throws(Failure) {
    self.screen = screen
    self.folder = folder.map { Path.absolute($0) } ?? file.folder
    settings = SettingsText(
      themeName: file.value("Plymouth Theme", "Name") ?? Path.name(of: file.folder))
    switch file.value("Plymouth Theme", "ModuleName") {
    case "two-step": theme = TwoStepTheme(file, gallery: gallery)
    case "script": theme = try ScriptTheme(file, gallery: gallery)
    case let module:
      throw Failure(
        "\(file.path) uses the module '\((module ?? "").abridged())'; only script and two-step themes can be imported"
      )
    }
    let performance = try performWithoutBar()
    let layers = Layers(performance.ticks, on: screen, gallery: gallery)
    let loop = Loop(in: layers.logo, ticksPerSecond: performance.ticksPerSecond, gallery: gallery)
    let pictures = try Pictures(layers, loop, of: performance, on: screen, gallery: gallery)
    hasWallpaper = pictures.hasWallpaper
    if layers.hasLostMotion { settings.leaveOut("small motions that are spread over the screen.") }
    if layers.hasOpening && !loop.isCut {
      settings.leaveOut("the motion with which the theme opens.")
    }
    if loop.isCut { settings.leaveOut("motion that never comes round. A part of it is repeated.") }
    try theme.describe(in: &settings, screen: screen)
    if pictures.moves { settings.showsSpinner = false }
    if pictures.backdropBox.isEmpty && pictures.logoBox.isEmpty {
      settings.showsSpinner = true
      if settings.lacksPictures { warn("the theme draws nothing, since its pictures are missing") }
    }

    let scales = hasWallpaper ? true : try growsWithScreen()
    try writeBackdrop(of: pictures, performance, scales: scales)
    try writeLogo(of: pictures, scales: scales)
    keepTextClear(of: pictures.artwork, scales: scales)
  }

  private mutating func performWithoutBar() throws(Failure) -> Performance {
    let parts = ProgressParts(
      early: try theme.perform(
        on: screen, seconds: Import.playedSeconds, progress: ProgressParts.early),
      late: try theme.perform(
        on: screen, seconds: Import.playedSeconds, progress: ProgressParts.late),
      on: screen, gallery: gallery)
    settings.showsSpinner = parts.fill != nil || parts.hasOthers
    if parts.hasOthers { settings.leaveOut("the motion that follows a boot's progress.") }
    if let fill = parts.fill {
      settings.leaveOut("the theme's own bar. vitrine draws one in its colour.")
      let image = try gallery.image(of: fill.picture)
      if let color = image.meanColor(in: Rect(image.size)) {
        settings.set("bar.color", color: color)
      }
    }
    return parts.performance
  }

  /// Whether the theme draws its pictures larger on a larger screen.
  private func growsWithScreen() throws(Failure) -> Bool {
    func sizes(on screen: Size) throws(Failure) -> [Size] {
      let shown = try theme.perform(on: screen, seconds: 2, progress: 0).ticks.last ?? []
      return shown.map { gallery.size(of: $0.picture) }
    }
    return try sizes(on: screen) != sizes(on: screen.scaled(by: 0.9))
  }

  // MARK: Settings and files

  private mutating func writeBackdrop(
    of pictures: Pictures, _ performance: Performance, scales: Bool
  )
    throws(Failure)
  {
    // The colours of the text follow from the background's, which a wallpaper hides.
    let behindText = hasWallpaper ? pictures.still.meanColor(in: pictures.artwork.placeOfText) : nil
    let isFlat = performance.top == performance.bottom
    let colors = behindText.map { [$0] } ?? [performance.top] + (isFlat ? [] : [performance.bottom])
    settings.set("background.color", colors.map(SettingsText.spelling).joined(separator: ", "))
    if let behindText {
      // No one colour would show all along a wallpaper, so the track lets that through.
      let isDark =
        Color.white.contrast(on: Color(argb: behindText | 0xFF00_0000)) > Color.readableContrast
      settings.set("bar.track", isDark ? "#FFFFFF40" : "#00000040")
    }
    var area = pictures.backdropBox
    guard !area.isEmpty else { return }
    let whole = Rect(screen)
    if hasWallpaper {
      area = whole
    } else if scales {
      // It is scaled by the screen's height and stays centred, as the logo is.
      area = area.union(area.mirrored(in: whole))
      area = whole.columns(area.x, area.right)
    }
    settings.set(
      "background.image", text: try write(pictures.backdropFile(of: area), as: "backdrop"))
    settings.set("background.fit", hasWallpaper ? "fill" : scales ? "fit" : "center")
    settings.set("background.scrim", "0")
    settings.set("background.artwork", hasWallpaper ? "no" : "yes")
    if !scales { place("background", at: area) }
  }

  private mutating func writeLogo(of pictures: Pictures, scales: Bool) throws(Failure) {
    let box = pictures.logoBox
    guard !box.isEmpty else { return }
    settings.set("logo.image", text: try write(pictures.logoFile(), as: "logo"))
    settings.set(
      "logo.height",
      scales ? SettingsText.percent(box.height, of: screen.height) : "\(box.height)px")
    place("logo", at: box)
  }

  private mutating func place(_ section: String, at rect: Rect) {
    settings.set(section + ".x", SettingsText.percent(rect.centerX, of: screen.width))
    settings.set(section + ".y", SettingsText.percent(rect.centerY, of: screen.height))
  }

  /// Pictures that keep their size are artwork by themselves, on a screen of any size.
  private mutating func keepTextClear(of artwork: Artwork, scales: Bool) {
    let strip = artwork.freeStrip
    let isInGap = strip.map { $0.rows.y < artwork.box.bottom } ?? false
    if let strip, scales || isInGap {
      settings.set("bar.y", SettingsText.percent(strip.bar, of: screen.height))
    }
    guard scales else { return }
    func edges(of box: Rect) -> String {
      let all = [
        (box.x, screen.width), (box.y, screen.height), (box.right, screen.width),
        (box.bottom, screen.height),
      ]
      return all.map { SettingsText.percent($0, of: $1) }.joined(separator: " ")
    }
    settings.set("layout.artwork", edges(of: artwork.box(above: strip?.rows.y ?? screen.height)))
    // A question needs more room than the gap has.
    if isInGap { settings.set("layout.artwork", edges(of: artwork.box), when: "asking") }
  }

  /// Returns the file's path.
  private func write(_ bytes: [UInt8], as name: String) throws(Failure) -> String {
    let path = "\(folder)/\(Import.filePrefix)\(name).png"
    for folder in ([folder] + Path.folders(above: folder)).reversed() { mkdir(folder, 0o755) }
    // A link of this name in the theme must not lead the picture elsewhere.
    if FileStatus(path: path, followsLinks: false)?.kind != .regular { unlink(path) }
    do {
      try Path.replace(path, with: bytes)
    } catch {
      throw Failure(
        Failure("cannot write \(path)", error).message + "; name another folder with -o")
    }
    return path
  }
}
