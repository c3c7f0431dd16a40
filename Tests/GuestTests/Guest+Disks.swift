import Foundation
import Rig

extension Guest {
  enum Disk {
    case fast
    /// It writes so many bytes a second.
    case slow(Int)
    /// It refuses writes to some sectors between its 7th and its 20th megabyte.
    case failing
  }

  /// A guest with the disks vda, vdb and so on, whose files on the host have the same names. Its kernel
  /// writes nothing out unless it is told to, so those files hold what a power cut would leave.
  ///
  /// `prepare` may fill the files, which have 64 MiB each. /image has 8 MiB of random bytes.
  static func withDisks(
    _ disks: [Disk], programs: [String] = [], prepare: String = "", display: String = ""
  ) throws -> Guest {
    let names = disks.indices.map { "vd" + String(Unicode.Scalar(UInt8(97 + $0))) }
    let drives = zip(disks, names).map { disk, name in
      switch disk {
      case .fast: "-drive file=\(name),format=raw,if=virtio"
      case .slow(let rate): "-drive file=\(name),format=raw,if=virtio,throttling.bps-write=\(rate)"
      case .failing: "-drive file=blkdebug:faults:\(name),format=raw,if=virtio,werror=report"
      }
    }
    let guest = try Guest(
      (drives + [display]).joined(separator: " "), programs: programs,
      prepare: """
        truncate -s 64M \(names.joined(separator: " ")); head -c 8M /dev/urandom >root/image
        for sector in $(seq 14000 1000 40000); do
          printf '[inject-error]\\nevent = "write_aio"\\nerrno = "5"\\niotype = "write"\\nsector = "%s"\\n' $sector
        done >faults
        printf '%s::/:/bin/sh\\n' root:x:0:0 app:x:7:7 >root/etc/passwd
        \(prepare)
        """)
    try guest.sh(
      """
      modprobe -a virtio_pci virtio_blk crc32c_generic ext4 vfat nls_cp437 nls_ascii nls_utf8 fuse
      await test -b /dev/\(names[names.count - 1]); chmod 777 /tmp; mkdir /a /b /c /hung
      echo 0 >/proc/sys/vm/dirty_writeback_centisecs
      echo 70 >/proc/sys/vm/dirty_ratio; echo 60 >/proc/sys/vm/dirty_background_ratio
      """)
    return guest
  }

  /// Makes ext4 with no work left for later, which the user app owns.
  static func ext4(_ disk: String) -> String {
    "mke2fs -qF -t ext4 -b 4096 -J size=4 -E lazy_itable_init=0,lazy_journal_init=0,root_owner=7:7 -N 256 \(disk)"
  }

  /// Runs `vitrine run` with these arguments, and returns its status and the last line that it printed.
  func run(_ arguments: String, as user: String = "root") throws -> (status: Int, line: String) {
    let lines = try sh(
      """
      cat >command <<'END'
      exec vitrine run --output none \(arguments)
      END
      su \(user) -c 'timeout 100 sh command' 2>errors && echo 0 || echo $?; tail -n 1 errors
      """
    ).split(separator: "\n")
    return (Int(lines[0]) ?? -1, lines.dropFirst().joined())
  }
}
