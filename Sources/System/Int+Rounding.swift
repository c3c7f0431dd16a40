// These conversions cannot trap, whatever number a setting or a font leads to.
extension Int {
  /// Rounds down, to within a billion of 0. NaN gives the lowest result.
  @_optimize(speed)
  package init(floorOf value: Double) {
    // The limit fits an `Int` of 32 bits.
    let limit = 1e9
    let bounded = value > -limit ? Swift.min(value, limit) : -limit
    let truncated = Int(bounded)
    self = Double(truncated) > bounded ? truncated - 1 : truncated
  }

  /// Rounds up, to within a billion of 0.
  package init(ceilingOf value: Double) {
    self = -Int(floorOf: -value)
  }

  /// Rounds to the nearest whole number within a billion of 0. A half is rounded up.
  package init(nearest value: Double) {
    self.init(floorOf: value + 0.5)
  }
}
