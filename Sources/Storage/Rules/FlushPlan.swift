/// Chooses what to wait for when a command has succeeded, and which write errors are its own.
///
/// The kernel does not say where a process's data has gone. So the plan widens in rounds, and stops
/// once the volumes that were flushed have received as much as the command has written:
///
///     round       takes
///     located     the command's own volumes, and the changed file systems that no stranger writes to
///     leftBehind  devices that were written and are quiet now, as after `mount; cp; umount`
///     remaining   all others if bytes are missing, or else the idle ones if that costs next to nothing
///     unseen      whatever `sync` reaches, if bytes are still missing and much is still dirty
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
    case everything
  }

  private enum Round {
    case located, leftBehind, remaining, unseen, over
  }

  /// With less than this dirty, flushing it all takes no time worth saving.
  private static let littleDirty: Int64 = 1 << 20
  /// A file system writes about this much beyond the data, for its journal and its tables.
  private static let overhead: Int64 = 512 << 10
  /// A smaller gap between the counts is only their rounding.
  private static let roundingLoss: Int64 = 16 << 10

  private var round = Round.located
  private var flushed: [Volume] = []

  package init() {}

  /// What to wait for next, or nil if all is stored. Call this again with fresh evidence afterwards.
  package mutating func next(_ evidence: Evidence) -> Wait? {
    let others = evidence.volumes.filter { !isFlushed($0) }
    let isMissing = isMissingBytes(evidence, on: evidence.volumes.filter(isFlushed))
    var chosen: [Volume] = []
    switch round {
    case .located:
      round = .leftBehind
      chosen =
        others.filter { $0.link == .own }
        + others.filter { $0.kind == .fileSystem && isProbablyOurs($0, evidence) }
    case .leftBehind:
      round = .remaining
      chosen = others.filter {
        $0.kind == .device && !$0.isBusy && isProbablyOurs($0, evidence)
          && (isMissing != false || hidesInOverhead($0))
      }
    case .remaining:
      round = .unseen
      chosen = others.filter { isWorthAWait($0, evidence, isMissing: isMissing) }
    case .unseen:
      round = .over
      let isBlind = evidence.dirty == nil
      return isBlind || (isMissing == true && !isLittleDirty(evidence)) ? .everything : nil
    case .over: return nil
    }
    flushed += chosen
    return chosen.isEmpty ? next(evidence) : .volumes(chosen)
  }

  /// The first of the volumes with a write error whose error is the command's.
  package func firstToBlame(among failing: [Volume], _ evidence: Evidence) -> Volume? {
    let healthy = evidence.volumes.filter { volume in
      isFlushed(volume)
        && !failing.contains {
          $0.name == volume.name || DiskName.isPartition($0.name, of: volume.name)
        }
    }
    let isMissing = isMissingBytes(evidence, on: healthy)
    return failing.first { $0.link == .own }
      ?? failing.first {
        isProbablyOurs($0, evidence)
          && ($0.kind == .fileSystem || isMissing != false || hidesInOverhead($0))
      }
      ?? failing.first { isMissing == true && $0.received != 0 }
  }

  private func isFlushed(_ volume: Volume) -> Bool { flushed.contains { $0.isSame(as: volume) } }

  private func isProbablyOurs(_ volume: Volume, _ evidence: Evidence) -> Bool {
    volume.link == .touched && !volume.hasStranger && evidence.mayHaveWritten
  }

  /// Whether the device has got so little that a file system's own writes could have made up for it.
  private func hidesInOverhead(_ device: Volume) -> Bool {
    device.received ?? 0 <= FlushPlan.overhead
      && flushed.contains { $0.kind == .fileSystem && $0.link != .none }
  }

  private func isLittleDirty(_ evidence: Evidence) -> Bool {
    evidence.dirty ?? 0 < FlushPlan.littleDirty
  }

  private func isWorthAWait(_ volume: Volume, _ evidence: Evidence, isMissing: Bool?) -> Bool {
    guard volume.kind == .fileSystem || volume.link == .touched else { return false }
    switch isMissing {
    case .some(true): return true
    case .some(false):
      return volume.kind == .fileSystem && !volume.isBusy && isLittleDirty(evidence)
    // With no count, a disk is left out only if a stranger explains it and our data was found.
    case nil: return flushed.isEmpty || !(volume.hasStranger && volume.isBusy)
    }
  }

  /// Whether the command has written more than `volumes` have received, or nil if that is unknown.
  private func isMissingBytes(_ evidence: Evidence, on volumes: [Volume]) -> Bool? {
    guard let written = evidence.written else { return nil }
    // A volume that counts nothing, such as UBIFS, may have got it all.
    if volumes.contains(where: { $0.received == nil && $0.link != .none }) { return false }
    let received = volumes.received
    guard received > 0 else { return written.kept > 0 }
    // A page counts in full even if only one block of it is written, as for a small file on FAT. So a
    // gap counts only if the command has handed that much over, and if it has turned up somewhere else.
    let gap = min(written.kept, written.handedOver) - received
    let others = evidence.volumes.filter { other in
      !volumes.contains { $0.name == other.name || DiskName.isPartition(other.name, of: $0.name) }
    }
    return gap > FlushPlan.roundingLoss && evidence.newlyDirty + others.received >= gap / 2
  }
}

/// What processes have written, as /proc/PID/io counts it.
package struct Written: Equatable {
  /// The bytes of the pages that they have made dirty, and of their direct writes.
  package var dirtied: Int64
  /// The dirty bytes that they have thrown away by deleting or truncating files.
  package var cancelled: Int64
  /// The bytes that they have given to any file, pipe or terminal.
  package var handedOver: Int64

  package init(dirtied: Int64 = 0, cancelled: Int64 = 0, handedOver: Int64 = 0) {
    self.dirtied = dirtied
    self.cancelled = cancelled
    self.handedOver = handedOver
  }

  /// The bytes that must reach storage.
  package var kept: Int64 { max(0, dirtied - cancelled) }

  func adding(_ other: Written, times sign: Int64 = 1) -> Written {
    Written(
      dirtied: dirtied &+ sign &* other.dirtied, cancelled: cancelled &+ sign &* other.cancelled,
      handedOver: handedOver &+ sign &* other.handedOver)
  }
}
