import Foundation
import Rig
import Testing

/// The bar beside the disk's own counter, on a disk that writes 4 MB a second.
@Suite struct DeviceBarTests {
  private static let imageBytes = Double(24 << 20)

  private struct Look {
    let status: Status
    /// What the disk had received just before and just after, as shares of the image.
    let counter: ClosedRange<Double>

    var distance: Double {
      max(0, counter.lowerBound - status.overall, status.overall - counter.upperBound)
    }
  }

  private let guest: Guest

  init() throws {
    guest = try Guest.withDisks(
      [.slow(4_000_000), .slow(4_000_000)], programs: ["cp", "dd", "tar", "zstd", "xz", "pv"],
      prepare: """
        \(Guest.ext4("vdb")); cd root; cat image image image >os.img
        head -c 100K image >empty; truncate -s 24M empty; xz -0 empty; zstd -q1 os.img
        cp image one; cp image two; tar -cf files.tar image one two; rm one two; cd ..
        """)
    try guest.sh("mount /dev/vdb /b; vitrine --listen --daemon --output none")
  }

  private func looks(at command: String, disk: String) throws -> [Look] {
    let lines = try guest.sh(
      """
      rm -rf /b/* status; sync; vitrine send @reset
      count() { read -r _ _ _ _ _ _ sectors _ </sys/block/\(disk)/stat; }; count; start=$sectors
      (vitrine run \(command) 2>/dev/null; echo $? >status) &
      until [ -s status ]; do
        count; before=$sectors; vitrine status >state; count; echo $((before - start)) $((sectors - start)) $(cat state)
        sleep 0.2
      done; [ $(cat status) = 0 ]
      """
    ).split(separator: "\n")
    return try lines.map { line in
      let fields = line.split(separator: " ", maxSplits: 2)
      let shares = fields.prefix(2).map { min(1, Double($0)! * 512 / Self.imageBytes) }
      return Look(status: try Status(String(fields[2])), counter: shares[0]...shares[1])
    }
  }

  @Test func itFollowsTheDevice() throws {
    let cases = [
      ("-- busybox dd if=/os.img of=/dev/vda bs=1M", "vda"),
      ("-- /usr/bin/dd if=/os.img of=/dev/vda bs=1M status=progress", "vda"),
      ("-- busybox xzcat /empty.xz >/dev/vda", "vda"),
      ("-- sh -c 'zstd -dc /os.img.zst >/dev/vda'", "vda"),
      ("-- busybox cp /os.img /b", "vdb"), ("-- /usr/bin/cp /os.img /b", "vdb"),
      ("-- /usr/bin/tar -xf /files.tar -C /b", "vdb"),
      ("-- /usr/bin/dd of=/dev/vda bs=1M </os.img", "vda"),
      ("-- sh -c 'sleep 3; busybox cp /os.img /dev/vda'", "vda"),
      ("-- busybox cp /os.img /dev/vda", "vda"),
      ("-- pv -n /os.img >/dev/vda", "vda"),
      ("--reading /os.img -- /usr/bin/dd if=/os.img of=/dev/vda bs=1M", "vda"),
    ]
    for (index, (command, disk)) in cases.enumerated() {
      // Every other command gets only 8 MB of cache.
      try guest.sh(
        index % 2 == 0
          ? "echo 70 >/proc/sys/vm/dirty_ratio" : "echo 8000000 >/proc/sys/vm/dirty_bytes")
      let seen = try looks(at: command, disk: disk)
      // How far the bar lags depends on the host's load, so only its lead is held to a tight limit.
      let shown = seen.map { "\($0.status.overall) \($0.counter)" }
      #expect(
        seen.allSatisfy { $0.status.overall <= $0.counter.upperBound + 0.02 },
        "\(command): \(shown)")
      // pv reports once a second, in which the disk takes a sixth of the image.
      #expect(
        seen.contains {
          (0.2...0.8).contains($0.status.overall)
            && $0.distance < (command.contains("pv") ? 0.2 : 0.05)
        },
        "\(command): \(shown)")
      print("\(command): at most \(Int(seen.map(\.distance).max()! * 100)) points from the counter")
    }
  }

  @Test func withNoWholeItShowsTheAmount() throws {
    for command in [
      "-- busybox dd if=/dev/zero of=/b/zeros bs=1M count=12", "--total 2M -- busybox cp /image /b",
      "-- sh -c 'md5sum /os.img; head -c 6000000 /dev/zero >/b/built' >/dev/null",
    ] {
      let working = try looks(at: command, disk: "vdb").map(\.status).filter { $0.state != "done" }
      let withAmount = working.filter { $0.bytes ?? 0 > 2 << 20 }
      #expect(!withAmount.isEmpty, "\(command)")
      #expect(withAmount.allSatisfy { $0.state == "busy" && $0.overall == 0 }, "\(command)")
    }
  }

  @Test func aSlowWriterMovesTheBarBeforeItEnds() throws {
    try guest.sh(
      """
      vitrine run --total 8M -- sh -c 'until [ -e go ]; do head -c 65536 /image; sleep 0.2; done >/b/slow' &
      has_moved() { vitrine status | grep -q '"overall":0.[1-9]'; }; await has_moved; touch go; wait $!
      """)
  }
}
