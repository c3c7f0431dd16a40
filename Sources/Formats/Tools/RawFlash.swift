import Model

extension Tool {
  /// The tools that erase and format raw flash, apart from flashcp.
  static var rawFlash: [Tool] {
    [
      // Erasing 16 Kibyte @ 4000 -- 12 % complete
      Tool(.flashErase, "Erasing <number> Kibyte @ <word> -- <percent> % complete"),

      // libscan: scanning eraseblock 3 --  6 % complete
      Tool(
        .ubiformat, "libscan: scanning eraseblock <count> -- <percent> % complete",
        means: .custom(readScanOfUBIFormat)),
      // ubiformat: flashing eraseblock 2 -- 10 % complete
      Tool(
        .ubiformat, "ubiformat: <word> eraseblock <count> -- <percent> % complete",
        means: .custom(readWriteOfUBIFormat)),
    ]
  }
}

private let shareOfScan = 0.1

@Sendable private func readScanOfUBIFormat(
  _ figures: Figures, _: Record, _ memory: inout ToolMemory
) -> Reading? {
  memory.whole = (figures.done ?? 0) + 1
  return figures.value.map { .event(.progress(Position($0, share: $0 * shareOfScan))) }
}

/// ubiformat flashes the image into the first blocks and formats the rest, and each has its own
/// percentage. The number of the block tells how far both are.
@Sendable private func readWriteOfUBIFormat(
  _ figures: Figures, _: Record, _ memory: inout ToolMemory
) -> Reading? {
  guard let value = figures.value, let block = figures.done else { return nil }
  let share = memory.whole > block ? (block + 1) / memory.whole : value
  return .event(.progress(Position(value, share: shareOfScan + (1 - shareOfScan) * share)))
}
