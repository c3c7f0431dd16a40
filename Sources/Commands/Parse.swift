import Model
import System

/// The output is written once this many bytes have gathered, even in the middle of one read. Each
/// short line of input can make a line of several kilobytes.
private let mostHeldBytes = 65536

/// Runs `vitrine parse`, which prints the state as a line of JSON after each event on stdin.
func parse(_ options: Options) throws(Failure) -> Int32 {
  let settings = options.look.settingsWithWarnings()
  var heldText = ""
  var isWritable = true

  /// Writes the held text, and returns whether every write so far has succeeded.
  @discardableResult
  func flush() -> Bool {
    if isWritable {
      do throws(Failure) {
        try output(heldText)
      } catch {
        isWritable = false
      }
    }
    heldText = ""
    return isWritable
  }

  let screen = readStandardInput(options, settings, afterRead: flush) { board in
    heldText += Screen(board).json() + "\n"
    if heldText.utf8.count >= mostHeldBytes { flush() }
  }
  return isWritable ? ExitStatus.after(screen) : ExitStatus.usage
}
