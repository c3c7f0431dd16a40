import Model

extension Tool {
  /// Reads the progress of `xz -v`, which starts with `--- %` if the size is unknown. The last
  /// figure is the compression ratio, which is not progress.
  ///
  ///      12.4 %     0.4 MiB / 1.1 MiB = 0.306
  static let xz = Tool(name: .xz, needs: "=/B", resemblesScriptLine: true) { record, _ in
    var line = record.line
    line.skipSpaces()
    let value = line.percentage()
    let isSizeUnknown = line.take("--- %")
    guard line.skip(past: "B / "), line.skip(past: "B = ") else { return nil }
    if let value { return .value(value) }
    return isSizeUnknown ? .event(.busy()) : .chatter
  }
}
