import Foundation
import Rig

/// Returns the processor time in ms that the listener's processes spend on `work`, and their heap.
private func cost(in guest: Guest, flags: String = "", after setUp: String, of work: String) throws
  -> (milliseconds: Double, heap: Double)
{
  let n = try numbers(
    guest.sh(
      probes + """
        show \(flags) --set text.estimate=no; await test -p /run/vitrine/fifo; listener=$!
        tell() { vitrine send --wait --timeout 60 "$@"; }
        mine() { for p in $listener $(cat /proc/$listener/task/$listener/children); do cat /proc/$p/schedstat; done | awk '{ t += $1 } END { print t / 1e6 }'; }
        \(setUp); mine; \(work); mine
        for p in $listener $(cat /proc/$listener/task/$listener/children); do cat /proc/$p/smaps_rollup; done | awk '/^Pss_Anon/ { k += $2 } END { print k * 1024 / 1e6 }'
        finish >/dev/null
        """))
  return (n[1] - n[0], n[2])
}

/// Shows whether the cost grows with things that are out of sight or do not change.
func measureGrowth() throws {
  let guest = try countedGuest(
    "-device VGA",
    prepare: """
      mkdir root/tmp/frames
      for n in $(seq 30); do convert -size 256x256 xc:none -fill orange -draw "circle $((n * 7)),128 $((n * 7)),100" root/tmp/frames/$n.png; done
      """)
  var rows: [[String]] = []
  func add(_ name: String, _ figures: (milliseconds: Double, heap: Double)) {
    rows.append([name, text(figures.milliseconds), text(figures.heap, 2)])
  }
  let steps = "steps 100 feed"
  add("Nothing else", try cost(in: guest, after: "tell 0", of: steps))
  for count in [10, 100, 256] {
    let plan = "seq \(count) | sed 's/^/@plan row/' >/run/vitrine/fifo; feed '@task row5'; tell"
    add("A checklist of \(count) rows", try cost(in: guest, after: plan, of: steps))
  }
  for count in [1, 63] {
    let clients =
      "for i in $(seq \(count)); do (sleep 60 | vitrine >/dev/null 2>&1 &); done; sleep 2; tell 0"
    add("Idle clients: \(count)", try cost(in: guest, after: clients, of: steps))
    try guest.sh("killall sleep; await sh -c '! pidof vitrine'")
  }
  add(
    "A logo of 30 frames",
    try cost(in: guest, flags: "--set logo.image=/tmp/frames", after: "tell 0", of: steps))

  let large = try countedGuest(
    "-device VGA,vgamem_mb=128,xres=3840,yres=2160",
    prepare: "convert -size 3840x2160 plasma:navy-orange -quality 85 root/tmp/photo.jpg")
  let photograph = "--set background.image=/tmp/photo.jpg"
  add("3840x2160", try cost(in: large, after: "tell 0", of: steps))
  add(
    "3840x2160 on a photograph", try cost(in: large, flags: photograph, after: "tell 0", of: steps))
  printTable("50 steps in 10 s, in the listener's processes", ["", "ms", "Heap, MB"], rows)
}

/// Measures what finding and flushing a command's data adds to a `run` that reports to a listener.
func measureStorage() throws {
  let guest = try countedGuest(
    "-device VGA -drive file=disk,format=raw,if=virtio",
    prepare: "truncate -s 64M disk; mke2fs -qF -t ext4 disk")
  try guest.sh(
    """
    modprobe -a virtio_pci virtio_blk crc32c_generic ext4; await test -b /dev/vda; mkdir /m; mount /dev/vda /m
    head -c 20000000 /dev/zero >image; vitrine --listen --daemon --output none
    """)
  let rows = try ["true", "sleep 10", "cp image /m/copy"].map { command in
    let lines = [command, "vitrine run --no-flush -- " + command, "vitrine run -- " + command]
    return try [command]
      + lines.map { line in
        let n = try numbers(
          guest.sh(probes + "rm -f /m/copy; sync; cpu; echo; env \(line); sync; cpu"))
        return text(n[1] - n[0], 1)
      }
  }
  printTable("A command and a sync, ms", ["", "Bare", "run --no-flush", "run"], rows)
}

/// Measures the static armhf file on vexpress-a9, whose screen is 1024x768 in RGB565.
func measureBoard() throws {
  let guest = try countedGuest(
    "", on: .board(deviceTree: "board"), commandLine: "initcall_blacklist=amba_clcdfb_init")
  try guest.sh("modprobe -a i2c-versatile sii902x pl111_drm; await test -e /dev/fb0")
  let rotations = ["--rotate 0", "--rotate 90"]
  printTable(
    "A sixtieth of a second of motion on ARM, us", ["", "Upright", "Turned"],
    try Sandbox().styles().map { style in
      try [style]
        + rotations.map { text(try frameCost(in: guest, "--style \(style) \($0)").microseconds) }
    })
  let transitions = [
    ("From the spinner to the bar", "tell", "tell 10"),
    ("A new message", "tell 10; sleep 1", "tell '# Another message'"),
    ("Done", "tell 90", "tell @done"), ("Failed", "tell 50", "tell '@fail No space'"),
  ]
  printTable(
    "A whole transition on ARM, ms", ["", "Upright", "Turned"],
    try transitions.map { name, setUp, work in
      try [name]
        + rotations.map {
          text(try cost(in: guest, flags: $0, after: setUp, of: work).milliseconds, 1)
        }
    })
}
