/// What vitrine is asked to do. Each raw value is the word on the command line, except that `show`
/// is plain `vitrine` with no word. `--help` lists the commands in this order.
enum Command: String, CaseIterable {
  case show
  case run
  case send
  case ask
  case answer
  case status
  case screenshot
  case render
  case parse
  case demo
  case outputs
  case check
  case assets
  case restore
  case keys
  case importTheme = "import-theme"
  case agentAbsent = "agent-absent"
}
