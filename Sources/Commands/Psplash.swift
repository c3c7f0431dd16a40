import CSystem
import Client
import Display
import Formats
import Input
import Model
import Settings
import System
import Wire

// This file lets vitrine stand in for the programs `psplash` and `psplash-write`.

/// The path at which psplash keeps its FIFO.
private var psplashFIFO: String {
  (environment("PSPLASH_FIFO_DIR") ?? "/run") + "/psplash_fifo"
}

/// Where the FIFO is while its own folder is read-only. /dev is writable from the very start.
private let spareFIFO = "/dev/.psplash_fifo"

/// Makes the listener's files at `place`, or in /dev if the folder of `place` cannot be written to.
func makePsplashFiles(at place: ListenerPlace) throws(Failure) -> ListenerFiles {
  do {
    return try ListenerFiles(place)
  } catch {
    guard access(Path.folder(of: place.address.fifo), W_OK) != 0 else { throw error }
    var sparePlace = place
    sparePlace.address = ListenerAddress(fifo: spareFIFO)
    guard let files = try? ListenerFiles(sparePlace) else { throw error }
    warn("\(error.message); using \(spareFIFO), which psplash-write will find")
    return files
  }
}

/// Turns an angle of psplash, which is counter-clockwise, into a value for `display.rotate`, which
/// is clockwise. Any other text is left for the settings to accept or refuse.
private func clockwiseAngle(fromPsplashAngle angle: String) -> String {
  let quarterTurn = "90"
  let threeQuarterTurn = "270"
  switch angle {
  case quarterTurn: return threeQuarterTurn
  case threeQuarterTurn: return quarterTurn
  default: return angle
  }
}

extension Options {
  /// Reads psplash's command line, and makes the options of a listener on psplash's FIFO.
  init(psplashArguments: [String]) throws(Failure) {
    self.init()
    place.listens = true
    show.isPsplash = true
    look.isSplash = true
    place.fifo = psplashFIFO
    input.format = .psplash
    // With an X server, Yocto's init scripts never send QUIT, and count on this instead.
    output.endsAtTerminalSwitch = true
    var rest = psplashArguments[...]
    while let word = rest.popFirst() {
      func takeValue() throws(Failure) -> String {
        guard let value = rest.popFirst() else { throw Failure("\(word) needs a value") }
        return value
      }
      func set(_ key: String, _ value: String) {
        look.assignments.append(Assignment(key: key, value: value, origin: word))
      }
      switch word {
      case "-n", "--no-console-switch": output.endsAtTerminalSwitch = false
      case "-a", "--angle": set("display.rotate", clockwiseAngle(fromPsplashAngle: try takeValue()))
      case "-f", "--fbdev": output.named = OutputChoice("fbdev:" + (try takeValue()))
      case "-d", "--dev": output.named = OutputChoice("drm:" + (try takeValue()))
      case "--drm": output.named = output.named ?? .drm(nil)
      case "-p", "--no-progress": set("bar.style", "none")
      case "-l", "--no-logo": set("logo.image", "")
      case "-m", "--no-message": set("message.text", "")
      default:
        throw Failure(
          "usage: psplash [-n] [-a 0|90|180|270] [-f NUMBER] [-d NUMBER] [-m] [-p] [-l]")
      }
    }
    output.named = output.named ?? .framebuffersFirst
  }
}

/// Runs `psplash-write`, which writes one command to the FIFO.
///
/// If no process reads that FIFO, vitrine's own listener gets the command. If there is none either,
/// this fails without a message, like the original.
func writeToPsplash(_ arguments: [String]) throws(Failure) -> Int32 {
  guard arguments.count == 1 else { throw Failure("usage: psplash-write COMMAND") }
  let psplashFailureStatus: Int32 = 255
  let isTold = tellPsplash(arguments[0]) || tellOwnListener(psplashCommand: arguments[0])
  return isTold ? ExitStatus.success : psplashFailureStatus
}

/// Passes on a `PROGRESS` or a `MSG`, such as Yocto's `rc` writes for each script, and returns
/// whether a listener took it. `QUIT` is not passed on, because whoever started that listener ends it.
private func tellOwnListener(psplashCommand text: String) -> Bool {
  var messages: [Message] = []
  var decoder = Decoder(format: .psplash) { _ in }
  decoder.feed((Array(text.utf8) + [0])[...]) { event in
    if case .work = event { messages.append(Message(.event(event))) }
  }
  guard !messages.isEmpty else { return false }
  return (try? Delivery(messages, to: Options().place.address).make(waitingUntil: .read)) != nil
}

/// Writes one command to psplash's FIFO, and returns whether that has a reader and took it.
@discardableResult
func tellPsplash(_ text: String) -> Bool {
  // A command ends with a zero byte. A pipe takes up to PIPE_BUF bytes in one piece.
  let command = Array(text.utf8.prefix(Int(PIPE_BUF) - 1)) + [0]
  let flags = O_WRONLY | O_NONBLOCK
  let fifo = (try? File.open(psplashFIFO, flags)) ?? (try? File.open(spareFIFO, flags))
  return (try? fifo?.write(some: command[...])) == command.count
}
