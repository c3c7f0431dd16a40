import Model
import System
import Wire

// These are the orders that only Plymouth's callers give.
extension Session {
  /// Whether all states and orders so far have had their effect.
  package var isCaughtUp: Bool { completedSerial >= serial }

  package func setUpdating(_ isOn: Bool) {
    hasNews = true
    isUpdate = isOn
    serial += 1
  }

  /// Hands the display over as `@release` does, but goes on listening, and can be undone.
  package func deactivate(at now: Seconds) {
    guard handover == .none else { return }
    hasNews = true
    endBoot(at: now)
    isDeactivated = true
    serial += 1
    // A display manager is waiting, so the bar gets no time to arrive.
    handover = .underWay(serial: serial, arrivalTime: now)
  }

  package func reactivate(at now: Seconds) {
    guard isDeactivated && handover == .done && phase == .open else { return }
    hasNews = true
    isDeactivated = false
    handover = .none
    serial += 1
    renderer.dismiss(at: now, actions: &actions)
  }

  /// Ends at once. With `.restore`, even a picture that was kept for a successor goes.
  package func quit(_ policy: ExitPolicy, at now: Seconds) {
    isInterrupted = true
    leaveAtOnce(policy, at: now)
  }
}
