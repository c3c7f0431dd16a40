import Model

/// What `--format` selects: which kinds of line count.
package struct Format: Sendable {
  enum Lines {
    case all
    case numbers
    case psplash
    case none
  }

  private(set) var tools: [Tool] = []
  private(set) var lines = Lines.none
  private(set) var readsGauge = false
  private(set) var readsEscapes = false
  /// The tool that is known to be the producer.
  private(set) var namedTool: String?

  package static let auto = Format(
    tools: Tool.all + [Tool.zenityPulse], lines: .all, readsGauge: true, readsEscapes: true)

  /// vitrine's own lines alone.
  package static var lines: Format { Format(lines: .all) }

  /// `auto` for a wrapped command, whose ordinary output may look like anything in the table.
  package static func toolsOnly(hint: String?) -> Format {
    Format(tools: Tool.all, readsEscapes: true, namedTool: hint)
  }

  package static var names: [String] {
    var names = ["auto", "lines"]
    for tool in Tool.all where !names.contains(tool.name) { names.append(tool.name) }
    return names + ["dialog", "zenity", "osc94", "psplash", "percent"]
  }

  package static func named(_ name: String) -> Format? {
    switch name {
    case "auto": return auto
    case "lines": return lines
    case "dialog", "gauge", "whiptail": return Format(lines: .numbers, readsGauge: true)
    case "zenity": return Format(tools: [Tool.zenityPulse, Tool.zenity])
    case "osc94", "osc": return Format(readsEscapes: true)
    case "psplash": return Format(lines: .psplash)
    case "percent": return Format(tools: [Tool.percent])
    default:
      let tools = Tool.all.filter { $0.name == name }
      return tools.isEmpty ? nil : Format(tools: tools, namedTool: name)
    }
  }
}
