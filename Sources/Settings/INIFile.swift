import System

/// The assignments of an INI file, and the lines that are none.
struct INIFile {
  static let sizeLimit = 1 << 20
  /// Each key is given its section's name, so a long one would be held many times over.
  private static let sectionLimit = 256

  private(set) var assignments: [Assignment] = []
  private(set) var problems: [String] = []
  /// Nil within one that was refused.
  private var section: String? = ""

  init(path: String) {
    do {
      self.init(
        try Path.read(path, limit: INIFile.sizeLimit), name: path, folder: Path.folder(of: path))
    } catch {
      self.init([], name: path, folder: ".")
      problems = [Failure("cannot read \(path)", error).message]
    }
  }

  init(_ bytes: [UInt8], name: String, folder: String) {
    guard !bytes.contains(0) else {
      problems = ["\(name): this is UTF-16 or not text at all; save it as UTF-8"]
      return
    }
    let newline: UInt8 = bytes.contains(10) ? 10 : 13
    for (index, raw) in bytes.split(separator: newline, omittingEmptySubsequences: false)
      .enumerated()
    {
      let decoded = String(bytes: raw)
      let line = decoded.withoutInvisibleEdges
      guard let first = line.utf8.first, !"#;".utf8.contains(first) else { continue }
      let origin = "\(name):\(index + 1)"
      if !decoded.utf8.elementsEqual(raw) {
        problems.append("\(origin): this line is not UTF-8; save the file as UTF-8")
      } else {
        read(line, origin: origin, folder: folder)
      }
    }
  }

  private mutating func read(_ line: String, origin: String, folder: String) {
    if let heading = line.removing(prefix: "[") {
      if heading.cut(at: "]") == nil {
        problems.append("\(origin): expected ']' after '\(line.abridged())'")
      }
      let name = (heading.cut(at: "]")?.before ?? heading).trimmed
      section = name.utf8.count <= INIFile.sectionLimit ? name : nil
      if section == nil {
        problems.append("\(origin): a section's name has at most \(INIFile.sectionLimit) bytes")
      }
    } else if let separator = line.utf8.firstIndex(where: { "=:".utf8.contains($0) }) {
      guard let section else { return }
      let name = String(bytes: line.utf8[..<separator]).withoutInvisibleEdges.unquoted
      let isWhole = section.isEmpty || name.cut(at: ".") != nil
      assignments.append(
        Assignment(
          key: isWhole ? name : "\(section).\(name)",
          value: String(bytes: line.utf8[separator...].dropFirst()).withoutInvisibleEdges,
          origin: origin, folder: folder))
    } else {
      problems.append(
        "\(origin): expected 'key = value' or '[section]', found '\(line.abridged())'")
    }
  }
}

extension String {
  /// Also without the byte-order marks and no-break spaces that editors and web pages leave.
  fileprivate var withoutInvisibleEdges: String {
    func isInvisible(_ scalar: Unicode.Scalar) -> Bool {
      scalar.value <= 32 || scalar == "\u{A0}" || scalar == "\u{FEFF}" || scalar == "\u{200B}"
    }
    var scalars = unicodeScalars.drop(while: isInvisible)
    while scalars.last.map(isInvisible) == true { scalars = scalars.dropLast() }
    return String(scalars)
  }
}
