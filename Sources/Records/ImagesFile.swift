import CSystem
import Formats
import Model
import System

/// The file beside a record that says which images the rows of its last job have read. It is as private as
/// the `InputsFile`. Rows may end at the same time, so each only appends a line.
package struct ImagesFile {
  package struct Contents {
    private var rows = SortedTable<String, [ImageNote]>()
    /// How often an image was found to have changed.
    private(set) var changes = 0

    /// A row's last line counts. A line that is cut off is passed over.
    package init(_ bytes: [UInt8]) {
      for line in bytes.split(separator: UInt8(ascii: "\n")) {
        guard let object = JSON.Value(document: Array(line)), object["version"]?.number == 1 else {
          continue
        }
        if object["changed"] != nil { changes += 1 }
        guard let row = object["task"]?.text else { continue }
        rows[row] = object["images"]?.members.compactMap(ImageNote.init)
      }
    }

    package subscript(row: String) -> [ImageNote] { rows[row] ?? [] }
  }

  private static let sizeLimit = 16 << 20

  private let path: String

  package init?(beside record: String) {
    guard let resolved = RecordFile.readablePath(record) else { return nil }
    path = resolved + ".images"
  }

  package func read() -> Contents {
    Contents(File.openOwn(path, O_RDONLY)?.contents(limit: ImagesFile.sizeLimit) ?? [])
  }

  package func write(_ notes: [ImageNote], ofRow row: String) {
    let images = notes.map { $0.json }.joined(separator: ",")
    append("\"task\":\(row.quoted),\"images\":[\(images)]")
  }

  package func noteChange(of image: String) { append("\"changed\":" + image.quoted) }

  func remove() { unlink(path) }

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
      neighbours: object["beside"]?.text?.fields(separatedBy: " ") ?? [],
      attempt: Int(floorOf: attempt.clamped(to: 1...1e9)))
  }

  fileprivate var json: String {
    let fields = [
      "\"path\":" + path.quoted, "\"medium\":" + medium.quoted, "\"samples\":" + samples.quoted,
      "\"time\":" + sizeAndTime.quoted, "\"attempt\":\(attempt)",
      "\"beside\":" + neighbours.joined(separator: " ").quoted,
    ]
    return "{" + fields.joined(separator: ",") + "}"
  }
}
