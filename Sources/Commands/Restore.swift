import Display
import System

/// Runs `vitrine restore`, which puts the console back in text mode after both of vitrine's
/// processes were killed with SIGKILL.
func restore() -> Int32 {
  // Text mode would force the console over a successor's picture.
  if isAnyCardInUse() {
    warn("another program has the display, so the console is left as it is")
  } else if let console = Console() {
    console.adoptLeftoverModes()
    console.restore()
  } else {
    warn("there is no virtual terminal that this user can restore")
  }
  return ExitStatus.success
}
