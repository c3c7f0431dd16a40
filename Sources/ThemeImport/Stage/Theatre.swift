import Graphics
import System

/// A script's sprite. It is on the screen for as long as the script holds its handle.
final class Sprite {
  final class Handle {
    let sprite = Sprite()

    deinit { sprite.isGone = true }
  }

  var image = Value.null
  var x = 0
  var y = 0
  var z = 0
  var opacity = 1.0
  private(set) var isGone = false
}

/// Plays a script theme on a clock of its own. It gives the script the objects `Image`, `Sprite`,
/// `Window` and `Plymouth`.
final class Theatre {
  private static let mostSprites = 4096
  /// A performance ends early once it has taken this many steps.
  private static let mostSteps = 12_000_000
  /// Plymouth draws no sprite that is fainter than this.
  private static let leastOpacity = 0.011
  private static let progressReportsPerSecond = 30

  let interpreter: Interpreter
  let gallery: Gallery
  let screen: Size
  /// Returns the path of the picture that the script calls by this name, or nil if it may not have it.
  let locate: (String) -> String?
  var sprites: [Sprite] = []
  /// Where the script has put the screen among its sprites.
  var origin = (x: 0, y: 0)
  var callbacks: [String: Value] = [:]
  var performance = Performance()

  init(
    screen: Size, gallery: Gallery, budget: Budget = Budget(), locate: @escaping (String) -> String?
  ) {
    interpreter = Interpreter(budget)
    self.gallery = gallery
    self.screen = screen
    self.locate = locate
    addImages()
    addSprites()
    addWindow()
    addPlymouth()
  }

  /// Frees the script's values. The built-in functions hold on to this theatre until then.
  func close() {
    interpreter.globals.empty()
    callbacks = [:]
    for sprite in sprites { sprite.image = .null }
    sprites = []
  }

  /// Runs the script's start. `variables` are those that the theme's file gives it.
  func start(_ source: [UInt8], variables: [(String, String)] = []) throws(Failure) {
    for (name, text) in variables { interpreter.globals[name] = interpreter.budget.text(text) }
    try interpreter.run(source)
    try interpreter.call(callback("DisplayNormal"))
  }

  /// Plays a boot whose progress stands at `progress`, from 0 to 1. Its root is never mounted, because a
  /// picture that says so would also show while a disk waits for its passphrase.
  func play(seconds: Int, progress: Double) throws(Failure) -> Performance {
    let rate = performance.ticksPerSecond
    var reports = 0
    for tick in 0..<seconds * rate where interpreter.budget.steps < Theatre.mostSteps {
      while reports * rate <= tick * Theatre.progressReportsPerSecond {
        let time = Double(reports) / Double(Theatre.progressReportsPerSecond)
        try interpreter.call(callback("BootProgress"), .number(time), .number(progress))
        reports += 1
      }
      try interpreter.call(callback("Refresh"))
      let shown = try placements()
      // Equal ticks then share their memory.
      performance.ticks.append(performance.ticks.last.flatMap { $0 == shown ? $0 : nil } ?? shown)
    }
    performance.ticksPerSecond = rate
    return performance
  }

  /// Whether the script writes the text of `plymouth update --status` on the screen.
  func showsStatus() throws(Failure) -> Bool {
    let probe = "some.service"
    try interpreter.call(callback("UpdateStatus"), interpreter.budget.text(probe))
    try interpreter.call(callback("Refresh"))
    return try placements().contains {
      guard case .lettering(let lettering) = gallery.recipe(of: gallery.lineage(of: $0.picture)[0])
      else { return false }
      return lettering.text.contains(text: probe)
    }
  }

  func add(_ sprite: Sprite) throws(Failure) {
    if sprites.count >= Theatre.mostSprites {
      try interpreter.budget.spend(sprites.count)
      sprites.removeAll { $0.isGone }
    }
    guard sprites.count < Theatre.mostSprites else {
      throw Failure("the script has more than \(Theatre.mostSprites) sprites")
    }
    sprites.append(sprite)
  }

  private func callback(_ name: String) -> Value { callbacks[name] ?? .null }

  private func placements() throws(Failure) -> [Placement] {
    sprites.removeAll { $0.isGone }
    try interpreter.budget.spend(20 * sprites.count)
    sprites.sort { $0.z < $1.z }
    return sprites.compactMap { sprite in
      guard let picture = sprite.image.picture, sprite.opacity >= Theatre.leastOpacity else {
        return nil
      }
      let placement = Placement(
        picture: picture, x: sprite.x - origin.x, y: sprite.y - origin.y,
        opacity: UInt8(Int(nearest: min(1, sprite.opacity) * 255)))
      return gallery.frame(of: placement).intersects(Rect(screen)) ? placement : nil
    }
  }
}
