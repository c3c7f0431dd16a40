import Foundation
import Rig

/// How a script drives one splash program.
private struct Contender {
  /// The name of its processes.
  let name: String
  let start: String
  /// These are the bodies of the shell functions `step` and `say`.
  let step: String
  let say: String
  let stop: String
}

private let workloads = [
  "Start to picture, ms", "10 s with no value yet, ms", "50 steps in 10 s, ms",
  "9 s with no change, ms",
  "Wake-ups in those 9 s", "50 messages in 10 s, ms", "Heap, MB",
]

/// Returns one figure for each of the workloads.
private func measure(_ contender: Contender, in guest: Guest) throws -> [Double] {
  let n = try numbers(
    guest.sh(
      probes + """
        step() { \(contender.step); }; say() { \(contender.say); }
        timed() { a=$(cpu); "$@"; b=$(cpu); awk "BEGIN { print $b - $a }"; }
        start() { \(contender.start); }
        climb() { steps 100 step; usleep 800000; }
        talk() { steps 100 say; usleep 800000; }
        timed start; timed sleep 10; timed climb
        turns \(contender.name); timed sleep 9; turns \(contender.name)
        timed talk; heap \(contender.name) Pss_Anon; \(contender.stop)
        """))
  return [n[0], n[1], n[2], n[4], n[5] - n[3], n[6], n[7]]
}

/// Each program does the same work in one guest. The figures of an empty run, in which the script only
/// waits, are taken off.
func compareWithPlymouth() throws {
  let guest = try countedGuest(
    "-device VGA", skipsSleep: false,
    commandLine: "splash plymouth.ignore-serial-consoles plymouth.ignore-udev",
    prepare: """
      cp -a $PROJECT/.build/plymouth/. root
      sed -i s/SuppressMessages=true/SuppressMessages=false/ root/usr/share/plymouth/themes/*/*.plymouth
      """)
  let empty = try measure(
    Contender(name: "none", start: ":", step: ":", say: ":", stop: ":"), in: guest)
  let vitrine = Contender(
    name: "vitrine", start: "vitrine --listen --daemon --message Starting; vitrine send --wait",
    step: "feed $1", say: "vitrine send \"# Starting service $1\"",
    stop: "vitrine send @quit; sleep 1")
  let plymouth = Contender(
    name: "plymouthd",
    start: "plymouthd --mode=boot; plymouth show-splash; plymouth display-message --text=Starting",
    step: "[ $1 != 2 ] || plymouth change-mode --updates; plymouth system-update --progress=$1",
    say: #"plymouth display-message --text="Starting service $1""#,
    stop: "grep -q 'allocated by = plymouthd' /sys/kernel/debug/dri/0/state; plymouth quit; sleep 1"
  )
  try guest.sh("mkdir /run/plymouth")
  let contenders = [vitrine, plymouth]
  let columns = try contenders.map { zip(try measure($0, in: guest), empty).map(-) }
  printTable(
    "Processor time of all tasks, less an empty run, on bochs at 1280x800",
    ["", "vitrine", "Plymouth"],
    workloads.indices.map { row in
      [workloads[row]] + columns.map { text($0[row], row == workloads.count - 1 ? 2 : 0) }
    })

  let sizes = try numbers(
    guest.host.sh(
      "stat -Lc %s $(command -v vitrine); find $PROJECT/.build/plymouth -type f | xargs cat | wc -c"
    ))
  printTable(
    "Files, MB", ["vitrine", "Plymouth with its libraries"],
    [sizes.map { text($0 / 1e6, 2) }])
}

/// A disc of 400x400 with a swirled gradient turns in 60 frames, so that nearly every pixel changes.
func compareAnimations() throws {
  let guest = try countedGuest(
    "-device VGA", skipsSleep: false,
    commandLine: "splash plymouth.ignore-serial-consoles plymouth.ignore-udev",
    prepare: """
      cp -a $PROJECT/.build/plymouth/. root; theme=root/usr/share/plymouth/themes/spinner
      rm $theme/throbber-* $theme/animation-*; mkdir root/frames
      convert -size 400x400 gradient:navy-orange -swirl 300 disc.png
      for n in $(seq -w 60); do
        convert disc.png -distort SRT "$(expr $n \\* 6)" \\( -size 400x400 xc:black -fill white -draw 'circle 200,200 200,2' \\) \
          -alpha off -compose CopyOpacity -composite -depth 8 root/frames/$n.png
        cp root/frames/$n.png $theme/throbber-00$n.png
      done
      """)
  try guest.sh("mkdir /run/plymouth; head -c 60000000 /dev/zero >data")
  let job = "now; sha256sum data >/dev/null; now"
  func measure(_ name: String, start: String, stop: String) throws -> [Double] {
    try numbers(
      guest.sh(
        probes + """
          now() { cut -d' ' -f1 /proc/uptime; }
          \(job); \(start); \(job); heap \(name) Pss_Anon; sleep 8; \(job)
          sleep 1; cpu; echo; sleep 5; cpu; echo; heap \(name) Pss_Anon; \(stop); sleep 1
          """))
  }
  let columns = [
    try measure(
      "vitrine",
      start:
        "vitrine --listen --daemon --set logo.image=/frames --set logo.width=400px; vitrine send --wait",
      stop: "vitrine send @quit"),
    try measure(
      "plymouthd", start: "plymouthd --mode=boot; plymouth show-splash", stop: "plymouth quit"),
  ]
  let rows: [(String, ([Double]) -> String)] = [
    (
      "Time of a `sha256sum` from the first frame on, against alone",
      { text(($0[3] - $0[2]) / ($0[1] - $0[0]), 2) }
    ),
    ("The same, after some rounds", { text(($0[6] - $0[5]) / ($0[1] - $0[0]), 2) }),
    ("Share of the core when nothing else runs, %", { text(($0[8] - $0[7]) / 50) }),
    ("Heap, MB", { text(max($0[4], $0[9]), 1) }),
  ]
  printTable(
    "An animated logo", ["", "vitrine", "Plymouth"], rows.map { [$0.0] + columns.map($0.1) })
}

/// Counts what the first start reads of the program, from a disk that gives 10 MB and 2000 reads a second.
func measureColdStart() throws {
  let guest = try countedGuest(
    "-device VGA -drive file=disk,format=raw,if=virtio,throttling.bps-read=10000000,throttling.iops-read=2000",
    skipsSleep: false,
    prepare:
      "mkdir files; cp -L $(command -v vitrine) files; mke2fs -qF -t ext4 -b 4096 -d files disk 32M"
  )
  let counts = try numbers(
    guest.sh(
      """
      modprobe -a virtio_pci virtio_blk crc32c_generic ext4; await test -b /dev/vda; mkdir /m; mount /dev/vda /m
      read_so_far() { awk '{ print $3, $1 }' /sys/block/vda/stat; }
      read_so_far; /m/vitrine --listen --daemon --message Starting; /m/vitrine send --wait; sleep 1; read_so_far
      """))
  printTable(
    "A cold start", ["Read, MB", "Reads"],
    [[text((counts[2] - counts[0]) * 512 / 1e6, 2), text(counts[3] - counts[1])]])
}
