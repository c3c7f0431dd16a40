import Model
import System

/// What the command line says. Each group has a file of its own, with the flags that set it.
struct Options {
  /// When the program started.
  let start = monotonicTime()
  var command = Command.show
  /// The words that are neither flags nor their values.
  var operands: [String] = []
  /// The names of the flags that were given.
  var givenFlags: [String] = []
  var wantsHelp = false
  var helpTopic: HelpTopic?
  var wantsVersion = false

  // Several commands share these groups.
  var look = LookOptions()
  var input = InputOptions()
  var output = OutputOptions()
  var place = PlaceOptions()
  var job = JobPaths()
  var picture = PictureOptions()

  // Each of these belongs to one command.
  var show = ShowOptions()
  var run = RunOptions()
  var send = SendOptions()
  var status = StatusOptions()
  var asking = AskOptions()
}
