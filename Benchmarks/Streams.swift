import Foundation
import Rig

/// Times the reading of input on the host, beside `cat` or the bare command, as the best of five.
func measureInput() throws {
  let box = try Sandbox()
  func seconds(_ commands: [String]) throws -> [Double] {
    let rounds = try (0..<5).map { _ in
      try commands.map {
        try numbers(box.sh("a=$(date +%s.%N); \($0); b=$(date +%s.%N); rm -f out; echo $a $b"))
          .reduce(0) { $1 - $0 }
      }
    }
    return commands.indices.map { index in rounds.map { $0[index] }.min()! }
  }
  var rows: [[String]] = []
  for (name, line) in [
    ("numbers", "$1 % 100"), ("shares with a message", "$1 % 100 \"% Writing block \" $1"),
    ("other lines", "\"usr/share/doc/file-\" $1"),
  ] {
    try box.sh("seq 4000000 | awk '{ print \(line) }' >lines")
    let times = try seconds([
      "cat lines | /usr/bin/env vitrine --output none", "cat lines | cat >/dev/null",
    ])
    let heap = try box.sh(
      "(cat lines; sleep 1; touch read; sleep 1) | vitrine --output none & await test -e read; rm read; awk '/RssAnon/ { print $2 }' /proc/$!/status"
    )
    rows.append([name, text(4 / times[0], 1), text(4 / times[1]), heap])
  }
  printTable("Million lines a second", ["", "vitrine", "cat", "Heap after 4 million, kB"], rows)

  let copy = "dd if=/dev/zero of=out bs=1M count=1000 status=progress 2>/dev/null"
  let run = "vitrine run --output none --total 1000M"
  let times = try seconds([
    copy, "\(run) --no-flush -- \(copy)", copy + "; sync out", "\(run) -- \(copy)",
  ])
  printTable(
    "1 GB through dd, s", ["Bare", "Under run --no-flush", "Bare, then sync", "Under run"],
    [times.map { text($0, 3) }])
}

/// Times a command's output through `run`, and through `cat` in its place, as the best of five.
func measureRelay() throws {
  let box = try Sandbox()
  let megabytes = 500.0
  try box.sh(
    """
    head -c 500M /dev/urandom >data
    seq 20000000 | sed 's|^|usr/share/doc/package/file-|' | head -c 500M >text
    """)
  func speed(_ command: String) throws -> Double {
    let times = try (0..<5).map { _ in
      try numbers(box.sh("rm -f out; date +%s.%N; \(command); date +%s.%N")).reduce(0) { $1 - $0 }
    }
    return megabytes / times.min()!
  }
  var rows: [[String]] = []
  for input in ["data", "text"] {
    for (name, sink) in [("a pipe", "| cat >/dev/null"), ("a file", ">out")] {
      let ours = try speed("vitrine run --output none --no-flush -- cat \(input) \(sink)")
      let peer = try speed("cat \(input) | cat \(sink)")
      rows.append(["\(input) to \(name)", text(ours), text(peer), text(ours / peer, 2)])
    }
  }
  printTable("Output through run, MiB/s", ["", "run", "cat", "Ratio"], rows)
}

/// A resident vitrine that waits for SWUpdate. `@busy` on its FIFO stands in for the first record.
func measureUpdates() throws {
  let guest = try countedGuest("-device VGA")
  let figures = try numbers(
    guest.sh(
      probes + """
        mkdir /tmp/sockets /run/swupdate
        show --on-demand --source swupdate:/tmp/sockets/swupdateprog; await test -p /run/vitrine/fifo; sleep 1
        t=$(turns vitrine); sleep 60; echo $(($(turns vitrine) - t)) $(heap vitrine)
        a=$(cut -d' ' -f1 /proc/uptime); vitrine send --wait @busy; echo $a $(cut -d' ' -f1 /proc/uptime)
        vitrine send --wait @done; sleep 1; heap vitrine; vitrine send @quit
        """))
  printTable(
    "--on-demand",
    ["Wake-ups in 60 s hidden", "Heap, MB", "Heap when hidden again, MB", "To the picture, ms"],
    [
      [
        text(figures[0]), text(figures[1], 2), text(figures[4], 2),
        text((figures[3] - figures[2]) * 1000),
      ]
    ])
}
