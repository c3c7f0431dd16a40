import CSystem
import System

/// The write errors in the kernel's log. Only there is an error still known after its file system has
/// been unmounted.
package struct KernelLog {
  private static let longestRecord = 8192
  private static var path: String { "/dev/kmsg" }
  /// The kernel logs only so many errors of all disks in so many seconds.
  private static let rateLimit = (errors: 10, interval: Seconds(5))

  private let file: File

  /// Starts at the log's end, or else at its start. Returns nil if this user may not read it.
  init?(from place: Int32 = SEEK_END) {
    guard let file = try? File.open(KernelLog.path, O_RDONLY | O_NONBLOCK),
      file.status?.kind == .characterDevice, lseek(file.descriptor, 0, place) >= 0
    else { return nil }
    self.file = file
  }

  /// The devices that have had a write error since the last call.
  func readFailingDevices() -> [String] {
    var names: [String] = []
    readRecords { record in
      if let name = KernelLog.failingDevice(in: record), !names.contains(name) {
        names.append(name)
      }
    }
    return names
  }

  private func readRecords(_ take: (String) -> Void) {
    var record = [UInt8](roomFor: KernelLog.longestRecord)
    while true {
      do {
        guard case .bytes(let count) = try file.readOrThrow(into: &record) else { return }
        take(String(bytes: record[..<count]))
      } catch {
        // EPIPE means only that some records were overwritten before they were read.
        guard error.code == EPIPE else { return }
      }
    }
  }

  /// The devices of interest that had write errors just before `start`, if the kernel may have stopped
  /// logging them.
  static func silencedDevices(at start: Seconds, where isOfInterest: (String) -> Bool) -> [String] {
    guard let log = KernelLog(from: SEEK_SET) else { return [] }
    var errors: [String] = []
    log.readRecords { if $0.contains(text: "error, dev ") { errors.append($0) } }
    guard errors.compactMap(failingDevice).contains(where: isOfInterest) else { return [] }
    return silencedDevices(at: start + log.measureLeadOfClock(), errors: errors).filter(
      isOfInterest)
  }

  /// `errors` are the block layer's records, and `start` is a time on the log's clock.
  package static func silencedDevices(at start: Seconds, errors: [String]) -> [String] {
    let recent = errors.filter { abs(time(of: $0) - start) <= rateLimit.interval }
    guard recent.count >= rateLimit.errors else { return [] }
    return recent.filter { time(of: $0) <= start }.compactMap(failingDevice)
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
