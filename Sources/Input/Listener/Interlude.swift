import CSystem
import Client
import Formats
import Model
import System
import Wire

/// The time after a listener that has left its files only for its `Reporters`.
///
/// The next listener never gets that one's screen, because a script may stop and start it between two units. It
/// gets what was sent meanwhile only if that would have kept a listener's state too, as a failure does.
struct Interlude {
  /// The times of a process and of a file are this coarse together.
  private static let tolerance: Seconds = 0.02

  private let address: ListenerAddress
  private let reporters: Reporters

  init?(at address: ListenerAddress) {
    self.address = address
    reporters = Reporters(at: address)
    guard reporters.areWaitedFor else { return nil }
  }

  var hasRunningScript: Bool { !reporters.runningScripts.isEmpty }

  /// Whether nothing more is to come, neither from a script nor from a writer to the FIFO.
  var isOver: Bool {
    reporters.haveGone
      && min(age(of: address.reporters), age(of: address.mailbox)) > Reporters.longestRestart
  }

  /// Whether the listener that is starting may go on with the job of a script that has spoken so long ago.
  static func mayBeSameJob(silentFor age: Seconds) -> Bool {
    guard let start = Identity.Origin.ofThisProcess().script?.startedAt else {
      return age <= Reporters.longestRestart
    }
    // It is started by a script, which is another job if it has begun since.
    return start + tolerance < monotonicTime() - age
  }

  /// Removes all that is not for the listener that is starting.
  func end() {
    unlink(address.state)
    if reporters.haveGone { unlink(address.reporters) }
    var mailbox = Mailbox(path: address.mailbox)
    let silence = age(of: address.mailbox)
    let letters = mailbox.readLetters().map(Letter.requests)
    // Nothing tells whether a script that has written to the FIFO still runs.
    let hasEchoed = letters.contains {
      if case .greeting(let greeting) = $0.first { greeting.isOfFIFO } else { false }
    }
    let isSameJob =
      hasRunningScript || Interlude.mayBeSameJob(silentFor: silence)
      || (hasEchoed && silence <= Reporters.longestRestart)
    if !isSameJob || !Interlude.board(after: letters).hasUnfinishedBusiness {
      mailbox.removeReadLetters()
    }
  }

  private func age(of path: String) -> Seconds { FileStatus(path: path)?.age ?? .infinity }

  private static func board(after letters: [[Request]]) -> Board {
    var board = Board(ProgressState())
    for (index, letter) in letters.enumerated() {
      guard case .greeting(let greeting) = letter.first else { continue }
      let sender = greeting.job ?? (greeting.isOfFIFO ? .fifo : JobID(Int64(index) + 1))
      board.add(sender, greeting.identity)
      func take(_ event: Event) {
        // A feeder has addressed its events itself.
        guard let routed = greeting.job == nil ? board.route(event, from: sender) : event else {
          return
        }
        board.apply(Update(routed, at: Seconds(index)), from: sender)
      }
      var decoder = Decoder(isFIFO: greeting.isOfFIFO, reportsOtherLines: false)
      for request in letter {
        if case .event(let event, _) = request { take(event) }
        if case .lines(let bytes) = request {
          decoder.feed((bytes + [UInt8(ascii: "\n")])[...], emit: take)
        }
      }
      if sender.isOfConnection { board.remove(sender, at: Seconds(index)) }
    }
    return board
  }
}
