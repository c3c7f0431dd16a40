// libFuzzer's entry. scripts/fuzz compiles this into one module with the sources that it tries.
import CSystem

private let target = environment("FUZZ_TARGET") ?? ""

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  let bytes = Array(UnsafeBufferPointer(start: start, count: count))
  switch target {
  case "lines": decode(bytes, format: .named("lines"))
  case "formats":
    decode(
      bytes,
      format: .named(
        bytes.count % 2 == 0 ? "auto" : Format.names[bytes.count / 2 % Format.names.count]))
  case "settings": loadSettings(bytes)
  case "messages": readMessages(bytes)
  case "swupdate": readRecords(bytes)
  default: fatalError("no such target")
  }
  return 0
}

/// Whatever the events, the state stays in range and fits one packet.
private func check(_ events: [Event]) {
  var state = ProgressState(logLength: Limits.logLines)
  for event in events {
    state.apply(event)
    precondition(state.overall >= 0 && state.overall <= 1)
  }
  var wire = WireWriter()
  state.write(to: &wire)
  precondition(wire.bytes.count < Limits.packet)
}

private func decode(_ bytes: [UInt8], format: Format?) {
  let results = [max(1, bytes.count), 7].map { size in
    var (decoder, events) = (
      Decoder(format: format!, total: bytes.count % 3 == 0 ? 1e6 : nil, reportsOtherLines: true),
      [Event]()
    )
    for start in stride(from: 0, to: bytes.count, by: size) {
      decoder.feed(bytes[start...].prefix(size)) { events.append($0) }
    }
    decoder.endInput { events.append($0) }
    return events
  }
  for events in results { check(events) }
  // A tool's record may be taken early and then turn out to be another's, but the table never is.
  precondition(target != "lines" || results[0] == results[1])
}

private func loadSettings(_ bytes: [UInt8]) {
  // A theme's name is a path, and the fuzzer must not wander through the machine's files.
  let file = INIFile(bytes, name: "file", folder: "/")
  let all = (file.assignments + Assignment.all(inKernelCommandLine: String(bytes: bytes))).filter {
    $0.key != "theme.name"
  }
  let loader = SettingsLoader(
    styles: ["retro", "ring"], file: "/dev/null", kernelCommandLine: "", flags: all)
  precondition(loader.settings.bar.segments >= 1 && !loader.settings.background.colors.isEmpty)
}

private func readMessages(_ bytes: [UInt8]) {
  if case .event(let event) = Request(bytes[...]) { check([event]) }
  var wire = WireReader(bytes[...])
  if let state = ProgressState(from: &wire) {
    precondition(state.overall >= 0 && state.overall <= 1)
  }
}

private func readRecords(_ bytes: [UInt8]) {
  var (records, progress, errors, events) = (
    SWUpdateRecords(), SWUpdateProgress(), SWUpdateErrors(), [Event]()
  )
  records.feed(bytes[...]) { progress.read($0, errorText: nil) { events.append($0) } }
  errors.feed(bytes[...]) { events.append(.fail($0)) }
  check(events)
}
