import Model

// The shared facts travel both ways, in a `Response` and in a `Request`.
extension SharedFacts {
  func write(to wire: inout WireWriter) {
    wire.span(span)
    wire.number(spanChangedAt)
    wire.number(clearedAt)
    wire.number(resetAt)
    wire.flag(failure != nil)
    guard let failure else { return }
    wire.number(failure.time)
    wire.number(failure.overall)
    wire.text(failure.message)
    wire.exitStatus(failure.exitStatus)
    wire.texts(failure.lastLines)
    wire.flag(failure.messageFollowsFailure)
    wire.optionalText(failure.cause)
  }

  init(from wire: inout WireReader) {
    self.init()
    span = wire.span()
    spanChangedAt = wire.seconds()
    clearedAt = wire.seconds()
    resetAt = wire.seconds()
    let hasFailure = wire.flag()
    guard hasFailure else { return }
    failure = ShownFailure(
      time: wire.seconds(), overall: wire.number().asShare, message: wire.text(),
      exitStatus: wire.optionalCount().map { Int(UInt8(clamping: $0)) },
      lastLines: wire.texts(atMost: Limits.failureLines))
    failure?.messageFollowsFailure = wire.flag()
    failure?.cause = wire.optionalText()
  }
}
