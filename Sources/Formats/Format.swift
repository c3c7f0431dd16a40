import Model
import System

/// What `--format` selects: the kinds of input that a `Decoder` reads.
package struct Format: Sendable {
  /// Which lines of `LineTable` are read.
  enum Lines {
    case all
    /// Only a number that stands on a line by itself.
    case numbers
    /// Only psplash's commands.
    case psplash
    case none
  }

  /// Making the list takes time and memory, which a stream of a script's own lines never needs.
  private(set) var tools: @Sendable () -> ToolList = { ToolList([]) }
  private(set) var lines = Lines.none
  /// Whether the blocks of `dialog --gauge` are read.
  private(set) var readsGauge = false
  /// Whether the terminal escape OSC 9;4 is read.
  private(set) var readsEscapes = false
  /// The program that is known to be the producer, or nil if the producer is unknown.
  private(set) var namedTool: Tool.Name?

  /// The expression for a tool of the user's own, which is tried before all else.
  package var pattern: RegularExpression?

  /// Whether a line can be a command or an outcome, rather than only a value that the next line
  /// replaces. No line of such a stream may be skipped.
  package var readsScriptLines: Bool { lines != .none || readsGauge }

  /// The default format, which reads everything that can be recognised without being named.
  package static var auto: Format {
    Format(tools: { toolsOfAuto }, lines: .all, readsGauge: true, readsEscapes: true)
  }
  private static let toolsOfAuto = ToolList(Tool.all + [Tool.zenityPulse])

  /// The format that reads only vitrine's own lines.
  package static var lines: Format { Format(lines: .all) }

  /// The format that reads only psplash's commands.
  package static var psplash: Format { Format(lines: .psplash) }

  /// Returns what `auto` means for a wrapped command. It leaves out vitrine's own lines, because
  /// the command's ordinary output may look like any of them.
  ///
  /// Some programs' output does not tell whose it is, so the name of the `program` counts too.
  package static func toolsOnly(program: String, isStderr: Bool) -> Format {
    let namedTool: Tool.Name? =
      switch program {
      // The stdout of pv is the data, in which a number means nothing.
      case "pv" where isStderr: .pv
      case "mender", "mender-update": .mender
      case "rauc": .rauc
      default: nil
      }
    return Format(tools: { ToolList(Tool.all) }, readsEscapes: true, namedTool: namedTool)
  }

  /// The names that `--format` takes, in the order that the help lists them.
  package static var names: [String] {
    ["auto", "lines", "pattern", "dialog", "osc94", "psplash"]
      + Tool.Name.allCases.map { $0.rawValue }
  }

  /// Returns the format with this name, or nil if there is none.
  package static func named(_ name: String) -> Format? {
    switch name {
    case "auto": return auto
    case "lines": return lines
    case "pattern": return Format()
    case "dialog": return Format(lines: .numbers, readsGauge: true)
    case "zenity": return Format(tools: { ToolList([Tool.zenityPulse, Tool.zenity]) })
    case "osc94": return Format(readsEscapes: true)
    case "psplash": return psplash
    case "percent": return Format(tools: { ToolList([Tool.percent]) })
    default:
      guard let program = Tool.Name(named: name) else { return nil }
      return Format(tools: { ToolList(Tool.all.filter { $0.name == program }) }, namedTool: program)
    }
  }
}
