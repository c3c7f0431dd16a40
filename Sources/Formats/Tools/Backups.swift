extension Tool {
  /// The tools that make, check and restore backups.
  static var backups: [Tool] {
    [
      //  17.2% Extracting: srv/photos/17.jpg
      Tool(.borg, "<percent>% Extracting: ", on: .redrawnLineLikeAScripts),
      // 55.66 MB O 55.66 MB C 55.66 MB D 6 N srv/photos/7.jpg
      Tool(.borg, "<done> O <size> C <size> D <number> N "),
      // Checking segments 16.7%
      Tool(.borg, "Checking segments <percent>%", means: .fills(0...0.7)),
      Tool(.borg, "Checking archives <percent>%", means: .fills(0.7...1)),

      // [0:01] 49.41%  19 files 158.102 MiB, total 40 files 320.000 MiB, 0 errors ETA 0:01
      Tool(.restic, "[<clock>] <percent>% <number> <word> <done>, total "),
      // The same line has no percentage while restic is still counting the files.
      Tool(.restic, "[<clock>] <number> files <size>, total ", means: .chatter),
      // [0:01] 61.90%  13 / 21 packs
      Tool(.restic, "[<clock>] <percent>% <number> / <number> packs"),
      // {"message_type":"status","percent_done":0.0118,"total_files":40,…
      Tool(
        .restic, #"{"message_type":"status",<any>"percent_done":<count>,""#,
        means: .custom { figures, _, _ in figures.done.map { .value($0) } }),
    ]
  }
}
