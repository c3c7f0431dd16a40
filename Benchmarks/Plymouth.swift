import Foundation
import Rig

/// In one guest, each program starts, shows 50 steps in 10 s, and then idles for 9 s.
func compareWithPlymouth() throws {
  let guest = try countedGuest(
    "-device VGA", skipsSleep: false,
    commandLine: "splash plymouth.ignore-serial-consoles plymouth.ignore-udev",
    prepare: "cp -a $PROJECT/.build/plymouth/. root")

  func work(_ name: String, start: String, step: String, stop: String) throws -> (
    figures: [Double], output: String
  ) {
    let output = try guest.sh(
      probes + """
        a=$(cpu); \(start); b=$(cpu); o=$(own \(name))
        steps 100 \(step); usleep 800000; p=$(own \(name)); c=$(cpu)
        t=$(turns \(name)); d=$(cpu); sleep 9; e=$(cpu)
        echo $a $b $c $d $e $o $p $t $(turns \(name)) $(heap \(name)) $(heap \(name) Pss_Anon); \(stop)
        """)
    let n = numbers(output.split(separator: "\n")[0])
    return ([n[1] - n[0], n[2] - n[1], n[6] - n[5], n[4] - n[3], n[8] - n[7], n[9], n[10]], output)
  }
  let plymouth = try work(
    "plymouthd",
    start:
      "mkdir /run/plymouth; plymouthd --mode=updates; plymouth show-splash; tell() { plymouth system-update --progress=$1; }",
    step: "tell",
    stop: "grep -q 'allocated by = plymouthd' /sys/kernel/debug/dri/0/state; plymouth quit; sleep 1"
  )
  let ready = "until [ -p /run/vitrine/fifo ]; do usleep 20000; done; vitrine send --wait"
  let vitrine = try work(
    "vitrine", start: "show; usleep 20000; " + ready, step: "feed", stop: "finish")
  let retro = try work(
    "vitrine", start: "show --theme retro; usleep 20000; " + ready, step: "feed",
    stop: "finish")

  let names = [
    "Start to picture, ms", "50 steps, ms", "of that in its own processes, ms", "9 s idle, ms",
    "Wake-ups while idle", "Heap, MB", "with shared pages counted once, MB",
  ]
  printTable(
    "Processor time of all tasks, bochs at 1280x800",
    ["", "vitrine", "retro", "Plymouth", "vitrine / Plymouth"],
    names.indices.map { row in
      let ours = vitrine.figures[row]
      let theirs = plymouth.figures[row]
      return [names[row]] + [ours, retro.figures[row], theirs].map { text($0, row >= 5 ? 2 : 0) }
        + [text(ours / theirs, 2)]
    } + [
      [
        "Frames in all", text(try statistics(in: vitrine.output)["frames"]!),
        text(try statistics(in: retro.output)["frames"]!), "", "",
      ]
    ])

  let sizes = try numbers(
    guest.host.sh(
      "v=$(command -v vitrine); stat -Lc %s $v; (echo $v; ldd $v | grep -o '/[^ ]*') | xargs cat | wc -c; find $PROJECT/.build/plymouth -type f | xargs cat | wc -c"
    ))
  printTable(
    "Files, MB", ["Binary", "With all its libraries", "Plymouth with its libraries"],
    [sizes.map { text($0 / 1e6, 2) }])
}
