import CAssets
import System

/// Gathers the settings from all their places. Later wins: defaults, the theme, the settings
/// file, the kernel command line, flags. Whatever is wrong is left out and listed in `problems`.
package struct SettingsLoader {
  private static let defaultPath = "/etc/vitrine/vitrine.conf"
  /// So many problems are shown before a job starts. The later ones get no suggestion, since
  /// finding one is slow.
  package static let shownProblems = 20
  private static let screenLimit = 64

  package private(set) var settings: Settings
  package private(set) var problems: [String] = []
  /// The settings file and the theme file, where there are any.
  package private(set) var files: [String] = []
  private var origins: [(key: String, origin: String)] = []
  private let table: KeyTable

  package init(_ table: KeyTable, file: String?, kernelCommandLine: String, flags: [Assignment]) {
    self.table = table
    settings = table.defaults

    let path = file ?? (Path.exists(Self.defaultPath) ? Self.defaultPath : nil)
    let own =
      (path.map { read($0) } ?? [])
      + Assignment.all(inKernelCommandLine: kernelCommandLine) + flags
    let all = (own.last { $0.key == "theme.name" }.map { theme($0) } ?? []) + own

    // `[bar.ring]` counts only for that style, so the style has to be known first.
    var styled = settings
    for assignment in all where assignment.key == "bar.style" {
      _ = table.keys.first { $0.name == assignment.key }?.assign(assignment, to: &styled)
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
      "\(choice.origin): there is no theme '\(name.abridged())'; give a file, or one of "
        + themes.map { $0.name }.joined(separator: ", "))
    return []
  }

  private mutating func apply(_ assignment: Assignment, style: String) {
    var name = assignment.key
    var counts = true
    let parts = name.fields(separatedBy: ".")
    if parts.count == 3, parts[0] == "bar", table.styles.contains(parts[1]), parts[2] != "style" {
      name = "bar.\(parts[2])"
      counts = parts[1] == style
    }
    let isForScreen = parts.count == 3 && parts[0] == "output"
    let keys = isForScreen ? KeyTable.keys(forScreen: parts[1]) : table.keys
    var changed = settings
    var problem: String?
    if let key = keys.first(where: { $0.name == name }) {
      problem = key.assign(assignment, to: &changed)
    } else {
      problem = "unknown key '\(assignment.key.abridged())'" + suggestion(for: name, from: keys)
    }
    if changed.display.named.count > Self.screenLimit {
      problem = "there are sections for more than \(Self.screenLimit) outputs"
    }
    if let problem {
      problems.append("\(assignment.origin): \(problem)")
    } else if counts {
      settings = changed
      origins.append((name, assignment.origin))
    }
  }

  private func suggestion(for name: String, from keys: [Key]) -> String {
    guard problems.count < Self.shownProblems else { return "" }
    let names = keys.map { $0.name }
    // A key above its section's heading is far from every whole name, yet easy to place.
    let sameEnding = names.filter { $0.removing(suffix: "." + name) != nil }
    return sameEnding.isEmpty ? name.suggestion(from: names) : "; did you mean '\(sameEnding[0])'?"
  }
}
