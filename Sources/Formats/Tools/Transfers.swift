extension Tool {
  /// The tools that fetch and send files, apart from curl, wget and rsync.
  static var transfers: [Tool] {
    [
      // [#48adeb 496KiB/3.0MiB(16%) CN:1 DL:496KiB ETA:5s]
      Tool(.aria2c, "[#<word> <done>/<whole>(<percent>%) CN:"),
      // If the length is unknown, the whole is 0B.
      Tool(.aria2c, "[#<word> <done>/<whole> CN:"),
      // 12/25 20:36:00 [NOTICE] Downloading 1 item(s)
      Tool(
        .aria2c, "<number>/<number> <clock> [<word>", means: .custom(readLogLineOfAria2c),
        on: .lineLikeAScripts),

      // Receiving objects: 46% (14/30) 635.3 kB/s 1.3 MB
      Tool(.ostree, "Receiving objects: <percent>% (<count>/<total>) <any>/s "),
      // Receiving delta parts: 1/3 1.2 MB/5.0 MB 600.0 kB/s 6 seconds remaining
      Tool(.ostree, "Receiving delta parts: <number>/<number> <done>/<whole> <any>/s"),

      // Transferred:   1.006 MiB / 3.799 MiB, 26%, 1.005 MiB/s, ETA 1s
      Tool(
        .rclone, "<any><done> / <word> <word> <percent>%, <word> <word> ETA ", on: .sharedLine),
      // On a narrow terminal, the line is cut short.
      Tool(.rclone, "Transferred: <done> / <word> <word> <percent>%<any><end>"),

      // a.img        14%  448KB 436.0KB/s   00:06 ETA
      Tool(.scp, "<any> <percent>% <size> <size>/s ", on: .redrawnLineLikeAScripts),

      // a.img         8% [=>             ]  272.00K    1.37MB/s
      Tool(.wget2, "<any> <percent>% [<bar>] <done> <any>/s", on: .redrawnLineLikeAScripts),
    ]
  }
}

/// A script's `3/8 12:00:05 [copy]` differs from such a line only in the word between the brackets.
@Sendable private func readLogLineOfAria2c(_: Figures, _ record: Record, _: inout ToolMemory)
  -> Reading?
{
  let levels: [StaticString] = ["[DEBUG]", "[INFO]", "[NOTICE]", "[WARN]", "[ERROR]"]
  return levels.contains { record.line.contains($0) } ? .ordinary : nil
}
