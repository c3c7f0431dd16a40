import CSystem
import System

/// The write errors in the kernel's log. Only there is an error still known after its file system has
/// been unmounted.
package struct KernelLog {
  private static let longestRecord = 8192
  private static var path: String { "/dev/kmsg" }
  /// A container may have /dev/null in its place.
  private static var device: DeviceNumber? { DeviceNumber("1:11") }

  let file: File

  /// Starts at the log's end, or else at its start. Returns nil if this user may not read it.
  init?(from place: Int32 = SEEK_END) {
    guard let file = try? File.open(KernelLog.path, O_RDONLY | O_NONBLOCK),
      file.status?.kind == .characterDevice, file.status?.represented == KernelLog.device,
      lseek(file.descriptor, 0, place) >= 0
    else { return nil }
    self.file = file
  }

  /// Reads the records since the last call. Returns false if the kernel has overwritten some of them.
  @discardableResult
  func readRecords(_ take: (String) -> Void) -> Bool {
    var record = [UInt8](roomFor: KernelLog.longestRecord)
    var isWhole = true
    while true {
      do {
        guard case .bytes(let count) = try file.readOrThrow(into: &record) else { return isWhole }
        take(String(bytes: record[..<count]))
      } catch {
        guard error.code == EPIPE else { return isWhole }
        isWhole = false
      }
    }
  }

  /// Whether the record counts towards a `LogSilence`.
  static func isLimited(_ record: String) -> Bool { record.contains(text: "error, dev ") }

  /// Returns nil unless errors from before `start` have helped to silence the log after it. Otherwise it
  /// returns those devices whose errors were in writing.
  static func devicesThatSilencedIt(at start: Seconds) -> [String]? {
    guard let log = KernelLog(from: SEEK_SET) else { return nil }
    var errors: [String] = []
    log.readRecords { if isLimited($0) { errors.append($0) } }
    guard errors.count >= LogSilence.mostErrors else { return nil }
    return devicesThatSilencedIt(at: start + log.measureLeadOfClock(), errors: errors)
  }

  /// `errors` are the block layer's records, and `start` is a time on the log's clock.
  package static func devicesThatSilencedIt(at start: Seconds, errors: [String]) -> [String]? {
    let recent = errors.filter { abs(time(of: $0) - start) <= LogSilence.interval }
    let earlier = recent.filter { time(of: $0) <= start }
    guard recent.count >= LogSilence.mostErrors, !earlier.isEmpty else { return nil }
    return earlier.compactMap(failingDevice)
  }

  /// The device of a record such as `6,504,9174,-;EXT4-fs (vda1): mounted filesystem`.
  static func ext4Device(in record: String) -> String? {
    record.cut(at: ";EXT4-fs (")?.after.cut(at: "): mounted")?.before
  }

  /// The log's clock drifts away from ours, and only a new record tells how far. So this writes one,
  /// which whoever can unmount a disk may do.
  private func measureLeadOfClock() -> Seconds {
    let text = "vitrine: looking for write errors\n"
    let debugLevel = "<7>"
    let now = monotonicTime()
    _ = try? File.open(KernelLog.path, O_WRONLY).write(all: Array((debugLevel + text).utf8))
    var lead: Seconds = 0
    readRecords { if $0.contains(text: text) { lead = KernelLog.time(of: $0) - now } }
    return lead
  }

  private static func time(of record: String) -> Seconds {
    Seconds(record.fields(separatedBy: ",").dropFirst(2).first.flatMap { Int64($0) } ?? 0) / 1e6
  }

  /// The device of whose write error a record tells, as these do:
  ///
  ///     3,501,9171,-;I/O error, dev vda, sector 2048 op 0x1:(WRITE) flags 0x800 phys_seg 1
  ///     3,502,9172,-;Buffer I/O error on dev vda1, logical block 0, lost async page write
  ///     4,503,9173,-;EXT4-fs warning (device vda1): ext4_end_bio:343: I/O error 10 writing to inode 12
  package static func failingDevice(in record: String) -> String? {
    // A higher number marks what a program has written to the log.
    let levelsOfKernel = 0...7
    guard let (head, text) = record.cut(at: ";"), let level = head.cut(at: ",")?.before,
      levelsOfKernel.contains(Int(level) ?? -1)
    else { return nil }
    let forms = [
      ("error, dev ", "(WRITE)"), ("error, dev ", "(FLUSH)"), ("error on dev ", "page write"),
      ("(device ", " writing to inode"),
    ]
    for (lead, mark) in forms where text.contains(text: mark) {
      if let name = text.cut(at: lead)?.after.fields(separatedBy: ",)").first { return name }
    }
    return nil
  }
}
