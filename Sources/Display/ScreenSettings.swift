import Graphics
import Settings

extension Settings.Screen {
  /// Nil for `auto`.
  package var turn: Rotation? { rotation.flatMap { Rotation(rawValue: $0) } }
}
