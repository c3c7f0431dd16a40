// The ways into the copy of Sources/Graphics/Loops that is compiled with NEON for armhf.
// Sources/Graphics/VectorUnit.swift calls them.

@_cdecl("vitrine_pack_with_neon")
public func packWithNEON(_ loops: UnsafeRawPointer, _ row: UnsafeRawPointer) {
  loops.load(as: PackingLoops.self).pack(row.loadUnaligned(as: PackingLoops.Row.self))
}

@_cdecl("vitrine_turn_with_neon")
public func turnWithNEON(_ loops: UnsafeRawPointer) {
  loops.load(as: TurningLoops.self).turn()
}
