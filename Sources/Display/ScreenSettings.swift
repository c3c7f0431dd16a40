import Graphics
import Settings

extension Settings.Screen {
  /// The rotation that the settings ask for, or nil if they say `auto`.
  package var fixedRotation: Rotation? { rotation.flatMap { Rotation(rawValue: $0) } }
}
