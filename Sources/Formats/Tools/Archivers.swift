extension Tool {
  /// The tools that pack and unpack files.
  static var archivers: [Tool] {
    [
      //  6% 2 + tree/usr/lib/part01.so
      Tool(.sevenZip, "<percent>%", means: .custom(SevenZip.read), on: .redrawnLineLikeAScripts),

      // [=====-          ]  4/45   8%
      Tool(.squashfs, "[<bar>] <count>/<total> <percent>%"),
      // 99.88% of uncompressed filesystem size (3896.02 Kbytes)
      Tool(
        .squashfs, "<number>% of uncompressed <any>size (", means: .chatter, on: .lineLikeAScripts),

      // tar: Write checkpoint 30
      Tool(.tar, "<any>tar: <word> checkpoint <count><end>", means: .custom(Tar.readCheckpoint)),
      // Total bytes written: 399360 (390KiB, 390KiB/s)
      Tool(.tar, "Total bytes <word> <done> (<size>, "),
    ]
  }
}

private enum SevenZip {
  /// 7-Zip pads its percentage to this many characters.
  private static let widthOfPercentage = 4

  /// Only the backspaces tell 7-Zip's record from a script's line.
  @Sendable static func read(_ figures: Figures, _ record: Record, _: inout ToolMemory) -> Reading?
  {
    guard record.isEdited || record.ending == .backspace, figures.end == widthOfPercentage else {
      return nil
    }
    return figures.value.map { .value($0) }
  }
}

private enum Tar {
  /// A checkpoint counts records, which have this size unless `--blocking-factor` changes it.
  private static let bytesPerRecord: Double = 10240

  @Sendable static func readCheckpoint(_ figures: Figures, _: Record, _: inout ToolMemory)
    -> Reading?
  {
    figures.done.map { .bytes($0 * bytesPerRecord) }
  }
}
