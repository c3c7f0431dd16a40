extension Tool {
  /// The tools that copy, convert, encrypt and wipe whole disks.
  static var diskTools: [Tool] {
    [
      // Progress:  12.5%, ETA 00m04s,    2 MiB written, speed   3.1 MiB/s
      Tool(.cryptsetup, "Progress: <percent>%, ETA <any>, <done> written"),
      // Finished, time 00m03s,   16 MiB written, speed   4.7 MiB/s
      Tool(.cryptsetup, "Finished, time <word> <size> written", means: .finished),
      // {"device":"a.img","device_bytes":"2097152","device_size":"16777216",…
      Tool(.cryptsetup, #"{"device":<any>"device_bytes":"<done>","device_size":"<whole>""#),

      // pct rescued:   16.66%, read errors:        0,  remaining time:          5s
      Tool(.ddrescue, "pct rescued: <percent>%,"),

      // Copying 454 / 5340 blocks (9%)
      Tool(.e2image, "<any><count> / <total> <word> (<percent>%)", on: .redrawnLine),

      //  7.11 percent completed
      Tool(.ntfsclone, "<percent> percent completed"),
      Tool(.ntfsclone, "Scanning volume ...<end>", means: .custom(startScanOfNTFSClone)),
      Tool(.ntfsclone, "Accounting clusters ...", means: .opens(0.1...1)),
      Tool(.ntfsclone, "Restoring NTFS from image", means: .opens(0...1)),

      // Elapsed: 00:00:01, Remaining: 00:00:07, Completed:  11.18%,  47.19MB/min,
      Tool(.partclone, "Elapsed: <clock>, Remaining: <clock>, Completed: <percent>%"),
      Tool(.partclone, "Calculating bitmap...", means: .opens(0...0.05)),
      Tool(.partclone, "Space in use: ", means: .opens(0.05...1)),
      // The percentage on this line is the position on the device.
      Tool(.partclone, "current block: <number>, total block:", means: .chatter),

      //     (5.56/100%)
      Tool(.qemuImage, "(<percent>/100%)"),

      // shred: a.img: pass 1/2 (random)...1.1MiB/3.0MiB 37%
      Tool(.shred, "<any>shred: <any> <step>/<steps> (<any>)...<size>/<size> <percent>%"),
      Tool(.shred, "<any>shred: <any> <step>/<steps> (<any>)...<end>"),
    ]
  }
}

/// With `--metadata`, the copying that follows the first scan has the same heading.
@Sendable private func startScanOfNTFSClone(_: Figures, _: Record, _ memory: inout ToolMemory)
  -> Reading?
{
  let isAboutToCopy = memory.highest > 0 && memory.highest == memory.stage?.lowerBound
  if !isAboutToCopy { memory.open(0...0.1) }
  return nil
}
