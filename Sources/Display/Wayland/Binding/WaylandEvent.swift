import System

/// A copy of an event from the compositor. The wrapper of the object that sent it can `decode` it.
struct WaylandEvent {
  let sender: WaylandObjectID
  let opcode: UInt32
  /// The first arguments, each laid out as libwayland's `union wl_argument`.
  private var words = InlineArray<8, Int>(repeating: 0)
  /// The last string among them. vitrine has no use for the strings of an event that has two.
  private var text = ""

  /// libwayland frees `arguments` when its callback returns, so they are copied.
  init(
    from sender: WaylandObjectID, opcode: UInt32, signature: UnsafePointer<CChar>,
    arguments: UnsafePointer<Int>
  ) {
    self.sender = sender
    self.opcode = opcode
    var letter = signature
    var index = 0
    while letter.pointee != 0 && index < words.count {
      let kind = UInt8(truncatingIfNeeded: letter.pointee)
      letter += 1
      // A question mark only says that the next argument may be null.
      guard kind != UInt8(ascii: "?") else { continue }
      words[index] = arguments[index]
      if kind == UInt8(ascii: "s"), let start = UnsafePointer<CChar>(bitPattern: words[index]) {
        text = String(cString: start)
      }
      index += 1
    }
  }

  // A number fills only the low 32 bits of its word.
  func signed(at index: Int) -> Int { Int(Int32(truncatingIfNeeded: words[index])) }
  func unsigned(at index: Int) -> UInt32 { UInt32(truncatingIfNeeded: words[index]) }

  /// Wayland's fixed-point numbers count in 256ths.
  func fixed(at index: Int) -> Double { Double(signed(at: index)) / 256 }

  /// This takes the descriptor over, so an event that has one must be decoded exactly once.
  func file(at index: Int) -> File { File(owning: Int32(truncatingIfNeeded: words[index])) }

  func text(at index: Int) -> String { text }

  func object(at index: Int) -> WaylandObjectID {
    WaylandObjectID(address: OpaquePointer(bitPattern: words[index]))
  }
}
