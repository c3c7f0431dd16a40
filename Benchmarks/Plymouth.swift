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
