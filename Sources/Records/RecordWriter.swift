import CSystem
import Model
import System

/// Appends lines to a record, and keeps those that cannot be stored yet. The file is open only while
/// a line is written, so no file system is kept busy.
package struct RecordWriter {
  /// So many bytes wait for a disk that is full or not there yet.
  private static let mostUnwritten = 1 << 20
  /// How far to look for a record's first line. A disk image may well start with zeros too.
  private static let startSizes = (usual: 64, longest: 64 << 10)
  /// Among the bytes that wait, a line that starts with this is for the `InputsFile`. JSON never has it.
  private static let signOfInputs: UInt8 = 1

  package let path: String
  /// Who may read a new record, beside its owner.
  private let group: UInt32?
  package var unwritten: [UInt8] = []
  package var warnings = Warnings()

  package init(path: String, group: UInt32?, unwritten: [UInt8] = []) {
    self.unwritten = unwritten
    self.path = path
    self.group = group
  }

  mutating func add(_ line: RecordLine) { add(Array(line.json(time: timeOfDay()).utf8)) }

  /// Has the `InputsFile` replaced between the lines that have been added and those that follow.
  mutating func add(inputs: JobInputs) {
    add([RecordWriter.signOfInputs] + InputsFile.line(of: inputs))
  }

  private mutating func add(_ bytes: [UInt8]) {
    if unwritten.count < RecordWriter.mostUnwritten { unwritten += bytes }
  }

  /// Tries to store the lines that wait.
  package mutating func flush() {
    do throws(Errno) {
      while let first = unwritten.first {
        if first == RecordWriter.signOfInputs { try storeInputs() } else { try storeLines() }
      }
    } catch {
      warnings.add(Failure("cannot write the record \(path)", error).message)
    }
  }

  /// Returns nil if the first `size` bytes do not tell.
  private static func startsAsRecord(_ file: File, within size: Int) -> Bool? {
    let start = file.bytes(at: 0, atMost: size)
    // A power cut can leave zeros, and an editor a byte-order mark or empty lines.
    if let first = start.first(where: { $0 > UInt8(ascii: " ") && $0 < 0x80 }) {
      return first == UInt8(ascii: "{")
    }
    // The line that is added after the zeros must start within reach too.
    return file.status?.size ?? 0 <= size / 2 ? true : nil
  }

  private static func isRecord(_ file: File) -> Bool {
    startsAsRecord(file, within: startSizes.usual)
      ?? startsAsRecord(file, within: startSizes.longest) ?? false
  }

  private mutating func storeInputs() throws(Errno) {
    let end = unwritten.firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? unwritten.count
    do {
      try InputsFile(beside: path)?.write(Array(unwritten[1..<end]))
    } catch {
      // The record itself must not wait for a folder that may never take a new file.
      if error.code == ENOSPC || error.code == EDQUOT { throw error }
    }
    unwritten.removeFirst(end)
  }

  private mutating func storeLines() throws(Errno) {
    let isNew = !Path.exists(path)
    // The lines hold a failed command's stderr, so they are as private as the FIFO.
    let file = try File.open(path, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK, mode: 0o600)
    if isNew, let group, fchown(file.descriptor, .max, group) == 0 {
      fchmod(file.descriptor, 0o660)
    }
    let newline = UInt8(ascii: "\n")
    var last = [newline]
    if file.status?.size ?? 0 > 0 && !RecordWriter.isRecord(file) {
      unwritten = []
      return warnings.add("\(path) is not a record, and is left alone")
    }
    if let size = file.status?.size, size > 0 { _ = file.read(into: &last, at: size - 1) }
    if last != [newline] { try file.write(all: [newline]) }

    var done = 0
    // A line that is cut off is written again, whole.
    defer { unwritten.removeFirst(unwritten[..<done].lastIndex(of: newline).map { $0 + 1 } ?? 0) }
    let end = unwritten.firstIndex(of: RecordWriter.signOfInputs) ?? unwritten.count
    while done < end {
      let count = try file.write(some: unwritten[done..<end])
      guard count > 0 else { throw Errno(EAGAIN) }
      done += count
    }
    // A pipe or a terminal has nothing to store.
    guard fdatasync(file.descriptor) == 0 || Errno.last.code == EINVAL else { throw Errno.last }
    if isNew { Path.storeName(path) }
  }
}
