import CAssets
import System

/// Gathers the settings from all the places where they can be set.
///
/// Each place overrides those before it: the defaults, the language, the presets, the theme, the settings file,
/// the kernel command line, and the flags. A `[when.STATE]` section wins over all of them.
/// An assignment that is wrong is left out and listed in `problems`.
package struct SettingsLoader {
  /// Where a key was set.
  private struct KeyOrigin {
    let key: String
    let origin: String
  }

  /// The number of problems that are shown before a job starts. Later problems get no suggestion of
  /// a similar key, because finding one is slow.
  package static let shownProblems = 20
  private static let defaultPath = "/etc/vitrine/vitrine.conf"
  /// The most screens that can have an `[output.NAME]` section.
  private static let screenLimit = 64
  private static let factLimit = 16

  package private(set) var settings: Settings
  /// A message for each thing that was wrong.
  package private(set) var problems: [String] = []
  /// A message for each value that is valid, but probably not what was meant.
  package private(set) var doubts: [String] = []
  /// The paths of the settings file and the theme file, where there are any.
  package private(set) var files: [String] = []
  /// An entry for each assignment that took effect, in their order.
  private var origins: [KeyOrigin] = []
  private let table: KeyTable

  /// Loads the settings. If `file` is nil, the default settings file is read if it exists.
  package init(
    _ table: KeyTable, presets: [Assignment] = [], file: String?, kernelCommandLine: String,
    flags: [Assignment]
  ) {
    self.table = table
    settings = table.defaults

    var assignments: [Assignment] = []
    if let file {
      assignments = readFile(at: file)
    } else if Path.exists(Self.defaultPath) {
      assignments = readFile(at: Self.defaultPath)
    }
    assignments += Assignment.all(inKernelCommandLine: kernelCommandLine)
    assignments += flags
    // The theme can be chosen in any of those places, but its assignments come before them all.
    if let choice = assignments.last(where: { $0.key == KeyTable.themeKey }) {
      assignments = readTheme(chosenBy: choice) + assignments
    }

    let general =
      readLanguage(chosenIn: assignments) + presets + assignments.filter { $0.inOneState == nil }
    let variants = loadVariants(from: assignments, general: general)
    apply(general)
    settings.variants = variants
  }

  /// Returns where `key` was last set, or nil if it has its default.
  package func origin(of key: String) -> String? {
    origins.last { $0.key == key }?.origin
  }

  /// The name and the INI text of each theme that is built into the program.
  package static var builtInThemes: [(name: String, text: [UInt8])] { builtInFiles(vitrine_theme) }

  // MARK: Reading

  private mutating func readFile(at path: String) -> [Assignment] {
    files.append(path)
    return takeAssignments(of: INIFile(path: path))
  }

  /// Notes the file's problems, and returns its assignments.
  private mutating func takeAssignments(of file: INIFile) -> [Assignment] {
    problems += file.problems
    return file.assignments
  }

  /// Returns the assignments of the built-in theme or the theme file that `choice` names.
  private mutating func readTheme(chosenBy choice: Assignment) -> [Assignment] {
    let name = choice.readings(asFreeText: true)[0]
    let themes = Self.builtInThemes
    if let theme = themes.first(where: { $0.name == name.asciiLowercased }) {
      return takeAssignments(of: INIFile(theme.text, name: "theme \(theme.name)", folder: "."))
    }
    let path = choice.folder.map { Path.absolute(name, from: $0) } ?? name
    let looksLikePath = name.cut(at: "/") != nil
    if Path.exists(path) || looksLikePath { return readFile(at: path) }
    let names = themes.map { $0.name }.joined(separator: ", ")
    problems.append(
      "\(choice.origin): there is no theme '\(name.abridged())'; give a file, or one of " + names)
    return []
  }

  /// Returns the words of the language that the last valid one of `assignments` chooses.
  private mutating func readLanguage(chosenIn assignments: [Assignment]) -> [Assignment] {
    let choices = assignments.filter { $0.key == KeyTable.languageKey }
    guard !choices.isEmpty else { return [] }
    let name = trial(choices).words.language
    let builtIn = Words.builtIn.first { $0.name == name }
    let all =
      builtIn.map { takeAssignments(of: INIFile($0.text, name: "language \(name)", folder: ".")) }
      ?? readFile(at: name)
    return all.filter { $0.key != KeyTable.languageKey }
  }

  // MARK: The sections for one state

  /// The keys, and the starts of keys, that must be the same in every state.
  private static var keysForAllStates: [String] {
    [
      "theme.", "display.", "output.", "input.", "job.", "bar.monotonic", "bar.easing",
      "bar.duration",
      "text.log-lines", KeyTable.languageKey, Assignment.statePrefix,
    ]
  }

  /// Returns the settings of each state that has assignments of its own. This must come before
  /// anything has been applied.
  private mutating func loadVariants(from assignments: [Assignment], general: [Assignment])
    -> [Settings.Variant]
  {
    var accepted: [(state: StateName, assignment: Assignment)] = []
    for (name, assignment) in assignments.compactMap({ $0.inOneState }) {
      guard let state = StateName(rawValue: name) else {
        let names = StateName.allCases.map { $0.rawValue }.joined(separator: ", ")
        problems.append(
          "\(assignment.origin): there is no state '\(name.abridged())'; give one of \(names)")
        continue
      }
      // The facts and the code go with the state behind a question.
      let fixed = Self.keysForAllStates + (state == .asking ? ["info.", "qr."] : [])
      if fixed.contains(where: assignment.key.starts(withText:)) {
        problems.append(
          "\(assignment.origin): \(assignment.key.abridged()) cannot depend on the state")
      } else {
        accepted.append((state, assignment))
      }
    }
    return StateName.allCases.compactMap { state in
      let own = accepted.filter { $0.state == state }.map { $0.assignment }
      guard !own.isEmpty else { return nil }
      return Settings.Variant(state: state, settings: loadVariant(own, general: general))
    }
  }

  private mutating func loadVariant(_ own: [Assignment], general: [Assignment]) -> Settings {
    let style = barStyle(after: general + own)
    var variant = self
    for assignment in general { variant.apply(assignment, style: style) }
    // The problems of the general assignments are reported once, when they are applied for good.
    variant.problems = []
    variant.doubts = []
    variant.origins = []
    for assignment in own { variant.apply(assignment, style: style) }
    problems += variant.problems
    doubts += variant.doubts
    origins += variant.origins
    variant.settings.title.isForced = variant.origin(of: "title.text") != nil
    variant.settings.message.isForced = variant.origin(of: "message.text") != nil
    return variant.settings
  }

  // MARK: Applying

  private mutating func apply(_ assignments: [Assignment]) {
    // A section such as `[bar.ring]` counts only for its style, so the style must be known first.
    let style = barStyle(after: assignments)
    for assignment in assignments { apply(assignment, style: style) }
  }

  /// Returns the style that the bar will have once `assignments` have been applied.
  private func barStyle(after assignments: [Assignment]) -> String {
    trial(assignments.filter { $0.key == KeyTable.styleKey }).bar.style
  }

  /// Returns the settings as these assignments would leave them.
  private func trial(_ assignments: [Assignment]) -> Settings {
    var trial = settings
    for assignment in assignments {
      // A bad value is reported later, when the assignment is applied.
      _ = table.keys.first { $0.name == assignment.key }?.assign(assignment, to: &trial)
    }
    return trial
  }

  /// Applies one assignment, or notes its problem.
  ///
  /// A name of three parts is either `bar.STYLE.key` or `output.NAME.key`. An assignment for a
  /// style other than `style` is checked, but has no effect.
  private mutating func apply(_ assignment: Assignment, style: String) {
    var name = assignment.key
    var keys = table.keys
    var takesEffect = true
    let parts = name.fields(separatedBy: ".")
    if parts.count == 3 {
      let section = parts[0]
      let subsection = parts[1]
      let shortName = parts[2]
      if section == "bar", table.styles.contains(subsection), shortName != "style" {
        name = "bar.\(shortName)"
        takesEffect = subsection == style
      } else if section == "output" {
        keys = KeyTable.keys(forScreen: subsection)
      }
    }

    if let fact = assignment.nameOfFact {
      keys = [KeyTable.key(forFact: fact)]
      name = keys[0].name
    }

    var changed = settings
    var problem: String?
    if let key = keys.first(where: { $0.name == name }) {
      problem = key.assign(assignment, to: &changed)
      if problem == nil, let doubt = assignment.doubt(asFreeText: key.isFreeText) {
        doubts.append("\(assignment.origin): \(doubt)")
      }
    } else {
      problem = "unknown key '\(assignment.key.abridged())'" + suggestion(for: name, from: keys)
    }
    if changed.display.named.count > Self.screenLimit {
      problem = "there are sections for more than \(Self.screenLimit) outputs"
    }
    if changed.info.count > Self.factLimit {
      problem = "there are more than \(Self.factLimit) rows in [info]"
    }

    if let problem {
      problems.append("\(assignment.origin): \(problem)")
    } else if takesEffect {
      settings = changed
      origins.append(KeyOrigin(key: name, origin: assignment.origin))
    }
  }

  /// Returns "; did you mean …?" for an unknown key, or an empty text if there is no suggestion.
  private func suggestion(for name: String, from keys: [Key]) -> String {
    guard problems.count < Self.shownProblems else { return "" }
    let names = keys.map { $0.name }
    // A key that stands above its section's heading has no section in its name. Its spelling is
    // then far from every full name, but it is the ending of the name that was meant.
    if let fullName = names.first(where: { $0.removing(suffix: "." + name) != nil }) {
      return "; did you mean '\(fullName)'?"
    }
    return name.suggestion(from: names)
  }
}
