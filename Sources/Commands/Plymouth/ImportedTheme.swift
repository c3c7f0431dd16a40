import Graphics
import Model
import System

/// The settings that come nearest to a Plymouth theme, for `vitrine import-theme`.
struct ImportedTheme {
  /// A script theme is redrawn this many times a second.
  private static let scriptRate = 50.0
  /// The throbber of a two-step theme takes this long for one round.
  private static let throbberPeriod: Seconds = 2

  private let file: ThemeFile
  private var settings: [String] = []
  private var leftOut = [
    "Plymouth's password dialog, fonts and text positions. vitrine draws its own."
  ]

  init(at path: String) throws(Failure) {
    file = try ThemeFile(at: path)
    switch file.value("Plymouth Theme", "ModuleName") {
    case "two-step": try importTwoStep()
    case "script": try importScript()
    case let module:
      throw Failure(
        "\(path) uses the module '\((module ?? "").displayable())'; only two-step themes and scripts that loop frames can be imported"
      )
    }
  }

  var text: String {
    let name = (file.value("Plymouth Theme", "Name") ?? Path.name(of: file.folder)).displayable()
    let heading = ["# These settings come from the Plymouth theme \"\(name)\"."]
    return (heading + leftOut.map { "# Left out: " + $0 } + settings).map { $0 + "\n" }.joined()
  }

  private mutating func set(_ key: String, _ value: String?) {
    if let value { settings.append("\(key) = \(value.displayable())") }
  }

  // MARK: Frames

  /// Makes the numbered frames the logo, in their own size. Returns false if there are none.
  private mutating func setFrames(
    _ prefix: String, in folder: String, count: Int? = nil, rate: (Int) -> Double
  ) throws(Failure) -> Bool {
    let numbers = Path.names(in: folder).compactMap {
      $0.removing(prefix: prefix)?.removing(suffix: ".png").flatMap { Int($0) }
    }
    guard let first = numbers.min(), let highest = numbers.max() else { return false }
    let last = count.map { min(highest, first + $0 - 1) } ?? highest
    let pattern = "\(folder)/\(prefix){\(first)..\(last)}.png"
    let frames = Asset.files(at: pattern)
    let size = try PictureFile(path: frames.first ?? pattern).size
    set("logo.image", pattern)
    set("logo.fps", rate(frames.count).clamped(to: 0.1...100).decimal(places: 2))
    set("logo.width", "\(size.width)px")
    set("logo.height", "\(size.height)px")
    return true
  }

  /// The theme's own animation shows that work is going on, so our spinner is not wanted beside it.
  private mutating func hideSpinner() { settings += ["[when.busy]", "bar.style = none"] }

  // MARK: Two-step themes

  private func twoStep(_ key: String) -> String? { file.value("two-step", key) }

  private func color(_ key: String) -> String? {
    guard let digits = twoStep(key)?.asciiLowercased.removing(prefix: "0x"),
      let number = UInt32(digits, radix: 16), number <= 0xFF_FFFF
    else { return nil }
    return "#" + String(String(number | 0x100_0000, radix: 16, uppercase: true).dropFirst())
  }

  private func share(_ key: String, usual: Double) -> String {
    ((twoStep(key)?.number ?? usual).clamped(to: 0...1) * 100).decimal(places: 1) + "%"
  }

  private mutating func importTwoStep() throws(Failure) {
    let folder = file.locate(twoStep("ImageDir"))
    func picture(_ name: String) -> String? {
      Path.exists("\(folder)/\(name).png") ? "\(folder)/\(name).png" : nil
    }
    let top = color("BackgroundStartColor") ?? "#000000"
    let bottom = color("BackgroundEndColor") ?? top
    set("background.color", top == bottom ? top : "\(top), \(bottom)")
    set("bar.color", color("ProgressBarForegroundColor"))
    set("bar.track", color("ProgressBarBackgroundColor"))
    importBackground(whole: picture("background"), watermark: picture("watermark"))
    importTitles()
    for name in ["background-tile", "corner-image", "header-image"] where picture(name) != nil {
      leftOut.append("\(name).png.")
    }

    let usesFirmware = file.value("boot-up", "UseFirmwareBackground") == "true"
    var kept: String?
    for prefix in ["throbber-", "animation-", "progress-"] {
      let period = ImportedTheme.throbberPeriod
      if kept == nil && !usesFirmware,
        try setFrames(prefix, in: folder, rate: { Double($0) / period })
      {
        kept = prefix
      } else if Path.names(in: folder).contains(where: { $0.starts(withText: prefix) }) {
        leftOut.append("\(prefix)N.png, because there is room for one logo or animation.")
      }
    }
    if usesFirmware { set("logo.image", "firmware") }
    guard kept != nil else { return }
    set("logo.x", share("HorizontalAlignment", usual: 0.5))
    set("logo.y", share("VerticalAlignment", usual: 0.5))
    hideSpinner()
  }

  private mutating func importBackground(whole: String?, watermark: String?) {
    set("background.image", whole ?? watermark)
    if whole != nil { set("background.artwork", "yes") }
    if whole != nil && watermark != nil {
      leftOut.append("watermark.png, because background.png takes its place.")
    }
    guard whole == nil && watermark != nil else { return }
    set("background.fit", "center")
    set("background.scrim", "0")
    set("background.x", share("WatermarkHorizontalAlignment", usual: 1))
    set("background.y", share("WatermarkVerticalAlignment", usual: 0.5))
  }

  private mutating func importTitles() {
    let keys = [
      ("boot-up", "title.text"), ("shutdown", "words.shutting-down"),
      ("reboot", "words.restarting"),
      ("updates", "words.updating"), ("system-upgrade", "words.upgrading"),
      ("firmware-upgrade", "words.upgrading-firmware"), ("system-reset", "words.resetting"),
    ]
    for (mode, key) in keys { set(key, file.value(mode, "Title")) }
    set("words.keep-on", file.value("updates", "SubTitle"))
  }

  // MARK: Script themes

  /// A script is a program. Only its most common loop is recognised, which looks like this:
  ///
  ///     for (i = 0; i < 96; i++) frames[i] = Image("progress-" + i + ".png");
  ///     sprite.SetImage(frames[Math.Int(progress / 2) % 96]);
  private mutating func importScript() throws(Failure) {
    let path = file.locate(file.value("script", "ScriptFile"))
    let lines = try ThemeFile.text(of: path).fields(separatedBy: "\r\n").map { $0.trimmed }
    let code = lines.filter { !$0.starts(withText: "#") && !$0.starts(withText: "//") }.joined()
    let script = code.fields(separatedBy: " \t").joined()
    func number(after start: String, in text: String) -> Double? {
      text.cut(at: start)?.after.fields(separatedBy: ");]").first?.number
    }
    let refusal = Failure(
      "\(path) is not a plain loop of numbered frames, and no other script can be imported")
    guard let (head, _) = script.cut(at: "\"+i+\".png\")"),
      let prefix = head.fields(separatedBy: "\"").last,
      let stepping = script.cut(at: "[Math.Int(")?.after.cut(at: "]")?.before
    else { throw refusal }
    let count = number(after: "%", in: stepping).flatMap { Int(exactly: $0) }.flatMap {
      $0 > 0 && $0 < 1 << 20 ? $0 : nil
    }
    let rate = ImportedTheme.scriptRate / max(0.1, number(after: "/", in: stepping) ?? 1)

    let colors = ["Top", "Bottom"].map { side in
      let channels = script.cut(at: "SetBackground\(side)Color(")?.after.cut(at: ")")?.before
        .fields(separatedBy: ",")
      let levels = (channels ?? []).compactMap { $0.number }.map {
        String(Int(nearest: $0.clamped(to: 0...1) * 255))
      }
      return levels.count == 3 ? "rgb(\(levels.joined(separator: ", ")))" : "#000000"
    }
    set("background.color", colors[0] == colors[1] ? colors[0] : colors.joined(separator: ", "))
    let folder = file.locate(file.value("script", "ImageDir"))
    guard try setFrames(prefix, in: folder, count: count, rate: { _ in rate }) else {
      throw refusal
    }
    set("logo.y", "50%")
    leftOut.append("all else that the script does.")
    hideSpinner()
  }
}
