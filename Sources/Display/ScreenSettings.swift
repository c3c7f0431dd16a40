import Graphics
import Settings

extension Settings.Screen {
  /// Nil for `auto`.
  package var fixedRotation: Rotation? { rotation.flatMap { Rotation(rawValue: $0) } }
}
