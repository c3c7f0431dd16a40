import Model
import System

/// Where keys come from.
package enum KeySource: Equatable {
  /// The virtual terminal with this number. Nil stands for the active one, where the renderer could
  /// take none.
  case screenTerminal(Int?)
  /// The buttons and touchscreens, or the compositor.
  case screenDevices
  /// The terminal of the session's `--text`, or one of the kernel's consoles, by its path.
  case line(String)
  /// The terminal that this asker has passed.
  case passed(JobID)

  package var isOnScreen: Bool {
    switch self {
    case .screenTerminal, .screenDevices: true
    case .line, .passed: false
    }
  }

  var isPassed: Bool { if case .passed = self { true } else { false } }

  /// Whoever asks on a line gets all that is typed there, even a login's password.
  func mayAnswer(_ id: JobID, of owner: Owner) -> Bool {
    switch self {
    case .screenTerminal, .screenDevices: true
    case .line: owner.isTrusted
    case .passed(let passer): passer == id
    }
  }
}

/// The sources that are wanted, and how each stands. The owner opens them, and tells what it has found.
package struct KeySources {
  package enum Finding {
    /// `hadOpenLine` says that a line had been begun there, and not finished.
    case opened(device: UInt32, hadOpenLine: Bool)
    /// Another program reads it, and would get some of the keys.
    case shared
    /// Another vitrine is asking there.
    case busy
    case unusable
    /// It is read under another name, or by the asker.
    case duplicate
  }

  package enum State: Equatable {
    case wanted
    case open(device: UInt32)
    case shared
    case busy
    case unusable
    case duplicate

    /// Whether it is worth looking again.
    package var mayImprove: Bool { isForeign || self == .unusable }
    /// Whether its keys go to another process.
    var isForeign: Bool { self == .shared || self == .busy }
  }

  package struct Entry {
    package let source: KeySource
    package fileprivate(set) var state = State.wanted
    fileprivate var gate: KeyGate?
  }

  /// Keys that never stop keep no terminal and no answer back for longer than this.
  static let longestDrain: Seconds = 10

  package private(set) var entries: [Entry] = []
  private var drainsBy: Seconds = 0

  package func state(of source: KeySource) -> State? {
    entries.first { $0.source == source }?.state
  }

  /// Drops all other sources, apart from those whose line is still being thrown away.
  mutating func want(_ sources: [KeySource], at now: Seconds) {
    let count = entries.count
    let drainsBy = drainsBy
    entries.removeAll {
      !sources.contains($0.source) && (now >= drainsBy || $0.gate?.drainsUntil(at: now) == nil)
    }
    // A terminal may have been left to an entry that has gone now.
    if entries.count < count { retry { $0 == .duplicate } }
    entries += sources.filter { state(of: $0) == nil }.map { Entry(source: $0) }
  }

  private mutating func retry(where isDue: (State) -> Bool) {
    for index in entries.indices where isDue(entries[index].state) {
      entries[index].state = .wanted
    }
  }

  /// `mayBeInLine` says that keys have gone elsewhere until just now.
  mutating func note(_ finding: Finding, of source: KeySource, mayBeInLine: Bool, at now: Seconds) {
    guard let index = entries.firstIndex(where: { $0.source == source }) else { return }
    entries[index].gate = nil
    switch finding {
    case .opened(let device, let hadOpenLine):
      let wasShared = entries[index].state.isForeign
      entries[index].state = .open(device: device)
      entries[index].gate = KeyGate(at: now, mayBeInLine: hadOpenLine || wasShared || mayBeInLine)
    case .shared: entries[index].state = .shared
    case .busy: entries[index].state = .busy
    case .unusable: entries[index].state = .unusable
    case .duplicate: entries[index].state = .duplicate
    }
  }

  package func isReading(device: UInt32) -> Bool {
    entries.contains { $0.state == .open(device: device) }
  }

  // MARK: The gates

  mutating func admits(_ press: Press, from source: KeySource, isWanted: Bool, at now: Seconds)
    -> Bool
  {
    guard let index = entries.firstIndex(where: { $0.source == source }) else { return false }
    return entries[index].gate?.admits(press, isWanted: isWanted, at: now) == true
  }

  mutating func changeGates(of device: UInt32? = nil, _ change: (inout KeyGate) -> Void) {
    for index in entries.indices {
      guard var gate = entries[index].gate,
        device.map({ entries[index].state == .open(device: $0) }) != false
      else { continue }
      change(&gate)
      entries[index].gate = gate
    }
  }

  mutating func questionBegins(at now: Seconds) {
    changeGates { $0.questionBegins(at: now) }
    retry { $0.mayImprove || $0 == .duplicate }
  }

  mutating func questionEnds(at now: Seconds) {
    changeGates { $0.questionEnds(at: now) }
    drainsBy = now + KeySources.longestDrain
  }

  func hasSettled(_ source: KeySource, at now: Seconds) -> Bool {
    entries.contains { $0.source == source && now >= $0.gate?.settlesAt ?? .infinity }
  }

  var hasOpenLine: Bool { entries.contains { $0.gate?.isLineOpen == true } }

  /// When all sources take keys, or infinity while one has not been looked at.
  var settlesAt: Seconds {
    entries.map { $0.state == .wanted ? .infinity : $0.gate?.settlesAt ?? 0 }.max() ?? 0
  }

  /// When the first of the lines that are being thrown away is over, or nil if there is none.
  func drainsUntil(at now: Seconds) -> Seconds? {
    guard now < drainsBy else { return nil }
    return entries.compactMap { $0.gate?.drainsUntil(at: now) }.min().map { min($0, drainsBy) }
  }
}
