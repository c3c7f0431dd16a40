import CSystem
import Graphics
import Model
import Prompts
import Scene
import System
import Testing
import Wire

@testable import PromptMachine

private let secret = Question(.secret(Question.Field(), isSilent: false), "?")

/// A name that ends with an exclamation mark is that of a destructive choice.
private func choices(_ names: [String]) -> Choices {
  Choices(
    names.map {
      var choice = Choice($0.replacing("!", with: ""))
      choice.isDestructive = $0.hasSuffix("!")
      return choice
    })
}

private func choosing(_ names: [String]) -> Question { Question(.choice(choices(names)), "Which?") }

/// What comes of these keys, each `gap` after the last. A `…` is a pause of two seconds.
private func outcome(of question: Question, _ keys: String, gap: Seconds, onTerminal: Bool = false)
  throws -> String
{
  var dialog = try Dialog(question, number: 1)
  var now = 0.0
  for run in keys.split(separator: "…") {
    now += 2
    for press in presses(String(run)) {
      now += gap
      if let answer = dialog.take(onTerminal ? .terminalKey(press) : .key(press), at: now) {
        return describe(answer)
      }
    }
  }
  return "open"
}

private func presses(_ text: String) -> [Press] {
  var decoder = KeyDecoder()
  return text.utf8.compactMap { decoder.take($0) } + [decoder.giveUpWaiting()].compactMap { $0 }
}

private func describe(_ answer: Answer?) -> String {
  guard case .typed(let text) = answer else { return answer.map { "\($0)" } ?? "open" }
  return String(decoding: text.bytes, as: UTF8.self)
}

@Suite struct DialogTests {
  @Test func aTerminalsSequencesBecomePresses() {
    #expect(
      presses("\u{1B}[A\u{1B}OB\u{1B}[Z\u{1B}\t") == [
        .arrow(.up), .arrow(.down), .previous, .previous,
      ])
    #expect(presses("\u{1B}[[A\u{1B}[1;5C\u{1B}[3~\u{1B}x") == [.other, .other, .other])
    // These are a NUL, the cursor's position, the terminal's kind and colour, and a change of focus.
    #expect(presses("\0\u{1B}[7;1R\u{1B}[?62;c\u{1B}]11;rgb:0/0/0\u{1B}\\\u{1B}[I") == [])
    #expect(presses("\r\n\n\u{7F}\u{15}\u{1B}") == [.enter, .enter, .backspace, .clear, .escape])
  }

  @Test(arguments: [
    ("añ€\u{7F}\u{7F}b\r", "ab"), ("abc\u{15}d\r", "d"), ("a\u{1B}", "cancelled"), ("a", "open"),
  ])
  func aSecretIsEditedByWholeCharactersAndNeverShown(keys: String, wanted: String) throws {
    var dialog = try Dialog(secret, number: 1)
    let answer = presses(keys).compactMap { dialog.take(.key($0), at: 0) }.first
    #expect(describe(answer) == wanted && dialog.prompt.typed.isEmpty)
  }

  @Test func aFullTextIsNotCutInsideACharacter() throws {
    let text = try LockedText()
    for byte in String(repeating: "€", count: 700).utf8 { text.append(byte) }
    #expect(text.byteCount % 3 == 0 && text.byteCount > 2040)
  }

  @Test(arguments: [
    ("SN-7Y42\r", 0.01, "open"), ("y\r", 0.5, "open"), ("\t\r", 0.02, "open"),
    ("\t\r\r", 0.02, "open"),
    ("A1\t\r", 0.5, "open"), ("\tA1\r", 0.02, "open"), ("\t…y…\r", 0.5, "chosen(0)"),
    (" ", 0.5, "open"),
    ("\t\r", 0.5, "chosen(1)"), ("\u{1B}[C\r", 0.02, "chosen(1)"), ("AB\r…\t\r", 0.5, "chosen(1)"),
    ("n\r", 0.1, "chosen(0)"),
  ])
  func onlyAPersonConfirmsWhatIsDestructive(keys: String, gap: Seconds, wanted: String) throws {
    #expect(
      try outcome(of: Question(.confirm(choices(["No", "Yes!"])), "?"), keys, gap: gap) == wanted)
  }

  @Test(arguments: [
    ("sdb\r", "open"), ("sdb\t\r", "open"), ("sdb\r…\r", "chosen(1)"), ("f\r", "open"),
    ("s\r", "chosen(2)"),
    ("\t\r", "chosen(2)"),
  ])
  func aScanAtAListChoosesNothingAndMovesNothing(keys: String, wanted: String) throws {
    #expect(try outcome(of: choosing(["Format!", "sda", "sdb"]), keys, gap: 0.02) == wanted)
    #expect(try outcome(of: choosing(["sda!", "sdb!"]), "\r", gap: 1) == "open")
  }

  @Test(arguments: [
    (["a", "Wipe!"], "2\r", "chosen(1)"), (["a", "Wipe!"], "wipe\r", "chosen(1)"),
    (["a", "Wipe!"], "w\r02\r+2\r", "open"),
    (["a", "Wipe!"], "\t\r", "chosen(0)"), (["a", "Wipe!"], "LOT-4\r2\r", "open"),
    (["a", "Wipe!"], "LOT-4\r…2\r", "chosen(1)"), (["a!", "b!"], "\r\t\r", "open"),
    (["a", "b"], "x\t\r\r", "open"),
    (["0", "1", "2!"], "1\r", "chosen(1)"), (["0", "1", "2!"], "3\r", "open"),
    (["2", "2", "x"], "2\r", "chosen(1)"),
  ])
  func aTerminalTakesWhatItLists(names: [String], keys: String, wanted: String) throws {
    #expect(try outcome(of: choosing(names), keys, gap: 0.02, onTerminal: true) == wanted)
    let erase = Question(.confirm(choices(["No", "Yes!"])), "?")
    #expect(try outcome(of: erase, "y\rYES\r", gap: 1, onTerminal: true) == "chosen(1)")
    #expect(try outcome(of: erase, "y\r", gap: 1, onTerminal: true) == "open")
  }

  @Test(arguments: [
    ("ab\r", "open"), ("x123\r", "open"), ("1234\r123\r", "123"), ("12\r\u{7F}23\r", "123"),
    ("äöü\r", "äöü"),
  ])
  func aTextMustMatchAsAWhole(keys: String, wanted: String) throws {
    let question = Question(.text(Question.Field(pattern: "1|[0-9]{3}|[äöü]{3}"), preset: nil), "?")
    #expect(try outcome(of: question, keys, gap: 0.1) == wanted)
  }

  @Test(arguments: [
    ("12\t34\r", 0.01, "open"), ("12\t\r", 0.01, "12"), ("12AB34-5678\r", 0.01, "open"),
    ("12AB34-5678\r", 0.3, "12345678"),
  ])
  func aScanIsNeverChangedUnnoticed(keys: String, gap: Seconds, wanted: String) throws {
    let question = Question(.text(Question.Field(wantsDigits: true), preset: nil), "?")
    #expect(try outcome(of: question, keys, gap: gap) == wanted)
  }

  @Test func aKeyPausesTheCountdownAndWhatItTypedIsNotTheDefault() throws {
    var question = Question(.text(Question.Field(), preset: "kiosk"), "?")
    question.timeout = 10
    var dialog = try Dialog(question, number: 1)
    dialog.startCountdown(at: 5)
    #expect(dialog.advance(to: 5) == nil && dialog.deadline == 15)
    _ = dialog.take(.terminalKey(.byte(0xF8)), at: 6)
    #expect(dialog.deadline == 15)
    // This key sticks.
    for step in 0..<1000 { _ = dialog.take(.key(.byte(65)), at: 8 + Double(step) / 32) }
    #expect(dialog.deadline == 68 && dialog.advance(to: 68) == nil && dialog.deadline == 75)
    #expect(describe(dialog.advance(to: 75)) == "kiosk")
  }

  @Test func aTouchChoosesOnlyWhereItBeganAndEnded() throws {
    var dialog = try Dialog(choosing(["A", "B"]), number: 1)
    let halves = [
      TargetMap.Target(.choose(0), columns: 0..<50, rows: 0..<100),
      .init(.choose(1), columns: 50..<100, rows: 0..<100),
    ]
    func touch(_ x: Double, _ isDown: Bool) -> String {
      describe(
        dialog.take(
          .pointer(PointerReport(.to(Spot(x, 0.5)), isDown: isDown, isFinger: true)), at: 0))
    }
    #expect([touch(0.2, true), touch(0.2, false)] == ["open", "open"])
    dialog.targets = TargetMap(prompt: 1, width: 100, height: 100, quarterTurns: 0, targets: halves)
    #expect([touch(0.2, false), touch(0.2, true), touch(0.7, false)] == ["open", "open", "open"])
    #expect([touch(0.7, true), touch(1.0, false)] == ["open", "chosen(1)"])
  }

  @Test func onlyTheFirstFingerIsFollowed() {
    let axis = ContactTracker.Axis(minimum: 0, maximum: 100, values: [0, 0])
    var tracker = ContactTracker(
      single: nil, multiple: (axis, axis), slot: 0, isFinger: true, calibration: [])
    func frame(_ events: (Int32, Int32)...) -> PointerReport? {
      for (code, value) in events { _ = tracker.take(type: EV_ABS, code: code, value: value) }
      return tracker.take(type: EV_SYN, code: SYN_REPORT, value: 0)
    }
    func report(_ isDown: Bool) -> PointerReport {
      PointerReport(.to(Spot(0.25, 0)), isDown: isDown, isFinger: true)
    }
    #expect(frame((ABS_MT_TRACKING_ID, 1), (ABS_MT_POSITION_X, 25)) == report(true))
    #expect(
      frame((ABS_MT_SLOT, 1), (ABS_MT_TRACKING_ID, 2), (ABS_MT_POSITION_X, 90)) == report(true))
    #expect(frame((ABS_MT_SLOT, 0), (ABS_MT_TRACKING_ID, -1)) == report(false))
    #expect(frame((ABS_MT_SLOT, 1), (ABS_MT_TRACKING_ID, -1)) == nil)
  }

  @Test func theKeysOnTheScreenAndTheWheelHaveAllOfASCII() {
    let printable = Set(UInt8(0x20)...0x7E)
    let layers: [Keyboard.Layer] = [.lower, .upper, .digits, .symbols]
    #expect(Set(layers.flatMap { $0.rows.joined().utf8 }) == printable)
    #expect(printable.allSatisfy { Keyboard.wheel(digitsOnly: false).contains(.byte($0)) })
  }

  @Test func systemdsFileBecomesAQuestion() throws {
    let text =
      "[Other]\nEcho=1\n[Ask]\nPID=7\nSocket=/run/s\nNotAfter=2500000\nSilent=1\nNew=x\nMessage=\u{1B}[1;33mFor a=b:\u{1B}[0m\n"
    let request = try #require(PasswordRequest(text, usualMessage: "Password"))
    #expect(
      request.question.kind == .secret(Question.Field(), isSilent: true)
        && request.question.text == "For a=b")
    #expect(request.asker == 7 && request.deadline == 2.5 && request.socket == "/run/s")
  }

  @Test(
    arguments: [
      Size(128, 64), Size(240, 240), Size(320, 240), Size(480, 800), Size(800, 480),
      Size(1920, 1080),
    ],
    [Prompt.Means.keyboard, .buttons, .touch])
  func everyTargetIsOnTheScreenAndTheFocusIsInView(size: Size, means: Prompt.Means) throws {
    var many = choosing((0..<1024).map { "Choice number \($0)\nWith a note" })
    many.timeout = 30
    let confirmation = Question(
      .confirm(choices(["No", "Yes"])), String(repeating: "A long question? ", count: 12))
    for var question in [many, confirmation, secret] {
      question.detail = String(repeating: "More words. ", count: 30)
      var prompt = Prompt(number: 1, question)
      prompt.means = means
      prompt.focus = question.choices?.all.indices.last
      // The answers are on the detail's last page.
      prompt.page = 999
      var state = Screen()
      state.overlay = .prompt(prompt)
      var wire = WireWriter()
      state.write(to: &wire)
      #expect(wire.bytes.count <= Limits.snapshotBytes)
      var reader = WireReader(wire.bytes[...])
      #expect(Screen(from: &reader).overlay?.prompt?.focus == prompt.focus)

      let timeline = Timeline(settings: settings(), start: 0)
      timeline.update(to: state, at: 0)
      let view = scene(size, settings())
      _ = view.advance(to: timeline.restingMoment, of: timeline)
      let targets = try #require(view.targetMap()).targets.filter {
        if case .page = $0.press { false } else { true }
      }
      #expect(view.parts.allSatisfy { Rect(size).contains($0.ink) }, "\(question.kind)")
      #expect(question.field != nil || targets.contains { $0.press == .choose(prompt.focus!) })
      #expect(question.field == nil || targets.isEmpty == (means == .keyboard))
      #expect(timeline.nextChange(after: 1) == .infinity)
    }
  }
}
