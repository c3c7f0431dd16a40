import Formats
import Scene
import System

/// The build reads the version from this line, so the line must keep its form.
let version = "0.3.0"

/// What `vitrine help` can be asked for, beside a command.
enum HelpTopic: String, CaseIterable {
  /// Every command, and the flags of plain `vitrine`.
  case all
  /// The commands and the flags with tabs between their fields, for the manual page and the completion.
  case table

  var text: String {
    let commands = Command.allCases.filter { $0.isListed }
    guard self == .table else {
      return Command.show.help(listing: commands, then: Command.overview)
    }
    let flags = Flag.all.filter { $0.isListed }.map { flag in
      ["flag", flag.usage, flag.help, flag.commands.map { $0.rawValue }.joined(separator: " ")]
    }
    let rows = commands.map { ["command", $0.synopsis.usage, $0.synopsis.purpose, $0.rawValue] }
    return (rows + flags).map { $0.joined(separator: "\t") + "\n" }.joined()
  }
}

extension Command {
  /// Only vitrine's own units use the command that is not listed.
  var isListed: Bool { self != .agentAbsent }

  /// How the command is called, after the word "vitrine", and what it does.
  fileprivate var synopsis: (usage: String, purpose: String) {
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

  /// The text that `--help` prints for this command. That of plain `vitrine` is for a newcomer.
  var help: String {
    guard self == .show else { return help(listing: [self], then: []) }
    return """
      vitrine shows the progress of a job on the whole screen.

        vitrine run -- dd if=os.img of=/dev/mmcblk0   Show a command and its outcome
        vitrine run -- ./install.sh                   One screen for a whole script
        job | vitrine                                 Show what a job prints, as 42%

      Inside a script:
        vitrine send '42% Writing'                    Report progress or a message
        vitrine run --task ID -- COMMAND              Run one row of a checklist
        vitrine ask --confirm 'Erase this disk?'      Ask the person at the screen

      To try it out:
        vitrine demo                                  Play a sample update
        vitrine check                                 Check the settings and pictures
        vitrine outputs                               List the displays
        vitrine status                                Print what is on the screen

      Common options:
        --title TEXT   --set logo.image=FILE   --set bar.color=COLOUR   --version

      'vitrine help COMMAND' lists a command's options, 'vitrine help all' the rest.

      """
  }

  /// A command's own flags are those that name it first or that few others have. They come first, and then
  /// the rest from the least shared on.
  fileprivate func help(listing commands: [Command], then ending: [String]) -> String {
    let flags = Flag.all.filter { $0.isListed && $0.commands.contains(self) }
    let mostOwners = 3
    func isOwn(_ flag: Flag) -> Bool {
      flag.commands.first == self || flag.commands.count <= mostOwners
    }
    let own = flags.filter(isOwn)
    // Those that fewer commands share come first.
    let shared = (1...Command.allCases.count).flatMap { sharers in
      flags.filter { !isOwn($0) && $0.commands.count == sharers }
    }
    var lines = ["Usage:"] + commands.map { $0.helpLine }
    if !own.isEmpty { lines += ["", "Options:"] + own.map { $0.helpLine } }
    if !shared.isEmpty {
      lines += ["", "Options of other commands too:"] + shared.map { $0.helpLine }
    }
    return (lines + ending).map { $0 + "\n" }.joined()
  }

  private var helpLine: String {
    let purposeColumn = 39
    return "  vitrine \(synopsis.usage)".padded(to: purposeColumn) + synopsis.purpose
  }

  /// The lines that end `vitrine help all`.
  fileprivate static var overview: [String] {
    let formatsOnALine = 10
    let formats = Format.names
    let formatRows = stride(from: 0, to: formats.count, by: formatsOnALine).map { first in
      "  " + formats[first...].prefix(formatsOnALine).joined(separator: " ")
    }
    return [
      "",
      "Input lines:",
      "  42   42%   3/8   42% Writing   # message   @title TEXT   @step 2/5   @span 10 80",
      "  @busy   @done   @fail   @notice   @info NAME: TEXT   @image PATH   @qr TEXT",
      "  @plan ID[:WEIGHT] TEXT   @task ID   @skip   @mark NAME",
      "  @hide   @show   @reset   @release   @quit",
      "",
      "Styles:",
      "  " + BarStyles.names.joined(separator: " ") + " none",
      "",
      "Formats:",
      formatRows.joined(separator: "\n"),
      "",
      "Exit status:",
      "  0; 1 if the last state was failed; 2 for wrong usage; 3 see --require-display",
    ]
  }
}

extension Flag {
  /// `--stats` is for the benchmarks.
  var isListed: Bool { usage != "--stats" }

  fileprivate var helpLine: String {
    let helpColumn = 25
    return "  \(names.joined(separator: ", ")) \(placeholder)".padded(to: helpColumn) + help
  }
}
