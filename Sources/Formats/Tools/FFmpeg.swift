extension Tool {
  /// ffmpeg tells how many seconds it has written. The whole is the length of its longest input.
  static var ffmpeg: [Tool] {
    [
      Tool(.ffmpeg, "Input #0, <any><end>", means: .custom(FFmpeg.forgetDuration)),
      //   Duration: 00:00:06.00, start: 0.000000, bitrate: 106 kb/s
      Tool(.ffmpeg, "Duration: <seconds>, <any><end>", means: .custom(FFmpeg.noteDuration)),
      // frame=   24 fps=9.5 q=2.0 size=      14kB time=00:00:02.30 bitrate=  48.2kbits/s
      Tool(.ffmpeg, "<any> time=<seconds> bitrate=", means: .custom(FFmpeg.readTime)),
      // This is a line of `-progress`.
      Tool(.ffmpeg, "out_time=<seconds><end>", means: .custom(FFmpeg.readTime)),
    ]
  }
}

private enum FFmpeg {
  @Sendable static func forgetDuration(_: Figures, _: Record, _ memory: inout ToolMemory)
    -> Reading?
  {
    memory.whole = 0
    return nil
  }

  @Sendable static func noteDuration(_ figures: Figures, _: Record, _ memory: inout ToolMemory)
    -> Reading?
  {
    memory.whole = max(memory.whole, figures.done ?? 0)
    return nil
  }

  @Sendable static func readTime(_ figures: Figures, _: Record, _ memory: inout ToolMemory)
    -> Reading?
  {
    figures.done.map { .count($0, of: memory.whole) }
  }
}
