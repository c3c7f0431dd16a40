/// Chooses what to wait for when a command has succeeded, and which write errors are its own.
///
/// The kernel does not say where a process's data has gone. So the plan widens in rounds, and stops
/// once the volumes that were flushed have received as much as the command has written:
///
///     round      takes
///     own        the command's own volumes
///     touched    the volumes that someone has changed, if the command's bytes can explain that change
///     remaining  all others if bytes are missing, or else those that are under suspicion or cost next to
///                nothing
///     unseen     whatever `sync` reaches, if bytes are still missing and much is still dirty
package struct FlushPlan {
  /// What is known at the start of a round.
  package struct Evidence {
    package var volumes: [Volume]
    /// What the command has written, or nil if the kernel does not count that.
    package var written: Written?
    /// The bytes of all programs that wait to be written, or nil if /proc does not tell.
    package var dirty: Int64?
    /// How much that has grown since the command started. It is negative if it has shrunk.
    package var newlyDirty: Int64

    package init(volumes: [Volume], written: Written?, dirty: Int64?, dirtyBefore: Int64?) {
      newlyDirty = (dirty ?? 0) - (dirtyBefore ?? 0)
      self.volumes = volumes
      self.written = written
      self.dirty = dirty
    }

    /// A count of 0 does not rule out a rename, or a write to a page that was dirty already.
    package var mayHaveWritten: Bool { written?.dirtied != 0 }
  }

  package enum Wait: Equatable {
    case volumes([Volume])
    /// Only the names in these file systems, since the command has written no data. Unlike a full flush,
    /// this does not use up a write error that another program has yet to be told of.
    case names(of: [Volume])
    case everything
  }

  private enum Round {
    case own
    case touched
    case remaining
    case unseen
    case over
  }

  /// Whether some volumes have received what the command has written.
  private enum Account {
    case balanced
    case bytesMissing
    /// The kernel does not count what the command has written.
    case unknown
  }

  /// With less than this dirty, flushing it all takes no time worth saving.
  private static let littleDirty: Int64 = 1 << 20
  /// A file system writes about this much beyond the data, for its journal and its tables.
  private static let overhead: Int64 = 512 << 10
  /// A smaller gap between the counts is only their rounding.
  private static let roundingLoss: Int64 = 16 << 10

  private var round = Round.own
  private var flushed: [Volume] = []

  package init() {}

  /// The volumes chosen so far, without those that are flushed only as a precaution.
  package var changedVolumes: [Volume] { flushed.filter { $0.link != .none } }

  /// What to wait for next, or nil if all is stored. Call this again with fresh evidence afterwards.
  package mutating func next(_ evidence: Evidence) -> Wait? {
    let done = evidence.volumes.filter(isFlushed)
    let others = evidence.volumes.filter { !isFlushed($0) }
    let account = account(of: done, evidence)
    var chosen: [Volume] = []
    switch round {
    case .own:
      round = .touched
      chosen = others.filter { $0.link == .own }
    case .touched:
      round = .remaining
      // The command has waited for a device as it closed it, so one that is busy is another's.
      chosen = others.filter {
        isProbablyOurs($0, beside: done, evidence) && ($0.kind == .fileSystem || !$0.isBusy)
      }
    case .remaining:
      round = .unseen
      chosen = others.filter { isWorthAWait($0, account, evidence) }
    case .unseen:
      round = .over
      let isBlind = evidence.dirty == nil
      return isBlind || (account == .bytesMissing && !isLittleDirty(evidence)) ? .everything : nil
    case .over: return nil
    }
    flushed += chosen
    guard !chosen.isEmpty else { return next(evidence) }
    guard round == .unseen && !evidence.mayHaveWritten else { return .volumes(chosen) }
    // What the command has handed over may have gone into pages that were dirty already.
    let mayHaveOverwritten =
      evidence.written?.handedOver != 0
      && (isLittleDirty(evidence) || chosen.contains { $0.suspicion == .likely })
    return mayHaveOverwritten ? .volumes(chosen) : .names(of: chosen)
  }

  /// The first of the volumes with a write error whose error is the command's.
  package func firstToBlame(among failing: [Volume], _ evidence: Evidence) -> Volume? {
    if let own = failing.first(where: { $0.link == .own }) { return own }
    let healthy = evidence.volumes.filter { volume in
      isFlushed(volume) && !failing.contains { $0.isPart(of: volume) }
    }
    if let likely = failing.first(where: { isProbablyOurs($0, beside: healthy, evidence) }) {
      return likely
    }
    // Bytes that have arrived nowhere else must have gone to a volume that has failed.
    guard account(of: healthy, evidence) == .bytesMissing else { return nil }
    return failing.first { $0.received != 0 }
  }

  private func isFlushed(_ volume: Volume) -> Bool { flushed.contains { $0.isSame(as: volume) } }

  /// Whether the change to a volume is the command's, given what it has written to `others`.
  private func isProbablyOurs(_ volume: Volume, beside others: [Volume], _ evidence: Evidence)
    -> Bool
  {
    guard volume.link == .touched, !volume.hasStranger, evidence.mayHaveWritten else {
      return false
    }
    guard account(of: others, evidence) == .balanced, let written = evidence.written else {
      return true
    }
    // The counters of file systems are too high if other programs write there, so their growth counts.
    let fileSystems = others.filter { $0.kind == .fileSystem && $0.link != .none }
    let explained =
      others.filter { $0.kind == .device }.received
      + fileSystems.reduce(0) { $0 + max(0, $1.growth ?? 0) }
    let isExact = fileSystems.isEmpty && volume.kind == .device
    let change = (volume.kind == .device ? volume.received : volume.growth) ?? 0
    return change < written.kept - explained + (isExact ? 0 : FlushPlan.overhead)
  }

  private func isLittleDirty(_ evidence: Evidence) -> Bool {
    (evidence.dirty ?? 0) < FlushPlan.littleDirty
  }

  private func isWorthAWait(_ volume: Volume, _ account: Account, _ evidence: Evidence) -> Bool {
    guard volume.kind == .fileSystem || volume.link == .touched else { return false }
    switch account {
    case .bytesMissing: return true
    case .balanced:
      guard volume.kind == .fileSystem else { return false }
      switch volume.suspicion {
      case .likely: return true
      case .possible where evidence.mayHaveWritten || volume.storesNamesQuickly: return true
      case .possible, .unlikely: return !volume.isBusy && isLittleDirty(evidence)
      }
    // A disk is left out only if a stranger explains it and our data was found.
    case .unknown:
      return flushed.isEmpty || volume.suspicion == .likely
        || !(volume.hasStranger && volume.isBusy)
    }
  }

  private func account(of volumes: [Volume], _ evidence: Evidence) -> Account {
    guard let written = evidence.written else { return .unknown }
    // A volume that counts nothing, such as UBIFS, may have got it all.
    if volumes.contains(where: { $0.received == nil && $0.link != .none }) { return .balanced }
    let received = volumes.received
    guard received > 0 else { return written.kept > 0 ? .bytesMissing : .balanced }
    // A page counts in full even if only one block of it is written, as for a small file on FAT. So a
    // gap counts only if the command has handed that much over, and if it has turned up somewhere else.
    let gap = min(written.kept, written.handedOver) - received
    let isExact = volumes.allSatisfy { $0.kind == .device && $0.link == .own }
    let others = evidence.volumes.filter { other in !volumes.contains(where: other.isPart(of:)) }
    guard gap > FlushPlan.roundingLoss + (isExact ? 0 : received / 64),
      evidence.newlyDirty + others.received >= gap / 2
    else { return .balanced }
    return .bytesMissing
  }
}
