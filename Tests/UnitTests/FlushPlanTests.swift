import Storage
import Testing

private let megabyte: Int64 = 1 << 20

private func device(_ name: String, _ link: Volume.Link, _ received: Int64, busy: Bool = false)
  -> Volume
{
  Volume(.device, name: name, path: "/dev/" + name, link: link, received: received, isBusy: busy)
}

private func mount(
  _ name: String, _ link: Volume.Link = .none, _ received: Int64? = 0, busy: Bool = false,
  stranger: Bool = false
) -> Volume {
  var volume = Volume(
    .fileSystem, name: name, path: "/" + name, link: link, received: received, isBusy: busy,
    hasStranger: stranger)
  volume.growth = link == .none ? 0 : received.map { $0 - $0 / 9 }
  return volume
}

/// Each volume is given with what it has received once it has been flushed.
@Suite struct FlushPlanTests {
  private struct Outcome {
    var rounds: [String] = []
    var plan = FlushPlan()
    let evidence: FlushPlan.Evidence

    init(
      written: Int64?, dirty: Int64? = 40 * megabyte, dirtyBefore: Int64 = 0, _ volumes: [Volume]
    ) {
      evidence = FlushPlan.Evidence(
        volumes: volumes, written: written.map { Written(dirtied: $0, handedOver: $0) },
        dirty: dirty, dirtyBefore: dirtyBefore)
      while let wait = plan.next(evidence) {
        switch wait {
        case .everything: rounds.append("sync")
        case .volumes(let chosen): rounds.append(chosen.map(\.name).joined(separator: " "))
        case .names(let chosen):
          rounds.append("names of " + chosen.map(\.name).joined(separator: " "))
        }
      }
    }

    func blames(_ name: String) -> Bool {
      plan.firstToBlame(among: evidence.volumes.filter { $0.name == name }, evidence) != nil
    }
  }

  @Test func aCommandThatWroteNothingWaitsOnlyForWhatCostsNothing() {
    let volumes = [
      mount("sda1"), mount("sdb1", .touched, megabyte, busy: true),
      device("sdc", .touched, megabyte),
    ]
    #expect(Outcome(written: 0, volumes).rounds == [])
    let cheap = Outcome(written: 0, dirty: 4096, volumes)
    #expect(cheap.rounds == ["names of sda1"] && !volumes.contains { cheap.blames($0.name) })
  }

  @Test func aFileSystemUnderSuspicionIsFlushedHoweverMuchIsDirty() {
    var volumes = [
      mount("unlikely"), mount("possible"), mount("quick"), mount("likely", busy: true),
    ]
    volumes[1].suspicion = .possible
    volumes[2].suspicion = .possible
    volumes[2].storesNamesQuickly = true
    volumes[3].suspicion = .likely
    #expect(Outcome(written: 0, volumes).rounds == ["names of quick likely"])
    let beside = Outcome(written: 8 * megabyte, volumes + [device("sda", .own, 8 * megabyte)])
    #expect(beside.rounds == ["sda", "possible quick likely"] && !beside.blames("likely"))
  }

  @Test(arguments: [
    ("xzcat a.xz | dd of=/dev/sda 2>&1 && sync", true),
    ("mount /dev/sda /m; cp a /m; umount /m", true),
    ("if ./tool; then sync; fi", false), ("cp a $B", false), ("rm /m/*", false),
    ("A=1 cp a b", false), ("./install", false), ("/bin/cp a b", true),
  ])
  func onlyPlainToolsWithPlainWordsNameAllTheirTargets(script: String, isPlain: Bool) {
    #expect(ShellText(script: script).namesAllTargets == isPlain)
    #expect(ShellText(script: script).leavesMountsAlone == (isPlain && !script.contains("umount")))
  }

  @Test func aRenameOfANamedFileIsFlushedAlthoughItCountsNoBytes() {
    let outcome = Outcome(written: 0, [mount("sda1", .own, 8192, stranger: true), mount("sdb1")])
    #expect(outcome.rounds == ["sda1"] && outcome.blames("sda1"))
  }

  @Test func dataThatIsAccountedForLeavesOtherDisksAlone() {
    let outcome = Outcome(
      written: 8 * megabyte,
      [
        device("sda", .own, 8 * megabyte), mount("sdb1", .touched, megabyte, stranger: true),
        device("sdc", .touched, 4096), mount("sdd1"),
      ])
    #expect(outcome.rounds == ["sda"])
    #expect(outcome.blames("sda") && !outcome.blames("sdb1") && !outcome.blames("sdc"))
  }

  @Test func aSmallWriteBesideALargeOneIsFound() {
    let outcome = Outcome(
      written: 8 * megabyte + 8192,
      [
        mount("sda1", .own, 9 * megabyte), mount("sda2", .touched, 4096),
        device("mmcblk0boot0", .touched, 4096), device("sdc", .touched, 20 * megabyte),
      ])
    #expect(outcome.rounds == ["sda1", "sda2 mmcblk0boot0"])
    #expect(outcome.blames("sda2") && outcome.blames("mmcblk0boot0") && !outcome.blames("sdc"))
  }

  @Test func aChangeThatIsTooLargeToBeOursIsAnothers() {
    let outcome = Outcome(
      written: 8 * megabyte,
      [mount("sda1", .own, 9 * megabyte), mount("sdb1", .touched, 9 * megabyte)])
    #expect(outcome.rounds == ["sda1"] && !outcome.blames("sdb1"))
  }

  @Test func aDeviceBesideAVolumeWithNoCounterIsFound() {
    let outcome = Outcome(
      written: 9 * megabyte, [mount("ubi", .own, nil), device("sda", .touched, 8 * megabyte)])
    #expect(outcome.rounds == ["ubi", "sda"] && outcome.blames("sda"))
  }

  @Test func aVolumeThatWasUnmountedExplainsTheBytes() {
    let outcome = Outcome(
      written: 8 * megabyte,
      [
        device("sda", .touched, 8 * megabyte), device("sda1", .touched, 8 * megabyte),
        device("sdb", .touched, megabyte, busy: true), mount("sdc1"),
      ])
    #expect(outcome.rounds == ["sda sda1"])
    #expect(outcome.blames("sda1") && !outcome.blames("sdb"))
  }

  @Test func missingBytesMakeWaitingWin() {
    let outcome = Outcome(
      written: 8 * megabyte,
      [mount("sda1", .touched, 8 * megabyte, stranger: true), mount("sdb1", .none, megabyte)])
    #expect(outcome.rounds == ["sda1 sdb1"])
    #expect(outcome.blames("sda1") && !outcome.blames("sdb1"))
    #expect(Outcome(written: 8 * megabyte, [mount("sda1")]).rounds == ["sda1", "sync"])
  }

  @Test func smallFilesThatCountAsWholePagesAreNotMissing() {
    let volumes = [mount("sda1", .own, megabyte), mount("sdb1")]
    #expect(Outcome(written: 8 * megabyte, dirtyBefore: 40 * megabyte, volumes).rounds == ["sda1"])
  }

  @Test func aDiskAndItsPartitionCountOnce() {
    let volumes = [device("sda", .own, 4 * megabyte), device("sda1", .own, 4 * megabyte)]
    #expect(Outcome(written: 8 * megabyte, volumes).rounds == ["sda sda1", "sync"])
  }

  @Test func aVolumeWithNoCounterMayHaveGotItAll() {
    #expect(Outcome(written: megabyte, [mount("ubi", .own, nil), mount("sda1")]).rounds == ["ubi"])
  }

  @Test func withNoAccountingOnlyAStrangersBusyDiskIsLeftOut() {
    let others = [mount("sdb1", .touched, megabyte, busy: true, stranger: true), mount("sdc1")]
    let located = Outcome(written: nil, [device("sda", .own, megabyte)] + others)
    #expect(located.rounds == ["sda", "sdc1"] && !located.blames("sdb1"))
    #expect(Outcome(written: nil, others).rounds == ["sdb1 sdc1"])
    #expect(Outcome(written: nil, dirty: nil, []).rounds == ["sync"])
  }

  @Test(arguments: [
    ("sda1", "sda", true), ("sdaa", "sda", false), ("sda", "sda", false), ("sda12", "sda1", false),
    ("mmcblk0p2", "mmcblk0", true), ("mmcblk0boot0", "mmcblk0", false), ("loop10", "loop1", false),
  ])
  func partitionsAreKnownByTheirNames(name: String, disk: String, isPartition: Bool) {
    #expect(DiskName.isPartition(name, of: disk) == isPartition)
  }
}
