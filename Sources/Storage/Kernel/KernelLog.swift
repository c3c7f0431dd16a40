import CSystem
import System

/// The write errors in the kernel's log. Only there is an error still known after its file system has
/// been unmounted.
package struct KernelLog {
  private static let longestRecord = 8192

  private let file: File

  /// Starts at the log's end. Returns nil if this user may not read it.
  init?() {
    guard let file = try? File.open("/dev/kmsg", O_RDONLY | O_NONBLOCK),
      file.status?.kind == .characterDevice, lseek(file.descriptor, 0, SEEK_END) >= 0
    else { return nil }
    self.file = file
  }

  /// The devices that have had a write error since the last call.
  func readFailingDevices() -> [String] {
    var names: [String] = []
    var record = [UInt8](roomFor: KernelLog.longestRecord)
    while true {
      do {
        guard case .bytes(let count) = try file.readOrThrow(into: &record) else { return names }
        let name = KernelLog.failingDevice(in: String(bytes: record[..<count]))
        if let name, !names.contains(name) { names.append(name) }
      } catch {
        // EPIPE means only that some records were overwritten before they were read.
        guard error.code == EPIPE else { return names }
      }
    }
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
