import System

/// The kinds of value that keys and flags take.
package enum Kinds {
  /// The most characters of a text. This is far more than is ever shown, but there must be a bound,
  /// because one text may be inserted into another many times.
  private static let textLimit = 4096

  // The expectations below quote these limits.
  private static let pathLimit = 256
  private static let largestPoints: Double = 4000
  private static let largestPixels: Double = 16384
  private static let largestSide = 8192
  private static let longestMotion: Double = 60

  /// Returns a kind that ignores case and needs no folder. `parse` gets the text in lower case.
  private static func caseless<Value>(_ expectation: String, _ parse: @escaping (String) -> Value?)
    -> ValueKind<Value>
  {
    ValueKind(expectation: expectation) { text, _ in parse(text.asciiLowercased) }
  }

  static var matrix: ValueKind<[Double]> {
    caseless("six numbers, such as 0 -1 1 1 0 0") { text in
      let words = text.fields(separatedBy: " \t\u{A0},;")
      let numbers = words.compactMap { $0.number }
      return words.count == 6 && numbers.count == 6 && numbers.allSatisfy({ $0.isFinite })
        ? numbers : nil
    }
  }

  // MARK: Free text

  static var text: ValueKind<String> {
    ValueKind(expectation: "text", isFreeText: true) { text, _ in text.abridged(to: textLimit) }
  }

  /// A text that would be useless if it were cut.
  static func text(ofAtMost bytes: Int) -> ValueKind<String> {
    ValueKind(expectation: "text of at most \(bytes) bytes", isFreeText: true) { text, _ in
      text.utf8.count <= bytes ? text : nil
    }
  }

  /// A regular expression. An empty text stands for none.
  static var pattern: ValueKind<String?> {
    func objection(to text: String) -> String? {
      do {
        if !text.isEmpty { _ = try RegularExpression(text) }
        return nil
      } catch {
        return error.message
      }
    }
    return ValueKind(
      expectation: "a POSIX extended regular expression", isFreeText: true, diagnose: objection,
      parse: { text, _ in
        guard objection(to: text) == nil else { return nil }
        return .some(text.isEmpty ? nil : text)
      })
  }

  /// A file that is really called "firmware" keeps its meaning.
  static var logo: ValueKind<String> {
    ValueKind(expectation: "a path, or firmware", isFreeText: true) { text, folder in
      let path = Path.absolute(text, from: folder)
      return text.asciiLowercased == "firmware" && !Path.exists(path)
        ? Settings.Logo.firmwareImage : path
    }
  }

  static var path: ValueKind<String> {
    ValueKind(expectation: "a path", isFreeText: true) { text, folder in
      Path.absolute(text, from: folder)
    }
  }

  static var pathOrDash: ValueKind<String> {
    ValueKind(expectation: "a path, or - for stderr", isFreeText: true) { text, folder in
      text == "-" ? text : Path.absolute(text, from: folder)
    }
  }

  static var fonts: ValueKind<[FontChoice]> {
    ValueKind(expectation: "at most 256 paths, separated by commas", isFreeText: true) {
      text, folder in
      guard text.fields(separatedBy: ",:").count <= pathLimit else { return nil }
      return FontChoice.list(in: text, folder: folder)
    }
  }

  // MARK: Choices

  static var flag: ValueKind<Bool> {
    caseless("yes or no") { text in
      if ["yes", "true", "on", "1"].contains(text) { return true }
      if ["no", "false", "off", "0"].contains(text) { return false }
      return nil
    }
  }

  /// Returns a kind that takes one of the options' names. An underscore may stand for a hyphen, and
  /// "centre" for "center".
  static func choice<Value>(_ options: [(name: String, value: Value)]) -> ValueKind<Value> {
    let names = options.map { $0.name }.joined(separator: ", ")
    return caseless("one of " + names) { text in
      let name = text.replacingText("_", with: "-").replacingText("centre", with: "center")
      return options.first { $0.name == name }?.value
    }
  }

  static var imageFit: ValueKind<ImageFit> {
    choice([("fill", .fill), ("fit", .fit), ("center", .center)])
  }

  /// A rotation in degrees.
  static var rotation: ValueKind<Int> {
    choice([("0", 0), ("90", 90), ("180", 180), ("270", 270)])
  }

  /// A pixel format.
  static var format: ValueKind<FormatChoice> {
    choice([
      ("xrgb8888", .xrgb8888),
      ("xbgr8888", .xbgr8888),
      ("rgb888", .rgb888),
      ("rgb565", .rgb565),
      ("rgb666", .rgb666),
      ("mono", .mono),
    ])
  }

  // MARK: Numbers

  /// Returns a kind that takes a whole number in `range`.
  package static func wholeNumber(_ range: ClosedRange<Int>) -> ValueKind<Int> {
    caseless("a whole number from \(range.lowerBound) to \(range.upperBound)") { text in
      guard let number = text.number, let whole = Int(exactly: number) else { return nil }
      return range.contains(whole) ? whole : nil
    }
  }

  static func number(_ range: ClosedRange<Double>) -> ValueKind<Double> {
    caseless("a number from " + describe(range)) { $0.number(in: range) }
  }

  /// Returns a kind that takes a time such as `1.5`, `1.5s` or `1500ms`. The value and `range` are
  /// in seconds.
  package static func seconds(_ range: ClosedRange<Double>) -> ValueKind<Double> {
    caseless("seconds, from " + describe(range)) { text in
      if let milliseconds = text.removing(suffix: "ms")?.trimmed.number {
        let seconds = milliseconds / 1000
        return range.contains(seconds) ? seconds : nil
      }
      return (text.removing(suffix: "s") ?? text).trimmed.number(in: range)
    }
  }

  private static func describe(_ range: ClosedRange<Double>) -> String {
    "\(range.lowerBound.decimal(places: 2)) to \(range.upperBound.decimal(places: 2))"
  }

  /// A length such as `12`, `12pt`, `30px` or `50%`.
  static var length: ValueKind<Length> {
    caseless("a length: 0 to 4000, 0px to 16384px, or 0% to 100%") { text in
      if let pixels = text.removing(suffix: "px") {
        return pixels.trimmed.number(in: 0...largestPixels).map { .pixels($0) }
      }
      if let percent = text.removing(suffix: "%") {
        return percent.trimmed.number(in: 0...100).map { .percent($0) }
      }
      let points = text.removing(suffix: "pt") ?? text
      return points.trimmed.number(in: 0...largestPoints).map { .points($0) }
    }
  }

  static var edges: ValueKind<[Length]> {
    caseless("four lengths, for the left, top, right and bottom edge") { text in
      let words = text.replacingText(", ", with: " ").fields(separatedBy: " \t\u{A0}")
      let lengths = words.compactMap { length.parse($0, nil) }
      return words.count == 4 && lengths.count == 4 ? lengths : nil
    }
  }

  // MARK: Colours

  static var color: ValueKind<ARGB> {
    caseless("a colour such as #RGB, #RRGGBB, #RRGGBBAA or rgb(0, 122, 255)") { parseColor($0) }
  }

  static var colors: ValueKind<[ARGB]> {
    caseless("one colour such as #RRGGBB, or several from top to bottom") { parseColors($0) }
  }

  // MARK: Motion

  static var duration: ValueKind<MotionDuration> {
    caseless("seconds, from 0 to 60, or distance") { text in
      if text == "distance" { return .distance }
      return seconds(0...longestMotion).parse(text, nil).map { .seconds($0) }
    }
  }

  static var easing: ValueKind<Easing> {
    // The curves are those that CSS has under the same names.
    let named: ValueKind<Easing> = choice([
      ("smooth", .smooth),
      ("linear", .bezier(0, 0, 1, 1)),
      ("ease-in", .bezier(0.42, 0, 1, 1)),
      ("ease-out", .bezier(0, 0, 0.58, 1)),
      ("ease-in-out", .bezier(0.42, 0, 0.58, 1)),
      ("none", Easing.none),
    ])
    let expectation = named.expectation + ", cubic-bezier(a,b,c,d) with a and c from 0 to 1"
    return caseless(expectation) { text in
      guard let fields = text.arguments(of: "cubic-bezier") else { return named.parse(text, nil) }
      return parseBezier(fields)
    }
  }

  /// Parses the arguments of `cubic-bezier(x1, y1, x2, y2)`.
  private static func parseBezier(_ fields: [String]) -> Easing? {
    let xRange = 0.0...1.0
    let yRange = -10.0...10.0
    guard fields.count == 4,
      let x1 = fields[0].number(in: xRange),
      let y1 = fields[1].number(in: yRange),
      let x2 = fields[2].number(in: xRange),
      let y2 = fields[3].number(in: yRange)
    else { return nil }
    return .bezier(x1, y1, x2, y2)
  }

  // MARK: Screens

  /// A size in pixels.
  package static var size: ValueKind<(width: Int, height: Int)> {
    caseless("a size such as 1280x800, of at most 8192x8192") { text in
      let side = wholeNumber(1...largestSide)
      guard let (first, second) = text.cut(at: "x"),
        let width = side.parse(first.trimmed, nil),
        let height = side.parse(second.trimmed, nil)
      else { return nil }
      return (width, height)
    }
  }

  /// A display mode.
  static var mode: ValueKind<ModeChoice> {
    caseless("current, preferred, or a mode such as 1280x800 or 1920x1080@50") { text in
      if text == "current" || text == "auto" { return .current }
      if text == "preferred" { return .preferred }
      var sizeText = text
      var hertz: Double?
      if let (before, after) = text.cut(at: "@") {
        guard let rate = after.trimmed.number else { return nil }
        sizeText = before
        hertz = rate
      }
      guard let (width, height) = size.parse(sizeText, nil) else { return nil }
      return .size(width: width, height: height, hertz: hertz)
    }
  }
}
