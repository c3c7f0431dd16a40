import Formats
import Scene
import System

/// The build reads the version from this line, so the line must keep its form.
let version = "0.2.0"

extension Command {
  /// How the command is called, after the word "vitrine", and what it does.
  private var synopsis: (usage: String, purpose: String) {
    switch self {
    case .show: ("[options]", "Show progress from stdin, a file, a FIFO or an updater")
    case .run: ("run [options] -- COMMAND...", "Run a command and show its progress and outcome")
    case .send: ("send [options] LINE...", "Give lines to the listener")
    case .ask: ("ask [options] TEXT", "Ask the person at the screen, and print the answer")
    case .answer: ("answer [TEXT]", "Answer the open question from elsewhere")
    case .importTheme: ("import-theme FOLDER", "Print settings that look like a Plymouth theme")
    case .agentAbsent:
      ("agent-absent", "For systemd: succeed once no vitrine asks for its passwords")
    case .status: ("status [--watch]", "Print the listener's state, as JSON")
    case .screenshot: ("screenshot -o FILE.png", "Save what the listener shows")
    case .render: ("render -o FILE.png", "Draw the frame that stdin leads to")
    case .parse: ("parse", "Print what stdin means, as JSON")
    case .demo: ("demo [-o FILE.png]", "Play a sample update")
    case .outputs: ("outputs", "List the displays, and which would be used")
    case .check: ("check [FILE]", "Check the settings, images and fonts")
    case .assets: ("assets", "List the files that the settings use")
    case .restore: ("restore", "Repair the console after vitrine was killed")
    case .keys: ("keys", "List the settings, as Markdown")
    }
  }

  /// The text that `--help` prints for this command. Plain `vitrine` lists all commands.
  var help: String {
    let listedCommands = self == .show ? Command.allCases : [self]
    let flags = Flag.all.filter { $0.commands.contains(self) }
    var lines = ["Usage:"]
    lines += listedCommands.map { $0.helpLine }
    lines += ["", "Options:"]
    lines += flags.map { $0.helpLine }
    if self == .show { lines += Command.overview }
    return lines.map { $0 + "\n" }.joined()
  }

  private var helpLine: String {
    let purposeColumn = 39
    return "  vitrine \(synopsis.usage)".padded(to: purposeColumn) + synopsis.purpose
  }

  /// The lines that end the help of plain `vitrine`.
  private static var overview: [String] {
    let formatsOnALine = 10
    let formats = Format.names
    let formatRows = stride(from: 0, to: formats.count, by: formatsOnALine).map { first in
      "  " + formats[first...].prefix(formatsOnALine).joined(separator: " ")
    }
    return [
      "",
      "Input lines:",
      "  42   42%   3/8   42% Writing   # message   @title TEXT   @step 2/5   @span 10 80",
      "  @busy   @done   @fail   @info NAME: TEXT   @image PATH   @qr TEXT",
      "  @plan ID[:WEIGHT] TEXT   @task ID   @skip",
      "  @hide   @show   @reset   @release   @quit",
      "",
      "Styles:",
      "  " + BarStyles.names.joined(separator: " "),
      "",
      "Formats:",
      formatRows.joined(separator: "\n"),
      "",
      "Exit status:",
      "  0; 1 if the last state was failed; 2 for wrong usage; 3 see --require-display",
      "",
      "Example:",
      "  vitrine run --title Downloading -- curl -fO \"$URL\"",
    ]
  }
}

extension Flag {
  fileprivate var helpLine: String {
    let helpColumn = 25
    return "  \(names.joined(separator: ", ")) \(placeholder)".padded(to: helpColumn) + help
  }
}
