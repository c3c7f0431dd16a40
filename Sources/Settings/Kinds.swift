import System

/// How one kind of value is written.
package struct ValueKind<Value> {
  /// Completes "expected …".
  package let expectation: String
  /// Free text can hold anything, so only a space sets a comment off from it.
  var isFreeText = false
  /// Gets the text, and the folder that relative paths start from.
  package let parse: (String, String?) -> Value?

  /// Also takes `auto`, for nil.
  var orAuto: ValueKind<Value?> {
    ValueKind<Value?>(expectation: "auto, or " + expectation) { text, folder in
      text.asciiLowercased == "auto" ? .some(nil) : parse(text, folder).map { .some($0) }
    }
  }
}

package enum Kinds {
  private static func plain<Value>(_ expectation: String, _ parse: @escaping (String) -> Value?)
    -> ValueKind<Value>
  {
    ValueKind(expectation: expectation) { text, _ in parse(text.asciiLowercased) }
  }

  /// Far more than is ever shown, yet bounded: one text may be put into another many times.
  static var text: ValueKind<String> {
    ValueKind(expectation: "text", isFreeText: true) { text, _ in text.abridged(to: 4096) }
  }

  static var path: ValueKind<String> {
    ValueKind(expectation: "a path", isFreeText: true) { Path.absolute($0, from: $1) }
  }

  static var paths: ValueKind<[String]> {
    ValueKind(expectation: "at most 256 paths, separated by commas", isFreeText: true) {
      text, folder in
      let paths = text.fields(separatedBy: ",:")
      return paths.count > 256 ? nil : paths.map { Path.absolute($0.unquoted, from: folder) }
    }
  }

  static var flag: ValueKind<Bool> {
    plain("yes or no") {
      ["yes", "true", "on", "1"].contains($0)
        ? true : ["no", "false", "off", "0"].contains($0) ? false : nil
    }
  }

  static func choice<Value>(_ options: [(String, Value)]) -> ValueKind<Value> {
    plain("one of " + options.map { $0.0 }.joined(separator: ", ")) { text in
      let name = text.replacingText("_", with: "-").replacingText("centre", with: "center")
      return options.first { $0.0 == name }?.1
    }
  }

  package static func whole(_ range: ClosedRange<Int>) -> ValueKind<Int> {
    plain("a whole number from \(range.lowerBound) to \(range.upperBound)") {
      $0.number.flatMap { Int(exactly: $0) }.flatMap { range.contains($0) ? $0 : nil }
    }
  }

  static func number(_ range: ClosedRange<Double>) -> ValueKind<Double> {
    plain("a number from " + describe(range)) { $0.number(in: range) }
  }

  package static func seconds(_ range: ClosedRange<Double>) -> ValueKind<Double> {
    plain("seconds, from " + describe(range)) { text in
      let milliseconds = text.removing(suffix: "ms")?.trimmed.number
      let value =
        milliseconds.map { $0 / 1000 } ?? (text.removing(suffix: "s") ?? text).trimmed.number
      return value.flatMap { range.contains($0) ? $0 : nil }
    }
  }

  private static func describe(_ range: ClosedRange<Double>) -> String {
    "\(range.lowerBound.decimal(places: 2)) to \(range.upperBound.decimal(places: 2))"
  }

  static var length: ValueKind<Length> {
    plain("a length: 0 to 4000, 0px to 16384px, or 0% to 100%") { text in
      if let pixels = text.removing(suffix: "px") {
        return pixels.trimmed.number(in: 0...16384).map { .pixels($0) }
      }
      if let share = text.removing(suffix: "%") {
        return share.trimmed.number(in: 0...100).map { .percent($0) }
      }
      return (text.removing(suffix: "pt") ?? text).trimmed.number(in: 0...4000).map { .points($0) }
    }
  }

  static var color: ValueKind<ARGB> {
    plain("a colour such as #RGB, #RRGGBB, #RRGGBBAA or rgb(0, 122, 255)") { parseColor($0) }
  }

  static var colors: ValueKind<[ARGB]> {
    plain("one colour such as #RRGGBB, or several from top to bottom") { parseColors($0) }
  }

  static var rotation: ValueKind<Int> {
    choice([("0", 0), ("90", 90), ("180", 180), ("270", 270)])
  }

  static var duration: ValueKind<MotionDuration> {
    plain("seconds, from 0 to 60, or distance") {
      $0 == "distance" ? .distance : seconds(0...60).parse($0, nil).map { .seconds($0) }
    }
  }

  static var easing: ValueKind<Easing> {
    let named = choice([
      ("smooth", Easing.smooth), ("linear", .bezier(0, 0, 1, 1)),
      ("ease-in", .bezier(0.42, 0, 1, 1)),
      ("ease-out", .bezier(0, 0, 0.58, 1)), ("ease-in-out", .bezier(0.42, 0, 0.58, 1)),
      ("none", .none),
    ])
    return plain(named.expectation + ", cubic-bezier(a,b,c,d) with a and c from 0 to 1") { text in
      guard let fields = text.arguments(of: "cubic-bezier") else { return named.parse(text, nil) }
      let points = fields.compactMap { $0.number(in: -10...10) }
      guard fields.count == 4, points.count == 4, (0...1).contains(points[0]),
        (0...1).contains(points[2])
      else { return nil }
      return .bezier(points[0], points[1], points[2], points[3])
    }
  }

  package static var size: ValueKind<(width: Int, height: Int)> {
    plain("a size such as 1280x800, of at most 8192x8192") { text in
      guard let (first, second) = text.cut(at: "x"),
        let width = whole(1...8192).parse(first.trimmed, nil),
        let height = whole(1...8192).parse(second.trimmed, nil)
      else { return nil }
      return (width, height)
    }
  }

  static var mode: ValueKind<ModeChoice> {
    plain("current, preferred, or a mode such as 1280x800 or 1920x1080@50") { text in
      if text == "current" || text == "auto" { return .current }
      if text == "preferred" { return .preferred }
      let parts = text.cut(at: "@")
      let hertz = parts?.after.trimmed.number
      guard let (width, height) = size.parse(parts?.before ?? text, nil),
        parts == nil || hertz != nil
      else { return nil }
      return .size(width: width, height: height, hertz: hertz)
    }
  }

  static var format: ValueKind<FormatChoice> {
    choice([
      ("xrgb8888", .xrgb8888), ("xbgr8888", .xbgr8888), ("rgb888", .rgb888), ("rgb565", .rgb565),
      ("rgb666", .rgb666),
    ])
  }
}

extension String {
  func number(in range: ClosedRange<Double>) -> Double? {
    number.flatMap { range.contains($0) ? $0 : nil }
  }

  /// The fields of `name(a, b, c)`. With spaces between them, they may have decimal commas.
  func arguments(of name: String) -> [String]? {
    guard let inside = removing(prefix: name)?.trimmed.removing(prefix: "(")?.removing(suffix: ")")
    else { return nil }
    let spaced = inside.replacingText(", ", with: " ").fields(separatedBy: " ;/")
    return spaced.count >= 3 ? spaced : inside.fields(separatedBy: ", ")
  }
}
