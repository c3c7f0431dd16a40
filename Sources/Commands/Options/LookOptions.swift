import Scene
import Settings
import System

/// The flags that choose the settings.
struct LookOptions {
  var configFile: String?
  /// The settings that flags give, in the order of the command line.
  var assignments: [Assignment] = []
  var isSplash = false
  var title: String?
  var message: String?

  /// Reads the settings from their files, the kernel command line and the flags.
  func loadSettings() -> SettingsLoader {
    let splash = Assignment(key: "layout.anchors", value: "splash", origin: "--splash")
    return SettingsLoader(
      KeyTable(styles: BarStyles.names), presets: isSplash ? [splash] : [], file: configFile,
      kernelCommandLine: Path.text(of: "/proc/cmdline"), flags: assignments)
  }

  /// Loads the settings and only warns of problems, because a bad setting must not stop the job.
  func settingsWithWarnings() -> Settings {
    let loader = loadSettings()
    for problem in loader.problems.prefix(SettingsLoader.shownProblems) { warn(problem) }
    return loader.settings
  }
}

extension Flag {
  static var lookFlags: [Flag] {
    [
      setting("--title TEXT", "title.text", "The title") { $0.look.title = $1 },
      setting("--message TEXT", "message.text", "The first message") { $0.look.message = $1 },
      setting("--style NAME", "bar.style", "The bar's style"),
      setting(
        "--theme NAME", "theme.name", "default, beam-light, retro, aqua, classic, light, a file"),
      toggle("--splash", configured, "Use the layout for a boot, unless the settings choose one") {
        $0.look.isSplash = true
      },
      setting("--rotate DEGREES", "display.rotate", "0, 90, 180 or 270, clockwise"),
      setting("--log N", "text.log-lines", "Show the last N lines that were not progress"),
      text("--config FILE", configured, "The settings (default /etc/vitrine/vitrine.conf)") {
        $0.look.configFile = $1
      },
      parsed(
        "--set KEY=VALUE", configured, "One setting; 'vitrine keys' lists them",
        expecting: "section.key=value", FlagValue.assignment
      ) { $0.look.assignments.append($1) },
    ]
  }
}
