import System

/// A width and a height in whole pixels.
package struct Size: Equatable, Sendable {
  package var width: Int
  package var height: Int

  package init(_ width: Int, _ height: Int) {
    self.width = width
    self.height = height
  }

  /// The size as messages write it, such as "800x480".
  package var text: String { "\(width)x\(height)" }

  /// Returns this size times `factor`, with at least one pixel on each side.
  package func scaled(by factor: Double) -> Size {
    let scaledWidth = Int(nearest: Double(width) * factor)
    let scaledHeight = Int(nearest: Double(height) * factor)
    return Size(max(1, scaledWidth), max(1, scaledHeight))
  }

  /// Returns the factor that makes this size just fit into `box`.
  package func scale(toFit box: Size) -> Double {
    min(Double(box.width) / Double(width), Double(box.height) / Double(height))
  }
}
