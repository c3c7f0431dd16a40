import Foundation
import Model
import Rig
import Storage
import Testing

@Suite struct WriteEstimateTests {
  private static let megabyte: Int64 = 1_000_000

  private func sample(
    written: Int64, stored: Int64, source: Int64? = nil,
    use: WriteEstimate.Source.Use = .open(position: 0), isOver: Bool = false
  ) -> WriteEstimate.Sample {
    var sample = WriteEstimate.Sample(
      time: 0, written: written * Self.megabyte, stored: stored * Self.megabyte,
      source: source.map { WriteEstimate.Source(size: $0 * Self.megabyte, use: use) })
    sample.isOver = isOver
    return sample
  }

  @Test func theAmountKeepsItsTotalAndFitsTheShareBetweenAToolsReports() {
    var estimate = WriteEstimate(total: nil)
    estimate.note(.progress(Position(0.5, bytes: 15_000_000, totalBytes: 30_000_000)))
    for megabytes in [Int64(15), 19] {
      #expect(
        estimate.change(for: sample(written: megabytes, stored: megabytes))
          == .progress(Position(0.5, bytes: 15_000_000, totalBytes: 30_000_000)))
    }
  }

  /// The percentage, or nil if there is only an amount.
  private func percent(_ change: Change?) throws -> Int? {
    switch try #require(change) {
    case .progress(let position), .stored(_, let position?): Int((position.share * 100).rounded())
    default: nil
    }
  }

  @Test(
    arguments: [
      (40, 10, 50, false, 20), (42, 21, 40, false, 50), (40, 40, 40, true, 99),
      (25, 5, 40, true, 20),
      (40, 10, 5, false, nil), (40, 10, nil, false, nil), (5, 2, 40, true, nil),
    ] as [(Int64, Int64, Int64?, Bool, Int?)])
  func theBarIsTheStoredPartOfTheWhole(
    written: Int64, stored: Int64, source: Int64?, isOver: Bool, wanted: Int?
  ) throws {
    var estimate = WriteEstimate(total: nil)
    let change = estimate.change(
      for: sample(written: written, stored: stored, source: source, isOver: isOver))
    #expect(try percent(change) == wanted)
  }

  @Test func aToolsShareStandsForWhatWasWrittenWhenItCame() throws {
    var estimate = WriteEstimate(total: nil)
    estimate.note(.progress(Position(0.25)))
    #expect(try percent(estimate.change(for: sample(written: 10, stored: 2))) == 5)
    #expect(try percent(estimate.change(for: sample(written: 20, stored: 8))) == 20)
    #expect(try percent(estimate.change(for: sample(written: 30, stored: 20))) == 25)
  }

  @Test(
    arguments: [.open(position: 30_000_000), .closed, .neverSeenOpen] as [WriteEstimate.Source.Use])
  func aFileThatIsOnlyReadIsNoWhole(use: WriteEstimate.Source.Use) {
    var estimate = WriteEstimate(total: nil)
    let change = estimate.change(for: sample(written: 3, stored: 2, source: 40, use: use))
    #expect(change == .stored(bytes: 2_000_000, share: nil))
  }

  @Test func aWholeThatWasPassedDoesNotComeBack() throws {
    var estimate = WriteEstimate(total: 10 * Self.megabyte)
    #expect(try percent(estimate.change(for: sample(written: 8, stored: 5))) == 50)
    #expect(try percent(estimate.change(for: sample(written: 20, stored: 6))) == nil)
    #expect(try percent(estimate.change(for: sample(written: 20, stored: 9, isOver: true))) == nil)
  }

  @Test func aToolsFigureIsHeldBackAndNeverRunsBackwards() throws {
    var estimate = WriteEstimate(total: nil)
    estimate.note(.progress(Position(0.8)))
    #expect(estimate.change(for: nil) == .progress(Position(0.8)))
    estimate.note(.progress(Position(0.4)))
    #expect(try percent(estimate.change(for: sample(written: 20, stored: 10))) == 20)
    #expect(try percent(estimate.change(for: sample(written: 40, stored: 10))) == 20)
    #expect(try percent(estimate.change(for: sample(written: 40, stored: 30, isOver: true))) == 74)
  }

  @Test func smallFilesThatComeSlowlyDoNotHoldAToolBack() throws {
    var estimate = WriteEstimate(total: nil)
    estimate.note(.progress(Position(0.5)))
    for (time, written, wanted) in [(0.0, 1, 50), (10, 5, 50), (11, 40, 50)]
      as [(Double, Int64, Int)]
    {
      var slow = sample(written: written, stored: 0)
      slow.time = time
      slow.isStreaming = false
      #expect(try percent(estimate.change(for: slow)) == wanted)
      if time == 10 { estimate.note(.progress(Position(0.9))) }
    }
  }

  @Test(arguments: [
    ("xz -0", true), ("xz -0 -T2 --block-size=100k", true), ("gzip", true), ("zstd -q", true),
    ("zstd -q --no-check --long", true), ("zstd -q --no-content-size", false), ("bzip2", false),
  ])
  func aPackedFileStatesItsSize(packer: String, isStated: Bool) throws {
    let folder = try ScratchFolder()
    let twice = packer.hasPrefix("xz") || packer.hasPrefix("zstd")
    let shell = try Process.run(
      URL(fileURLWithPath: "/bin/sh"),
      arguments: [
        "-ec",
        """
        cd \(folder.path); (seq 90000; head -c 400000 /dev/zero) >a; \(packer) -c a >packed
        if \(twice); then seq 100 >b; \(packer) -c b >>packed; cat b >>a; fi
        """,
      ])
    shell.waitUntilExit()
    try #require(shell.terminationStatus == 0)
    let plain = Array(try folder.read("a"))
    let packed = Array(try folder.read("packed"))
    func packing(_ bytes: [UInt8]) -> Packing {
      Packing(fileSize: Int64(bytes.count)) { Array(bytes.dropFirst(max(0, Int($0))).prefix($1)) }
    }
    #expect(packing(packed) == .packed(size: isStated ? Int64(plain.count) : nil))
    #expect(packing(plain) == .plain)
    // A damaged file gives some answer, and never a crash.
    for index in Array(0..<20) + Array(packed.count - 40..<packed.count) {
      var damaged = packed
      damaged[index] = 0xFF
      if case .packed(let size?) = packing(damaged) { #expect(size >= 0) }
    }
  }
}

@Suite struct KernelTextTests {
  @Test func onlyLocalMountsAreEntered() {
    let table = MountTable(
      text: """
        32 2 254:0 / / rw - ext4 /dev/vda rw
        33 32 0:40 / /net rw shared:1 - nfs4 server:/ rw
        34 33 8:1 / /net/stick rw - vfat /dev/sda1 rw
        35 32 8:17 / /my\\040disk rw - fuseblk /dev/sdb1 rw
        36 32 0:41 / /data rw - ubifs ubi0:data rw
        37 32 8:33 / /old rw - ext4 /dev/sdc1 rw
        38 37 0:42 / /old rw - tmpfs none rw
        39 32 254:0 /srv /bound rw - ext4 /dev/vda rw
        """)
    #expect(table.fileSystems.map(\.point) == ["/", "/data"])
    #expect(table.mount(holding: "/my disk/a")?.kind == .servedFromDevice)
    #expect(["/network", "/old/a"].allSatisfy(table.isSafe))
    #expect(!["/net", "/net/stick/a", "/my disk/a"].contains(where: table.isSafe))
  }

  @Test(arguments: [
    ("3,5,9,-;I/O error, dev vda, sector 2048 op 0x1:(WRITE) flags 0x800", "vda"),
    ("3,5,9,-;critical medium error, dev sdb, sector 8 op 0x1:(WRITE) flags 0x0", "sdb"),
    ("3,5,9,-;Buffer I/O error on dev sda1, logical block 0, lost async page write", "sda1"),
    (
      "4,5,9,-;EXT4-fs warning (device dm-0): ext4_end_bio:343: I/O error 10 writing to inode 12",
      "dm-0"
    ),
    ("3,5,9,-;I/O error, dev vda, sector 2048 op 0x0:(READ) flags 0x0", nil),
    ("12,5,9,-;I/O error, dev vda, sector 2048 op 0x1:(WRITE) flags 0x800", nil),
  ])
  func theLogNamesTheDeviceOfAWriteError(record: String, device: String?) {
    #expect(KernelLog.failingDevice(in: record) == device)
  }

  /// The errors all come 100 s after the boot.
  @Test(arguments: [(10, 101.0, true), (9, 101, false), (10, 105.5, false), (10, 99, false)])
  func tenErrorsSilenceTheLogForFiveSeconds(count: Int, start: Double, isSilenced: Bool) {
    let record = "3,5,100000000,-;I/O error, dev vda, sector 2048 op 0x1:(WRITE) flags 0x800"
    let devices = KernelLog.devicesThatSilencedIt(
      at: start, errors: Array(repeating: record, count: count))
    #expect(devices.map(Set.init) == (isSilenced ? ["vda"] : nil))
  }

  /// The first error comes at 100 s.
  @Test(arguments: [
    (10, 0.5, 105.0), (9, 0.5, -.infinity), (30, 0.6, -.infinity), (12, 0.25, 105.5),
  ])
  func aSilenceEndsFiveSecondsAfterTheFirstOfTenErrors(count: Int, pause: Double, end: Double) {
    var silence = LogSilence()
    for index in 0..<count { silence.noteError(at: 100 + Double(index) * pause) }
    #expect(silence.end == end)
  }

  @Test func aCommandLineNamesItsPaths() {
    let words = CommandWords(["sh", "-c", "xzcat 'a.xz'|dd of=/dev/sda -C/mnt", "if=my file"])
    #expect(["a.xz", "/dev/sda", "/mnt", "my file"].allSatisfy(words.paths.contains))
    #expect(!words.paths.contains("sh") && words.namesUnpacker && !words.onlyCopies)
    let script = "# /not\nmv /b/next \"$T\"/slot; dd of=${T}/x >$UNSET/y\necho done"
    let paths = CommandWords.paths(inScript: script) { $0 == "T" ? "/mnt" : nil }
    #expect(paths == ["/b/next", "/mnt/slot", "/mnt/x"])
    #expect(CommandWords(["cp", "os.img.xz", "/mnt"]).onlyCopies)
  }
}
