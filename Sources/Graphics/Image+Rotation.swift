extension Image {
  /// Copies the top left `size` of this image, turned, to the top left of `result`.
  @_optimize(speed)
  func copy(_ size: Size, turned rotation: Rotation, into result: Image) {
    let direction: TurningLoops.Direction
    switch rotation {
    case .none: return
    case .right: direction = .right
    case .half: direction = .half
    case .left: direction = .left
    }
    VectorUnit.run(
      TurningLoops(
        direction: direction, width: size.width, height: size.height,
        source: pixels(row: 0), sourceStep: pixelsPerRow,
        target: result.pixels(row: 0), targetStep: result.pixelsPerRow))
  }
}
