import Foundation
import Rig

/// The mean processor time and damage of a frame while the bar moves, and the heap.
private func frameCost(in guest: Guest, _ flags: String) throws -> (
  microseconds: Double, pixels: Double, heap: Double
) {
  // Two runs that differ only in their number of steps, so that start and exit drop out.
  let runs = try [10, 40].map { last in
    let output = try guest.sh(
      probes
        + "show \(flags) --set text.estimate=no --set bar.busy=still; await test -p /run/vitrine/fifo; vitrine send --wait --timeout 60 30; "
        + "o=$(own vitrine); for i in $(seq 32 2 \(30 + last)); do feed $i; usleep 200000; done; echo $o $(own vitrine) $(heap vitrine); finish"
    )
    return (
      figures: numbers(output.split(separator: "\n")[0]), statistics: try statistics(in: output)
    )
  }
  func growth(_ field: String) -> Double { runs[1].statistics[field]! - runs[0].statistics[field]! }
  let times = runs.map { $0.figures[1] - $0.figures[0] }
  return (
    (times[1] - times[0]) * 1000 / 180, growth("damaged_pixels") / growth("frames"),
    runs[1].figures[2]
  )
}

func measureStyles() throws {
  let styles = [
    "retro", "capsule", "line", "segmented-line", "ring", "segmented-ring", "donut", "pie",
  ]
  var rows = styles.map { [$0] }
  var extras: [[String]] = []
  let sizes = [(320, 240), (1280, 800), (1920, 1080), (3840, 2160)]
  for (width, height) in sizes {
    let wallpaper =
      width == 1280 ? "convert -size 3840x2160 gradient:navy-orange PNG24:root/tmp/big.png" : ""
    let guest = try countedGuest(
      "-device VGA,vgamem_mb=128,xres=\(width),yres=\(height)", prepare: wallpaper)
    for (index, style) in styles.enumerated() {
      let cost = try frameCost(in: guest, "--style " + style)
      rows[index].append(
        "\(text(cost.microseconds)) / \(text(cost.pixels)) / \(text(cost.heap, 2))")
    }
    guard width == 1280 else { continue }
    for flags in [
      "", "--rotate 180", "--set bar.width=400px", "--set bar.width=400px --rotate 90",
      "--set background.image=big.png",
    ] {
      let cost = try frameCost(in: guest, flags)
      extras.append([
        flags.isEmpty ? "plain" : "`\(flags)`", text(cost.microseconds), text(cost.heap, 2),
      ])
    }
  }
  let cirrus = try countedGuest("-device cirrus-vga")
  try cirrus.sh("modprobe cirrus")
  for format in ["xrgb8888", "rgb565"] {
    let cost = try frameCost(
      in: cirrus, "--set display.mode=800x600 --set display.format=" + format)
    extras.append(["cirrus at 800x600, " + format, text(cost.microseconds), text(cost.heap, 2)])
  }
  printTable(
    "A sixtieth of a second of motion: us / damaged pixels a frame / heap in MB",
    [""] + sizes.map { "\($0)x\($1)" }, rows)
  printTable("The same for retro at 1280x800, with other settings", ["", "us", "Heap, MB"], extras)
}

func measureVblank() throws {
  let counter = "cc -shared -fPIC -o root/count.so $PROJECT/Tests/Support/count-allocations.c"
  let guest = try countedGuest("", prepare: counter)
  try guest.sh("modprobe vkms")
  let moving = try statistics(
    in: guest.sh(probes + "show; await test -p /run/vitrine/fifo; steps 100 feed; finish"))
  // The same input, drawn in few frames and in many.
  let runs = try [2, 10].map { seconds in
    let output = try guest.sh(
      "(usleep 500000; echo 100) | LD_PRELOAD=/count.so vitrine --no-fork --stats --set bar.duration=\(seconds) --set bar.easing=linear 2>&1"
    )
    return (
      frames: try statistics(in: output)["frames"]!,
      allocations: numbers(output.split(separator: "\n").last!)[0]
    )
  }
  printTable(
    "vkms at 60 Hz", ["Frames", "Missed vblanks", "Allocations of our own"],
    [
      [
        text(moving["frames"]!), text(moving["missed"]!),
        runs.map { "\(text($0.allocations)) with \(text($0.frames)) frames" }.joined(
          separator: "; "),
      ]
    ])
}

func measureDevices() throws {
  let guest = try countedGuest("-device VGA,addr=5")
  let times = try numbers(
    guest.sh(
      probes + """
        show; await test -p /run/vitrine/fifo; vitrine send --wait 50; cd /sys/bus/pci/drivers/bochs-drm
        echo 0000:00:05.0 >unbind; sleep 1; cut -d' ' -f1 /proc/uptime; echo 0000:00:05.0 >bind
        until grep -qs 'allocated by = vitrine' /sys/kernel/debug/dri/*/state; do usleep 5000; done
        cut -d' ' -f1 /proc/uptime; vitrine send @quit
        """))
  printTable(
    "A driver is bound again", ["From the start of its probe to the picture, ms"],
    [[text((times[1] - times[0]) * 1000)]])
}
