import CAssets
import System

/// Gathers the settings from all their places. Later wins: defaults, the theme, the settings
/// file, the kernel command line, flags. Whatever is wrong is left out and listed in `problems`.
package struct SettingsLoader {
  package static let defaultPath = "/etc/vitrine/vitrine.conf"

  package private(set) var settings: Settings
  package private(set) var problems: [String] = []
  /// The settings file and the theme file, where there are any.
  package private(set) var files: [String] = []
  private var origins: [(key: String, origin: String)] = []
  private let table: KeyTable
  private let styles: [String]

  package init(styles: [String], file: String?, kernelCommandLine: String, flags: [Assignment]) {
    self.styles = styles
    table = KeyTable(styles: styles)
    settings = table.defaults

    let path = file ?? (Path.exists(Self.defaultPath) ? Self.defaultPath : nil)
    let own =
      (path.map { read($0) } ?? [])
      + Assignment.all(inKernelCommandLine: kernelCommandLine) + flags
    let all = (own.last { $0.key == "theme.name" }.map { theme($0) } ?? []) + own

    // `[bar.ring]` counts only for that style, so the style has to be known first.
    var styled = settings
    for assignment in all where assignment.key == "bar.style" {
      _ = assign(assignment, to: &styled)
    }
    for assignment in all { apply(assignment, style: styled.bar.style) }
  }

  /// Where `key` was last set.
  package func origin(of key: String) -> String? { origins.last { $0.key == key }?.origin }

  private mutating func read(_ path: String) -> [Assignment] {
    files.append(path)
    return take(INIFile(path: path))
  }

  private mutating func take(_ file: INIFile) -> [Assignment] {
    problems += file.problems
    return file.assignments
  }

  package static var builtInThemes: [(name: String, text: [UInt8])] {
    var themes: [(name: String, text: [UInt8])] = []
    while case let theme = vitrine_theme(themes.count), let name = theme.name {
      themes.append(
        (String(cString: name), Array(UnsafeBufferPointer(start: theme.bytes, count: theme.count))))
    }
    return themes
  }

  private mutating func theme(_ choice: Assignment) -> [Assignment] {
    let name = choice.readings(asFreeText: true)[0]
    let themes = Self.builtInThemes
    if let theme = themes.first(where: { $0.name == name.asciiLowercased }) {
      return take(INIFile(theme.text, name: "theme \(theme.name)", folder: "."))
    }
    let path = choice.folder.map { Path.absolute(name, from: $0) } ?? name
    if Path.exists(path) || name.cut(at: "/") != nil { return read(path) }
    problems.append(
      "\(choice.origin): there is no theme '\(name)'; give a file, or one of "
        + themes.map { $0.name }.joined(separator: ", "))
    return []
  }

  private mutating func apply(_ assignment: Assignment, style: String) {
    var name = assignment.key
    var counts = true
    let parts = name.fields(separatedBy: ".")
    if parts.count == 3, parts[0] == "bar", styles.contains(parts[1]), parts[2] != "style" {
      (name, counts) = ("bar.\(parts[2])", parts[1] == style)
    }
    var changed = settings
    if let problem = assign(assignment, as: name, to: &changed) {
      problems.append("\(assignment.origin): \(problem)")
    } else if counts {
      settings = changed
      origins.append((name, assignment.origin))
    }
  }

  /// Returns what is wrong, if anything.
  private func assign(_ assignment: Assignment, as name: String? = nil, to settings: inout Settings)
    -> String?
  {
    let name = name ?? assignment.key
    let candidates = keys(near: name)
    guard let key = candidates.first(where: { $0.name == name }) else {
      return "unknown key '\(assignment.key)'"
        + suggestion(for: name, from: candidates.map { $0.name })
    }
    let readings = assignment.readings(asFreeText: key.isFreeText)
    if readings.contains(where: { key.assign(&settings, $0, assignment.folder) }) { return nil }
    let shown = readings.last { !$0.isEmpty } ?? ""
    return "bad value '\(shown)' for \(assignment.key): expected \(key.expectation)"
  }

  /// The table's keys, or for `output.NAME.key` those of that connector.
  private func keys(near name: String) -> [Key] {
    let parts = name.fields(separatedBy: ".")
    guard parts.count == 3, parts[0] == "output" else { return table.keys }
    return KeyTable.screenKeys(section: "output.\(parts[1])") { settings, edit in
      let index = settings.display.named.firstIndex { $0.name == parts[1] }
      if index == nil { settings.display.named.append(Settings.NamedScreen(name: parts[1])) }
      edit(&settings.display.named[index ?? settings.display.named.count - 1].screen)
    }
  }

  private func suggestion(for name: String, from names: [String]) -> String {
    // A key above its section's heading is far from every whole name, yet easy to place.
    let sameEnding = names.filter { $0.removing(suffix: "." + name) != nil }
    return sameEnding.isEmpty ? name.suggestion(from: names) : "; did you mean '\(sameEnding[0])'?"
  }
}
