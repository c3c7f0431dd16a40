import Scene
import Settings
import System

/// The text of `vitrine keys`, which is also the page docs/settings-reference.md.
func settingsReference() -> String {
  var text = """
    # Settings reference

    This page is the output of `vitrine keys`; `make docs` renews it.
    [Branding](branding.md) tells how settings are written and where they go.

    """
  var section = ""
  for key in KeyTable(styles: BarStyles.names).keys {
    if let name = key.name.cut(at: ".")?.before, name != section {
      section = name
      text += "\n## [\(name)]\n\n| Key | Default | Meaning | Takes |\n|---|---|---|---|\n"
    }
    let defaultCell = key.defaultText.isEmpty ? "" : "`\(key.defaultText)`"
    text +=
      "| `\(key.name)` | \(defaultCell.replacingText("|", with: "\\|")) | \(key.help) | \(key.expectation) |\n"
  }
  return text + """

    ## [info], [output.NAME], [bar.STYLE] and [when.STATE]

    Each key of `[info]` is a row of facts, such as `Address = {address}`. The key is the row's name.
    A section such as `[output.SPI-1]` sets `rotate`, `mode`, `format` and `enable` for one connector.
    A section such as `[bar.ring]` holds keys of `[bar]` that count only for that style.
    A section such as `[when.done]` holds full keys that count only in [that state](branding.md#one-state-only).

    """
}
