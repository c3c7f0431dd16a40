import Graphics
import System

/// A theme of one of Plymouth's modules, as far as the import needs it.
protocol Theme: AnyObject {
  /// Plays a boot on a screen of this size. The progress, from 0 to 1, stands still in it.
  func perform(on screen: Size, seconds: Int, progress: Double) throws(Failure) -> Performance

  /// Adds what the theme says beyond its pictures, and what is left out of it.
  func describe(in settings: inout SettingsText, screen: Size) throws(Failure)
}
