import CSystem
import System

/// Whoever has started this listener. A daemon must find that out before it detaches.
struct Starter {
  let group = getpgrp()
  /// A program may well give the listener a group of its own.
  private let parentsGroup = Processes.group(of: getppid())

  /// Whether a signal comes from the script or program that has started the listener, and so means its end.
  /// From anybody else, it may be half of a restart. That goes for a shell's prompt too, and for a sender
  /// that has gone already, as `pkill` often has.
  func hasSentSignal(from sender: Int32) -> Bool {
    guard let sendersGroup = group(ofSender: sender), !Boot.isServiceManager(sender),
      Processes.facts(of: sender)?.controlsJobs != true
    else { return false }
    return sendersGroup == group || sendersGroup == parentsGroup
  }

  /// The kernel's own signals, such as that of Ctrl-C, go to the starter's whole group.
  func group(ofSender sender: Int32) -> Int32? { sender == 0 ? group : Processes.group(of: sender) }
}
