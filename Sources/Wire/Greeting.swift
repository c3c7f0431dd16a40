import Model
import System

/// What one of vitrine's own clients says first. Its bytes may change in any release.
package struct Greeting: Equatable {
  /// The ID that a feeder has picked for itself, or nil for `send`.
  package let job: JobID?
  package var identity: Identity
  /// The client's process ID in its own PID namespace.
  package let process: Int32
  package let sentAt: Seconds
  /// Whether the letter that starts so has lines that were written to the FIFO.
  package var isOfFIFO = false

  package init(job: JobID?, _ identity: Identity, process: Int32, sentAt: Seconds) {
    self.job = job
    self.identity = identity
    self.process = process
    self.sentAt = sentAt
  }

  func write(to wire: inout WireWriter) {
    wire.optionalJob(job)
    identity.write(to: &wire)
    wire.integer(Int64(process))
    wire.number(sentAt)
    identity.paths.write(to: &wire)
    wire.flag(isOfFIFO)
  }

  init(from wire: inout WireReader) {
    job = wire.optionalJob().flatMap { $0.isOfFeeder ? $0 : nil }
    identity = Identity(from: &wire)
    process = Int32(clamping: wire.integer())
    sentAt = wire.seconds()
    identity.paths = JobPaths(from: &wire)
    isOfFIFO = wire.flag()
  }
}

extension JobPaths {
  package func write(to wire: inout WireWriter) {
    for path in [record, timing] { wire.text(path ?? "") }
    wire.flag(resumes)
    wire.texts(edition.marks)
    wire.texts(inputs.marks)
  }

  package init(from wire: inout WireReader) {
    self.init()
    let paths = [wire.exactText(), wire.exactText()].map { $0.isEmpty ? nil : $0 }
    record = paths[0]
    timing = paths[1]
    resumes = wire.flag()
    edition = Edition(marks: wire.texts(atMost: Limits.editionMarks))
    inputs = JobInputs(marks: wire.texts(atMost: Limits.inputMarks))
  }
}

extension Identity {
  func write(to wire: inout WireWriter) {
    wire.byte(role.rawValue)
    wire.optional(origin) { $1.write(to: &$0) }
    wire.optionalText(row)
    wire.span(span)
    wire.flag(overhears)
  }

  init(from wire: inout WireReader) {
    self.init(Role(rawValue: wire.byte()) ?? .stream, origin: wire.optional { Origin(from: &$0) })
    row = wire.optionalText()
    span = wire.span()
    overhears = wire.flag()
  }
}

extension Identity.Origin {
  func write(to wire: inout WireWriter) {
    wire.list(runs) { $0.integer($1.number) }
    wire.optional(script) { $1.write(to: &$0) }
    wire.optional(group) { $0.integer(Int64($1)) }
  }

  init(from wire: inout WireReader) {
    self.init(
      runs: wire.list(atMost: Limits.ancestors) { JobID($0.integer()) },
      script: wire.optional { Script(from: &$0) },
      group: wire.optional { Int32(clamping: $0.integer()) }.flatMap { $0 > 1 ? $0 : nil })
  }
}

extension Script {
  /// A descriptor is not written, since it means nothing to another process.
  func write(to wire: inout WireWriter) {
    wire.integer(Int64(process))
    wire.optional(startedAt) { $0.number($1) }
    wire.list(callers) { $0.integer(Int64($1)) }
    wire.flag(trace == .processID)
  }

  init(from wire: inout WireReader) {
    self.init(
      process: Int32(clamping: wire.integer()), startedAt: wire.optional { $0.seconds() },
      callers: wire.list(atMost: Limits.ancestors) { Int32(clamping: $0.integer()) })
    if wire.flag() && process > 0 { trace = .processID }
  }
}
