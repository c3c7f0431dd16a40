import Input
import Model
import System

/// Runs `psplash-systemd`, which passes systemd's progress to psplash and ends it when the boot is
/// over. It also ends if psplash has gone.
func passBootProgressToPsplash() throws(Failure) -> Int32 {
  var isOver = false
  // psplash has no place for a delay.
  let source = UpdaterChoice.systemd.open { _ in
    ""
  } emit: { event in
    guard case .progress(let position) = event.change else { return }
    let isListening = tellPsplash("PROGRESS \(Int(position.value * 100))")
    isOver = !isListening || position.value >= 1
  }
  var turn = Turn()
  while !isOver { turn.run([source]) }
  tellPsplash("QUIT")
  return ExitStatus.success
}
