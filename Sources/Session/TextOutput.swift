import CSystem
import Model
import Scene
import Settings
import System

/// Writes the state as text to a terminal, a serial line or a log, and never waits for it.
///
/// Each milestone is written, however quickly they follow each other. The line of progress is only
/// sampled. A device that has failed is opened again, so the text outlives a hang-up or a full disk.
package final class TextOutput: Watcher {
  /// The least time between two batches that hold no milestone.
  private static let batchInterval: Seconds = 0.2
  /// The least time between two lines of progress, where they cannot be redrawn.
  private static let progressInterval: Seconds = 1
  /// How long the program's end waits for the last lines.
  private static let patienceAtEnd: Seconds = 0.1
  private static let retryInterval: Seconds = 0.5
  /// If the device has fallen behind by more lines, it is told how things stand instead.
  private static let mostWaitingLines = 8192
  private static let usualColumns = 80

  private let name: String
  private let destination: any Destination
  private let isTerminal: Bool
  /// The device, or nil after an error.
  private var file: File?
  /// When to open the device again after an error.
  private var retryTime = Seconds.infinity
  private var view: TextView
  private var unwritten: ArraySlice<UInt8> = []
  /// The news that has not gone into a batch yet.
  private var news: [String] = []
  /// The destination's revision at the last batch, or nil if the next batch is due in any case.
  private var writtenRevision: Int64?
  private var progressLine = ""
  private var nextBatchTime: Seconds = 0
  private var nextProgressTime: Seconds = 0
  /// Whether the line of progress is out of date, although the state's other news has been written.
  private var owesProgress = false
  /// Whether a command has left a line unfinished on our terminal, which must not be erased.
  private var isInForeignLine = false

  /// Returns nil if `path` is empty. A device that cannot be opened gets a warning, and gives nil.
  package init?(path: String, settings: Settings, of destination: any Destination) {
    guard !path.isEmpty else { return nil }
    let opened: File
    do {
      opened = try TextOutput.open(path)
    } catch {
      warn(Failure("cannot write text to \(path)", error).message)
      return nil
    }
    name = path
    file = opened
    isTerminal = opened.isTerminal
    view = TextView(settings)
    self.destination = destination
    _ = destination.takeMilestones()
  }

  private static func open(_ path: String) throws(Errno) -> File {
    guard path != "-" else { return .standardError }
    // A mistyped device must not become a file in /dev.
    let creation = path.starts(withText: "/dev/") ? 0 : O_CREAT
    return try File.open(path, O_WRONLY | O_APPEND | O_NONBLOCK | creation)
  }

  /// The number of the terminal that is written to, or nil if the device is none.
  package var terminalDevice: UInt32? {
    isTerminal ? file.map { shim_terminal_device($0.descriptor) } : nil
  }

  /// The path under which the device can be opened for reading too, or nil if it is no terminal.
  package var terminalPath: String? {
    guard isTerminal, let file else { return nil }
    return name == "-" ? ttyname(file.descriptor).map { String(cString: $0) } : name
  }

  /// Erases the line of progress, because a command is about to write to the same terminal.
  package func makeWay(forOutputThatEndsLine endsLine: Bool) {
    if !progressLine.isEmpty { unwritten += PromptText.eraseLine.utf8 }
    writeSome()
    progressLine = ""
    writtenRevision = nil
    isInForeignLine = !endsLine
  }

  /// After a hand-over, a terminal belongs to the successor too. A log goes on.
  private var hasHandedOver: Bool { isTerminal && destination.hasHandedOver }

  private var screen: Screen {
    var screen = destination.screen
    if hasHandedOver { screen.isHidden = true }
    return screen
  }

  private var dueTime: Seconds {
    if destination.revision != writtenRevision { return nextBatchTime }
    return owesProgress ? max(nextBatchTime, nextProgressTime) : .infinity
  }

  package func prepare(_ turn: inout Turn) {
    if file == nil {
      turn.wake(at: retryTime)
    } else if unwritten.isEmpty {
      turn.wake(at: dueTime)
    } else {
      turn.watch(file, for: .writing)
    }
  }

  package func handle(_ turn: Turn) {
    collectMilestones()
    if file == nil && turn.now >= retryTime { reopen() }
    guard file != nil else { return }
    if unwritten.isEmpty && turn.now >= nextBatchTime && turn.now >= dueTime {
      nextBatchTime = turn.now + TextOutput.batchInterval
      // A slow serial line would otherwise fall ever further behind.
      if bytesInTransit == 0 { composeBatch(at: turn.now) }
    }
    writeSome()
  }

  private func collectMilestones() {
    let milestones = destination.takeMilestones()
    guard !milestones.isEmpty && !hasHandedOver else { return }
    news += view.news(of: milestones, leadingTo: destination.screen)
    // An outcome must be in the log even if this process is killed a moment later.
    if !news.isEmpty && bytesInTransit == 0 { nextBatchTime = 0 }
    guard news.count > TextOutput.mostWaitingLines else { return }
    news = ["[…]"]
    view.forgetAll()
  }

  private func reopen() {
    file = try? TextOutput.open(name)
    retryTime = monotonicTime() + TextOutput.retryInterval
  }

  /// Writes the last state, as far as the device takes it at once.
  package func finish() {
    let deadline = monotonicTime() + TextOutput.patienceAtEnd
    nextProgressTime = 0
    collectMilestones()
    if file == nil && retryTime.isFinite { reopen() }
    composeBatch(at: monotonicTime())
    if isTerminal && !progressLine.isEmpty { unwritten += "\r\n".utf8 }
    repeat {
      writeSome()
    } while !unwritten.isEmpty && monotonicTime() < deadline
      && file?.wait(for: .writing, atMost: deadline - monotonicTime()) == true
    guard bytesInTransit > 0, let file else { return }
    // The last process to close a serial line waits until its bytes are out, so let that be
    // another.
    _ = try? Child.fork {
      Descriptors.closeAll(except: [file])
      Descriptors.redirectToNull([STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO])
      _ = chdir("/")
      sleep(for: 1)
      return 0
    }
  }

  /// How many bytes a terminal has taken, but not sent yet.
  private var bytesInTransit: Int32 {
    var count: Int32 = 0
    if isTerminal { file?.control(TIOCOUTQ, &count) }
    return count
  }

  private func composeBatch(at now: Seconds) {
    let screen = screen
    writtenRevision = destination.revision
    // An open prompt has the terminal to itself, and erases the line of progress.
    if isTerminal && screen.overlay?.prompt != nil {
      progressLine = ""
      return
    }
    let news = news + view.news(in: screen)
    self.news = []
    let line = view.progressLine(of: screen, at: now, columns: isTerminal ? columns : nil)
    var text = ""
    if isTerminal {
      guard !news.isEmpty || (line != progressLine && !isInForeignLine) else { return }
      if isInForeignLine { text = "\r\n" }
      isInForeignLine = false
      text += PromptText.eraseLine + news.map { $0 + "\r\n" }.joined() + line
    } else {
      text = news.map { $0 + "\n" }.joined()
      owesProgress = line != progressLine && !line.isEmpty && now < nextProgressTime
      if line != progressLine && !line.isEmpty && !owesProgress {
        text += line + "\n"
        nextProgressTime = now + TextOutput.progressInterval
      }
    }
    if !owesProgress { progressLine = line }
    unwritten += text.utf8
  }

  private var columns: Int {
    var size = winsize()
    file?.control(TIOCGWINSZ, &size)
    return size.ws_col > 0 ? Int(size.ws_col) : TextOutput.usualColumns
  }

  private func writeSome() {
    guard let file, !unwritten.isEmpty, file.wait(for: .writing, atMost: 0) else { return }
    var failure: Errno?
    // Under `stty tostop`, a write from the background would otherwise stop the job too.
    Signals.whileBlocked {
      do throws(Errno) {
        unwritten = unwritten.dropFirst(try file.write(briefly: unwritten))
      } catch {
        failure = error
      }
    }
    if unwritten.isEmpty { unwritten = [] }
    guard let failure else { return }
    self.file = nil
    // A reader that has gone is an everyday thing, and that of our stderr cannot come back.
    let isReaderGone = failure.code == EPIPE
    retryTime = isReaderGone && name == "-" ? .infinity : monotonicTime() + TextOutput.retryInterval
    // A getty hangs its terminal up whenever it starts.
    let isHangUp = isTerminal && failure.code == EIO
    if !isReaderGone && !isHangUp {
      warnOnce(Failure("cannot write text to \(name)", failure).message)
    }
  }
}
