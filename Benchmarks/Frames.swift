import Foundation
import Rig

/// The mean processor time and damage of a frame while the bar moves, and the heap.
func frameCost(in guest: Guest, _ flags: String) throws -> (
  microseconds: Double, pixels: Double, heap: Double
) {
  // The two runs differ only in their number of steps, so that start and exit drop out.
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
  let styles = try Sandbox().styles()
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
  printTable("The same for beam at 1280x800, with other settings", ["", "us", "Heap, MB"], extras)
}

func measureVblank() throws {
  let guest = try countedGuest("")
  try guest.sh("modprobe vkms")
  let moving = try statistics(
    in: guest.sh(probes + "show; await test -p /run/vitrine/fifo; steps 100 feed; finish"))
  printTable(
    "vkms at 60 Hz", ["Frames", "Missed vblanks"],
    [[text(moving["frames"]!), text(moving["missed"]!)]])
}

/// Counts the allocations of the same four seconds, drawn in few frames and then in many.
func countAllocations() throws {
  let copy = "cp $PROJECT/.build/cross/amd64/counting "
  let guest = try countedGuest("", prepare: copy + "root/tmp")
  try guest.sh("modprobe vkms")
  let host = try Sandbox()
  try host.start("exec $PROJECT/Tests/Support/compositor sway 1")
  try host.sh(copy + ".; await test -S run/wayland-1")

  func extra(_ style: String, _ shell: (String) throws -> String) throws -> String {
    let runs = try [10, 60].map { rate in
      try shell(
        "(sleep 1; echo 50; sleep 1.5; echo 90; sleep 1.5) | ./counting --stats "
          + "--style \(style) --set text.estimate=no --set display.fps=\(rate) 2>&1")
    }
    let frames = try runs.map { try statistics(in: $0)["frames"]! }
    // Each of the two processes prints its count.
    let allocations = runs.map { $0.split(separator: "\n").compactMap { Double($0) }.reduce(0, +) }
    return "\(text(allocations[1] - allocations[0])) in \(text(frames[1] - frames[0]))"
  }
  printTable(
    "More allocations of our own, in so many more frames", ["", "vkms", "Wayland"],
    try host.styles().map {
      [$0, try extra($0) { try guest.sh($0) }, try extra($0) { try host.sh($0) }]
    })
}

func measureDevices() throws {
  let guest = try countedGuest("-device VGA,addr=5")
  let times = try numbers(
    guest.sh(
      probes + """
        show; await test -p /run/vitrine/fifo; vitrine send --wait 50; cd /sys/bus/pci/drivers/bochs-drm
        echo 0000:00:05.0 >unbind; sleep 1; cut -d' ' -f1 /proc/uptime; echo 0000:00:05.0 >bind
        until grep -qs 'allocated by = progress-keeper' /sys/kernel/debug/dri/*/state; do usleep 5000; done
        cut -d' ' -f1 /proc/uptime; vitrine send @quit
        """))
  printTable(
    "A driver is bound again", ["From the start of its probe to the picture, ms"],
    [[text((times[1] - times[0]) * 1000)]])
}
