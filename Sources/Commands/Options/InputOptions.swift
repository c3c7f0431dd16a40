import Formats
import Model
import Settings
import System

/// The flags that say how to read progress, and where on the screen it goes.
struct InputOptions {
  /// The format of the input, or nil for `auto`.
  var format: Format?
  /// What `--pattern` says, which wins over the setting `input.pattern`.
  var namedPattern: RegularExpression?
  var total: Double?
  /// The row of the checklist that the input goes to.
  var task: String?
  var span: Span?

  /// The expression for a tool of the user's own, if there is one.
  func pattern(from settings: Settings) -> RegularExpression? {
    // The loader of the settings has refused any expression that is broken.
    namedPattern ?? settings.input.pattern.flatMap { try? RegularExpression($0) }
  }

  /// Makes a decoder for one stream of input. `fallback` is its format if `--format` names none.
  func makeDecoder(
    fallback: Format = .auto, pattern: RegularExpression?, isFIFO: Bool = false,
    reportsOtherLines: Bool, refuse: @escaping (String) -> Void = warnOnce
  ) -> Decoder {
    var format = format ?? fallback
    format.pattern = pattern
    return Decoder(
      format: format, total: total, isFIFO: isFIFO,
      reportsOtherLines: reportsOtherLines, refuse: refuse)
  }

  /// What a producer with these flags says of itself.
  func identity(_ role: Identity.Role) -> Identity {
    var identity = Identity(role, origin: Identity.Origin())
    identity.row = task
    identity.span = task == nil ? span : nil
    identity.overhears = role == .run && format == nil
    return identity
  }
}

extension Flag {
  static var inputFlags: [Flag] {
    [
      Flag("--format NAME", decoding, "How to read the input (default auto)") { options, name in
        options.input.format = name == "auto" ? nil : Format.named(name)
        let isKnown = name == "auto" || options.input.format != nil
        return isKnown ? nil : "one of " + Format.names.joined(separator: ", ")
      },
      Flag("--pattern REGEX", decoding, "Read a tool of your own: (number) or (done), (whole)") {
        options, text in
        do throws(Failure) {
          options.input.namedPattern = try RegularExpression(text)
          return nil
        } catch {
          return error.message
        }
      },
      parsed(
        "--total N", decoding, "What bare numbers and byte counts are a part of",
        expecting: "a number above 0, such as 1, 250 or 4G", FlagValue.total
      ) { $0.input.total = $1 },
      parsed(
        "--step I/N", decoding, "Fill one of N equal parts",
        expecting: "a step such as 2/5", FlagValue.step
      ) { $0.input.span = $1 },
      parsed(
        "--span A-B", decoding, "Fill the part from A% to B%",
        expecting: "two percentages such as 10-80", FlagValue.span
      ) { $0.input.span = $1 },
      parsed(
        "--task ID", decoding + [.send, .status], "The row of the checklist that is meant",
        expecting: "an ID of at most 64 bytes, with no space or colon", FlagValue.taskID
      ) { $0.input.task = $1 },
    ]
  }
}
