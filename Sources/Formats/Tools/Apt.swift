import Model

extension Tool {
  /// Reads the lines of apt's Status-Fd. apt counts as announced once it has reported a download.
  ///
  ///     pmstatus:demo-tool:20.0000:Unpacking demo-tool (amd64)
  static let apt = Tool(name: .apt, needs: ":", starts: .oneOf("dp")) { record, memory in
    var line = record.line
    let isDownload = line.take("dlstatus:")
    let isError = line.take("pmerror:")
    if line.take("pmconffile:") { return .chatter }
    guard isDownload || isError || line.take("pmstatus:") else { return nil }
    // A package's name may contain a colon too, so the first field that is a number is used.
    while line.skip(past: ":") {
      var field = line
      guard let percent = field.decimal(), field.take(":") else { continue }
      if isError { return .event(.fail(field.text)) }
      if isDownload {
        memory.isAnnounced = true
        return .phase(percent / 100, AptPart.download, text: field.text)
      }
      let part = memory.isAnnounced ? AptPart.installAfterDownload : AptPart.installAlone
      return .phase(percent / 100, part, text: field.text)
    }
    return nil
  }
}

/// The parts of the whole job that apt's phases stand for.
private enum AptPart {
  static var download: ClosedRange<Double> { 0...0.4 }
  static var installAfterDownload: ClosedRange<Double> { 0.4...1 }
  static var installAlone: ClosedRange<Double> { 0...1 }
}
