import System

/// The table of every key. Parsing, the defaults, `vitrine check` and the reference page all come
/// from this table. The keys themselves are in the folder `Keys`.
package struct KeyTable {
  /// A function that finds one part of the settings and calls `edit` on it. It lets several
  /// sections share keys, and stands in for a key path, which Embedded Swift lacks.
  typealias Accessor<Part> = (_ settings: inout Settings, _ edit: (inout Part) -> Void) -> Void

  // `SettingsLoader` must read these two keys before all others.
  static var themeKey: String { "theme.name" }
  static var styleKey: String { "bar.style" }

  /// The keys, in the order of the reference page. Those of `[output.NAME]` are not among them, but
  /// come from `keys(forScreen:)`.
  package let keys: [Key]
  /// The names of the bar's styles.
  let styles: [String]

  /// Creates the table. The caller passes the names of the styles, because they are listed in the
  /// target that draws them.
  package init(styles: [String]) {
    self.styles = styles
    var keys = Self.themeAndBackgroundKeys
    keys += Self.logoKeys
    keys += Self.layoutKeys
    keys += Self.barKeys(styles: styles)
    keys += Self.retroKeys
    keys += Self.textKeys
    keys += Self.titleKeys
    keys += Self.percentKeys
    keys += Self.messageKeys
    keys += Self.footerKeys
    keys += Self.qrKeys
    keys += Self.wordKeys
    keys += Self.displayKeys
    keys += Self.inputKeys
    self.keys = keys
  }

  /// The settings in which every key has its default.
  package var defaults: Settings {
    var settings = Settings()
    for key in keys { _ = key.parseAndStore(&settings, key.defaultText, nil) }
    return settings
  }

  /// Returns the keys `x` and `y` of a section whose element can be placed.
  static func placeKeys(section: String, _ withPlace: @escaping Accessor<Settings.Place>) -> [Key] {
    [
      Key(
        "\(section).x", Kinds.length.orAuto, default: "auto",
        help: "Its centre, from the left.",
        store: { settings, x in withPlace(&settings) { $0.x = x } }),
      Key(
        "\(section).y", Kinds.length.orAuto, default: "auto",
        help: "Its centre, from the top.",
        store: { settings, y in withPlace(&settings) { $0.y = y } }),
    ]
  }
}
