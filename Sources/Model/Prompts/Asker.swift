import System

/// The user behind a client.
package struct Owner: Equatable {
  package let user: UInt32
  /// Whether this is root or the listener's own user, who can read all that the listener reads.
  package let isTrusted: Bool

  package init(user: UInt32, isTrusted: Bool) {
    self.user = user
    self.isTrusted = isTrusted
  }
}

/// Who has put a question.
package struct Asker {
  package enum Terminal {
    case none
    /// The session reads this terminal for the asker.
    case passed(File)
    /// The asker reads the terminal with this device number itself, when it gets the `Cue`.
    case own(device: UInt32)
  }

  /// What the session tells an asker that reads its own terminal.
  package enum Cue: Equatable {
    /// `isAfterOpenLine` means that someone may still be typing there for an earlier question.
    case takeTurn(secondsLeft: Seconds?, isAfterOpenLine: Bool)
    case giveWay
    /// A key elsewhere has paused the countdown.
    case pause
  }

  /// What an asker tells the session.
  package enum News: UInt8 {
    case shown
    case notShown
    /// A key has come, and has left a line unfinished.
    case typing
    /// A key has come, and no line is unfinished.
    case pressed
    case withdrawn
    /// The question is withdrawn by Ctrl-C, after which nobody goes on typing for it.
    case interrupted
  }

  package let owner: Owner
  /// The process that waits for the answer, if that is known.
  package let process: Int32?
  package let terminal: Terminal

  package init(_ owner: Owner, process: Int32? = nil, terminal: Terminal = .none) {
    self.owner = owner
    self.process = process
    self.terminal = terminal
  }
}

/// A client that gives an answer, as `vitrine answer` does.
package struct Answerer {
  package let owner: Owner
  /// The answer is for the question that was open at this time.
  package let connectedAt: Seconds
  /// The user whose question it has been told to answer, if any.
  package var intendedUser: UInt32?

  package init(_ owner: Owner, connectedAt: Seconds) {
    self.owner = owner
    self.connectedAt = connectedAt
  }
}
