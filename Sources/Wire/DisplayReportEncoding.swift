import Model

extension DisplayReport {
  /// The terminal number that stands for "no claim" on the wire. Real terminals count from 1.
  private static let noConsole = 0
  // These limits keep a report within the 4096 bytes that the session reads.
  private static let mostScreens = 16
  private static let longestName = 128

  func write(to wire: inout WireWriter) {
    wire.byte(presence.rawValue)
    wire.text(reason.displayable())
    wire.integer(Int64(console?.number ?? DisplayReport.noConsole))
    wire.integer(Int64(console?.clearedLocalModes ?? 0))
    wire.integer(Int64(console?.clearedInputModes ?? 0))
    wire.optionalCount(console?.keyboard.map { Int64($0) })
    wire.flag(hasOwnScreen)
    wire.flag(hasLooked)
    let listed = screens.prefix(DisplayReport.mostScreens)
    wire.byte(UInt8(listed.count))
    for screen in listed {
      wire.text(screen.name.displayable(limit: DisplayReport.longestName))
      wire.integer(Int64(screen.width))
      wire.integer(Int64(screen.height))
      wire.flag(screen.isOneBit)
    }
  }

  init(from wire: inout WireReader) {
    let presence = Presence(rawValue: wire.byte()) ?? .missing
    let reason = wire.text()
    var claim = ConsoleClaim(number: Int(clamping: wire.integer()))
    claim.clearedLocalModes = UInt32(clamping: wire.integer())
    claim.clearedInputModes = UInt32(clamping: wire.integer())
    claim.keyboard = wire.optionalCount().map { Int(clamping: $0) }
    let hasClaim = claim.number > DisplayReport.noConsole
    self.init(presence, reason: reason, console: hasClaim ? claim : nil)
    hasOwnScreen = wire.flag()
    hasLooked = wire.flag()
    screens = (0..<wire.byte()).map { _ in
      Screen(
        name: wire.text(), width: Int(clamping: wire.integer()),
        height: Int(clamping: wire.integer()),
        isOneBit: wire.flag())
    }
  }
}
