import CSystem
import Model
import System

/// Finds out whether another program, such as a getty or a shell, would get some of a terminal's keys.
enum TerminalReaders {
  /// This is the device number that /dev/tty0 would have, if the numbers began there.
  private static let virtualTerminalBase: UInt32 = 0x400

  static func exist(on terminal: File, for asker: Asker?) -> Bool {
    hasBlockedReader(terminal)
      || hasForeignForeground(shim_terminal_device(terminal.descriptor), asker)
  }

  /// The number of the active virtual terminal, if this user is one who can take none.
  static var activeScreenOfOrdinaryUser: UInt32? {
    guard access("/dev/tty0", R_OK | W_OK) != 0 else { return nil }
    return Path.text(of: "/sys/class/tty/tty0/active").removing(prefix: "tty").flatMap {
      UInt32($0)
    }
  }

  /// Whether the keyboard goes to a terminal that this user may not open, and another program reads.
  static func ofActiveScreen(for asker: Asker?) -> Bool {
    activeScreenOfOrdinaryUser.map { hasForeignForeground(virtualTerminalBase + $0, asker) }
      ?? false
  }

  /// The kernel lets one process wait in `read` at a time. Meanwhile it refuses even to read no bytes.
  static func hasBlockedReader(_ terminal: File) -> Bool {
    guard shim_fcntl(terminal.descriptor, F_GETFL, 0) & O_NONBLOCK != 0 else { return false }
    var byte: UInt8 = 0
    return Signals.whileBlocked {
      read(terminal.descriptor, &byte, 0) < 0 && Errno.last.code == EAGAIN
    }
  }

  /// A program that waits in `poll` leaves no such sign. But the keys are its own if it is in the
  /// terminal's foreground, unless it is waiting for the asker.
  private static func hasForeignForeground(_ device: UInt32, _ asker: Asker?) -> Bool {
    let members = Processes.all.lazy.compactMap(Processes.facts(of:))
    guard let foreground = members.first(where: { $0.terminal == device })?.foreground,
      foreground > 0, foreground != getpgrp()
    else { return false }
    guard let process = asker?.process else { return true }
    if Processes.facts(of: process)?.group == foreground { return false }
    // A shell with job control is in the foreground only while it waits for a command to be typed.
    return !Processes.ancestors(of: process, atMost: Limits.ancestors).contains {
      Processes.facts(of: $0).map { $0.group == foreground && !$0.controlsJobs } ?? false
    }
  }
}
