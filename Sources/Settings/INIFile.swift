import System

/// The assignments in an INI file, and the problems that were found in reading it.
struct INIFile {
  /// The most bytes of a file.
  static let sizeLimit = 1 << 20
  /// The most bytes of a section's name. Each key is given its section's name, so a long name would
  /// be held in memory many times over.
  private static let sectionLimit = 256

  private(set) var assignments: [Assignment] = []
  /// A message for each line that could not be read, or one message for the whole file.
  private(set) var problems: [String] = []
  /// The name of the current section. It is empty before the first heading, and nil within a
  /// section whose name was refused.
  private var section: String? = ""

  /// Reads the file at `path`. A file that cannot be read gives a problem and no assignments.
  init(path: String) {
    do {
      let bytes = try Path.read(path, limit: INIFile.sizeLimit)
      self.init(bytes, name: path, folder: Path.folder(of: path))
    } catch {
      self.init([], name: path, folder: ".")
      problems = [Failure("cannot read \(path)", error).message]
    }
  }

  /// Reads the contents of a file. Messages call it `name`, and its relative paths start from
  /// `folder`.
  init(_ bytes: [UInt8], name: String, folder: String) {
    guard !bytes.contains(0) else {
      problems = ["\(name): this is UTF-16 or not text at all; save it as UTF-8"]
      return
    }
    // A file without any line feed may end its lines with CR alone.
    let lineFeed = UInt8(ascii: "\n")
    let lineEnd = bytes.contains(lineFeed) ? lineFeed : UInt8(ascii: "\r")
    let rawLines = bytes.split(separator: lineEnd, omittingEmptySubsequences: false)
    for (index, rawLine) in rawLines.enumerated() {
      let decoded = String(bytes: rawLine)
      let line = decoded.withoutInvisibleEdges
      guard let first = line.utf8.first, !first.isCommentMark else { continue }
      let origin = "\(name):\(index + 1)"
      // Decoding replaces invalid bytes, so only a valid line comes out unchanged.
      if !decoded.utf8.elementsEqual(rawLine) {
        problems.append("\(origin): this line is not UTF-8; save the file as UTF-8")
      } else if let heading = line.removing(prefix: "[") {
        readHeading(heading, of: line, origin: origin)
      } else {
        readAssignment(line, origin: origin, folder: folder)
      }
    }
  }

  /// Starts a section. `heading` is the part of `line` after its opening bracket.
  private mutating func readHeading(_ heading: String, of line: String, origin: String) {
    let inBrackets = heading.cut(at: "]")?.before
    if inBrackets == nil {
      problems.append("\(origin): expected ']' after '\(line.abridged())'")
    }
    let name = (inBrackets ?? heading).trimmed
    if name.utf8.count <= INIFile.sectionLimit {
      section = name
    } else {
      section = nil
      problems.append("\(origin): a section's name has at most \(INIFile.sectionLimit) bytes")
    }
  }

  /// Reads `key = value` or `key: value`.
  private mutating func readAssignment(_ line: String, origin: String, folder: String) {
    guard let separator = line.utf8.firstIndex(where: { "=:".utf8.contains($0) }) else {
      problems.append(
        "\(origin): expected 'key = value' or '[section]', found '\(line.abridged())'")
      return
    }
    guard let section else { return }
    let name = String(bytes: line.utf8[..<separator]).withoutInvisibleEdges.unquoted
    let value = String(bytes: line.utf8[separator...].dropFirst()).withoutInvisibleEdges
    // A name with a dot in it is a full name, unless it stands in a section such as `[when.done]`.
    let isInStateSection = section.asciiLowercased.starts(withText: Assignment.statePrefix)
    let isFullName = section.isEmpty || (name.cut(at: ".") != nil && !isInStateSection)
    let key = isFullName ? name : "\(section).\(name)"
    assignments.append(Assignment(key: key, value: value, origin: origin, folder: folder))
  }
}

extension String {
  /// This text trimmed of white space, and of the invisible characters that editors and web pages
  /// leave behind.
  fileprivate var withoutInvisibleEdges: String {
    let noBreakSpace: Unicode.Scalar = "\u{A0}"
    let byteOrderMark: Unicode.Scalar = "\u{FEFF}"
    let zeroWidthSpace: Unicode.Scalar = "\u{200B}"
    func isInvisible(_ scalar: Unicode.Scalar) -> Bool {
      scalar <= " " || scalar == noBreakSpace || scalar == byteOrderMark || scalar == zeroWidthSpace
    }
    var scalars = unicodeScalars.drop(while: isInvisible)
    while let last = scalars.last, isInvisible(last) { scalars = scalars.dropLast() }
    return String(scalars)
  }
}
