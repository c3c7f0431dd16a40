import Foundation
import Rig

/// Shell functions for a guest. `cpu` is the processor time of all tasks so far, in ms.
let probes = """
  cpu() { awk '/^cpu0/ { printf "%.1f", $8 / 1e6 }' /proc/schedstat; }
  own() { for p in $(pidof $1); do cat /proc/$p/schedstat; done | awk '{ t += $1 } END { print t / 1e6 }'; }
  turns() { for p in $(pidof $1); do cat /proc/$p/schedstat; done | awk '{ n += $3 } END { print n + 0 }'; }
  heap() { for p in $(pidof $1); do cat /proc/$p/smaps_rollup; done | awk "/^${2:-Anonymous}:/"' { k += $2 } END { print k * 1024 / 1e6 }'; }
  steps() { for i in $(seq 2 2 $1); do $2 $i; usleep 200000; done; }
  feed() { echo $1 >/run/vitrine/fifo; }
  show() { vitrine --listen --stats --title 'Installing update' --message 'Do not switch off' "$@" 2>stats & }
  finish() { vitrine send --timeout 60 @quit; wait; cat stats; }

  """

/// A guest that does one instruction a nanosecond, whatever the host is doing. With `skipsSleep`
/// it jumps over idle time, which is quicker, but unfair to a program that polls.
func countedGuest(
  _ devices: String, on machine: Guest.Machine = .pc(kernel: "stable"), skipsSleep: Bool = true,
  commandLine: String = "", prepare: String = ""
) throws -> Guest {
  let guest = try Guest(
    "-icount shift=0\(skipsSleep ? ",sleep=off" : "") " + devices, on: machine,
    commandLine: "schedstats=enable " + commandLine, prepare: prepare)
  guard case .pc = machine else { return guest }
  // The first to want a random number pays a second for seeding the kernel's generator.
  try guest.sh("modprobe bochs; head -c1 /dev/random >/dev/null")
  return guest
}

func numbers(_ text: some StringProtocol) -> [Double] {
  text.split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
}

/// The fields of the line that `--stats` printed.
func statistics(in text: String) throws -> [String: Double] {
  let line = text.split(separator: "\n").last { $0.hasPrefix("{") } ?? ""
  return try JSONDecoder().decode([String: Double].self, from: Data(line.utf8))
}

func printTable(_ title: String, _ heading: [String], _ rows: [[String]]) {
  let lines = [heading, heading.map { _ in "---" }] + rows
  FileHandle.standardOutput.write(
    Data(
      (["", title, ""] + lines.map { "| " + $0.joined(separator: " | ") + " |" } + [""]).joined(
        separator: "\n"
      ).utf8))
}

func text(_ value: Double, _ places: Int = 0) -> String { String(format: "%.\(places)f", value) }
