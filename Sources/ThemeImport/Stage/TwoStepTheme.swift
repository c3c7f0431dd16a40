import Graphics
import System

/// A theme of the module `two-step`, which is a folder of pictures with fixed names.
final class TwoStepTheme: Theme {
  private static let throbberSeconds = 2
  /// This is Debian's gradient, for a theme that names no colour.
  private static let usualTop: UInt32 = 0x807C71
  private static let usualBottom: UInt32 = 0x3A362F
  /// A logo that stands in for the firmware's has its middle this far down.
  private static let heightOfFallback = 0.382
  private static let marginOfCorner = 20

  private let file: ThemeFile
  private let gallery: Gallery
  private let folder: String
  private let usesFirmware: Bool

  init(_ file: ThemeFile, gallery: Gallery) {
    self.file = file
    self.gallery = gallery
    folder = file.imageFolder(of: "two-step").path
    usesFirmware = TwoStepTheme.isOn(file.value("boot-up", "UseFirmwareBackground")) == true
  }

  // MARK: Pictures

  func perform(on screen: Size, seconds: Int, progress: Double) throws(Failure) -> Performance {
    var performance = Performance()
    let fallback = usesFirmware ? try picture("bgrt-fallback.png") : nil
    if fallback == nil {
      performance.top = color("BackgroundStartColor") ?? TwoStepTheme.usualTop
      performance.bottom = color("BackgroundEndColor") ?? TwoStepTheme.usualBottom
    }
    var behind = fallback.map { [centered($0, 0.5, TwoStepTheme.heightOfFallback, screen)] } ?? []
    if fallback == nil, let ground = try ground(for: screen) {
      behind.append(Placement(picture: ground, x: 0, y: 0))
    }
    for index in behind.indices { behind[index].layer = .backdrop }
    behind += try marks(on: screen)

    let isAnimated = TwoStepTheme.isOn(file.value("boot-up", "UseAnimation")) ?? !usesBar
    let throbber = isAnimated ? try frames("throbber-") : []
    // These frames follow the progress, and the last one is the whole picture.
    let stages = isAnimated && throbber.isEmpty ? try frames("progress-") : []
    let across = share("HorizontalAlignment", usual: 0.5)
    let down = share("VerticalAlignment", usual: 0.5)
    var front = stages.suffix(1).map { centered($0, across, down, screen) }
    if let header = try picture("header-image.png") {
      let reach = (throbber + stages).map { gallery.size(of: $0).height }.max() ?? 0
      let size = gallery.size(of: header)
      let bottom = Int(floorOf: down * Double(screen.height)) - reach / 2
      front.append(
        Placement(
          picture: header, x: (screen.width - size.width) / 2, y: bottom - size.height, layer: .logo
        ))
    }
    let round = TwoStepTheme.throbberSeconds * performance.ticksPerSecond
    performance.ticks = (0..<seconds * performance.ticksPerSecond).map { tick in
      guard !throbber.isEmpty else { return behind + front }
      let frame = throbber[tick % round * throbber.count / round]
      return behind + [centered(frame, across, down, screen)] + front
    }
    return performance
  }

  private func ground(for screen: Size) throws(Failure) -> Gallery.ID? {
    let name = names("background.").first ?? "background-tile.png"
    guard let image = try picture(name) else { return nil }
    return try gallery.add(
      TwoStepTheme.isOn(value("ScaleBackgroundImage")) == true
        ? .scaled(image, width: screen.width, height: screen.height)
        : .tiled(image, width: screen.width, height: screen.height))
  }

  /// The watermark and the corner's picture. The firmware's logo would replace a backdrop.
  private func marks(on screen: Size) throws(Failure) -> [Placement] {
    var marks: [Placement] = []
    func add(_ id: Gallery.ID, at place: (_ freeSpace: Size) -> (x: Int, y: Int)) {
      let size = gallery.size(of: id)
      let (x, y) = place(Size(screen.width - size.width, screen.height - size.height))
      marks.append(Placement(picture: id, x: x, y: y, layer: usesFirmware ? .logo : .backdrop))
    }
    if let watermark = try picture("watermark.png") {
      let across = share("WatermarkHorizontalAlignment", usual: 1)
      let down = share("WatermarkVerticalAlignment", usual: 0.5)
      add(watermark) {
        (Int(floorOf: Double($0.width) * across), Int(floorOf: Double($0.height) * down))
      }
    }
    if let corner = try picture("corner-image.png") {
      add(corner) {
        ($0.width - TwoStepTheme.marginOfCorner, $0.height - TwoStepTheme.marginOfCorner)
      }
    }
    return marks
  }

  private func centered(_ id: Gallery.ID, _ across: Double, _ down: Double, _ screen: Size)
    -> Placement
  {
    let size = gallery.size(of: id)
    return Placement(
      picture: id, x: Int(floorOf: across * Double(screen.width) - Double(size.width) / 2),
      y: Int(floorOf: down * Double(screen.height) - Double(size.height) / 2), layer: .logo)
  }

  private func picture(_ name: String) throws(Failure) -> Gallery.ID? {
    guard let path = file.picture(at: "\(folder)/\(name)") else { return nil }
    return try gallery.add(.file(path: path))
  }

  private func names(_ prefix: String) -> [String] {
    Path.names(in: folder, startingWith: prefix).filter { $0.removing(suffix: ".png") != nil }
  }

  private func frames(_ prefix: String) throws(Failure) -> [Gallery.ID] {
    var ids: [Gallery.ID] = []
    for name in names(prefix) { if let id = try picture(name) { ids.append(id) } }
    return ids
  }

  // MARK: Settings

  func describe(in settings: inout SettingsText, screen: Size) throws(Failure) {
    for (key, name) in [("bar.color", "Foreground"), ("bar.track", "Background")] {
      if let color = color("ProgressBar\(name)Color") { settings.set(key, color: color) }
    }
    let titles = [
      ("boot-up", "title.text"), ("shutdown", "words.shutting-down"),
      ("reboot", "words.restarting"), ("updates", "words.updating"),
      ("system-upgrade", "words.upgrading"), ("firmware-upgrade", "words.upgrading-firmware"),
      ("system-reset", "words.resetting"),
    ]
    for (mode, key) in titles { settings.set(key, text: file.value(mode, "Title")) }
    settings.set("words.keep-on", text: file.value("updates", "SubTitle"))
    if usesFirmware { settings.set("background.firmware", "yes") }
    if names("throbber-").isEmpty && (usesBar || !names("progress-").isEmpty) {
      settings.showsSpinner = true
    }

    // Plymouth's dialog takes the animation's place. Any other part of our logo must stay.
    let hasMarksInLogo = try marks(on: screen).contains { $0.layer == .logo }
    let holdsBrand = try picture("header-image.png") != nil || hasMarksInLogo
    let clearsFirmware =
      usesFirmware && TwoStepTheme.isOn(value("DialogClearsFirmwareBackground")) == true
    if !holdsBrand || clearsFirmware { settings.set("logo.image", "", when: "asking") }
    if clearsFirmware {
      settings.set("background.firmware", "no", when: "asking")
      settings.set("background.image", "", when: "asking")
    }
    let down = share("DialogVerticalAlignment", usual: 0.5)
    settings.set("bar.y", SettingsText.percent(down), when: "asking")
    noteOmissions(in: &settings)
  }

  private func noteOmissions(in settings: inout SettingsText) {
    if file.imageFolder(of: "two-step").isMissing {
      settings.warn("the pictures in \(value("ImageDir") ?? ""), since that folder is missing.")
    }
    if !names("progress-").isEmpty {
      settings.leaveOut("progress-N.png, which follows a boot's progress. vitrine draws a bar.")
    }
    if !names("animation-").isEmpty { settings.leaveOut("animation-N.png, which ends a boot.") }
    let known = [
      "background", "bgrt-fallback", "corner-image", "header-image", "watermark", "throbber-",
      "progress-",
    ]
    for name in known.flatMap(names).filter({ file.picture(at: "\(folder)/\($0)") == nil }).prefix(
      8)
    {
      settings.warn(SettingsText.missing(picture: name))
    }
    if share("DialogHorizontalAlignment", usual: 0.5) != 0.5 {
      settings.leaveOut("DialogHorizontalAlignment. A question stands in the middle.")
    }
  }

  private var usesBar: Bool { TwoStepTheme.isOn(file.value("boot-up", "UseProgressBar")) == true }

  private func value(_ key: String) -> String? { file.value("two-step", key) }

  private func share(_ key: String, usual: Double) -> Double {
    (value(key)?.fields(separatedBy: " \t#;").first?.number ?? usual).clamped(to: 0...1)
  }

  /// Returns 0xRRGGBB. Plymouth takes a number that is too large for that as 0xRRGGBBAA, and draws on
  /// black.
  private func color(_ key: String) -> UInt32? {
    guard let text = value(key)?.asciiLowercased.fields(separatedBy: " \t;").first,
      let number = text.removing(prefix: "0x").flatMap({ UInt32($0, radix: 16) }) ?? UInt32(text)
    else { return nil }
    guard number > 0xFF_FFFF else { return number }
    guard number & 0xFF != 0 else { return key.starts(withText: "Background") ? 0 : nil }
    return Color(argb: number >> 8 | number << 24).over(.black).pixel & 0xFF_FFFF
  }

  private static func isOn(_ value: String?) -> Bool? {
    value.map { ["true", "yes", "y", "1"].contains($0.asciiLowercased) }
  }
}
