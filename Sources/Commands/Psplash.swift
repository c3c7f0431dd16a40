import CSystem
import Display
import Formats
import Model
import Settings
import System

// vitrine under the names `psplash` and `psplash-write`.

private var psplashFIFO: String {
  (environment("PSPLASH_FIFO_DIR") ?? "/run") + "/psplash_fifo"
}

extension Options {
  init(psplashArguments: [String]) throws(Failure) {
    self.init()
    listens = true
    isPsplash = true
    fifo = psplashFIFO
    format = .named("psplash")
    var rest = psplashArguments[...]
    while let word = rest.popFirst() {
      func value() throws(Failure) -> String {
        guard let value = rest.popFirst() else { throw Failure("\(word) needs a value") }
        return value
      }
      func set(_ key: String, _ value: String) {
        assignments.append(Assignment(key: key, value: value, origin: word))
      }
      switch word {
      // vitrine never switches terminals.
      case "-n", "--no-console-switch": break
      case "-a", "--angle":
        // psplash turns counter-clockwise.
        let angle = try value()
        set("display.rotate", angle == "90" ? "270" : angle == "270" ? "90" : angle)
      case "-f", "--fbdev": namedOutput = OutputChoice("fbdev:" + (try value()))
      case "-d", "--dev": namedOutput = OutputChoice("drm:" + (try value()))
      case "--drm": namedOutput = namedOutput ?? .drm(nil)
      case "-p", "--no-progress": set("bar.style", "none")
      case "-l", "--no-logo": set("logo.image", "")
      case "-m", "--no-message": set("message.text", "")
      default:
        throw Failure(
          "usage: psplash [-n] [-a 0|90|180|270] [-f NUMBER] [-d NUMBER] [-m] [-p] [-l]")
      }
    }
  }
}

/// As the original does, it fails without a word where nobody is reading.
func writeToPsplash(_ arguments: [String]) throws(Failure) -> Int32 {
  guard arguments.count == 1 else { throw Failure("usage: psplash-write COMMAND") }
  let command = Array(arguments[0].utf8.prefix(Int(PIPE_BUF) - 1)) + [0]
  let written = try? File.open(psplashFIFO, O_WRONLY | O_NONBLOCK).write(some: command[...])
  return written == command.count ? 0 : 255
}
