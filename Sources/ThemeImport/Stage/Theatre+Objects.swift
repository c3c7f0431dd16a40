import Graphics
import System

// These are the objects with which a script draws.
extension Theatre {
  /// A coordinate that is no number lies far off the screen. The sum of two fits an `Int` of 32 bits.
  private static let farAway = 1 << 24
  /// Reading a file or setting a text counts as so many steps.
  private static let stepsOfNewPicture = 200

  func addImages() {
    func derive(_ name: String, _ recipe: @escaping (Gallery.ID, Call) -> Gallery.Recipe) {
      interpreter.define("Image", name) { [self] call throws(Failure) in
        guard let original = call.this.picture else { return .null }
        return instance(of: "Image", .picture(try gallery.add(recipe(original, call))))
      }
    }
    derive("Scale") { .scaled($0, width: $1[0].whole ?? 0, height: $1[1].whole ?? 0) }
    derive("Tile") { .tiled($0, width: $1[0].whole ?? 0, height: $1[1].whole ?? 0) }
    derive("Crop") {
      .cropped(
        $0, x: Theatre.coordinate($1[0]), y: Theatre.coordinate($1[1]), width: $1[2].whole ?? 0,
        height: $1[3].whole ?? 0)
    }
    derive("Rotate") { original, call in
      let turns = (call[0].number ?? 0) / (2 * .pi)
      let steps = Int(nearest: (turns - turns.rounded(.down)) * Double(Gallery.stepsInTurn))
      return .turned(original, steps: max(0, steps) % Gallery.stepsInTurn)
    }
    interpreter.define("Image", "GetWidth") { [gallery] in
      $0.this.picture.map { Value(gallery.size(of: $0).width) } ?? .null
    }
    interpreter.define("Image", "GetHeight") { [gallery] in
      $0.this.picture.map { Value(gallery.size(of: $0).height) } ?? .null
    }
    interpreter.define("Image", "Text") { [self] call throws(Failure) in
      let text = call[0].spelling.bytes
      try interpreter.budget.spend(Theatre.stepsOfNewPicture + 20 * text.count)
      let lettering = Lettering(
        text, color: Theatre.level(call[4], usual: 1) << 24 | Theatre.color(in: call, from: 1),
        font: call[5].text?.key.string.abridged() ?? "", alignment: call[6].spelling.string)
      return instance(of: "Image", .picture(try gallery.add(.lettering(lettering))))
    }
    interpreter.defineMaker("Image") { [self] call throws(Failure) in
      let name = call[0].spelling
      try interpreter.budget.spend(Theatre.stepsOfNewPicture + name.bytes.count)
      guard let path = locate(name.string) else { return .null }
      return instance(of: "Image", .picture(try gallery.add(.file(path: path))))
    }
    defineOldFunctions(of: "Image")
  }

  func addSprites() {
    func property(
      _ name: String, get: @escaping (Sprite) -> Value, set: @escaping (Sprite, Value) -> Void
    ) {
      interpreter.define("Sprite", "Get" + name) { $0.this.sprite.map(get) ?? .null }
      interpreter.define("Sprite", "Set" + name) { call in
        if let sprite = call.this.sprite { set(sprite, call[0]) }
        return .null
      }
    }
    property("X", get: { Value($0.x) }, set: { $0.x = Theatre.coordinate($1) })
    property("Y", get: { Value($0.y) }, set: { $0.y = Theatre.coordinate($1) })
    property("Z", get: { Value($0.z) }, set: { $0.z = $1.whole ?? $0.z })
    property("Opacity", get: { .number($0.opacity) }, set: { $0.opacity = $1.number ?? 0 })
    property("Image", get: { $0.image }, set: { if $1.picture != nil { $0.image = $1 } })
    interpreter.define("Sprite", "SetPosition") { call in
      guard let sprite = call.this.sprite else { return .null }
      sprite.x = Theatre.coordinate(call[0])
      sprite.y = Theatre.coordinate(call[1])
      sprite.z = call[2].whole ?? sprite.z
      return .null
    }
    interpreter.defineMaker("Sprite") { [self] call throws(Failure) in
      let handle = Sprite.Handle()
      if call[0].picture != nil { handle.sprite.image = call[0] }
      try add(handle.sprite)
      return instance(of: "Sprite", .sprite(handle))
    }
    defineOldFunctions(of: "Sprite")
  }

  func addWindow() {
    /// A script may name a monitor, and there is only the one with the number 0.
    func measure(_ name: String, _ value: @escaping () -> Int) {
      interpreter.define("Window", name) {
        $0.arguments.isEmpty || $0[0].whole == 0 ? Value(value()) : .null
      }
    }
    func order(_ name: String, _ obey: @escaping (Call) -> Void) {
      interpreter.define("Window", name) {
        obey($0)
        return .null
      }
    }
    measure("GetWidth") { self.screen.width }
    measure("GetHeight") { self.screen.height }
    measure("GetX") { self.origin.x }
    measure("GetY") { self.origin.y }
    order("SetX") { if $0[0].whole == 0 { self.origin.x = Theatre.coordinate($0[1]) } }
    order("SetY") { if $0[0].whole == 0 { self.origin.y = Theatre.coordinate($0[1]) } }
    order("SetBackgroundTopColor") { self.performance.top = Theatre.color(in: $0, from: 0) }
    order("SetBackgroundBottomColor") { self.performance.bottom = Theatre.color(in: $0, from: 0) }
    interpreter.defineOldNames(for: "Window", prefix: "SpriteWindow")
  }

  /// The callbacks that are not named here are never called, and so need not be kept.
  func addPlymouth() {
    for name in ["Refresh", "BootProgress", "UpdateStatus", "DisplayNormal"] {
      interpreter.define("Plymouth", "Set\(name)Function") { [self] call in
        callbacks[name] = call[0]
        return .null
      }
    }
    interpreter.define("Plymouth", "SetRefreshRate") { [self] call in
      if let rate = call[0].whole, rate > 0 { performance.ticksPerSecond = min(rate, 100) }
      return .null
    }
    let mode = interpreter.budget.text("boot")
    interpreter.define("Plymouth", "GetMode") { _ in mode }
    interpreter.define("Plymouth", "GetCapslockState") { _ in Value(false) }
    interpreter.defineOldNames(for: "Plymouth", prefix: "Plymouth")
  }

  /// Old scripts write `SpriteSetX(sprite, 1)` for `sprite.SetX(1)`, and `SpriteNew()` for `Sprite()`.
  private func defineOldFunctions(of object: String) {
    let globals = interpreter.globals
    globals[object + "New"] = globals[object].function.map { .function($0) } ?? .null
    for (key, cell) in globals[object].table?.cells ?? [:] {
      guard case .builtIn(let method) = cell.value.function?.body else { continue }
      globals[object + key.string] = .function(
        Function(
          .builtIn { call throws(Failure) in
            try method(Call(this: call[0], arguments: Array(call.arguments.dropFirst())))
          }))
    }
  }

  /// Gives a picture or a sprite a table of its own, and the methods of its kind.
  private func instance(of object: String, _ core: Value) -> Value {
    let budget = interpreter.budget
    let inherited = interpreter.globals[object].parts.prefix(Union.mostParts / 2)
    return .union(Union([core, .table(Table(budget))] + inherited, budget))
  }

  private static func coordinate(_ value: Value) -> Int {
    value.whole?.clamped(to: -farAway...farAway) ?? -farAway
  }

  private static func level(_ value: Value, usual: Double = 0) -> UInt32 {
    UInt32(Int(floorOf: (value.number ?? usual) * 255).clamped(to: 0...255))
  }

  /// Returns 0xRRGGBB for three arguments from 0 to 1.
  private static func color(in call: Call, from first: Int) -> UInt32 {
    level(call[first]) << 16 | level(call[first + 1]) << 8 | level(call[first + 2])
  }
}
