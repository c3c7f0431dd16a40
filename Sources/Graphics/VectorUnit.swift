import CSystem

/// Runs the code of the folder `Loops` on the best vector unit that the processor has.
///
/// Debian's armhf does not promise NEON, and Swift cannot turn it on for single functions. So
/// scripts/release compiles that folder a second time with NEON, and defines
/// `HAS_NEON_COPY`. Every amd64 or arm64 processor has a vector unit, so one copy serves there.
enum VectorUnit {
  #if HAS_NEON_COPY
    private static let hasNEON = shim_has_neon() != 0
  #endif

  @inline(__always)
  static func run(_ loops: PackingLoops, on row: PackingLoops.Row) {
    #if HAS_NEON_COPY
      if hasNEON {
        var loops = loops
        var row = row
        vitrine_pack_with_neon(&loops, &row)
        return
      }
    #endif
    loops.pack(row)
  }

  @inline(__always)
  static func run(_ loops: TurningLoops) {
    #if HAS_NEON_COPY
      if hasNEON {
        var loops = loops
        vitrine_turn_with_neon(&loops)
        return
      }
    #endif
    loops.turn()
  }
}
