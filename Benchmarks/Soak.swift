import Foundation
import Rig

private let compileFakeInput =
  "cc -static -o root/bin/fake-input $PROJECT/Tests/Support/fake-input.c"

/// One listener goes through a day of jobs, prompts and hot-plugs, in rounds of a quarter of an hour.
func soak() throws {
  let guest = try countedGuest(
    "-device VGA,addr=5,xres=640,yres=480",
    prepare: compileFakeInput + "; convert -size 90x60 plasma: root/tmp/picture.png")
  try guest.sh(
    "modprobe -a evdev uinput; vitrine --listen --daemon --set input.escape-shows-log=yes")
  let round = """
    vitrine send @reset "@title Round $n" "@info Round: $n" "@plan a$n First" "@plan b$n Second"
    vitrine run --task a$n --format lines -- seq 10 10 100 &
    vitrine run --task b$n -- sh -c "echo Error $n >&2; exit $((n % 2))" 2>/dev/null || :
    wait; vitrine send --wait --timeout 60 "@qr http://device/$n" "@image picture.png"
    vitrine status >/dev/null

    vitrine ask --secret "Question $n" >/dev/null & asked Question
    sleep 1 | fake-input touch
    if [ $((n % 3)) = 0 ]; then kill $!; else vitrine answer "answer $n"; fi; wait

    cd /sys/bus/pci/drivers/bochs-drm; echo 0000:00:05.0 >unbind; sleep 1; echo 0000:00:05.0 >bind
    has_screen() { vitrine status | grep -q '"outputs":."'; }; await has_screen
    vitrine send --wait --timeout 60 @reset "$((n % 100))% Writing $n" @done; sleep 890
    """
  let roundsInAnHour = 4
  var rows: [[String]] = []
  for number in 1...24 * roundsInAnHour {
    try guest.sh("n=\(number); " + round)
    let (hour, rest) = number.quotientAndRemainder(dividingBy: roundsInAnHour)
    guard rest == 0 && [1, 6, 12, 18, 24].contains(hour) else { continue }
    let figures = try numbers(
      guest.sh(
        probes + """
          heap vitrine Pss_Anon; for p in $(pidof vitrine); do ls /proc/$p/fd; done | wc -l
          for p in $(pidof vitrine); do cat /proc/$p/maps; done | wc -l; pidof vitrine | wc -w
          """))
    rows.append([String(hour), text(figures[0], 2)] + figures.dropFirst().map { text($0) })
  }
  printTable("A day", ["Hour", "Heap, MB", "Descriptors", "Mappings", "Processes"], rows)
}

/// Times a press of Tab, from the kernel's input layer to the vblank at which its frame shows.
func measureKeyPresses() throws {
  let guest = try countedGuest("", prepare: compileFakeInput)
  let trace = try guest.sh(
    """
    modprobe -a vkms evdev uinput; mkfifo events
    fake-input buttons $(seq 57) <>events >/dev/null 2>&1 &
    vitrine ask --choice A --choice B Q >/dev/null 2>&1 & asked Q; sleep 2
    exec 3>events; cd /sys/kernel/tracing; echo 1 >events/drm/drm_vblank_event_delivered/enable
    for i in $(seq 20); do
      echo press >trace_marker; echo 1 15 1 0 0 0 1 15 0 0 0 0 >&3; usleep $((500000 + i * 830))
    done
    grep -v '^#' trace
    """
  ).split(separator: "\n")
  func time(of line: Substring) -> Double { Double(line.firstMatch(of: /(\d+\.\d+):/)!.1)! }
  let delays = zip(trace, trace.dropFirst())
    .filter { $0.hasSuffix("press") && $1.contains("delivered") }
    .map { (time(of: $1) - time(of: $0)) * 1000 }
  printTable(
    "From a key to the screen on vkms at 60 Hz, ms", ["Presses", "Least", "Most"],
    [[String(delays.count), text(delays.min()!, 1), text(delays.max()!, 1)]])
}
