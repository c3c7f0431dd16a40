import Settings
import System

/// The flags of the commands that write a picture.
struct PictureOptions {
  var path: String?
  var wantsTestPattern = false
  /// The time of the frame to draw, or nil for the picture at rest.
  var time: Seconds?
}

extension Flag {
  static var pictureFlags: [Flag] {
    [
      text("-o FILE.png", [.render, .screenshot, .demo], "The picture to write") {
        $0.picture.path = $1
      },
      text("-o FOLDER", [.importTheme], "Where to write the pictures (default: the theme's folder)")
      {
        $0.picture.path = $1
      },
      parsed(
        "--size WxH", [.importTheme], "The screen (default: this machine's, or else 1280x800)",
        expecting: Kinds.size.expectation, FlagValue.size
      ) { $0.output.size = $1 },
      toggle("--test-pattern", [.demo], "Show colours, edges and a moving line, for a new board") {
        $0.picture.wantsTestPattern = true
      },
      parsed(
        "--time SECONDS", [.render], "The frame at this time (default: at rest)",
        expecting: "seconds, from 0 to 1e8", FlagValue.seconds
      ) { $0.picture.time = $1 },
    ]
  }
}
