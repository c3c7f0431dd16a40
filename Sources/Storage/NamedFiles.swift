import CSystem
import System

/// The files that a command line or its script names, as they were before the command started.
struct NamedFiles {
  private struct Entry {
    let word: String
    let path: String
    let before: FileStatus?
    /// What a script names in its text is only watched for changes.
    let mayBeSource: Bool
    /// This is nil until the file's header has been read.
    var packing: Packing?
  }

  /// A file or device whose contents may be what the command writes.
  private struct Candidate {
    let path: String
    let size: Int64?
    let isUnpacked: Bool
  }

  let text: ShellText
  private let words: CommandWords
  private let workingFolder = Path.absolute(".")
  private var entries: [Entry] = []
  private var input: Candidate?
  /// The sources that have been seen open for reading.
  private var opened: [String] = []

  init(_ arguments: [String], alsoWatching output: String?, _ mounts: MountTable) {
    words = CommandWords(arguments)
    let script = Script(arguments, programAt: 0, mounts).flatMap {
      $0.isForShell && $0.isWhole && !$0.text.isEmpty ? $0 : nil
    }
    text = script.map { ShellText(script: $0.text) } ?? ShellText(program: arguments.first ?? "")
    let watched = (script?.paths ?? []) + [output].compactMap { $0 }
    for (index, word) in (words.paths + watched).enumerated() {
      let path = mounts.resolve(word, from: workingFolder)
      guard !entries.contains(where: { $0.path == path }) else { continue }
      let isSafe = mounts.isSafe(path)
      entries.append(
        Entry(
          word: word, path: path, before: isSafe ? FileStatus(path: path) : nil,
          mayBeSource: index < words.paths.count))
    }
    if let stdin = OpenFile(process: getpid(), descriptor: STDIN_FILENO), mounts.isSafe(stdin.path),
      let status = File.standardInput.status, status.kind == .regular,
      !entries.contains(where: { $0.path == stdin.path })
    {
      let packing = Packing(File.standardInput, size: status.size)
      input = candidate(stdin.path, size: status.size - stdin.position, packing)
    }
  }

  /// Where each name leads now, as a link may have been made or a disk mounted since the start.
  func paths(_ mounts: MountTable) -> [String] {
    entries.map { $0.before == nil ? mounts.resolve($0.word, from: workingFolder) : $0.path }
  }

  /// The named folders. A file in one may be overwritten, and the folder does not show it.
  var folders: [String] { entries.filter { $0.before?.kind == .folder }.map { $0.path } }

  /// The named files that have changed, appeared or gone, and the folders in which that has happened.
  func changed(_ mounts: MountTable) -> [String] {
    zip(entries, paths(mounts)).compactMap { entry, path in
      guard mounts.isSafe(path) else { return nil }
      let folder = Path.folder(of: path)
      let now = FileStatus(path: path)
      guard let before = entry.before else { return now == nil ? nil : path }
      guard let now else {
        // A file that an unmount has hidden has not been removed.
        let isRemoved = FileStatus(path: folder)?.isOnSameFileSystem(as: before) == true
        return isRemoved ? folder : nil
      }
      return now.isOnSameFileSystem(as: before) && now.hasChanged(since: before) ? path : nil
    }
  }

  /// What the command may be copying. `open` are the files that it has open now.
  mutating func source(_ open: [OpenFile], _ mounts: MountTable, _ disks: [Disk])
    -> WriteEstimate.Source?
  {
    let readers = open.filter { !$0.isWritable }
    opened += readers.map { $0.path }.filter { path in
      !opened.contains(path) && (path == input?.path || entries.contains { $0.path == path })
    }
    var candidates = input.map { [$0] } ?? []
    for index in entries.indices where entries[index].mayBeSource {
      let path = entries[index].path
      guard let before = entries[index].before, mounts.isSafe(path) else { continue }
      if before.kind == .blockDevice && opened.contains(path) {
        let size = disks.first { $0.device == before.represented }?.size
        candidates.append(Candidate(path: path, size: size, isUnpacked: false))
      }
      // A file that has changed is a target. One that has gone may have been moved.
      guard before.kind == .regular, FileStatus(path: path)?.hasChanged(since: before) != true
      else { continue }
      if entries[index].packing == nil {
        let file = try? File.open(path, O_RDONLY | O_NONBLOCK)
        entries[index].packing = file.map { Packing($0, size: before.size) } ?? .plain
      }
      candidates.append(candidate(path, size: before.size, entries[index].packing ?? .plain))
    }
    guard !candidates.isEmpty, candidates.allSatisfy({ $0.size != nil }) else { return nil }
    let size = candidates.reduce(0) { $0 &+ ($1.size ?? 0) }
    return WriteEstimate.Source(size: size, use: use(of: candidates, readers: readers))
  }

  private func use(of candidates: [Candidate], readers: [OpenFile]) -> WriteEstimate.Source.Use {
    if candidates.contains(where: {
      $0.isUnpacked && (words.namesUnpacker || opened.contains($0.path))
    }) {
      return .beingUnpacked
    }
    // A script has itself open while it runs, and that is no sign of a copy.
    let large = candidates.filter { $0.size ?? 0 >= WriteEstimate.leastWritten }.map { $0.path }
    if let position = readers.filter({ large.contains($0.path) }).map({ $0.position }).max() {
      return .open(position: position)
    }
    return large.contains(where: opened.contains) ? .closed : .neverSeenOpen
  }

  private func candidate(_ path: String, size: Int64, _ packing: Packing) -> Candidate {
    guard case .packed(let unpacked) = packing, !words.onlyCopies else {
      return Candidate(path: path, size: size, isUnpacked: false)
    }
    return Candidate(path: path, size: unpacked, isUnpacked: true)
  }
}

extension Packing {
  fileprivate init(_ file: File, size: Int64) {
    self.init(fileSize: size) { file.bytes(at: $0, atMost: $1) }
  }
}
