extension Tool {
  /// Reads the progress of `bmaptool copy`.
  ///
  ///     bmaptool: info: 6% copied
  static let bmaptool = Tool(name: .bmaptool, needs: "%", starts: .oneOf("b")) { record, _ in
    var line = record.line
    guard line.take("bmaptool: info: "), let value = line.percentage(), line.take(" copied") else {
      return nil
    }
    return .value(value)
  }
}
