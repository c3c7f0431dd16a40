import System

/// What the words that Plymouth knows on the kernel's command line ask for.
package struct PlymouthKernelWords {
  private static var forPicture: [String] { ["splash", "rhgb", "splash=silent"] }
  private static var forText: [String] { ["single", "1", "s", "S", "-S", "splash=verbose"] }
  private static var despiteSerial: [String] {
    ["plymouth.ignore-serial-consoles", "plymouth.graphical"]
  }
  private static var textThemes: [String] { ["details", "text", "tribar"] }
  /// `plymouth.splash=NAME` chooses NAME.conf in this folder.
  private static let themeFolder = "/etc/vitrine/themes"

  package let wantsPicture: Bool
  package let ignoresSerialConsoles: Bool
  /// The path of the theme's file, or nil if none was named or there is no such file.
  package let theme: String?

  package init(_ commandLine: String) {
    let words = commandLine.fields(separatedBy: " \t\n")
    func has(_ wanted: [String]) -> Bool { words.contains(where: wanted.contains) }
    let themeName = words.compactMap { $0.removing(prefix: "plymouth.splash=") }.last
    let hasSerialConsole = words.contains { word in
      guard let device = word.removing(prefix: "console=") else { return false }
      return device.removing(prefix: "tty").flatMap { Int($0) } == nil && device != "tty"
        && device != "null"
    }
    // Nothing would ever end a picture that hides `init=/bin/bash`. A script, such as
    // `init=/init.sh`, goes on to boot the system.
    let startsShell = words.contains {
      $0.starts(withText: "init=") && $0.removing(suffix: "sh") != nil
        && $0.removing(suffix: ".sh") == nil
    }
    let isTextForced =
      has(PlymouthKernelWords.forText) || PlymouthKernelWords.textThemes.contains(themeName ?? "")
      || startsShell || (hasSerialConsole && !has(PlymouthKernelWords.despiteSerial))
    ignoresSerialConsoles = has(["plymouth.ignore-serial-consoles"])
    wantsPicture = has(PlymouthKernelWords.forPicture) && !isTextForced
    theme = themeName.map { "\(PlymouthKernelWords.themeFolder)/\(Path.name(of: $0)).conf" }.flatMap
    { Path.exists($0) ? $0 : nil }
  }
}
