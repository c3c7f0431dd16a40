import CSystem
import Model
import System

/// The file beside a record that has the inputs of its last job, for as long as that can be resumed.
///
/// An argument may be a secret, and a short one can be worked out from its checksum. So only the owner
/// may read this file, and the record, which people pass around, has no trace of it.
package struct InputsFile {
  private static var heading: String { "vitrine inputs 1" }
  private static let sizeLimit = 1 << 20

  private let record: String
  private var path: String { record + ".inputs" }

  package init?(beside record: String) {
    guard let resolved = RecordFile.readablePath(record) else { return nil }
    self.record = resolved
  }

  /// Adds a line, and sends it on its way to the disk. A command is writing, so this must not wait.
  package func append(_ inputs: JobInputs) {
    guard let file = File.openOwn(path, O_WRONLY | O_APPEND) else { return }
    try? file.write(all: Array((inputs.marks.joined(separator: " ") + "\n").utf8))
    sync_file_range(file.descriptor, 0, 0, UInt32(SYNC_FILE_RANGE_WRITE))
  }

  static func line(of inputs: JobInputs) -> [UInt8] {
    Array((([heading] + inputs.marks).joined(separator: " ") + "\n").utf8)
  }

  /// The line of a job with no inputs removes the file.
  func write(_ line: [UInt8]) throws(Errno) {
    guard line != InputsFile.line(of: JobInputs()) else {
      unlink(path)
      return
    }
    let draft = path + ".new"
    defer { unlink(draft) }
    let file = try File.createPrivate(draft)
    // A full disk must not hold up the record. A file that is cut off lets no other job go on.
    try? file.write(all: line)
    fdatasync(file.descriptor)
    try systemCall { rename(draft, path) }
    Path.storeName(path)
  }

  /// Throws if the job may have had inputs that are not known.
  func read() throws(Failure) -> JobInputs {
    let task = "compare the arguments with \(path)"
    guard Path.exists(path) else {
      let isWritable = access(record, W_OK) == 0
      if isWritable { try attempt(task, systemCall { access(Path.folder(of: path), W_OK) }) }
      return JobInputs()
    }
    let bytes = try attempt(task, Path.read(path, limit: InputsFile.sizeLimit))
    guard let inputs = InputsFile.inputs(in: bytes) else {
      throw Failure("cannot \(task): it is damaged or cut off")
    }
    return inputs
  }

  static func inputs(in bytes: [UInt8]) -> JobInputs? {
    guard let marks = String(bytes: bytes).removing(prefix: heading + " "),
      marks.contains(text: "\n")
    else { return nil }
    // A power cut can leave zeros in place of a line that was appended.
    return JobInputs(marks: marks.fields(separatedBy: " \r\n\0"))
  }
}
