import System

/// One argument of a request, laid out as libwayland's `union wl_argument`.
struct WaylandArgument {
  private let word: Int

  /// The place of the object that a request makes. libwayland fills it in.
  static var newObject: WaylandArgument { WaylandArgument(word: 0) }
  fileprivate static var unused: WaylandArgument { WaylandArgument(word: 0) }

  static func signed(_ number: Int) -> WaylandArgument { WaylandArgument(word: number) }

  static func unsigned(_ number: UInt32) -> WaylandArgument {
    WaylandArgument(word: Int(truncatingIfNeeded: number))
  }

  static func object(_ proxy: Proxy?) -> WaylandArgument {
    WaylandArgument(word: Int(bitPattern: proxy?.id.address))
  }

  static func text(_ text: StaticString) -> WaylandArgument {
    WaylandArgument(word: Int(bitPattern: text.utf8Start))
  }

  static func text(_ text: UnsafePointer<CChar>?) -> WaylandArgument {
    WaylandArgument(word: Int(bitPattern: text))
  }

  /// libwayland sends a duplicate, so the file may be closed once the request has been made.
  static func file(_ file: File) -> WaylandArgument { WaylandArgument(word: Int(file.descriptor)) }
}

/// The arguments of one request. They are held in place, so that a frame allocates nothing.
struct WaylandArguments {
  private let all: InlineArray<6, WaylandArgument>

  init(
    _ first: WaylandArgument = .unused, _ second: WaylandArgument = .unused,
    _ third: WaylandArgument = .unused, _ fourth: WaylandArgument = .unused,
    _ fifth: WaylandArgument = .unused, _ sixth: WaylandArgument = .unused
  ) {
    all = [first, second, third, fourth, fifth, sixth]
  }
}
