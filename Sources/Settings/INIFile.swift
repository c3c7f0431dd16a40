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
    for line in INILine.lines(of: bytes) {
      let origin = "\(name):\(line.number)"
      guard line.isUTF8 else {
        problems.append("\(origin): this line is not UTF-8; save the file as UTF-8")
        continue
      }
      switch line.content {
      case .heading(let name, let isClosed):
        if !isClosed { problems.append("\(origin): expected ']' after '\(line.text.abridged())'") }
        startSection(name, origin: origin)
      case .pair(let key, let value): assign(key.unquoted, value, origin: origin, folder: folder)
      case .other:
        problems.append(
          "\(origin): expected 'key = value' or '[section]', found '\(line.text.abridged())'")
      }
    }
  }

  private mutating func startSection(_ name: String, origin: String) {
    if name.utf8.count <= INIFile.sectionLimit {
      section = name
    } else {
      section = nil
      problems.append("\(origin): a section's name has at most \(INIFile.sectionLimit) bytes")
    }
  }

  private mutating func assign(_ name: String, _ value: String, origin: String, folder: String) {
    guard let section else { return }
    // A name with a dot in it is a full name, unless it stands in a section such as `[when.done]`,
    // or is that of a row of facts, such as "Serial no.".
    let isInStateSection = section.asciiLowercased.starts(withText: Assignment.statePrefix)
    let keepsSection = isInStateSection || section.asciiLowercased == "info"
    let isFullName = section.isEmpty || (name.cut(at: ".") != nil && !keepsSection)
    let key = isFullName ? name : "\(section).\(name)"
    assignments.append(Assignment(key: key, value: value, origin: origin, folder: folder))
  }
}
