import CSystem
import Formats
import Model
import System

/// The file beside a record that says which images the rows of its last job have read. It is as private as
/// the `InputsFile`. Rows may end at the same time, so each only appends a line.
package struct ImagesFile {
  private static var ending: String { ".images" }
  private static let sizeLimit = 16 << 20

  private let path: String
  package private(set) var rows = SortedTable<String, [ImageNote]>()
  /// The marks of the files that lay beside those images, and so are no new release.
  package private(set) var neighbours: [String] = []
  /// How often an image was found to have changed.
  private(set) var changes = 0

  /// Reads the file, which may be missing.
  package init?(beside record: String) {
    guard let resolved = RecordFile.readablePath(record) else { return nil }
    let path = resolved + ImagesFile.ending
    self.init(path, File.openOwn(path, O_RDONLY)?.contents(limit: ImagesFile.sizeLimit) ?? [])
  }

  /// A row's last line counts. A line that is cut off is passed over.
  init(_ path: String, _ bytes: [UInt8]) {
    self.path = path
    for line in bytes.split(separator: UInt8(ascii: "\n")) {
      guard let object = JSON.Value(document: Array(line)), object["version"]?.number == 1 else {
        continue
      }
      if object["changed"] != nil {
        changes += 1
        neighbours = []
      }
      neighbours += object["beside"]?.text?.fields(separatedBy: " ") ?? []
      guard let row = object["task"]?.text else { continue }
      rows[row] = object["images"]?.members.compactMap(ImageNote.init)
    }
  }

  package subscript(row: String) -> [ImageNote] { rows[row] ?? [] }

  package mutating func replaceNotes(of row: String, with notes: [ImageNote]) {
    guard notes != self[row] else { return }
    rows[row] = notes
    let images = notes.map { $0.json }.joined(separator: ",")
    append("\"task\":\(row.quoted),\"images\":[\(images)]")
  }

  package mutating func add(neighbours marks: [String]) {
    let new = marks.filter { !neighbours.contains($0) }
    guard !new.isEmpty else { return }
    neighbours += new
    append("\"beside\":" + new.joined(separator: " ").quoted)
  }

  package func noteChange(of image: String) { append("\"changed\":" + image.quoted) }

  static func remove(beside record: String) {
    if let resolved = RecordFile.readablePath(record) { unlink(resolved + ImagesFile.ending) }
  }

  /// A disk that cannot take the line cannot take the record's either, which gives the warning.
  private func append(_ fields: String) {
    let new = try? File.open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL, mode: 0o600)
    guard let file = new ?? File.openOwn(path, O_WRONLY | O_APPEND) else { return }
    // The break comes first, since a power cut may have cut the last line off.
    try? file.write(all: Array("\n{\"version\":1,\(fields)}".utf8))
    fdatasync(file.descriptor)
    if new != nil { Path.storeName(path) }
  }
}

extension ImageNote {
  fileprivate init?(_ object: JSON.Value) {
    guard let path = object["path"]?.text, let medium = object["medium"]?.text,
      let samples = object["samples"]?.text, let time = object["time"]?.text,
      let attempt = object["attempt"]?.number
    else { return nil }
    self.init(
      path: path, medium: medium, samples: samples, sizeAndTime: time,
      attempt: Int(floorOf: attempt.clamped(to: 1...1e9)))
  }

  fileprivate var json: String {
    let fields = [
      "\"path\":" + path.quoted, "\"medium\":" + medium.quoted, "\"samples\":" + samples.quoted,
      "\"time\":" + sizeAndTime.quoted, "\"attempt\":\(attempt)",
    ]
    return "{" + fields.joined(separator: ",") + "}"
  }
}
