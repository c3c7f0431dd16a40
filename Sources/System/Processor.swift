import CSystem

/// What the kernel says of the use of the processor.
package enum Processor {
  /// How much of it this process has used.
  package static var ownTime: Seconds { time(on: CLOCK_PROCESS_CPUTIME_ID) }

  /// Whether more tasks are ready to run than there are cores for this one. It is true without /proc.
  package static var isWanted: Bool {
    // The file's fourth field reads "READY/ALL".
    var text = [UInt8](roomFor: 128)
    guard case .bytes(let count) = try? File.open("/proc/loadavg", O_RDONLY).read(into: &text),
      let field = text[..<count].split(separator: UInt8(ascii: " ")).dropFirst(3).first,
      let ready = Int(String(bytes: field.prefix { $0 != UInt8(ascii: "/") }))
    else { return true }
    return ready > Int(shim_core_count())
  }
}
